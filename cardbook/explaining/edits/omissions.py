"""Edits that add a statement which the answer itself shows to be lacking."""

import ast
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import CONSTRUCTORS, LEAVING, Edit, Function, Site
from cardbook.explaining.edits.moves import removal
from cardbook.explaining.edits.scopes import SIZED, Scope, together

_EMPTY = re.compile(r"\w+(: .+)? = (\[\]|\{\}|(set|list|dict|Counter|defaultdict)\(\w*\))")
_FIRST_VALUES = {
    r"\.(append|extend|insert)\(": ["[]"],
    r"\.add\(": ["set()"],
    r"\[": ["{}", "[]"],
    r" *\*=| = \w+ \*": ["1"],
    r"\.": [],
    "": ["0", "[]", "None", "False", '""', "True", "1"],
}


def added(offset: int, text: str, cost: float, near: Site) -> Edit:
    """The edit that adds whole lines beside a statement."""
    return Edit(offset, offset, text, cost, "missing-statement", at=(near.line,))


def stores(scope: Scope, name: str) -> Iterator[Edit]:
    """A value for an attribute that the object was found not to have."""
    if scope.name in CONSTRUCTORS:
        given = [each for each in scope.parameters[1:] if each == name.lstrip("_")]
        for offset, indent, near in [s for s in scope.places if s[2].outer is scope.site][-1:]:
            for value in given or [*sorted(scope.unused), *_likely_values(scope, name)]:
                edit = added(offset, f"{indent}{scope.me}.{name} = {value}\n", 1.6, near)
                yield edit._replace(kind="never-stored", part=name)


def first_values(scope: Scope, name: str) -> Iterator[Edit]:
    """A value for a variable that was read when it had none."""
    uses = [site for site in scope.sites if name in site.words]
    for helper in (site for site in scope.sites if isinstance(site.node, Function)):
        inside = [site for site in scope.sites if helper in site.ancestors()]
        if any(name in site.sets for site in inside) and inside[0].indent is not None:
            edit = added(inside[0].rows[0], f"{inside[0].indent}nonlocal {name}\n", -1, inside[0])
            yield edit._replace(kind="needs-nonlocal", part=name)
    if uses and f"{name}(" not in uses[0].text:
        around = [each for each in [uses[0], *uses[0].ancestors()] if not each.is_elif]
        for near in (each for each in around if each.outer is scope.site or each in uses[0].loops):
            for rank, value in enumerate(_likely_values(scope, name)):
                edit = added(near.rows[0], f"{near.indent}{name} = {value}\n", 1 + rank / 3, near)
                yield edit._replace(kind="no-first-value", part=name)


def _likely_values(scope: Scope, name: str) -> list[str]:
    source = scope.draft.source
    return next(
        v
        for use, v in _FIRST_VALUES.items()
        if re.search(rf"\b{name}(?:{use})", f"{source} {name}")
    )


def other_first_values(scope: Scope, site: Site) -> Iterator[Edit]:
    """Another start for a variable that later lines add to."""
    later = [each for each in scope.sites if each.line > site.line and each.changes == site.changes]
    if isinstance(site.node, ast.Assign) and site.changes in scope.names and later:
        for rank, value in enumerate(_likely_values(scope, site.changes)[:2]):
            span = scope.draft.span(site.node.value)
            cost = 0.8 if (value, site.words[-1]) == ("1", "0") else 2 + rank  # for a product
            yield Edit(*span, value, cost, "wrong-first-value", site.changes)


def updates(scope: Scope) -> Iterator[Edit]:
    """A change to a flag, a count or a list that is given a first value and then never another."""
    for site in scope.draft.sites:
        if not isinstance(site.node, ast.Assign) or not site.function:
            continue
        name, is_here = scope.draft.text(site.node.targets[0]), site in scope.sites
        around = scope.sites if is_here else scope.draft.sites
        if is_here == ("." in name) or sum(each.changes == name for each in around) != 1:
            continue
        for rank, line in enumerate(_next_values(scope, site, name)):
            for offset, indent, near in scope.places:
                is_within = near.outer is not scope.site and near.line > site.line
                if not is_here or (is_within and near.block is not site.block):
                    edit = added(offset, f"{indent}{line}\n", 1.8 + rank / 4, near)
                    yield edit._replace(kind="never-updated", part=name)


