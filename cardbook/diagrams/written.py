"""A class diagram drawn from source text, none of which is run."""

import ast
from collections.abc import Iterable, Iterator

from cardbook.charts import Chart
from cardbook.diagrams.drawing import Arrow, Box, Kind, draw, is_listed
from cardbook.source.cells import Cell
from cardbook.source.parsing import parse_cell

MOST_CHARACTERS, MOST_CLASSES, MOST_ARROWS = 200_000, 30, 80

_FUNCTIONS = "(functions)"
_HIDDEN = {"object", "ABC", "Generic", "Protocol", "NamedTuple"}
_ADDS = {"append", "appendleft", "add", "extend", "insert"}


def source_diagram(source: str, *, members: bool = True) -> Chart:
    """The classes in some source text, with is-a, has-a and uses arrows between them.

    A class *has* another when it keeps one in an attribute: the other is made or annotated there,
    or the attribute is named after it, as `self.hands` is after `Hand`. It *uses* one that it
    mentions in any other way. Functions outside any class share one box, whose arrows skip the
    classes that are reached through another.

    Any text gives a picture. What is not valid Python is left out, and so is whatever goes past 30
    classes, 80 arrows or 200,000 characters; a note in the picture says so.

    >>> source_diagram('''
    ... class Die: ...
    ... class LoadedDie(Die): ...
    ... class Cup:
    ...     def __init__(self):
    ...         self.contents = [Die(), Die()]
    ... ''')
    Class diagram. LoadedDie extends Die. Cup has Die.
    """
    if len(source) > MOST_CHARACTERS:
        return draw([], [], "The code is too long to draw.")
    statements, broken = parse_cell(Cell("source", source))
    nodes = [statement.node for statement in statements]
    classes = {node.name: node for node in nodes if isinstance(node, ast.ClassDef)}
    bodies = {name: node.body for name, node in classes.items()}
    if any(isinstance(node, ast.FunctionDef) for node in nodes):
        bodies = {_FUNCTIONS: [n for n in nodes if not isinstance(n, ast.ClassDef)], **bodies}
    parents = {name: _parents(node) for name, node in classes.items()}
    names = list(dict.fromkeys([*bodies, *(base for each in parents.values() for base in each)]))
    boxes = {
        name: Box(name, _members(bodies.get(name, [])) if members else ())
        for name in names[:MOST_CLASSES]
    }
    own = [name for name in boxes if name in classes]
    arrows = [
        Arrow(boxes[name], kind, boxes[other])
        for name in boxes
        for kind, other in _links(name, bodies.get(name, []), own, parents)
        if other in boxes
    ]
    arrows = [arrow for arrow in arrows if not _goes_without_saying(arrow, arrows)]
    note = "" if boxes else "There are no classes."
    if broken:
        note = "Code with a syntax error is left out."
    if len(names) > MOST_CLASSES or len(arrows) > MOST_ARROWS:
        note = "Only part of the design is drawn."
    return draw(list(boxes.values()), arrows[:MOST_ARROWS], note)


def _goes_without_saying(arrow: Arrow, arrows: list[Arrow]) -> bool:
    """Whether it is a use that the class's parent has too, or a function's making of a part."""
    if arrow.kind is not Kind.USES:
        return False
    if arrow.tail.name == _FUNCTIONS:
        used = {each.head for each in arrows if each.tail is arrow.tail}
        owners = {a.tail for a in arrows if a.head is arrow.head and a.kind is Kind.HAS}
        owned = {a.head for a in arrows if a.tail is arrow.head and a.kind is Kind.HAS}
        return bool(used & (owners - owned))
    parents = {each.head for each in arrows if each.tail is arrow.tail and each.kind is Kind.IS}
    return any(each.tail in parents and each.head is arrow.head for each in arrows)


def _parents(node: ast.ClassDef) -> list[str]:
    bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
    names = [getattr(base, "id", None) or getattr(base, "attr", None) for base in bases]
    return [name for name in dict.fromkeys(names) if name and name not in {*_HIDDEN, node.name}]


def _members(body: list[ast.stmt]) -> tuple[str, ...]:
    names = {}
    for node in body:
        match node:
            case ast.FunctionDef(name) if is_listed(name) and name not in names:
                is_property = _words(node.decorator_list) & {"property", "cached_property"}
                names[name] = name if is_property else f"{name}()"
    return tuple(names.values())


def _links(
    name: str, body: list[ast.stmt], classes: list[str], parents: dict[str, list[str]]
) -> Iterator[tuple[Kind, str]]:
    """The strongest link from one box to each of the others."""
    linked = {name, *parents.get(name, [])}
    yield from ((Kind.IS, parent) for parent in parents.get(name, []))
    kept = set() if name == _FUNCTIONS else _words(_kept(body))
    for kind, words in ((Kind.HAS, kept), (Kind.USES, _words(body))):
        spellings = {word.replace("_", "") for word in words if word.islower()}
        found = [c for c in classes if c in words or {c.lower(), f"{c.lower()}s"} & spellings]
        for other in found:
            # One arrow to a parent stands for those to several of its children.
            for parent in parents[other]:
                family = [c for c in found if c == parent or parent in parents[c]]
                if parent in classes and parent != name and len(family) > 1:
                    other = parent
            if other not in linked:
                linked.add(other)
                yield kind, other


def _kept(body: list[ast.stmt]) -> Iterator[ast.AST]:
    """The pieces of a class that say what its attributes hold."""
    yield from (node for node in body if isinstance(node, ast.Assign | ast.AnnAssign))
    for method in (node for node in body if isinstance(node, ast.FunctionDef)):
        parameters = {a.arg: a for a in ast.walk(method.args) if isinstance(a, ast.arg)}
        for node in ast.walk(method):
            match node:
                case ast.Assign([target, *_]) | ast.AnnAssign(target) if _is_own(target):
                    yield node
                case ast.Call(ast.Attribute(target, verb)) if verb in _ADDS and _is_own(target):
                    yield node
                case _:
                    continue
            yield from (parameters[word] for word in _words([node]) if word in parameters)


def _is_own(target: ast.expr) -> bool:
    match target.elts[0] if isinstance(target, ast.Tuple) and target.elts else target:
        case ast.Attribute(ast.Name("self")) | ast.Subscript(ast.Attribute(ast.Name("self"))):
            return True
    return False


def _words(nodes: Iterable[ast.AST]) -> set[str]:
    """The names in some code, with those of its own attributes."""
    words = set()
    for node in (part for whole in nodes for part in ast.walk(whole)):
        match node:
            case ast.Name(word) | ast.Attribute(ast.Name("self"), word):
                words.add(word)
            case ast.arg(name, ast.Constant(str(word))):
                words |= {name, word}
            case ast.arg(word):
                words.add(word)
    return words
