"""Edits of whole statements: one dropped, or begun with another word."""

import ast
import builtins
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import (
    BACKWARDS,
    CONSTRUCTORS,
    IN_PLACE,
    LOOPS,
    Edit,
    Function,
    Site,
    calls_the_parent,
    tokens,
)
from cardbook.explaining.edits.arms import arm_edits
from cardbook.explaining.edits.cases import further_cases
from cardbook.explaining.edits.expressions import OPERATORS
from cardbook.explaining.edits.moves import moves, removal
from cardbook.explaining.edits.omissions import loop_endings, other_first_values
from cardbook.explaining.edits.scopes import Scope, together
from cardbook.explaining.edits.signs import (
    copied_from,
    flag_overwritten_by,
    hides_a_method,
    lost_in_a_generator,
)

_GIVE_A_RESULT = {*dir(str), "items", "keys", "values", "get", "copy", "most_common", "elements"}
_AN_ERROR = re.compile(r"\w*(Error|Exception)\b")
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


def statement_edits(scope: Scope, site: Site) -> Iterator[Edit]:
    """Every edit of one statement as a whole."""
    if site.is_arm:
        yield from arm_edits(scope, site)
        return
    yield from _reworded(scope, site)
    yield from other_first_values(scope, site)
    yield from further_cases(scope, site)
    if site.indent is not None and not isinstance(site.node, Function | ast.ClassDef):
        yield from _dropped(scope, site)
        yield from moves(scope, site)
        yield from loop_endings(scope, site)


