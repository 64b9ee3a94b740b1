"""The cause that a mend proves: what sort of thing is wrong, and not what to write instead."""

import ast
import re
from collections.abc import Iterator

from cardbook.base.text import shorten
from cardbook.explaining.drafts import Draft, Edit, Site, calls_the_parent, tokens
from cardbook.explaining.values import look_alikes
from cardbook.results.causes import Cause
from cardbook.source.trees import called_name

VAGUE: tuple[str, ...] = (
    "wrong-value",
    "wrong-condition",
    "wrong-statement",
    "wrong-approach",
    "condition-lacks",
)
VAGUE += ("value-differs", "true-too-often", "false-too-often", "wrong-variable", "wrong-case")
"""The causes that say least."""

_BOUNDARIES = ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE})
_IDENTITIES = ({ast.Is, ast.Eq}, {ast.IsNot, ast.NotEq})
_OTHER_STATEMENTS: dict[tuple[type, type], str] = {
    (ast.If, ast.While): "once-for-every",
    (ast.Expr, ast.Return): "result-not-returned",
    (ast.Expr, ast.Assign): "result-dropped",
    (ast.Assign, ast.AugAssign): "sets-for-adds",
    (ast.Assign, ast.Return): "result-not-returned",
    (ast.Return, ast.Assign): "returned-for-stored",
    (ast.Return, ast.AugAssign): "returned-for-stored",
}
_COPIES = ("list", "dict", "tuple")
_TEXT = re.compile(r"""['"]|(str|repr|format)(__)?\(""")


def cause_of(draft: Draft, edit: Edit) -> Cause:
    """The cause, from the edit's own kind or else from how the syntax tree has changed."""
    if edit.kind == "missing-statement":
        home = draft.site_at(edit.at[0])
        return _lack(edit.text.strip(), draft.bodies[home.function] if home else [])
    if edit.kind:
        return Cause(edit.kind, part=edit.part, name=edit.part)
    if not (sites := sites_of(draft, edit)):
        return Cause("wrong-statement")
    old, new = sites
    kind = _OTHER_STATEMENTS.get((type(old.node), type(new.node)), "")
    is_used = any(old.changes in s.reads for s in draft.bodies[old.function] if s.line > old.line)
    if (kind == "sets-for-adds" and not _loses_its_value(old, new)) or (
        kind == "result-not-returned" and isinstance(old.node, ast.Assign) and is_used
    ):
        return Cause("wrong-statement")
    if kind == "returned-for-stored" and "." not in new.changes:  # no object is concerned
        return Cause("returns-early" if old.loops else "wrong-statement")
    if kind and (not kind.startswith("result") or set(old.reads) <= set(new.reads)):
        return Cause(kind, part=old.text.partition("=")[0].rstrip())
    if (test := _guard_of_a_verdict(old)) and _varies(getattr(new.node, "value", None) or new.node):
        return Cause("true-too-often", part=shorten(ast.unparse(test)))
    if isinstance(old.node, ast.AnnAssign) and not old.node.value:
        kind = "no-default" if isinstance(new.node, ast.AnnAssign) else "type-for-value"
        return Cause(kind, part=text_of(old, old.node.target))
    path = differences(old, new)
    if path[1:] and None not in map(_number, path[-2]):  # the whole of `-2`, and not its `2`
        path.pop()
    pairs = reversed(list(zip(path[1:], path, strict=False)))
    causes = (cause for pair, around in pairs for cause in _causes(*pair, old, around[0]))
    return next(causes, Cause("wrong-statement"))


def _guard_of_a_verdict(site: Site) -> ast.expr | None:
    """The test above a `return True` or `False`, when that is to depend on something more."""
    match site.node, site.outer and site.outer.node:
        case ast.Return(ast.Constant(bool())), ast.If(test, body) if site.block is body:
            return test
    return None


def sites_of(draft: Draft, edit: Edit) -> tuple[Site, Site] | None:
    """The statement in which an edit starts, before it and after."""
    line = draft.line_at(
        edit.start + (edit.text[:1].isspace() and draft.source[edit.start] == "\n")
    )
    old, new = draft.site_at(line), Draft(draft.after(edit)).site_at(line)
    return (old, new) if old and new else None


