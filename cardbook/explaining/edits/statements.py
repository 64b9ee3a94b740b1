"""Edits of whole statements: one dropped, moved, indented, added, or begun with another word."""

import ast
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import Edit, Function, Site
from cardbook.explaining.edits.expressions import OPERATORS
from cardbook.explaining.edits.scopes import Scope, together

LEAVING = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_LOOPS = (ast.For, ast.While)
_KEYWORDS: dict[str, list[tuple[str, float, str]]] = {
    "if": [("while", 2.4, "once-for-every"), ("elif", 2.2, "both-branches")],
    "elif": [("if", 2, "one-branch-only")],
    "while": [("if", 2.6, "every-for-once")],
    "break": [("continue", 1.6, "leaves-loop"), ("return", 2.6, "leaves-inner-loop")],
    "continue": [("break", 1.6, "stays-in-loop")],
    "return": [("yield", 2.4, "return-for-yield"), ("raise", 3, "error-returned")],
    "raise": [("return", 3, "raised-for-returned")],
    "yield": [("return", 2.6, "yield-for-return"), ("yield from", 2.4, "yields-collection")],
}
_FARTHEST_MOVE = 8


def statement_edits(scope: Scope, site: Site) -> Iterator[Edit]:
    """Every edit of one statement as a whole."""
    yield from _reworded(scope, site)
    if site.indent is not None and not isinstance(site.node, Function | ast.ClassDef):
        yield from _dropped(scope, site)
        yield from _moved(scope, site)
        yield from _left_early(scope, site)


def places(scope: Scope) -> list[tuple[int, str, Site]]:
    """Where a statement could be put: each offset, its margin, and the statement that it is by."""
    found = []
    for site in scope.sites:
        if site.indent is not None and not site.is_elif:
            found.append((site.rows[0], site.indent, site))
            if site.node is site.block[-1] and not isinstance(site.node, LEAVING):
                found.append((site.rows[1], site.indent, site))
    return found


def step_in(scope: Scope) -> str:
    """One level of indentation, as the student writes it."""
    first = scope.sites[0].indent if scope.sites else None
    return (first or "").removeprefix(scope.site and scope.site.indent or "") or "    "


def added(offset: int, text: str, cost: float, near: Site) -> Edit:
    """The edit that adds whole lines beside a statement."""
    return Edit(offset, offset, text, cost, "missing-statement", at=(near.line,))


def _reworded(scope: Scope, site: Site) -> Iterator[Edit]:
    (start, end), node, text = site.head, site.node, scope.draft.text
    word = "".join(re.findall(r"^\w+", site.text))
    for new, cost, kind in _KEYWORDS.get(word, ()):
        yield Edit(start, start + len(word), new, cost, kind)
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield Edit(start, end, f"return {text(value)}", 0.8, "prints-instead")
            yield Edit(start, end, f"raise {_error(scope)}({text(value)})", 1, "not-an-error")
        case ast.Return(ast.Constant(None | False | str() | -1)) | ast.Pass():
            yield Edit(start, end, f"raise {_error(scope)}", 3, "not-an-error")
        case ast.Expr(ast.Yield() | ast.YieldFrom()):
            yield Edit(start, end, site.text.replace(" from", "", 1), 2.8, "wrong-statement")
        case ast.Expr(value):
            yield from _put_to_use(scope, site, value)
        case ast.AugAssign(target, _, value):
            sign = scope.draft.source[scope.draft.span(target)[1] : scope.draft.span(value)[0]]
            sign = sign.strip(" =(")
            for rank, new in enumerate(OPERATORS.get(sign, "").split()):
                line = f"{text(target)} {new}= {text(value)}"
                yield Edit(start, end, line, 1.2 + rank, "wrong-operator", f"{sign}=")
            yield Edit(start, end, f"{text(target)} = {text(value)}", 2.4, "adds-for-sets")
            line = f"{text(target)} = {text(target)} {sign} {scope.operand(value, 13)}"
            yield Edit(start, end, line, 3, "changed-in-place", text(target))
        case ast.Assign([target], value):
            for sign, cost in (("+", 1.8), ("-", 3), ("*", 3.4), ("|", 3.4), ("&", 3.6)):
                line = f"{text(target)} {sign}= {text(value)}"
                yield Edit(start, end, line, cost, "sets-for-adds", text(target))
            if not site.function and isinstance(value, ast.Constant):
                line = f"{text(target)}: {type(value.value).__name__} = {text(value)}"
                yield Edit(start, end, line, 1.2, "not-a-field", text(target))
            yield Edit(start, end, f"{text(value)} = {text(target)}", 2.6, "sides-swapped")
            yield Edit(start, end, f"return {text(value)}", 3, "missing-return")
            if isinstance(value, ast.Call):
                yield Edit(start, end, text(value), 2.4, "result-is-none", text(value))
            line = f"{text(target)}[:] = {text(value)}"
            yield Edit(start, end, line, 2.8, "rebinds", text(target))
        case ast.Return(ast.Call(ast.Attribute(value)) as call) if site.indent is not None:
            lines = f"{text(call)}\n{site.indent}return {text(value)}"
            yield Edit(start, end, lines, 2.6, "result-is-none", text(call))
        case ast.For(body=[ast.For() as inner]) if nested := scope.draft.site_at(inner.lineno):
            swap = [Edit(start, end, nested.text, 0), Edit(*nested.head, site.text, 0)]
            yield together(scope, swap, 1.6)._replace(kind="loops-swapped")
        case ast.Return(None):
            for name in scope.names:
                yield Edit(start, end, f"return {name}", 2.4, "missing-return")
    if isinstance(node, ast.Return) and node.value and not isinstance(node.value, ast.Constant):
        yield Edit(start, end, text(node.value), 3, "returns-early")


