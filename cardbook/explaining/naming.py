"""The cause that a mend proves: what sort of thing is wrong, and not what to write instead."""

import ast
import re
from collections.abc import Iterator

from cardbook.base.text import shorten
from cardbook.explaining.drafts import Draft, Edit, Site, calls_the_parent
from cardbook.explaining.slips import kinds_of_slip, number_in, varies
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

_OTHER_STATEMENTS: dict[tuple[type, type], str] = {
    (ast.If, ast.While): "once-for-every",
    (ast.Expr, ast.Return): "result-not-returned",
    (ast.Expr, ast.Assign): "result-dropped",
    (ast.Assign, ast.AugAssign): "sets-for-adds",
    (ast.Assign, ast.Return): "result-not-returned",
    (ast.Return, ast.Assign): "returned-for-stored",
    (ast.Return, ast.AugAssign): "returned-for-stored",
}
# Python's own functions that are taken for each other: the one that is called, and the one meant.
_MISTAKEN_FOR = {
    ("randint", "randrange"): "includes-its-end",
    ("randrange", "randint"): "leaves-out-its-end",
    ("choices", "sample"): "picks-again",
    ("remove", "pop"): "removes-by-value",
    ("append", "extend"): "adds-as-one",
    ("extend", "append"): "adds-one-by-one",
    ("any", "all"): "any-for-all",
    ("all", "any"): "all-for-any",
}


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
    if (test := _guard_of_a_verdict(old)) and varies(getattr(new.node, "value", None) or new.node):
        return Cause("true-too-often", part=shorten(ast.unparse(test)))
    if (
        isinstance(old.node, ast.Assign)
        and isinstance(new.node, ast.AnnAssign)
        and not old.function
    ):
        return Cause("not-a-field", part=old.changes)
    if isinstance(old.node, ast.AnnAssign) and not old.node.value:
        kind = "no-default" if isinstance(new.node, ast.AnnAssign) else "type-for-value"
        return Cause(kind, part=text_of(old, old.node.target))
    path = differences(old, new)
    if path[1:] and None not in map(number_in, path[-2]):  # the whole of `-2`, and not its `2`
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
    ours, theirs = ([*ast.iter_child_nodes(node)] for node in (old, new))
    labels = [(type(n), getattr(n, "attr", getattr(n, "arg", ""))) for n in (old, new)]
    if labels[0] != labels[1] or len(ours) != len(theirs):
        return []
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if ast.dump(a) != ast.dump(b)]
    return [] if any(not a._fields for a, _ in pairs) else pairs


def _leaves(pairs: list[tuple[ast.AST, ast.AST]]) -> list[tuple[ast.AST, ast.AST]]:
    return [leaf for pair in pairs for leaf in _leaves(_unlike_parts(*pair)) or [pair]]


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
    for kind in kinds_of_slip(old, new, site):
        is_counted = called_name(around) in ("len", "sorted", "list")
        if kind == "not-converted" and is_counted and ast.unparse(new).startswith("set("):
            kind = "has-repeats"
        if kind in ("wrong-name", "whole-for-part") and old is getattr(around, "func", None):
            kind = "wrong-function"
        elif kind == "wrong-name" and isinstance(old, ast.Attribute):
            kind = "wrong-attribute" if isinstance(new, ast.Attribute) else "needless-attribute"
        if isinstance(old, ast.Call) and ("argument" in kind or kind == "wrong-function"):
            part = ast.unparse(old.func)
        name = part.removesuffix("()").rpartition(".")[2]
        if kind == "wrong-function":
            other = ast.unparse(getattr(new, "func", new)).rpartition(".")[2]
            kind = _MISTAKEN_FOR.get((name, other), kind)
        yield Cause(kind, part=part, within=within, name=name)


def text_of(site: Site, node: ast.AST) -> str:
    """A node as the student wrote it, where that is known and fits on a line."""
    is_placed = any(slot.node is node for slot in site.slots)
    text = site.draft.text(node) if is_placed else "\n"
    return shorten(ast.unparse(node) if "\n" in text else text)