def _reworded(scope: Scope, site: Site) -> Iterator[Edit]:
    (start, end), node, text = site.head, site.node, scope.draft.text
    word = "".join(re.findall(r"^\w+", site.text))
    is_refusal = word == "raise" and site.words[-1].endswith(("Error", "Exception"))
    for new, cost, kind in () if is_refusal else _KEYWORDS.get(word, ()):
        if (new != "elif" or _follows_an_if(site)) and site.text != "return":
            is_likely = new == "elif" and bool(getattr(node, "orelse", None))
            is_likely = is_likely or (new == "raise" and bool(_AN_ERROR.search(site.text)))
            yield Edit(start, start + len(word), new, cost - 1.6 * is_likely, kind)
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield Edit(start, end, f"return {text(value)}", 0.8, "prints-instead")
            if site.loops:
                yield Edit(start, end, f"yield {text(value)}", 1.2, "prints-for-yield")
            for name in scope.names if _is_last(site) else ():
                yield Edit(start, end, f"return {name}", 2, "prints-instead")
            yield Edit(start, end, f"raise {_error(scope)}({text(value)})", 1, "not-an-error")
        case ast.Return(ast.Constant(None | False | str() | -1)) | ast.Pass():
            yield Edit(start, end, f"raise {_error(scope)}", 3, "not-an-error")
        case ast.Raise() if site.words[1:] in [("NotImplemented",), ("NotImplementedError",)]:
            yield Edit(start, end, "return NotImplemented", 0.8, "not-implemented-mixup")
        case ast.Raise() if scope.name in ("__eq__", "__ne__"):
            yield Edit(start, end, "return NotImplemented", 1, "raised-for-returned")
        case ast.Expr(ast.Yield(ast.Tuple(items))):
            line = f"yield from ({', '.join(map(text, items))})"
            yield Edit(start, end, line, 1.6, "yields-collection")
        case ast.Expr(ast.Yield() | ast.YieldFrom()):
            yield Edit(start, end, site.text.replace(" from", "", 1), 2.8, "wrong-statement")
        case ast.Expr(ast.UnaryOp(_, ast.UnaryOp(_, target))) if site.text[:2] in ("++", "--"):
            line = f"{text(target)} {site.text[0]}= 1"
            yield Edit(start, end, line, 0, "no-increment", site.text[:2])
        case ast.Expr(value):
            if isinstance(value, ast.Call) and getattr(value.func, "attr", "") == "append":
                line = site.text.replace(".append(", ".insert(0, ", 1)
                yield Edit(start, end, line, 2.6, "wrong-end")
            if (line := re.sub(r"\.insert\(-?\d, ", ".append(", site.text)) != site.text:
                yield Edit(start, end, line, 1.6, "wrong-place")
            yield from _put_to_use(scope, site, value)
        case ast.AugAssign(target, _, value):
            sign = scope.draft.source[scope.draft.span(target)[1] : scope.draft.span(value)[0]]
            sign = sign.strip(" =(")
            for rank, new in enumerate(OPERATORS.get(sign, "").split()):
                line = f"{text(target)} {new}= {text(value)}"
                yield Edit(start, end, line, 1.2 + rank, "wrong-operator", f"{sign}=")
            yield Edit(start, end, f"{text(target)} = {text(value)}", 2.4, "adds-for-sets")
            if origin := copied_from(scope, site):
                yield Edit(*scope.draft.span(target), origin, 0.4, "changes-a-copy", origin)
            if isinstance(scope.value_of(target), list):
                line = f"{text(target)}.append({text(value)})"
                yield Edit(start, end, line, 0.8, "adds-its-parts", text(value))
            line = f"{text(target)} = {text(target)} {sign} {scope.operand(value, 13)}"
            yield Edit(start, end, line, 3, "changed-in-place", text(target))
        case ast.Assign([_, _, *_] as targets, ast.List() | ast.Dict() as value) if site.indent:
            lines = f"\n{site.indent}".join(f"{text(each)} = {text(value)}" for each in targets)
            yield Edit(start, end, lines, 0.4, "one-for-two-names", text(value))
        case ast.Assign([target], value):
            if site.loops and type(scope.value_of(target)) in (int, float):
                for name in () if site.builds_on_itself else ("max", "min"):
                    line = f"{text(target)} = {name}({text(target)}, {text(value)})"
                    yield Edit(start, end, line, 2.2, "keeps-the-last", text(target))
            signs = {"+": 1.8, "-": 3, "*": 3.4, "|": 3.4, "&": 3.6}
            is_flag = isinstance(scope.value_of(target), bool) and not isinstance(
                value, ast.Constant
            )
            if is_flag and not site.builds_on_itself:
                for word in ("and", "or"):
                    line = f"{text(target)} = {text(target)} {word} {scope.operand(value, 5)}"
                    yield Edit(
                        start, end, line, 0.4 if site.loops else 1.4, "sets-for-adds", text(target)
                    )
            # A list that is added to itself in a loop would soon fill the memory.
            for sign, cost in () if site.builds_on_itself else signs.items():
                line = f"{text(target)} {sign}= {text(value)}"
                yield Edit(start, end, line, cost, "sets-for-adds", text(target))
            if not site.function and isinstance(value, ast.Constant):
                line = f"{text(target)}: {type(value.value).__name__} = {text(value)}"
                yield Edit(start, end, line, 1.2, "not-a-field", text(target))
            if isinstance(value, ast.UnaryOp) and (found := BACKWARDS.search(site.text)):
                line = site.text.replace(found[0], f"{found[1]}= ", 1)
                yield Edit(start, end, line, 0.2, "operator-backwards", found[0].strip())
            is_constant = text(value).rpartition(".")[2][:1].isupper()
            if isinstance(value, ast.Name | ast.Attribute | ast.Subscript) and not is_constant:
                is_looped_over = any(text(target) in loop.sets for loop in site.loops)
                line = f"{text(value)} = {text(target)}"
                yield Edit(start, end, line, 2.6 - 2 * is_looped_over, "sides-swapped")
            if _is_last(site):
                yield Edit(start, end, f"return {text(value)}", 3, "result-not-returned")
            may_be_none = isinstance(value, ast.Call) and scope.seen.get(text(target)) is None
            if may_be_none and not hasattr(builtins, text(value).partition("(")[0]):
                yield Edit(start, end, text(value), 2.4, "result-is-none", text(value))
            if isinstance(target, ast.Attribute) and _lacks_the_parents_call(scope):
                yield from _left_to_the_parent(scope, site)
            line = f"{text(target)}[:] = {text(value)}"
            is_given = text(target) in scope.parameters and isinstance(scope.value_of(target), list)
            cost = 0.8 if is_given or text(target) == scope.me else 2.8
            yield Edit(start, end, line, cost, "rebinds", text(target))
            if hides_a_method(scope, site):
                yield _in_a_variable(scope, site)
        case ast.AnnAssign(target, _, ast.Constant() as value) if not site.function:
            line = f"{text(target)} = {text(value)}"
            yield Edit(start, end, line, 1.6, "constant-as-field", text(target))
        case ast.Return(ast.Call(ast.Attribute(value, name)) as call) if site.indent is not None:
            lines = f"{text(call)}\n{site.indent}return {text(value)}"
            if name not in _GIVE_A_RESULT:
                yield Edit(start, end, lines, 2.6, "result-is-none", text(call))
        case ast.Return(ast.Attribute(value, "sort" | "reverse") as method) if site.indent:
            lines = f"{text(method)}()\n{site.indent}return {text(value)}"
            yield Edit(start, end, lines, 0.8, "not-called")
        case ast.For(body=[ast.For() as inner]) if nested := scope.draft.site_at(inner.lineno):
            swap = [Edit(start, end, nested.text, 0), Edit(*nested.head, site.text, 0)]
            yield together(scope, swap, 1.6)._replace(kind="loops-swapped")
        case ast.Return(ast.Name(name)) if scope.name in CONSTRUCTORS:
            for attribute in scope.attributes[:8]:
                line = f"{scope.me}.{attribute} = {name}"
                yield Edit(start, end, line, 1.2, "returned-for-stored")
        case ast.If(_, [first], [second]) if flag := flag_overwritten_by(site):
            for each in filter(None, map(scope.draft.site_at, (second.lineno, first.lineno))):
                at, line = each.rows[1], f"{each.indent}break\n"
                yield Edit(at, at, line, 0.4, "last-pass-decides", flag, (site.line, each.line))
        case ast.Return() if scope.name == "__hash__" and (compared := _compared(scope)):
            if set(tokens(compared)) != set(site.words) - {"return", "hash"}:
                yield Edit(start, end, f"return hash({compared})", 1.2, "hash-unlike-eq")
        case ast.Return(None):
            yield Edit(start, end, f"raise {_error(scope)}", 3, "ignored-for-refused")
            for name in scope.names:
                yield Edit(start, end, f"return {name}", 2.4, "missing-return")
    if (lost := lost_in_a_generator(scope, site)) and site.indent:
        yield Edit(
            start, end, f"yield from {lost}\n{site.indent}return", 0.6, "return-in-generator"
        )
    if isinstance(node, ast.Return) and node.value and not isinstance(node.value, ast.Constant):
        yield Edit(start, end, text(node.value), 3, _kind_of_needless(site))


