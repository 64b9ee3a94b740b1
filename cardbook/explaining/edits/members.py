"""Edits of how a class or function is declared: decorators, bases, parameters, whole members."""

import ast
import builtins
import difflib
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import Edit, Function, Site, is_docstring
from cardbook.explaining.edits.scopes import Scope, together

_CONTAINERS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.Call)


def function_edits(scope: Scope) -> Iterator[Edit]:
    """Edits of one function's `def` line and decorators."""
    site, twin = scope.site, scope.twin
    assert site and isinstance(site.node, Function)
    yield from _decorators(scope, site, twin)
    yield from _defaults(scope, site.node)
    ours = _signature(site)
    if twin:
        theirs = twin.draft.source[slice(*_signature(twin))]
        if _bare(twin.node) != _bare(site.node):
            shapes = {re.sub(r"=[^,]*", "", _bare(each.node)) for each in (site, twin)}
            kind = "wrong-default" if len(shapes) == 1 else "wrong-parameters"
            yield Edit(
                *ours,
                _bare(twin.node) if scope.unknown(theirs) else theirs,
                1.6,
                kind,
            )
    if site.owner and scope.parameters[:1] not in (["self"], ["cls"]):
        text = "self, " if scope.parameters else "self"
        yield Edit(ours[0], ours[0], text, 1, "wrong-parameters")
    for argument in site.node.args.args[bool(site.owner) :][-1:]:
        start = scope.draft.span(argument)[0]
        yield Edit(start, start, "*", 3, "wrong-parameters")
    yield from _stored_everywhere(scope)


def class_edits(scope: Scope, site: Site) -> Iterator[Edit]:
    """Edits of one class: its first lines, the names of its members, and those that it lacks."""
    cls, model = site.node, scope.model
    assert isinstance(cls, ast.ClassDef)
    classes = [s for s in model.sites if isinstance(s.node, ast.ClassDef)] if model else []
    twin = next((s for s in classes if getattr(s.node, "name", "") == cls.name), None)
    yield from _decorators(scope, site, twin)
    if twin and twin.words != site.words:
        head = re.sub(r"^class \w+(?=[(:])", lambda _: _opening(cls), twin.text)
        yield Edit(*site.head, head, 1.4, "wrong-parents")
    if len(cls.bases) > 1:
        start, end = scope.draft.span(cls.bases[0])[0], scope.draft.span(cls.bases[-1])[1]
        text = ", ".join(map(scope.draft.text, cls.bases[::-1]))
        yield Edit(start, end, text, 2.4, "wrong-parents")
    members = [each for each in scope.sites if each.outer is site and each.indent is not None]
    for member in members:
        yield from _shared(scope, member, members)
        if isinstance(member.node, Function) and len(members) > 1:
            name = next((k for k, site in scope.draft.functions.items() if site is member), "")
            if model and name not in model.functions:
                body = [each.line for each in scope.draft.bodies.get(member.node, [])]
                kind = "not-read-only" if name.endswith("'") else "extra-method"
                opening = range(scope.draft.line_at(member.rows[0]), member.line + 1)
                yield Edit(*member.rows, "", 3, kind, member.node.name, (*opening, *body))
    yield from _types_for_values(scope, members)
    if cls.decorator_list and not scope.unknown("field"):
        yield from _fields_left_out(members)
    if twin and members:
        yield from _lacking(scope, site, members, twin)


def parents(scope: Scope, site: Site, call: str) -> Iterator[Edit]:
    """A class that the failing `call` asks about, as a parent: in place of one, or beside them."""
    cls = site.node
    assert isinstance(cls, ast.ClassDef)
    ours, keywords = ([*map(ast.unparse, each)] for each in (cls.bases, cls.keywords))
    for asked in re.findall(r"\bis(?:instance|subclass)\(.*?, (\w+)\)", call):
        if asked not in (cls.name, *ours):
            swapped = [[*ours[:at], asked, *ours[at + 1 :]] for at in range(len(ours))]
            for bases in (*swapped, [*ours, asked]):
                head = f"{_opening(cls)}({', '.join(bases + keywords)}):"
                yield Edit(*site.head, head, 0.4 + 0.1 * len(bases), "wrong-parents")


