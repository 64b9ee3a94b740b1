"""Python's own traps: slips that show in the syntax tree, whatever the exercise."""

import ast
import re
from collections.abc import Iterator
from types import FunctionType, MethodDescriptorType
from typing import NamedTuple

from cardbook.explaining.drafts import (
    ALTERING,
    BACKWARDS,
    CONSTRUCTORS,
    IN_PLACE,
    LEAVING,
    TESTS,
    Function,
    Site,
    is_an_iterator,
    tokens,
)
from cardbook.explaining.edits.scopes import Scope
from cardbook.explaining.misreadings import misreadings_in
from cardbook.explaining.surveys import Survey
from cardbook.explaining.values import is_error_class
from cardbook.results.causes import Cause

_GIVE_NONE, _CHANGING = (*IN_PLACE, "shuffle", "print"), (*ALTERING, "shuffle")
_PURE_FUNCTIONS = {"sorted", "reversed", "sum", "min", "max", "len", "str", "int", "abs", "round"}
_PURE_METHODS = {"strip", "lstrip", "rstrip", "upper", "lower", "replace", "join", "rjust", "copy"}
_PURE_METHODS |= {"sample", "choice", "choices"}
_METHODS = (FunctionType, MethodDescriptorType)
_MUTABLE = (ast.List, ast.Dict, ast.Set, ast.ListComp)


class Trap(NamedTuple):
    """A slip, the line that has it, and any `others` that have a part in it."""

    line: int
    cause: Cause
    others: tuple[int, ...] = ()


def traps_in(survey: Survey) -> list[Trap]:
    """The traps on lines that the first failing step ran, those of its failing call first."""
    ran, found = survey.trace.lines, []
    for name in survey.draft.functions:
        scope = survey.scope(name)
        sites = [site for site in scope.sites if not ran.isdisjoint(site.lines)]
        for site in sites:
            causes = [*_of_statement(scope, site, ran), *_of_expressions(scope, site)]
            causes += misreadings_in(scope, site)
            found += [Trap(site.line, cause, _exits(site, cause, sites)) for cause in causes[:1]]
        found += _shared(scope, survey.scope(None), sites, ran)
    found += _swallowed(survey)
    return sorted(found, key=lambda trap: trap.line not in survey.trace.last)


def _swallowed(survey: Survey) -> Iterator[Trap]:
    """An `except` that caught the very error which the failing call had to raise."""
    if not is_error_class(survey.outcome.run.mismatch.wanted):
        return
    run, ran = survey.outcome.run, survey.failing_lines
    for site in survey.draft.sites:
        if isinstance(site.node, ast.ExceptHandler) and site.node.body[0].lineno in ran:
            tried = range(site.outer.line if site.outer else site.line, site.line)
            words = {w for n in tried if n in ran for w in tokens(survey.draft.rows[n - 1])}
            if (name := run.mismatch.wanted.__name__) in {*words, *site.words}:
                yield Trap(site.line, Cause("swallowed", name=name), (site.node.body[0].lineno,))


def _exits(loop: Site, cause: Cause, ran: list[Site]) -> tuple[int, ...]:
    """For a loop that has one pass only, the last of the lines that ended it."""
    if cause.id != "one-pass-only":
        return ()
    return tuple(s.line for s in ran if isinstance(s.node, LEAVING) and loop in s.loops)[-1:]


