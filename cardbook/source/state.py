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
_CHANGEABLE: set[str | None] = {"set", "deque", "defaultdict", "Counter", "OrderedDict", "StringIO"}
_CHANGEABLE |= {"count", "cycle", "iter", "Random"}
_SINGLETON = re.compile(r"cache\b.*\n *def \w+\((cls)?\)")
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


def set_by(text: str) -> set[str]:
    """The variables that such lines give a new value."""
    return set(re.findall(r"(?<![\w.])(\w+) *[-+*/]?=(?!=)", text.replace("\\n", " ")))


def likely_state(statements: Sequence[Statement]) -> set[str]:
    """The top-level names that hold something which is made once, and seldom left as it is.

    That is an empty collection, a counter, a singleton, an object that its methods change, or a
    class that looks up its subclasses.
    """
    makers = _CHANGEABLE | {s.defines for s in statements if _makes_what_changes(s.node)}
    found = set[str]()
    for statement in statements:
        for node in (part for value in _made_once(statement.node) for part in ast.walk(value)):
            match node:
                case ast.List([]) | ast.Dict([]):
                    found |= statement.binds
                case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in makers:
                    found |= statement.binds
        if _SINGLETON.search(statement.source) or "__subclasses__" in statement.words:
            found |= statement.binds
    return found


def _makes_what_changes(node: ast.stmt) -> bool:
    """Whether a function makes a closure with state, or a class objects that can change."""
    inner = [each for each in getattr(node, "body", ()) if isinstance(each, ast.FunctionDef)]
    later = (each for each in inner if "init__" not in each.name)
    return any(any(_altered_in(each)) or "nonlocal" in ast.unparse(each) for each in later)


def _made_once(node: ast.stmt) -> Iterator[ast.expr]:
    """The values that a statement works out as it is run: its own, a class's, and defaults."""
    match node:
        case ast.Assign(_, value) | ast.AnnAssign(_, _, value) if value:
            yield value
        case ast.FunctionDef(_, arguments):
            yield from arguments.defaults
        case ast.ClassDef():
            yield from (value for member in node.body for value in _made_once(member))


def remembers(statements: Sequence[Statement]) -> bool:
    """Whether one call of some code may leave something for the next."""
    values = (value for statement in statements for value in _made_once(statement.node))
    is_shared = any(isinstance(each, ast.List | ast.Dict | ast.Set | ast.Call) for each in values)
    has_a_cache = any(statement.words & {"cache", "lru_cache"} for statement in statements)
    return is_shared or has_a_cache or bool(lasting_state(statements))


def keeps_something(statements: Sequence[Statement]) -> bool:
    """Whether some code is likely to, which a table that is only read does not."""
    return bool(lasting_state(statements) or likely_state(statements))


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
