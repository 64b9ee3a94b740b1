"""The reference answer in the student's own names, so that pieces of it fit into their code."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from cardbook.explaining.drafts import Draft, Function, Site

draft_of = lru_cache(maxsize=200)(Draft)
"""The draft of a text that many answers are compared with."""


def adapted(model: Draft, draft: Draft) -> Draft:
    """The reference, with each variable and attribute called what its match in `draft` is."""
    attributes = _attribute_names(model, draft)
    pieces, end = [], 0
    for name, theirs in model.functions.items():
        ours = draft.functions.get(name)
        start, stop = theirs.rows
        text = model.source[start:stop]
        if ours and text != draft.source[slice(*ours.rows)]:
            text = _renamed(text, _variable_names(theirs, ours), r"(?<![\w.'\"])({})\b(?!=[^=])")
        pieces += [model.source[end:start], _renamed(text, attributes, r"(?<=\.)({})\b")]
        end = stop
    source = "".join(pieces) + model.source[end:]
    try:
        return model if source == model.source else Draft(source)
    except SyntaxError:
        return model


def parameters(function: ast.AST) -> list[str]:
    """The names of a function's parameters, in order."""
    assert isinstance(function, Function)
    args = function.args
    every = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
    return [each.arg for each in every if each]


def variables(draft: Draft, function: ast.AST) -> dict[str, str]:
    """A function's own variables, each with the part that it plays where it is first set."""
    found: dict[str, str] = {}
    for site in draft.bodies[function]:
        for node, parent, _ in site.slots:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                found.setdefault(node.id, _role(node, parent, site))
        for name in site.captures:
            found.setdefault(name, "captured")
    return {name: role for name, role in found.items() if name not in parameters(function)}


def _role(node: ast.Name, parent: ast.AST, site: Site) -> str:
    loops = [s.parent for s in site.slots if s.field == "target" and hasattr(s.parent, "iter")]
    for loop in loops:
        assert isinstance(loop, ast.For | ast.AsyncFor | ast.comprehension)
        if loop is parent or loop.target is parent:
            over = ast.unparse(loop.iter)
            first = node is getattr(parent, "elts", [None])[0]
            counts = over.startswith("range(") or (over.startswith("enumerate(") and first)
            return "loop index" if counts else "loop item"
    value = getattr(site.node, "value", None)
    return f"value {site.draft.text(value)}" if value else "value"


def _variable_names(theirs: Site, ours: Site) -> dict[str, str]:
    wanted, given = parameters(theirs.node), parameters(ours.node)
    names = _paired(wanted, given)
    roles, own = (variables(site.draft, site.node) for site in (theirs, ours))
    for size in (None, 6, 4):  # the very same part, a like one, and then any of its sort
        for name, role in roles.items():
            free = [n for n in own if n not in roles and n not in names.values()]
            match = next((n for n in free if own[n][:size] == role[:size]), None)
            if match and name not in own and name not in names:
                names[name] = match
    return names


def _attribute_names(model: Draft, draft: Draft) -> dict[str, str]:
    theirs, ours = list(_stored(model)), list(_stored(draft))
    private = [n for n in dict.fromkeys(theirs) if n.startswith("_") and n not in ours]
    free = [n for n in dict.fromkeys(ours) if n not in theirs]
    names = {a: b for a in private for b in free if a.strip("_") == b.strip("_")}
    rest = [n for n in private if n not in names], [n for n in free if n not in names.values()]
    return names | _paired(*rest)


def _stored(draft: Draft) -> Iterator[str]:
    yield from re.findall(r"\bself\.(\w+)(?=(?:, self\.\w+)*(?::[^=\n]+)? *=[^=])", draft.source)


def _paired(theirs: list[str], ours: list[str]) -> dict[str, str]:
    """The names that only one list has, paired off in order."""
    only = [n for n in theirs if n not in ours], [n for n in ours if n not in theirs]
    return dict(zip(*only, strict=False))


def _renamed(text: str, names: dict[str, str], pattern: str) -> str:
    if not names:
        return text
    return re.sub(pattern.format("|".join(names)), lambda found: names[found[1]], text)