def _of_statement(scope: Scope, site: Site, ran: set[int]) -> Iterator[Cause]:
    text = scope.draft.text
    match site.node:
        case ast.Expr(ast.Compare(_, [ast.Eq()])):
            yield Cause("compares-for-stores")
        case ast.Expr(ast.Call(ast.Name(name))) if re.search(r"(Error|Exception)$", name):
            yield Cause("not-raised")
        case ast.Expr(ast.Call(ast.Name(name))) if name in _PURE_FUNCTIONS and not _tries(site):
            yield Cause("result-dropped")
        case ast.Expr(ast.Call(ast.Attribute(_, name))) if name in _PURE_METHODS:
            yield from [Cause("result-dropped")] * (f"def {name}" not in scope.draft.source)
        case ast.Expr(ast.Attribute(ast.Call(ast.Name("super")))):
            yield Cause("not-called")
        case ast.Expr(ast.Attribute(owner, name)) if _is_a_method(scope, owner, name):
            yield Cause("not-called")
        case ast.Return(ast.Call(ast.Name(name)) | ast.Name(name)) if name.endswith("Error"):
            yield from [Cause("error-returned")] * (name != "NotImplementedError")
        case ast.Expr(ast.UnaryOp(_, ast.UnaryOp())) if site.text[:2] in ("++", "--"):
            yield Cause("no-increment", part=site.text[:2])
        case ast.Expr(ast.BinOp() | ast.Compare() | ast.Name() | ast.Attribute() | ast.UnaryOp()):
            yield from [Cause("result-dropped")] * (not _tries(site))
        case ast.Assign(_, ast.UnaryOp()) if sign := BACKWARDS.search(site.text):
            yield Cause("operator-backwards", part=sign[0].strip())
        case ast.Assign([ast.Name(name)], ast.Constant(0)) if _is_only_multiplied(scope, site):
            yield Cause("product-of-zero", part=name)
        case ast.Assign([ast.Name(name)], value) if is_an_iterator(value):
            yield from _of_an_iterator(scope, site, name, ran)
        case ast.Assign(_, ast.Call(func) as call) | ast.Return(ast.Call(func) as call):
            called = getattr(func, "attr", "print" * (text(func) == "print"))
            gives_none = called in _GIVE_NONE and f"def {called}" not in scope.draft.source
            if gives_none and not (called == "sort" and call.args):
                yield Cause("result-is-none", part=text(call))
        case ast.Assert(ast.Tuple([_, *_])):
            yield Cause("assert-tuple")
        case ast.For(_, ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [over])]), body) if (
            isinstance(scope.value_of(over), list) and _shortens(body, text(over), ran)
        ):
            yield Cause("shorter-while-looping", part=text(over))
        case ast.For(_, over, body) if _changes(body, text(over), ran):
            yield Cause("changed-while-looping", part=text(over))
    for name in site.sets if scope.me and isinstance(site.node, ast.Assign) else ():
        uses = [s for each in scope.sites for s in each.slots if getattr(s.node, "id", "") == name]
        is_idle = len(uses) == 1 and name not in scope.parameters
        if is_idle and re.search(rf"\b{scope.me}\.{name}\b", site.text):
            yield Cause("missing-self-dot", name=name)
    yield from _of_a_store(scope, site)
    node = site.node
    if isinstance(node, ast.For | ast.While) and _leaves_at_once(node):
        yield Cause("one-pass-only")
    if isinstance(node, ast.Return | ast.Raise) and node is not site.block[-1]:
        after = site.block[site.block.index(node) + 1]
        if not isinstance(after, ast.Break | ast.Continue | ast.Pass | ast.Raise):
            yield Cause("unreachable")


def _is_only_multiplied(scope: Scope, first: Site) -> bool:
    """Whether every other statement that changes a variable multiplies it by something."""

    def multiplies(node: ast.stmt) -> bool:
        match node:
            case ast.Assign(_, ast.BinOp(left, ast.Mult(), right)):
                return first.changes in map(scope.draft.text, (left, right))
        return isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Mult)

    others = [s.node for s in scope.sites if first.changes in s.sets and s is not first]
    return bool(others) and all(map(multiplies, others))


def _of_an_iterator(scope: Scope, site: Site, name: str, ran: set[int]) -> Iterator[Cause]:
    """A generator, or the like, that is taken for a list: tested, or gone through twice."""
    if sum(name in each.sets for each in scope.sites) > 1 or f"next({name}" in scope.draft.source:
        return
    later = [s for s in scope.sites if s.line > site.line and not ran.isdisjoint(s.lines)]
    uses = [(s, slot) for s in later for slot in s.slots if getattr(slot.node, "id", "") == name]
    if any(slot.field in (*TESTS, "operand") for _, slot in uses):
        yield Cause("iterator-as-test", part=name)
    for at, (first, _) in enumerate(uses):
        # Two uses in two branches are not both made by one call.
        is_followed = any(first.block in _blocks_around(other) for other, _ in uses[at + 1 :])
        is_repeated = len(first.loops) > len(site.loops)
        if (is_followed or is_repeated) and not isinstance(first.node, LEAVING):
            yield Cause("iterator-used-up", part=name)


def _blocks_around(site: Site) -> list[list[ast.stmt]]:
    return [each.block for each in (site, *site.ancestors())]


