"""An answer, laid out so that a rule can ask about its classes and functions."""

import ast
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from cardbook.course.reference import statements_of
from cardbook.source.statements import Statement
from cardbook.source.trees import is_text

Node = TypeVar("Node", bound=ast.AST)
_BESIDE_THE_POINT = {"annotation", "returns", "exc", "msg", "ctx", "attr", "type_params"}
_COMMONPLACE = (0, 1, 2, "", " ", None)


def _kinds(kind: type[ast.AST]) -> list[type[ast.AST]]:
    return [kind, *(each for child in kind.__subclasses__() for each in _kinds(child))]


_FIELDS = {k: [f for f in k._fields if f not in _BESIDE_THE_POINT] for k in _kinds(ast.AST)}
_FIELDS |= {ast.Name: [], ast.Constant: []}


def nodes_in(roots: Iterable[ast.AST]) -> list[ast.AST]:
    """All the nodes, but for annotations, docstrings and the wording of errors."""
    nodes = [node for node in roots if not is_text(node)]
    for node in nodes:
        for name in _FIELDS[type(node)]:
            value = getattr(node, name, None)
            if type(value) is list:
                nodes += [each for each in value if isinstance(each, ast.AST)]
            elif isinstance(value, ast.AST):
                nodes.append(value)
    return nodes


class Code:
    """A function, a method of the class `owner`, or any other statement.

    Every rule looks at every piece, so all that they ask about is worked out at once.
    """

    def __init__(
        self, statement: Statement, node: ast.stmt, owner: ast.ClassDef | None = None
    ) -> None:
        self.statement, self.node, self.owner = statement, node, owner
        function = node if isinstance(node, ast.FunctionDef) else None
        self.name = function.name if function else ""
        """A function's name; empty for other code."""
        self.title = ".".join(filter(None, [owner.name if owner else "", self.name])) or "This line"
        self.decorators = [getattr(d, "id", "") for d in getattr(node, "decorator_list", ())]
        """The names of its plain decorators."""
        self.parameters = _parameters_of(function) if function else []
        is_bound = function and owner and "staticmethod" not in self.decorators
        self.me = function.args.args[0].arg if function and is_bound and function.args.args else ""
        """What a method calls its own object, or its class."""
        self.nodes = nodes_in(function.body if function else [node])
        """The nodes of its body."""
        self._by_kind: dict[type, list[Any]] = {}
        for each in self.nodes:
            self._by_kind.setdefault(type(each), []).append(each)
        names, attributes = self.all(ast.Name), self.all(ast.Attribute)
        self.locals = {n.id for n in names if type(n.ctx) is ast.Store}.union(self.parameters)
        """Its parameters and variables."""
        for declared in self.all(ast.Global):
            self.locals.difference_update(declared.names)
        self.words: dict[object, ast.expr] = {n.attr.strip("_"): n for n in attributes}
        """The attributes, globals and constants that say what it is about, each with a node."""
        self.words |= {n.id: n for n in names if n.id not in self.locals}
        self.words |= {n.value: n for n in self.all(ast.Constant) if n.value not in _COMMONPLACE}
        self.stores = {
            n.attr for n in attributes if type(n.ctx) is ast.Store and self.is_me(n.value)
        }
        """The attributes that it sets on its own object."""

    def all(self, *kinds: type[Node]) -> list[Node]:
        """Its nodes of these kinds."""
        if len(kinds) == 1:
            return self._by_kind.get(kinds[0], [])
        return [node for kind in kinds for node in self._by_kind.get(kind, ())]

    def is_me(self, node: ast.AST) -> bool:
        """Whether an expression is the method's own object."""
        return isinstance(node, ast.Name) and node.id == self.me


def _parameters_of(function: ast.FunctionDef) -> list[str]:
    given = function.args
    named = [*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg]
    return [each.arg for each in named if each]


@lru_cache(maxsize=512)
def codes_in(statement: Statement) -> list[Code]:
    """A statement's code: one piece, or for a class, one for each thing in its body."""
    if isinstance(node := statement.node, ast.ClassDef):
        return [Code(statement, member, node) for member in node.body if not is_text(member)]
    return [] if statement.is_import else [Code(statement, node)]


