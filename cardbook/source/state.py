"""State that outlasts a call: what functions keep in a module or on a class."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence

from cardbook.source.statements import Statement

MUTATORS = {"append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse", "add"}
MUTATORS |= {"update", "discard", "setdefault", "popitem", "popleft", "appendleft"}
_PARTS = r"(?:\.\w+|\[[^]\n]*\])"
_ALTERS = re.compile(
    rf"(?<![\w.])(\w+)(?:{_PARTS}+ *[-+*/|]?=(?!=)|{_PARTS}*\.(?:{'|'.join(sorted(MUTATORS))})\()"
    r"|setattr\((\w+),"
)
_THE_CLASS = ("cls.", "type(self).", "self.__class__.")


def lasting_state(statements: Sequence[Statement]) -> set[str]:
    """The top-level names whose objects are changed by the functions in these statements."""
    names = {name for s in statements if not s.is_import for name in s.binds}
    altered = {s: list(_altered_in(s.node)) for s in statements if s.defines}
    own = {path for paths in altered.values() for path, is_set in paths if is_set}
    holders = {f"self.{name}": s.binds for s in altered for name in class_values(s.node)}
    found = set[str]()
    for statement, paths in altered.items():
        found |= statement.declares
        for path, _ in paths:
            found |= {path.partition(".")[0]} & names & statement.uses
            if path.startswith(_THE_CLASS):
                found |= statement.binds
            elif path in holders and path not in own:
                found |= holders[path]
    return found


def altered_by(text: str) -> set[str]:
    r"""The names whose objects some lines change. The lines may stand in quotes.

    >>> sorted(altered_by(r'"Die.sides = 8\nLOG.add(1)\nsetattr(Cup, n, 1)\nsetattr(A(), n, 1)"'))
    ['Cup', 'Die', 'LOG']
    """
    return {"".join(names) for names in _ALTERS.findall(text.replace("\\n", " "))}


def remembers(statements: Sequence[Statement]) -> bool:
    """Whether one call may leave something for the next: as state, a cache, or a shared value."""
    nodes = [node for s in statements for node in ast.walk(s.node)]
    made_once = [each for node in nodes for each in getattr(node, "defaults", ())]
    members = (each for node in nodes if isinstance(node, ast.ClassDef) for each in node.body)
    made_once += [each.value for each in members if isinstance(each, ast.Assign)]
    return (
        any(isinstance(each, ast.List | ast.Dict | ast.Set | ast.Call) for each in made_once)
        or any(s.words & {"cache", "lru_cache"} for s in statements)
        or bool(lasting_state(statements))
    )


def tries_out(statement: Statement, names: Collection[str]) -> bool:
    """Whether a statement, as it runs, calls one of these names or a method of one."""
    nodes = () if statement.defines else ast.walk(statement.node)
    called = (ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call))
    return any(each.partition(".")[0] in names for each in called)


def _altered_in(tree: ast.AST) -> Iterator[tuple[str, bool]]:
    """Each thing that is changed, such as `self.cards`, and whether it is set as a whole."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ctx=ast.Store() | ast.Del()):
                yield _path(node), True
            case ast.Subscript(owner, ctx=ast.Store() | ast.Del()):
                yield _path(owner), False
            case ast.Call(ast.Attribute(owner, method)) if method in MUTATORS:
                yield _path(owner), False
            case ast.Call(ast.Name("next"), [iterator, *_]):
                yield _path(iterator), False


def _path(node: ast.expr) -> str:
    return ast.unparse(node).partition("[")[0]


def class_values(node: ast.stmt) -> Iterator[str]:
    """The names that a class gives a value in its body, other than a dataclass's fields."""
    for member in node.body if isinstance(node, ast.ClassDef) else ():
        match member:
            case ast.Assign([ast.Name(name)]):
                yield name
            case ast.AnnAssign(ast.Name(name), kind, value) if value:
                is_field = getattr(node, "decorator_list", ()) and "ClassVar" not in ast.dump(kind)
                yield from [name] * (not is_field)