def _error(scope: Scope) -> str:
    """The error that the reference raises here, or else the usual one."""
    raised = [site.words[1:] for site in scope.theirs if isinstance(site.node, ast.Raise)]
    return next((words[0] for words in raised if words), "ValueError")


def _put_to_use(scope: Scope, site: Site, value: ast.expr) -> Iterator[Edit]:
    """An expression that stands alone is returned, raised, called or stored."""
    start, end = site.head
    idle = 0 if not isinstance(value, ast.Call) else 1.2
    last = site.node is site.block[-1]
    yield Edit(start, start, "return ", 0.8 + idle * 0.7 + (not last), "missing-return")
    yield Edit(start, start, "yield ", 3.4, "result-dropped")
    yield Edit(start, start, "assert ", 3.4, "result-dropped")
    if re.match(r"\w*(Error|Exception)\b", site.text):
        yield Edit(start, start, "raise ", 0.4, "not-raised")
    if isinstance(value, ast.Attribute | ast.Name):
        yield Edit(end, end, "()", 0.4, "not-called")
    if isinstance(value, ast.Compare):
        yield Edit(start, end, site.text.replace("==", "=", 1), 0.6, "compares-for-stores")
    inside = [node for node, _, field in site.slots[1:] if field != "func"]
    stores = [scope.draft.text(n) for n in inside if isinstance(n, ast.Name | ast.Attribute)]
    for rank, target in enumerate(list(dict.fromkeys(stores))[:4]):
        if target in scope.names or "." in target:
            yield Edit(start, start, f"{target} = ", 0.6 + idle + rank / 2, "result-dropped")
    tested = {word for each in site.ancestors() for word in each.words}
    for name in scope.names:
        yield Edit(start, start, f"{name} = ", 2 if name in tested else 3.4, "result-dropped")
        yield Edit(start, start, f"{name} += ", 3.6, "result-dropped")


def _removal(site: Site) -> Edit:
    """Take a statement's lines out, with its `else:` if nothing else stands under that."""
    start, end = site.rows
    if len(site.block) > 1:
        return Edit(start, end, "", 0)
    above = site.draft.starts[site.line - 2]
    if site.draft.source[above:start].strip() == "else:":
        return Edit(above, end, "", 0)
    return Edit(start, end, "" if site.is_elif else f"{site.indent}pass\n", 0)