def _of_a_store(scope: Scope, site: Site) -> Iterator[Cause]:
    """A value that is kept on the class, though the reference keeps none there.

    With no reference, the sign is that the answer sets the same attribute on its objects too.
    """
    owner, (holder, dot, name) = scope.site and scope.site.owner, site.changes.partition(".")
    is_set = isinstance(site.node, ast.Assign | ast.AugAssign)
    if owner and is_set and dot and holder in ("cls", owner.name):
        if scope.twin:
            is_meant = any(each.changes.startswith(f"{holder}.") for each in scope.theirs)
        else:
            own = (each for each in scope.draft.sites if each.changes == f"self.{name}")
            is_meant = all(site.changes in each.text for each in own)  # as for a serial number
        yield from [Cause("stored-on-class", part=site.changes)] * (not is_meant)


def _of_expressions(scope: Scope, site: Site) -> Iterator[Cause]:
    mine, text = scope.seen.get(scope.me or ""), scope.draft.text
    for node, parent, field in site.slots:
        match node:
            case ast.Name(name, ast.Load()) if name not in scope.names and name in scope.namespace:
                held = getattr(mine, "__dict__", {})
                stored = held.get(name, held.get(f"_{name}", scope.namespace[name]))
                if stored is not scope.namespace[name] and not callable(scope.namespace[name]):
                    yield Cause("global-for-attribute", name=name)
            case ast.BoolOp(ast.Or(), [ast.Compare(), *rest]) if field == "test" or isinstance(
                parent, ast.Return
            ):
                for other in rest:
                    if _is_constant(other):
                        yield Cause("always-true", part=text(other))
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.List() | ast.Tuple()]):
                yield Cause("is-for-equals")
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(str() | float())]):
                yield Cause("is-for-equals")
            case ast.Compare(ast.Name() | ast.Attribute() as a, [_], [b]) if text(a) == text(b):
                yield Cause("compared-with-itself", part=text(a))
            case ast.Compare(ast.Constant(a), [first, second], [_, ast.Constant(b)]):
                if _cannot_hold(a, {type(first), type(second)}, b):
                    yield Cause("never-true", part=text(node))
            case ast.Call(ast.Name("str" | "repr"), [ast.Call(ast.Name("super"))]):
                yield Cause("super-as-object", part=text(node))
            case ast.Call(ast.Name("super")) if isinstance(parent, ast.FormattedValue):
                yield Cause("super-as-object", part="{super()}")
            case ast.BinOp(ast.Constant(2 | 10), ast.BitXor()):
                yield Cause("xor-for-power")
            case ast.BinOp(ast.BinOp(_, ast.Pow(), ast.Constant(1)), ast.Div()):
                yield Cause("power-before-division")
            case ast.BinOp(ast.List([ast.List() | ast.Dict() | ast.BinOp(ast.List())]), ast.Mult()):
                yield Cause("one-list-repeated")
            case ast.BinOp(ast.List([ast.Call(ast.Name(made))]), ast.Mult()):
                yield from [Cause("one-object-repeated", part=text(node))] * _can_change(
                    scope, made
                )
            case ast.Call(ast.Attribute(_, "fromkeys"), [_, value]) if isinstance(value, _MUTABLE):
                yield Cause("one-for-every-key", part=text(value))
            case ast.Constant(str(words)) if not isinstance(parent, ast.Attribute):
                if {*re.findall(r"\{(\w+)[.!:}]", words)} & {*scope.names}:
                    yield Cause("no-f-prefix")
            case ast.Attribute(owner, name) if field in ("test", "operand", "values"):
                if _is_a_method(scope, owner, name):
                    yield Cause("method-as-test", part=text(node))
            case ast.Attribute(owner, name) if isinstance(parent, ast.Compare | ast.FormattedValue):
                yield from [Cause("not-called")] * _is_a_method(scope, owner, name)


def _shared(scope: Scope, outside: Scope, sites: list[Site], ran: set[int]) -> Iterator[Trap]:
    """A list that a `def` or a `class` makes once, and that these statements change or keep."""
    assert scope.site and isinstance(function := scope.site.node, Function)
    nodes, source = [site.node for site in sites], scope.draft.source
    for argument, default in zip(
        function.args.args[::-1], function.args.defaults[::-1], strict=False
    ):
        kept = any(re.fullmatch(rf"\w+\.\w+ = {argument.arg}", site.text) for site in sites)
        is_changed = kept or _changes(nodes, argument.arg, ran) or _fills(sites, argument.arg)
        if isinstance(default, _MUTABLE) and is_changed and not _is_made_anew(argument.arg, sites):
            yield Trap(default.lineno, Cause("shared-default", part=argument.arg))
    for site in outside.sites if scope.me else ():
        match site.node:
            case ast.Assign([ast.Name(name)], value) if site.owner and isinstance(value, _MUTABLE):
                has_own = re.search(rf"\.{name}\b(:[^=\n]+)? *=[^=]", source)
                own = f"{scope.me}.{name}"
                if (_changes(nodes, own, ran) or _fills(sites, own)) and not has_own:
                    yield Trap(site.line, Cause("shared-attribute", part=name))