def differences(old: Site, new: Site) -> list[tuple[ast.AST, ast.AST]]:
    """Pairs of nodes, from the statements down to the smallest that hold all of the change."""
    path: list[tuple[ast.AST, ast.AST]] = [(old.node, new.node)]
    while len(unlike := _unlike_parts(*path[-1])) == 1:
        path += unlike
    if len(unlike) > 1 and len({tuple(map(ast.dump, pair)) for pair in _leaves(unlike)}) == 1:
        path += _leaves(unlike)[:1]  # the same slip, several times over
    return path


def _lack(added: str, body: list[Site]) -> Cause:
    if added.startswith("super()") and not calls_the_parent(body):
        return Cause("parent-not-called")
    if added.startswith("if"):
        return Cause("missing-refusal" if "raise " in added else "missing-case")
    if added.startswith("return"):
        return Cause("falls-through" if added == "return" else "missing-return")
    if stored := re.match(
        r"(?:del )?([\w.]+)(\[.*\])?(,[\w., ]+)?(: .*)? \S?=|del ([\w.]+)", added
    ):
        name = stored[1] or stored[5]  # a variable of the reference's means nothing to the student
        if "." in name or any(name in site.words for site in body):
            return Cause("missing-update", part=name)
    return Cause("missing-statement")


def _loses_its_value(old: Site, new: Site) -> bool:
    """Whether a statement overwrites, unread, the very thing that the new one adds to."""
    so_far = (each for each in old.draft.bodies[old.function] if each.line <= old.line)
    is_read = any(old.changes in each.text.partition("=")[2] for each in so_far)
    return old.changes == new.changes and not is_read


def _unlike_parts(old: ast.AST, new: ast.AST) -> list[tuple[ast.AST, ast.AST]]:
    """The pairs of children that differ, if that is all that does."""
    ours, theirs = (_parts(node) for node in (old, new))
    labels = [(type(n), getattr(n, "attr", getattr(n, "arg", ""))) for n in (old, new)]
    if labels[0] != labels[1] or len(ours) != len(theirs):
        return []
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if ast.dump(a) != ast.dump(b)]
    return [] if any(not a._fields for a, _ in pairs) else pairs


def _leaves(pairs: list[tuple[ast.AST, ast.AST]]) -> list[tuple[ast.AST, ast.AST]]:
    return [leaf for pair in pairs for leaf in _leaves(_unlike_parts(*pair)) or [pair]]


def _parts(node: ast.AST) -> list[ast.AST]:
    return list(ast.iter_child_nodes(node))


def _causes(old: ast.AST, new: ast.AST, site: Site, around: ast.AST) -> Iterator[Cause]:
    if not isinstance(old, ast.expr | ast.keyword) or not isinstance(new, ast.expr | ast.keyword):
        if isinstance(old, ast.comprehension) and isinstance(new, ast.comprehension):
            yield Cause("wrong-filter")
        return
    match old, new:
        case ast.Constant(str(ours)), ast.Constant(str(theirs)):
            yield from look_alikes(ours, theirs)
    part = text_of(site, old)
    within = f" in `{text_of(site, around)}`" if isinstance(around, ast.expr) else ""
    for kind in _kinds(old, new, site):
        is_counted = called_name(around) in ("len", "sorted", "list")
        if kind == "not-converted" and is_counted and ast.unparse(new).startswith("set("):
            kind = "has-repeats"
        if kind in ("wrong-name", "whole-for-part") and old is getattr(around, "func", None):
            kind = "wrong-function"
        elif kind == "wrong-name" and isinstance(old, ast.Attribute):
            kind = "wrong-attribute" if isinstance(new, ast.Attribute) else "needless-attribute"
        if isinstance(old, ast.Call) and ("argument" in kind or kind == "wrong-function"):
            part = ast.unparse(old.func)
        yield Cause(kind, part=part, within=within, name=part.removesuffix("()").rpartition(".")[2])