@dataclass(frozen=True)
class Finding:
    """What a rule noticed. `fields` fill the gaps in its remark."""

    id: str
    statement: Statement
    node: ast.AST
    fields: Mapping[str, object] = field(default_factory=dict)

    @property
    def key(self) -> tuple[str, object]:
        """The same for two findings of one kind about one thing."""
        return self.id, self.fields.get("name")

    @property
    def line(self) -> str:
        """The text of the line."""
        number: int = getattr(self.node, "lineno", self.statement.line)
        return self.statement.source.split("\n")[number - self.statement.line].strip()


def found(id: str, code: Code, node: ast.AST, **fields: object) -> Finding:
    """A finding in a piece of code, whose name fills the gap `{here}`."""
    return Finding(id, code.statement, node, {"here": code.title, **fields})


@dataclass(eq=False)
class Design:
    """The statements of an answer, the objects that they made, and what was there `before`.

    `model` is the reference answer's design, where that is known and this is not it.
    """

    name: str
    statements: Sequence[Statement]
    namespace: Mapping[str, Any]
    before: Callable[[str], Sequence[Statement]]
    """Gives at least those that define a class, function or method of a name; for "", all."""
    model: "Design | None" = None
    is_open: bool = False
    """Whether the classes are the student's to choose."""
    exercises: frozenset[str] = frozenset()

    @property
    def size(self) -> int:
        """How many nodes it has."""
        return sum(len(code.nodes) for code in self.codes)

    def counterpart(self, code: Code) -> Code | None:
        """The reference's function or method of the same name."""
        models = self.model.functions if self.model and not self.is_open else []
        return next((model for model in models if model.title == code.title), None)

    @cached_property
    def codes(self) -> list[Code]:
        """All of its code."""
        return [code for statement in self.statements for code in codes_in(statement)]

    @cached_property
    def functions(self) -> list[Code]:
        """Its functions and methods."""
        return [code for code in self.codes if code.name]

    @cached_property
    def words(self) -> set[object]:
        """The words of all its code, and the names of its parents."""
        parents = {base.__name__ for _, cls in self.classes() for base in cls.__mro__}
        return set[object](parents).union(*(code.words for code in self.codes))

    def classes(self) -> Iterator[tuple[Statement, type]]:
        """The last class statement of each name, with the class that it made."""
        for statement in {each.defines: each for each in self.statements}.values():
            made = self.namespace.get(statement.defines or "")
            if isinstance(statement.node, ast.ClassDef) and isinstance(made, type):
                yield statement, made

    def class_named(self, name: object) -> type | None:
        """The class of that name, if it is the course's or the student's and not Python's."""
        value = self.namespace.get(str(name))
        if value is None and self.model:  # it may be reached through a module
            value = self.model.namespace.get(str(name))
        return value if isinstance(value, type) and not is_pythons(value) else None

    def code_of(self, cls: type) -> list[Code]:
        """The body of a class, wherever it was written; nothing for one of Python's own."""
        home = sys.modules.get(cls.__module__)
        if cls.__module__ == self.namespace.get("__name__"):
            written = [*self.before(cls.__name__), *self.statements]
        else:
            has_source = home and str(getattr(home, "__file__", "")).endswith(".py")
            written = statements_of(home) if home and has_source and not is_pythons(cls) else []
        # `class Hand(Hand)` leaves several classes of one name, each from its own statement.
        line = getattr(self.class_named(cls.__name__), "__mro__", ())
        namesakes = [each for each in line if each.__name__ == cls.__name__]
        is_ours = cls in namesakes and cls.__module__ == self.namespace.get("__name__")
        found = [s for s in reversed(written) if s.defines == cls.__name__]
        return next(map(codes_in, found[namesakes.index(cls) if is_ours else 0 :]), [])

    def family_of(self, code: Code) -> list[Code]:
        """The code of a method's class and of its ancestors."""
        cls = self.class_named(code.owner.name) if code.owner else None
        return [each for kin in (cls.__mro__ if cls else ()) for each in self.code_of(kin)]


def is_pythons(cls: type) -> bool:
    """Whether a class comes with Python."""
    package = cls.__module__.partition(".")[0]
    return package != "__main__" and package in sys.stdlib_module_names