def _fills(sites: list[Site], name: str) -> bool:
    """Whether some statements set an item of a collection, as a memo of results does not."""
    is_a_memo = any(re.search(rf"return {re.escape(name)}\[", site.text) for site in sites)
    return not is_a_memo and any(s.changes == name and s.text.startswith(f"{name}[") for s in sites)


def _is_made_anew(name: str, sites: list[Site]) -> bool:
    """Whether the first statement that names a parameter gives it a new list, dict or set."""
    node = next((site.node for site in sites if name in site.words), None)
    is_set = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name
    return is_set and isinstance(getattr(node, "value", None), (*_MUTABLE, ast.Call))


def _is_a_method(scope: Scope, owner: ast.expr, name: str) -> bool:
    is_parent = scope.draft.text(owner) == "super()"
    value = scope.seen.get(scope.me or "") if is_parent else scope.value_of(owner)
    is_hidden = name in getattr(value, "__dict__", ())
    return not is_hidden and isinstance(getattr(type(value), name, None), _METHODS)


def _can_change(scope: Scope, name: str) -> bool:
    """Whether one of the answer's classes has a method that changes its object."""
    sites = (s for s in scope.draft.sites if s.function and s.owner and s.owner.name == name)
    return any(s.stores and s.function and s.function.name not in CONSTRUCTORS for s in sites)


def _tries(site: Site) -> bool:
    """Whether a statement may be there only to see whether it raises."""
    return any(isinstance(each.node, ast.Try | ast.With) for each in site.ancestors())


def _cannot_hold(left: object, relations: set[type], right: object) -> bool:
    """Whether no number fits a chain such as `0 > level > 255`."""
    if not isinstance(left, int | float) or not isinstance(right, int | float):
        return False
    is_rising, is_falling = relations <= {ast.Lt, ast.LtE}, relations <= {ast.Gt, ast.GtE}
    return (is_rising and left > right) or (is_falling and left < right)


def _is_constant(node: ast.expr) -> bool:
    if isinstance(node, ast.Attribute):
        return getattr(node.value, "id", "").istitle()
    return isinstance(node, ast.Constant) and bool(node.value)


def _changes(block: list[ast.stmt], name: str, ran: set[int]) -> bool:
    """Whether some statements that `ran` change a collection's length, and may then go on."""
    for at, statement in enumerate(block):
        if ran.isdisjoint(range(statement.lineno, (statement.end_lineno or 0) + 1)):
            continue
        leaves = any(isinstance(each, ast.Break | ast.Return) for each in block[at:])
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _CHANGING:
                if ast.unparse(owner) == name and not leaves:
                    return True
            case ast.Delete([ast.Subscript(owner)]) if ast.unparse(owner) == name and not leaves:
                return True
            case ast.If(_, body, orelse) if any(_changes(b, name, ran) for b in (body, orelse)):
                return True
    return False


def _shortens(body: list[ast.stmt], name: str, ran: set[int]) -> bool:
    """Whether a loop takes items out of a list, puts none in, and reads the list by position."""
    text, name_ = "\n".join(map(ast.unparse, body)), re.escape(name)
    grows = re.search(rf"\b{name_}\.(append|insert|extend|sort|reverse)\(", text)
    return (
        not grows
        and bool(re.search(rf"(?<!del )\b{name_}\[[a-z]", text))
        and _changes(body, name, ran)
    )


def _leaves_at_once(loop: ast.For | ast.While) -> bool:
    goes_round = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
    return not goes_round and _leaves(loop.body)


def _leaves(block: list[ast.stmt]) -> bool:
    return any(
        isinstance(each, ast.Return | ast.Break | ast.Raise)
        or (isinstance(each, ast.If) and _leaves(each.body) and _leaves(each.orelse))
        for each in block
    )