def _dropped(scope: Scope, site: Site) -> Iterator[Edit]:
    node = site.node
    if (node.end_lineno or 0) - site.line < 3:
        kind = "returns-early" if isinstance(node, ast.Return | ast.Break) else "extra-statement"
        yield _removal(site)._replace(cost=2.4, kind=kind, at=(site.line,))
    if isinstance(node, ast.If):
        if node.orelse and (rest := scope.draft.site_at(node.orelse[0].lineno)) and rest.is_elif:
            yield Edit(
                site.head[0],
                rest.head[0] + 2 * (not site.is_elif),
                "",
                3,
                "extra-statement",
                at=(site.line,),
            )
        if site.is_elif and not node.orelse:
            yield Edit(*site.head, "else", 2.4, "case-left-out")
        body = [s for s in scope.sites if s.block is node.body and s.indent is not None]
        if body and not node.orelse and not site.is_elif:
            text = "".join(each.indented(site.indent or "") for each in body)
            yield Edit(*site.rows, text, 3.2, "needless-test", at=(site.line,))


def _moved(scope: Scope, site: Site) -> Iterator[Edit]:
    if site.is_elif or (site.node.end_lineno or 0) - site.line > 2:
        return
    (start, end), removal = site.rows, _removal(site)
    loops = [each for each in site.ancestors() if isinstance(each.node, _LOOPS)]
    for offset, indent, near in places(scope):
        inside = near is site or site in near.ancestors()
        distance = abs(scope.draft.line_at(offset) - site.line)
        if inside or removal.start < offset < end or distance > _FARTHEST_MOVE:
            continue
        stays = offset in (start, end)
        if stays and indent == site.indent:
            continue
        around = [each for each in near.ancestors() if isinstance(each.node, _LOOPS)]
        if around != loops:
            kind = "inside-loop" if len(around) < len(loops) else "outside-loop"
            if kind == "inside-loop" and isinstance(site.node, ast.Return):
                kind = "returns-in-loop"
        elif near.block is site.block:
            kind = "too-early" if offset > start else "too-late"
        else:
            kind = "wrong-block"
        cost = 1.5 if stays else 2.1 + distance / 5 + 0.6 * (kind == "wrong-block")
        moved = together(scope, [removal, Edit(offset, offset, site.indented(indent), 0)], cost)
        passed = (near.line,) if kind in ("too-early", "too-late") and distance <= 2 else ()
        yield moved._replace(kind=kind, at=(site.line, *passed))
    following = site.block[site.block.index(site.node) + 1 :][:1]
    match [site.node, *following]:  # a = b, then b = a
        case [ast.Assign([a], b), ast.Assign([c], d) as second]:
            targets, values = (", ".join(map(scope.draft.text, pair)) for pair in ((a, c), (b, d)))
            span = site.head[0], scope.draft.span(second)[1]
            yield Edit(
                *span, f"{targets} = {values}", 2.8, "overwritten-first", scope.draft.text(a)
            )


def _left_early(scope: Scope, site: Site) -> Iterator[Edit]:
    """What a loop may lack to end: a `break` in a branch, or a count that moves."""
    if isinstance(site.node, ast.While):
        last = next(each for each in scope.sites if each.node is site.node.body[-1])
        for name in dict.fromkeys(name for name in site.words if name in scope.names):
            for sign in "+-" if last.indent else "":
                edit = added(site.rows[1], f"{last.indent}{name} {sign}= 1\n", 1.8, last)
                yield edit._replace(kind="loop-stands-still", part=name)
    in_loop = any(isinstance(each.node, _LOOPS) for each in site.ancestors())
    in_branch = site.outer and isinstance(site.outer.node, ast.If) and site.node is site.block[-1]
    if in_loop and in_branch and not isinstance(site.node, LEAVING):
        end = site.rows[1]
        yield Edit(end, end, f"{site.indent}break\n", 2.4, "stays-in-loop", at=(site.line,))


def ending_edits(scope: Scope) -> Iterator[Edit]:
    """A `return` for a function that lacks one: at its end, or for an empty argument."""
    top = [site for site in scope.sites if site.outer is scope.site]
    if not top or (indent := top[0].indent) is None:
        return
    sized = [
        n for n in scope.parameters if isinstance(scope.seen.get(n), list | tuple | str | dict)
    ]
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
        for value in ("0", name, "[]", "None", "False", "True", '""'):
            guard = f"{indent}if not {name}:\n{indent}{step_in(scope)}return {value}\n"
            yield added(top[0].rows[0], guard, 2, top[0])._replace(kind="empty-case", part=name)


def _last_line(scope: Scope, site: Site) -> int:
    return max(each.line for each in scope.sites if each.line <= (site.node.end_lineno or 0))
