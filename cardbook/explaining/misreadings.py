"""The traps in which a line does something else than it seems to, given the values that it met."""

import ast
import re
import sys
from collections.abc import Iterator
from inspect import isgenerator
from itertools import combinations

from cardbook.explaining.drafts import IN_PLACE, Site
from cardbook.explaining.edits.conditions import kind_asked_for
from cardbook.explaining.edits.scopes import Scope
from cardbook.explaining.edits.signs import (
    copied_from,
    flag_overwritten_by,
    hides_a_method,
    lost_in_a_generator,
)
from cardbook.explaining.values import kind_of
from cardbook.results.causes import Cause
from cardbook.source.trees import called_name

_MOST_COMPARED = 20


def misreadings_in(scope: Scope, site: Site) -> Iterator[Cause]:
    """The traps of this sort in a statement that ran."""
    yield from _of_statement(scope, site)
    for slot in site.slots:
        yield from _of_expression(scope, site, slot.node, slot.parent)


def _of_statement(scope: Scope, site: Site) -> Iterator[Cause]:
    text = scope.draft.text
    match site.node:
        case ast.Assign([ast.Attribute(_, name)]) if hides_a_method(scope, site):
            yield Cause("attribute-hides-method", name=name)
        case ast.If() if flag := flag_overwritten_by(site):
            yield Cause("last-pass-decides", part=flag)
        case ast.Return() if lost_in_a_generator(scope, site):
            yield Cause("return-in-generator")
        case ast.Assign([_, _, *_] as targets, ast.List() | ast.Dict() as value):
            if any(_is_altered(scope, text(each)) for each in targets):
                yield Cause("one-for-two-names", part=text(value))
        case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)) if _is_lost(site, name):
            yield Cause("loop-variable-set", part=name)
        case ast.AugAssign(ast.Name()) if origin := copied_from(scope, site):
            yield Cause("changes-a-copy", part=origin)
        case ast.Assign([ast.Name(name)], value) if _gets_a_new_list(value):
            uses = [each for each in scope.sites if name in each.words and each is not site]
            is_kept = any(re.search(rf"(=|return) {name}\b", each.text) for each in uses)
            if _is_altered(scope, name) and not is_kept and not _is_stored(scope, value):
                yield Cause("default-not-stored", part=text(value))
        case ast.Expr(ast.Call(ast.Attribute(owner, "append" | "extend"))):
            if _gets_a_new_list(owner) and not _is_stored(scope, owner):
                yield Cause("default-not-stored", part=text(owner))
            if isinstance(items := scope.value_of(owner), list) and any(map(isgenerator, items)):
                yield from [Cause("appends-a-generator")] * (".append(" in site.text)
        case ast.Expr(ast.Call(ast.Name(name))) if _only_gives_a_result(scope, name):
            yield Cause("result-dropped")


def _of_expression(scope: Scope, site: Site, node: ast.expr, parent: ast.AST) -> Iterator[Cause]:
    text = scope.draft.text
    if kind_asked_for(scope, node):
        yield Cause("class-as-value", part=text(node))
    match node:
        case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq()], [ast.Constant(other)]):
            held = scope.seen.get(name)
            if {type(held), type(other)} == {int, str} and _is_of_one_kind(scope, site, name):
                found, wanted = kind_of(held), kind_of(other)
                yield Cause("never-equal", part=text(node), found=found, wanted=wanted)
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            kinds = [kind_of(scope.value_of(each)) for each in (left, right)]
            is_stored = all(isinstance(each, ast.Attribute) for each in (left, right))
            if is_stored and sorted(kinds) == ["a list", "a str"]:
                yield Cause("never-equal", part=text(node), found=kinds[0], wanted=kinds[1])
        case ast.UnaryOp(ast.Not(), ast.Name(name)) if _is_zero_for_none(scope, name):
            yield Cause("not-for-none", part=text(node))
        case ast.Call(ast.Attribute(owner, "index" | "remove" as how), [_]) if _has_twins(
            scope, owner, how
        ):
            yield Cause("index-of-first", part=text(node))
        case ast.Compare(ast.Call(ast.Name(made)), [ast.In() | ast.NotIn()], [items]):
            is_of_twins = made.istitle() and _has_twins(scope, items, made)
            yield from [Cause("any-equal-one", part=text(node))] * is_of_twins
        case ast.Call(ast.Attribute(owner, "index"), [ast.Name(name)]):
            items, loop = scope.value_of(owner), _loop_of(site, name)
            over = text(loop.iter) if loop else ""
            is_a_part = any(s.text.startswith(f"{over} = {text(owner)}[") for s in scope.sites)
            is_own_item = is_a_part or f"{over}[".startswith(f"{text(owner)}[")
            if is_own_item and isinstance(items, list | tuple | str) and _has_repeats(items):
                yield Cause("index-of-first", part=text(node))
        case ast.ListComp(ast.Call(ast.Attribute(_, name)) as call) if name in IN_PLACE:
            is_used = not isinstance(parent, ast.Expr) and f"def {name}" not in scope.draft.source
            yield from [Cause("result-is-none", part=text(call))] * is_used
        case ast.Call(ast.Name("id"), [ast.Name(scope.me)]) if scope.name == "__hash__":
            yield from [Cause("hash-of-identity")] * ("def __eq__" in scope.draft.source)
        case ast.Call(ast.Name("set"), [ast.Call(ast.Name("sorted"))]):
            if called_name(parent) in ("list", "tuple"):
                yield Cause("set-has-no-order", part=text(node))