def text_of(site: Site, node: ast.AST) -> str:
    """A node as the student wrote it, where that is known and fits on a line."""
    is_placed = any(slot.node is node for slot in site.slots)
    text = site.draft.text(node) if is_placed else "\n"
    return shorten(ast.unparse(node) if "\n" in text else text)


def _kinds(old: ast.AST, new: ast.AST, site: Site) -> Iterator[str]:
    """The ids of the causes that fit a change of one expression, the best first."""
    ours, theirs = ([ast.dump(part) for part in _parts(node)] for node in (old, new))
    is_text = isinstance(old, ast.Constant) and isinstance(new, ast.JoinedStr)
    if is_text or (isinstance(old, ast.JoinedStr | ast.FormattedValue) and _makes_text(new)):
        yield (
            "no-f-prefix"
            if isinstance(old, ast.Constant) and "{" in str(old.value)
            else "wrong-format"
        )
    if ast.dump(old) in theirs:
        yield from _more(old, new)
    elif isinstance(new, ast.Call) and ast.dump(getattr(new.func, "value", new)) == ast.dump(old):
        yield "not-asked"
    if ast.dump(new) in ours:
        yield from _less(old, new)
    elif isinstance(old, ast.Call) and ast.dump(getattr(old.func, "value", old)) == ast.dump(new):
        yield "does-too-much"
    if type(old) is type(new) and ours != theirs and sorted(ours) == sorted(theirs):
        yield "argument-order" if isinstance(old, ast.Call) else "wrong-order"
    match old, new:
        case ast.Compare(a, ops, b), ast.Compare(c, others, d) if _dump(a, *b) == _dump(c, *d):
            pair = next(
                {type(x), type(y)}
                for x, y in zip(ops, others, strict=True)
                if type(x) is not type(y)
            )
            if pair in _IDENTITIES:
                yield "is-for-equals" if isinstance(ops[0], ast.Is | ast.IsNot) else "equals-for-is"
            yield "boundary" if pair in _BOUNDARIES else "wrong-relation"
        case ast.BoolOp(), ast.BoolOp() if _only_joined_otherwise(old, new):
            yield "and-or"
        case ast.BoolOp(op, a), ast.BoolOp(other, b) if type(op) is type(other) and len(a) != len(
            b
        ):
            yield from ["condition-lacks"] * (len(a) < len(b))
            yield from ["condition-extra"] * (set(theirs) < set(ours))
        case ast.BoolOp(_, a), ast.BinOp(c, _, d) if _dump(*a) == _dump(c, d):
            yield "wrong-arithmetic"
        case ast.BinOp(_, ast.BitXor()), ast.BinOp(_, ast.Pow()):
            yield "xor-for-power"
        case ast.BinOp(a, _, b), ast.BinOp(c, _, d) if _dump(a, b) == _dump(c, d):
            yield "wrong-arithmetic"
        case _ if (was := _number(old)) is not None and (now := _number(new)) is not None:
            yield "off-by-one" if abs(was - now) == 1 else "wrong-constant"
        case ast.Constant(), ast.Call(ast.Name("field")):
            yield "plain-field"
        case ast.Constant(), ast.Constant() | ast.UnaryOp():
            yield "wrong-text" if isinstance(old.value, str) else "wrong-constant"
        case _, ast.Slice() if not isinstance(old, ast.Slice):
            yield "one-for-several"
        case ast.Constant(value), _ if value is not None or not isinstance(site.node, ast.Return):
            is_a_case = old is getattr(site.node, "value", None) and _is_one_of_several(site)
            yield "wrong-case" if is_a_case else "fixed-value" if _varies(new) else "wrong-constant"
        case ast.Name(name), ast.Attribute(ast.Name("self"), attr) if attr.endswith(name):
            yield "missing-self-dot" if attr == name else "variable-for-attribute"
        case ast.Name(name), ast.Attribute(ast.Name(holder), attr) if attr == name and holder in (
            "cls",
            site.owner and site.owner.name,
        ):
            yield "variable-for-class"
        case ast.Name(name), ast.Attribute(ast.Attribute(_, attr)) if attr == name:
            yield "whole-for-part"  # it is the same object, reached by another way
        case ast.Name("self"), ast.Call(ast.Name("super")):
            yield "own-for-parents"
        case ast.Call(_, [a]), ast.List([b]) | ast.Set([b]) if _dump(a) == _dump(b):
            yield "taken-apart"
        case ast.Call(a), ast.Subscript(b) if _dump(a) == _dump(b):
            yield "called-for-indexed"
        case ast.Subscript(a), ast.Call(b) if _dump(a) == _dump(b):
            yield "indexed-for-called"
        case ast.List([item]), _ if _dump(item)[0] in ast.dump(new) and not isinstance(
            new, ast.List
        ):
            yield "list-of-one"
        case ast.BinOp(ast.List([ast.Call()]), ast.Mult()), ast.ListComp():
            yield "one-object-repeated"
        case ast.Tuple([_, _]) | ast.List([_, _]), ast.Call(ast.Name("range")):
            yield "ends-for-range"
        case ast.Subscript(), ast.Call(ast.Attribute(_, "get")):
            yield "no-fallback"
        case ast.Call(ast.Attribute(a, x)), ast.Call(ast.Attribute(b, y)) if x != y and _dump(
            a
        ) == _dump(b):
            yield "wrong-function"
        case ast.Name() | ast.Attribute(), ast.Name() | ast.Attribute():
            yield "wrong-name"
        case ast.Call(f, a), ast.Call(g, [ast.Tuple(b)]) if _dump(f, *a) == _dump(g, *b):
            yield "arguments-not-packed"
        case ast.Call(f, a, b), ast.Call(g, c, d) if _dump(f) == _dump(g) and len(a + b) != len(
            c + d
        ):
            given, wanted = set(_dump(*a, *b)), set(_dump(*c, *d))
            yield (
                "missing-argument"
                if given < wanted
                else "extra-argument"
                if given > wanted
                else "wrong-arguments"
            )
        case (ast.Tuple(a) | ast.List(a) | ast.Set(a), ast.Tuple(b) | ast.List(b) | ast.Set(b)):
            is_same = sorted(_dump(*a)) == sorted(_dump(*b))
            yield from ["items-out-of-order"] * (is_same and _dump(*a) != _dump(*b))
            yield "wrong-collection" if is_same else "wrong-items"
        case _ if (loops := _loops_of(old)) != loops[::-1] == _loops_of(new):
            yield "loops-swapped"
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp(), _ if ours == theirs:
            yield "wrong-collection"
        case ast.Dict(), ast.Dict():
            yield "wrong-items"
        case ast.Slice(), _:
            yield "wrong-slice"
    before, after = ast.unparse(old), ast.unparse(new)
    if before != after and before.replace("()", "") == after.replace("()", ""):
        yield "not-called" if len(before) < len(after) else "needless-call"
    if sorted(tokens(before)) == sorted(tokens(after)) and before.count("()") == after.count("()"):
        yield "wrong-grouping" if _letters(old) == _letters(new) else "steps-in-wrong-order"
    if isinstance(old, ast.expr) and not isinstance(old, ast.Starred):
        is_test = old is getattr(site.node, "test", None) or isinstance(
            old, ast.Compare | ast.BoolOp
        )
        yield "wrong-condition" if is_test else "wrong-value"