def made_each_time(scope: Scope) -> Iterator[Edit]:
    """An empty collection at the margin, moved into the one function that uses it."""
    top = next((site for site in scope.sites if site.indent is not None), None)
    if not top:
        return
    margin = (site for site in scope.draft.bodies.get(None, ()) if not site.outer)
    for site in (each for each in margin if _EMPTY.fullmatch(each.text)):
        users = {each.function for each in scope.draft.sites if site.changes in each.words}
        if users == {None, top.function}:
            line = Edit(top.rows[0], top.rows[0], f"{top.indent}{site.text}\n", 0)
            edit = together(scope, [removal(site), line], 0)
            yield edit._replace(kind="made-once", part=site.changes, at=(site.line,))


def _next_values(scope: Scope, site: Site, name: str) -> list[str]:
    others = [each for each in scope.names[::-1] if each not in (name, scope.me)][:4]
    match vars(site.node)["value"]:
        case ast.Constant(bool(value)):
            return [f"{name} = {not value}"]
        case ast.Constant(int()):
            steps = [f"{name} {sign} {each}" for each in others for sign in ("+=", "=")]
            return [f"{name} += 1", *steps]
        case ast.List([]):
            return [f"{name}.append({each})" for each in others]
    is_tested = any(isinstance(s.node, ast.While) and name in s.reads for s in scope.sites)
    return [site.text] * is_tested


def loop_endings(scope: Scope, site: Site) -> Iterator[Edit]:
    """What a loop may lack to end: a `break` in a branch, or a count that moves."""
    if isinstance(site.node, ast.While):
        last = next(each for each in scope.sites if each.node is site.node.body[-1])
        moved = {name for s in scope.sites if site in s.loops for name in (s.changes, *s.sets)}
        kind = "loop-stands-still" if moved.isdisjoint(site.words) else "missing-statement"
        for name in dict.fromkeys(name for name in site.words if name in scope.names):
            for sign in "+-" if last.indent else "":
                edit = added(site.rows[1], f"{last.indent}{name} {sign}= 1\n", 1.8, last)
                yield edit._replace(kind=kind, part=name)
    in_branch = site.outer and isinstance(site.outer.node, ast.If) and site.node is site.block[-1]
    if site.loops and in_branch and not isinstance(site.node, LEAVING):
        end = site.rows[1]
        yield Edit(end, end, f"{site.indent}break\n", 2.4, "stays-in-loop", at=(site.line,))


def ending_edits(scope: Scope) -> Iterator[Edit]:
    """A `return` for a function that lacks one: at its end, or for an empty argument."""
    top = [site for site in scope.sites if site.outer is scope.site]
    if not top or (indent := top[0].indent) is None:
        return
    sized = [n for n in scope.parameters if isinstance(scope.seen.get(n), SIZED)]
    returned = [site.text[7:] for site in scope.sites if isinstance(site.node, ast.Return)]
    values = dict.fromkeys([*scope.names, *(f"len({name})" for name in sized)], 2.2)
    values |= dict.fromkeys([*returned, "0", "True", "False", "[]"], 2.6)
    if isinstance(top[-1].node, ast.Pass):
        top.pop()  # left over from a stub
    if top and not isinstance(top[-1].node, ast.Return):
        for value, cost in values.items():
            edit = added(top[-1].rows[1], f"{indent}return {value}\n", cost, top[-1])
            yield edit._replace(kind="missing-return", at=(_last_line(scope, top[-1]),))
    for name in (name for name in sized if top and not scope.seen[name]):
        near = next((site for site in scope.sites if f"{name}[" in site.text), top[0])
        cost = 1 if f"{name}[0]" in near.text and not near.loops else 2
        for value in ("0", name, "[]", "None", "False", "True", '""'):
            guard = f"{indent}if not {name}:\n{indent}{scope.step_in}return {value}\n"
            yield added(top[0].rows[0], guard, cost, near)._replace(kind="empty-case", part=name)


def _last_line(scope: Scope, site: Site) -> int:
    return max(each.line for each in scope.sites if each.line <= (site.node.end_lineno or 0))