def _opening(cls: ast.ClassDef) -> str:
    """A class line as far as its parents, with the type parameters of `class Stack[T]`."""
    parameters = ", ".join(map(ast.unparse, getattr(cls, "type_params", ())))
    return f"class {cls.name}[{parameters}]" if parameters else f"class {cls.name}"


def _types_for_values(scope: Scope, members: list[Site]) -> Iterator[Edit]:
    """Every `rank = int` made the field `rank: int`."""
    edits = []
    for site in members:
        if found := re.fullmatch(r"(\w+) *= *(\w+)", site.text):
            name, value = found.groups()
            if type(scope.namespace.get(value, vars(builtins).get(value))) is type:
                edits.append(Edit(*site.head, f"{name}: {value}", 0, part=name))
    if edits:
        yield together(scope, edits, 0.8)._replace(kind="not-a-field", part=edits[0].part)


def _fields_left_out(members: list[Site]) -> Iterator[Edit]:
    """A dataclass's field, kept out of its comparisons or its `repr`."""
    for site in members:
        if isinstance(site.node, ast.AnnAssign) and not site.node.value:
            end, name = site.head[1], site.words[0]
            yield Edit(end, end, " = field(compare=False)", 0.8, "field-compared", name)
            yield Edit(end, end, " = field(repr=False)", 2, "field-shown", name)


def _decorators(scope: Scope, site: Site, twin: Site | None) -> Iterator[Edit]:
    ours, indent = _decorator_texts(site), site.indent or ""
    theirs = _decorator_texts(twin) if twin else None
    span = site.rows[0], scope.draft.starts[site.line - 1]
    options = [([each for each in ours if each != dropped], 3.0) for dropped in ours]
    options += [(ours[::-1], 3.0)] * (len(ours) > 1)
    if theirs is not None and not any(map(scope.unknown, theirs)):
        options += [(theirs, 0.8)] + [([new, *ours], 1.4) for new in theirs if new not in ours]
    elif site.owner and not ours:
        options += [(["property"], 2.6 if scope.parameters == ["self"] else 3.4)]
        options += [(["classmethod"], 0.4 if scope.me == "cls" else 3.4), (["staticmethod"], 3.4)]
    for at, text in enumerate(ours):
        if text.startswith("dataclass"):
            for new in _dataclass_options(text):
                options.append(([*ours[:at], new, *ours[at + 1 :]], 2.2))
    for texts, cost in options:
        if texts != ours:
            kind = "missing-decorator" if set(texts) > set(ours) else "wrong-decorator"
            lines = "".join(f"{indent}@{text}\n" for text in texts)
            quoted = (
                (site.line, scope.draft.line_at(span[0])) if kind == "missing-decorator" else ()
            )
            yield Edit(*span, lines, cost, kind, getattr(site.node, "name", ""), quoted)


def _dataclass_options(text: str) -> Iterator[str]:
    given = re.findall(r"\w+=\w+", text)
    for option in ("frozen=True", "eq=False", "order=True", "repr=False"):
        others = [each for each in given if not each.startswith(option[:2])]
        yield f"dataclass({', '.join(others if option in given else [*others, option])})"


def _decorator_texts(site: Site) -> list[str]:
    return [site.draft.text(each) for each in getattr(site.node, "decorator_list", ())]


def _signature(site: Site) -> tuple[int, int]:
    """The span between the parentheses of a `def`."""
    source, depth = site.draft.source, 1
    start = at = source.index("(", site.head[0]) + 1
    while depth and at < len(source):
        depth += (source[at] == "(") - (source[at] == ")")
        at += 1
    return start, at - 1


def _bare(function: ast.AST) -> str:
    """A function's parameters without their annotations."""
    assert isinstance(function, Function)
    copy = ast.parse(f"def f({ast.unparse(function.args)}): pass").body[0]
    for node in ast.walk(copy):
        if isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(vars(copy)["args"])