def _loops_of(node: ast.AST) -> list[str]:
    """What each `for` of a comprehension goes through."""
    return _dump(*(each.iter for each in getattr(node, "generators", ())))


def _makes_text(node: ast.AST) -> bool:
    """Whether an expression shows that it is text, as a number in place of an f-string does not."""
    return isinstance(node, ast.FormattedValue) or bool(_TEXT.search(ast.unparse(node)))


def _only_joined_otherwise(old: ast.AST, new: ast.AST) -> bool:
    """Whether two conditions differ only in an `and` for an `or`."""
    ours, theirs = (_letters(node) for node in (old, new))
    return ours != theirs and ours.replace(" and ", " or ") == theirs.replace(" and ", " or ")


def _varies(node: ast.AST) -> bool:
    """Whether an expression can differ from case to case, as `float("inf")` cannot."""
    if isinstance(node, ast.Name | ast.Attribute):  # a constant's name has a capital
        return not ast.unparse(node).rpartition(".")[2][0].isupper()
    return any(isinstance(each, ast.Name) and each.id != "float" for each in ast.walk(node))


def _number(node: ast.AST) -> int | None:
    """The value of a whole number that is written out."""
    match node:
        case ast.Constant(int(value)) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
    return None


def _is_one_of_several(site: Site) -> bool:
    """Whether a statement is one of its function's several that return a constant."""
    returns = [
        each
        for each in site.draft.bodies[site.function]
        if isinstance(each.node, ast.Return) and isinstance(each.node.value, ast.Constant)
    ]
    return site in returns and len(returns) > 1