def _compared(scope: Scope) -> str:
    """The attributes of its own object that a class's `__eq__` reads: one, or a tuple of them."""
    sites = (s for s in scope.draft.sites if s.function and s.function.name == "__eq__")
    text = "\n".join(s.text for s in sites if scope.site and s.owner is scope.site.owner)
    found = list(dict.fromkeys(re.findall(rf"\b{scope.me}\.(?!__)\w+\b(?!\()", text)))
    return f"({', '.join(found)})" if found[1:] else "".join(found)


def _in_a_variable(scope: Scope, site: Site) -> Edit:
    """The same method with a variable in the place of the attribute that a statement sets."""
    name, slots = site.changes.partition(".")[2], (s for each in scope.sites for s in each.slots)
    uses = (s for s in slots if s.field != "func" and scope.draft.text(s.node) == site.changes)
    edit = together(scope, [scope.replaced(slot, name, 0) for slot in uses], 0.4)
    return edit._replace(kind="attribute-hides-method", part=name)


def _follows_an_if(site: Site) -> bool:
    at = site.block.index(site.node)
    return at > 0 and isinstance(site.block[at - 1], ast.If)


def _kind_of_needless(site: Site) -> str:
    """The slip in a statement that should not be there."""
    if not isinstance(site.node, ast.Return | ast.Break):
        return "extra-statement"
    is_last = site.function and site.node is site.function.body[-1]
    return "needless-result" if is_last else "returns-early"