def _loop_of(site: Site, name: str) -> ast.For | None:
    """The loop around a statement whose own variable has this name."""
    loops = (each.node for each in site.loops if isinstance(each.node, ast.For))
    return next((loop for loop in loops if getattr(loop.target, "id", "") == name), None)


def _is_lost(site: Site, name: str) -> bool:
    """Whether a statement sets its loop's variable, which nothing reads before the next pass.

    A closing `i += 1` is needless too, but does no harm.
    """
    if not (loop := _loop_of(site, name)) or site.loops[0].node is not loop:
        return False
    is_closing = site.block is loop.body and site.words[-1] == "1"
    later = (each for each in site.draft.bodies[site.function] if each.line > site.line)
    return not is_closing and not any(name in each.words for each in later)


def _is_of_one_kind(scope: Scope, site: Site, name: str) -> bool:
    """Whether a variable only ever holds the numbers of a range, or the letters of a text."""
    if not (loop := _loop_of(site, name)) or sum(name in each.sets for each in scope.sites) > 1:
        return False
    is_range = scope.draft.text(loop.iter).startswith("range(")
    return is_range or isinstance(scope.value_of(loop.iter), str)


def _is_zero_for_none(scope: Scope, name: str) -> bool:
    """Whether a variable that starts as None, for "not yet", has come to hold the number 0."""
    starts_so = any(site.text == f"{name} = None" for site in scope.sites)
    return starts_so and type(held := scope.seen.get(name)) is int and held == 0


def _has_repeats(items: list[object] | tuple[object, ...] | str) -> bool:
    plain = [each for each in items if type(each) in (int, float, str)]
    return len(set(plain)) < len(plain)


def _has_twins(scope: Scope, searched: ast.expr, called: str) -> bool:
    """Whether a list has items that are equal but unlike, and the reference makes no such call.

    Only a library's objects are compared, since nothing would stop the student's own `__eq__`.
    """
    held = scope.value_of(searched)
    if type(held) is not list or any(f"{called}(" in site.text for site in scope.theirs):
        return False
    lists = [held] if held else scope.seen.values()  # it may have been emptied into another
    for items in (each[:_MOST_COMPARED] for each in lists if type(each) is list):
        safe = [item for item in items if _is_a_librarys(type(item))]
        if any(a == b and repr(a) != repr(b) for a, b in combinations(safe, 2)):
            return True
    return False


def _is_a_librarys(cls: type) -> bool:
    return "__file__" in getattr(sys.modules.get(cls.__module__), "__dict__", ())


def _is_altered(scope: Scope, name: str) -> bool:
    """Whether a list or a dict is changed in place, by any statement that could reach it."""
    sites = scope.draft.sites if "." in name else scope.sites
    return any(s.changes == name and s.text.startswith((f"{name}.", f"{name}[")) for s in sites)


def _gets_a_new_list(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Attribute(_, "get"), [_, ast.List([])]):
            return True
    return False


def _is_stored(scope: Scope, getting: ast.expr) -> bool:
    """Whether the function itself gives the dict an entry, so that no default may be needed."""
    holder = scope.draft.text(vars(getting)["func"].value)
    return any(site.text.startswith((f"{holder}[", f"{holder}.set")) for site in scope.sites)


def _only_gives_a_result(scope: Scope, name: str) -> bool:
    """Whether one of the answer's functions returns a value, and has no other effect."""
    home = next((s for s in scope.draft.sites if s.text.startswith(f"def {name}(")), None)
    if not home:
        return False
    nodes = [node for each in vars(home.node)["body"] for node in ast.walk(each)]
    calls = [node.value for node in nodes if isinstance(node, ast.Expr)]
    acts = any(not ast.unparse(each).startswith((f"{name}(", "'", '"')) for each in calls)
    acts = acts or any(
        isinstance(n, ast.Raise | ast.Assert | ast.Global | ast.Nonlocal) for n in nodes
    )
    parts = (node for node in nodes if isinstance(node, ast.Attribute | ast.Subscript))
    acts = acts or any(not isinstance(n.ctx, ast.Load) or "pop" in ast.unparse(n) for n in parts)
    return not acts and any(isinstance(node, ast.Return) and node.value for node in nodes)