def _more(old: ast.AST, new: ast.AST) -> Iterator[str]:
    """`new` is `old` with something around it."""
    match new:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if _dump(new.func) == _dump(old):
            yield "class-for-instance" if name[0].isupper() or name == "cls" else "not-called"
        case ast.Call(func, []) if _dump(func) == _dump(old):
            yield "not-called"
        case ast.Call(ast.Name("sorted" | "reversed")):
            yield "not-sorted"
        case ast.Call(ast.Name("max" | "min" as name), [ast.Constant(), _] | [_, ast.Constant()]):
            limit = "below-least" if name == "max" else "above-most"
            yield "fixed-value" if isinstance(old, ast.Constant) else limit
        case ast.Call(ast.Name(name)):
            is_kept = name in _COPIES and isinstance(old, ast.Name | ast.Attribute | ast.Subscript)
            is_kept = is_kept and not isinstance(getattr(old, "slice", None), ast.Slice)
            yield "not-copied" if is_kept else "not-converted"
        case ast.Attribute():
            yield "whole-for-part"
        case ast.Subscript(_, ast.Slice(step=None)) if ast.unparse(new)[-3:] != "[:]":
            yield "items-too-many"
        case ast.BinOp(_, ast.Add() | ast.Sub(), ast.Constant(1)):
            yield "off-by-one"
        case ast.UnaryOp(op):
            yield "reversed-test" if isinstance(op, ast.Not) else "wrong-sign"
        case ast.BoolOp():
            yield "condition-lacks"
        case ast.IfExp():
            yield "same-in-every-case"
        case ast.Compare(_, _, [ast.Constant(None)]):
            yield "false-for-none"
        case ast.Starred():
            yield "not-unpacked"
        case ast.Tuple([_]):
            yield "not-a-tuple"
        case ast.keyword(str()):
            yield "not-by-name"
    yield "step-left-out"


def _less(old: ast.AST, new: ast.AST) -> Iterator[str]:
    """`new` is a part of `old`."""
    match old:
        case ast.Call(func, []) if _dump(func) == _dump(new):
            yield "needless-call"
        case ast.BinOp(_, ast.Add() | ast.Sub(), ast.Constant(1)):
            yield "off-by-one"
        case ast.UnaryOp(op):
            yield "reversed-test" if isinstance(op, ast.Not) else "wrong-sign"
        case ast.BoolOp():
            yield "condition-extra"
        case ast.Compare(_, _, [ast.List([]) | ast.Tuple([])]):
            yield "one-empty-only"
        case ast.Starred():
            yield "unpacked"
        case ast.Attribute():
            yield "needless-attribute"
        case ast.List([_]):
            yield "list-of-one"
        case ast.Subscript(value, index) if _dump(value) == _dump(new):
            yield "wrong-slice" if isinstance(index, ast.Slice) else "needless-index"
    yield "does-too-much"


def _dump(*nodes: ast.AST) -> list[str]:
    return [ast.dump(node) for node in nodes]


def _letters(node: ast.AST) -> str:
    return ast.unparse(node).replace("(", "").replace(")", "")