def _left_to_the_parent(scope: Scope, site: Site) -> Iterator[Edit]:
    """The parent's method in the place of a store, or of that and those which follow it."""
    values = []
    for node in site.block[site.block.index(site.node) :]:
        if not isinstance(node, ast.Assign):
            return
        values.append(scope.draft.text(node.value))
        line, end = f"super().{scope.name}({', '.join(values)})", scope.draft.span(node)[1]
        yield Edit(site.head[0], end, line, 1, "kept-from-parent", site.changes)


def _lacks_the_parents_call(scope: Scope) -> bool:
    return calls_the_parent(scope.theirs) and not calls_the_parent(scope.sites)


def _is_last(site: Site) -> bool:
    """Whether a `return` here would cut off nothing that matters."""
    rest = site.block[site.block.index(site.node) + 1 :]
    return all(isinstance(node, ast.Pass | ast.Break | ast.Continue) for node in rest)


def _gives_no_result(scope: Scope, value: ast.expr) -> bool:
    """Whether a `return` can only end the function: the value is None, or the reference's is."""
    returns = [site.node for site in scope.theirs if isinstance(site.node, ast.Return)]
    is_none = isinstance(value, ast.Call) and getattr(value.func, "attr", "") in IN_PLACE
    return is_none or (bool(scope.twin) and not any(node.value for node in returns))


def _error(scope: Scope) -> str:
    """The error that the reference raises here, or else the usual one."""
    raised = [site.words[1:] for site in scope.theirs if isinstance(site.node, ast.Raise)]
    return next((words[0] for words in raised if words), "ValueError")


def _put_to_use(scope: Scope, site: Site, value: ast.expr) -> Iterator[Edit]:
    """An expression that stands alone is returned, raised, called or stored."""
    start, end = site.head
    idle = 0 if not isinstance(value, ast.Call) else 1.2
    if _is_last(site):
        kind = "falls-through" if _gives_no_result(scope, value) else "missing-return"
        last = site.function.body[-1] if site.function else None
        if kind == "missing-return" and isinstance(last, ast.Return) and last.value:
            kind = "result-not-returned"  # something else is returned, and not None
        yield Edit(start, start, "return ", 0.8 + idle * 0.7, kind)
    # Any other function would only be kept from running, until someone asked for its items.
    if scope.name == "__iter__" or any("yield" in s.words for s in [*scope.sites, *scope.theirs]):
        yield Edit(start, start, "yield ", 3.4, "result-dropped")
    yield Edit(start, start, "assert ", 3.4, "result-dropped")
    if _AN_ERROR.match(site.text):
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


def _dropped(scope: Scope, site: Site) -> Iterator[Edit]:
    node = site.node
    if (node.end_lineno or 0) - site.line < 3:
        # A test and the one statement under it go together, whichever of them is taken out.
        is_guarded = site.outer and isinstance(site.outer.node, ast.If) and len(site.block) == 1
        other = (
            site.outer if is_guarded else next((s for s in scope.sites if s.outer is site), None)
        )
        at = (site.line, other.line) if other else (site.line,)
        cost = 2.4 + 1.5 * isinstance(node, LOOPS)
        yield removal(site)._replace(cost=cost, kind=_kind_of_needless(site), at=at)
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
            yield Edit(*site.rows, text, 2.4, "needless-test", at=(site.line,))