def _defaults(scope: Scope, function: Function) -> Iterator[Edit]:
    """A default that is made once, made anew for each call."""
    args, first = function.args, scope.sites[0] if scope.sites else None
    pairs = [*zip(args.args[::-1], args.defaults[::-1], strict=False)]
    for argument, default in [*pairs, *zip(args.kwonlyargs, args.kw_defaults, strict=True)]:
        if isinstance(default, _CONTAINERS) and first and first.indent is not None:
            name, start = argument.arg, first.rows[0]
            fresh = f"{scope.draft.text(default)} if {name} is None else {name}"
            line = f"{first.indent}{name} = {fresh}\n"
            edits = [Edit(*scope.draft.span(default), "None", 0), Edit(start, start, line, 0)]
            edit = together(scope, edits, 0.8)
            yield edit._replace(kind="shared-default", part=name, at=(default.lineno,))


def _stored_everywhere(scope: Scope) -> Iterator[Edit]:
    """A variable of a method made an attribute, wherever the method uses it."""
    for name in scope.names[len(scope.parameters) :] if scope.me else ():
        slots = [slot for site in scope.sites for slot in site.slots]
        uses = [slot for slot in slots if getattr(slot.node, "id", None) == name]
        if name in scope.attributes and 1 < len(uses) <= 4:
            edits = [scope.replaced(slot, f"{scope.me}.{name}", 0) for slot in uses]
            yield together(scope, edits, 1.6)._replace(kind="missing-self-dot", part=name)


def _shared(scope: Scope, member: Site, members: list[Site]) -> Iterator[Edit]:
    """A class attribute moved into `__init__`, so that each object has its own."""
    node = member.node
    if not isinstance(node, ast.Assign | ast.AnnAssign) or not node.value:
        return
    name = scope.draft.text(node.targets[0] if isinstance(node, ast.Assign) else node.target)
    if any(each.changes.endswith(f".{name}") for each in scope.sites):
        return  # it would only hide what a line below the class does to it
    line = f"self.{name} = {scope.draft.text(node.value)}\n"
    start = next((m.node for m in members if getattr(m.node, "name", "") == "__init__"), None)
    cost = 1 if isinstance(node.value, _CONTAINERS) else 3.6
    if start and (body := scope.draft.bodies[start]) and body[0].indent is not None:
        new = Edit(body[0].rows[0], body[0].rows[0], body[0].indent + line, 0)
        edit = together(scope, [Edit(*member.rows, "", 0), new], cost)
    else:
        text = f"{member.indent}def __init__(self):\n{member.indent}{scope.step_in}{line}"
        edit = Edit(*member.rows, text, cost)
    yield edit._replace(kind="shared-attribute", part=name, at=(member.line,))


def _lacking(scope: Scope, site: Site, members: list[Site], twin: Site) -> Iterator[Edit]:
    """A member of the reference's that the class lacks: added, or made of one misnamed."""
    ours = {name: member for member in members for name in member.sets}
    theirs = [each for each in twin.draft.bodies[None] if each.outer is twin]
    spare = [name for name in ours if not any(name in each.sets for each in theirs)]
    indent, end = members[0].indent or "", site.rows[1]
    for other in theirs:
        missing = [name for name in other.sets if name not in ours]
        if not missing or other.indent is None:
            continue
        for name in difflib.get_close_matches(missing[0], spare, cutoff=0):
            found = re.compile(rf"\b{name}\b").search(scope.draft.source, ours[name].head[0])
            cost = 2 - 2 * difflib.SequenceMatcher(None, name, missing[0]).ratio()
            if found:
                yield Edit(*found.span(), missing[0], cost, "misnamed", name)
        is_method = isinstance(other.node, Function)
        offset = end if is_method else members[0].rows[0]
        text = _without_docstring(other, indent)
        yield Edit(offset, offset, text, 2, "missing-member", missing[0], (site.line,))


def _without_docstring(site: Site, indent: str) -> str:
    rows = site.indented(indent).splitlines(keepends=True)
    first = site.draft.line_at(site.rows[0])
    for node in filter(is_docstring, getattr(site.node, "body", [])[:-1]):
        del rows[node.lineno - first : (node.end_lineno or 0) - first + 1]
    return "".join(rows)
