"""Slips that leave no trace in a failure, such as `__rep__` for `__repr__`.

Each is found by a guess, which is then put to the test: the class is mended for a moment, and the
guess counts only if that changes how the step goes.
"""

import difflib
import inspect
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from cardbook.checking.anatomy import function_in, functions_of, own_classes, parameters_of
from cardbook.results.causes import Cause
from cardbook.running.tracebacks import is_generated

_SPECIAL = ["init", "post_init", "new", "str", "repr", "hash", "eq", "lt", "le", "gt", "ge"]
_SPECIAL += ["len", "iter", "next", "getitem", "contains", "add", "call"]
_WORDS = {"string": "str", "tostring": "str", "equal": "eq", "equals": "eq", "length": "len"}
_WORDS |= {"lte": "le", "gte": "ge", "leq": "le", "geq": "ge", "int": "init", "less": "lt"}
_WORDS |= {"get": "getitem", "size": "len", "in": "contains"}


@dataclass(frozen=True)
class Repair:
    """A member that a class would have, but for a slip."""

    cause: Cause
    owner: type
    name: str
    member: object

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Give the class that member for the length of the block."""
        with ExitStack() as stack:
            setattr(self.owner, self.name, self.member)
            stack.callback(delattr, self.owner, self.name)
            first = function_in(vars(self.owner).get("__init__"))
            if self.name == "__post_init__" and first and _skips_post_init(first.__code__):
                stack.callback(setattr, self.owner, "__init__", first)
                setattr(self.owner, "__init__", _with_post_init(first))  # noqa: B010
            yield


def _skips_post_init(init: CodeType) -> bool:
    """A dataclass looks for a __post_init__, its own or a parent's, only as it is decorated."""
    return is_generated(init) and "__post_init__" not in init.co_names


def _with_post_init(first: FunctionType) -> Callable[..., None]:
    def both(self: Any, *arguments: object, **options: object) -> None:
        first(self, *arguments, **options)
        self.__post_init__()

    return both


def repairs_for(answer: Any, model: Any, called: Collection[str]) -> Iterator[Repair]:
    """Guesses at what the student meant, given the reference `model`.

    A name that the step has `called` is no slip, though a stub that stands for the model lacks it.
    """
    if getattr(model, "__name__", "").startswith("Test"):
        return  # the names in a class of tests are the student's to choose
    for cls in own_classes(answer):
        wanted = {f"__{name}__" for name in _SPECIAL}
        wanted |= {name for name in dir(model) if not name.startswith("_")}
        missing = sorted(wanted - vars(cls).keys())
        for found, member in list(vars(cls).items()):
            special = found.startswith("__") and not function_in(member)
            is_right = found in wanted or found in called or special
            if not is_right and (name := _meant(cls, found, missing)):
                written = getattr(function_in(member), "__name__", found)  # `__repr_` is mangled
                written = written if found.endswith(written) else found
                yield Repair(Cause("misspelt-method", found=written, name=name), cls, name, member)
        for name in missing:
            stray = vars(sys.modules[cls.__module__]).get(name)
            if parameters_of(function_in(stray))[:1] == ["self"]:
                yield Repair(Cause("outside-class", name=name), cls, name, stray)
        for outer in functions_of(cls):
            for code in outer.__code__.co_consts:
                if isinstance(code, CodeType) and code.co_name in missing and not code.co_freevars:
                    cause = Cause("nested-method", name=code.co_name, outer=outer.__name__)
                    yield Repair(cause, cls, code.co_name, FunctionType(code, outer.__globals__))


def _meant(cls: type, found: str, missing: list[str]) -> str | None:
    found = found.removeprefix(f"_{cls.__name__}")  # Python mangles `__init_`
    if hasattr(object, found) or (found.lstrip("_") in dir(cls) and found.startswith("_")):
        return None
    bare = _bare(found)
    bare = _WORDS.get(bare, bare.removeprefix("get"))
    by_bare = {_bare(name): name for name in missing}
    close = difflib.get_close_matches(bare, by_bare, n=1, cutoff=0.75)
    return by_bare[close[0]] if close else None


def _bare(name: str) -> str:
    return name.replace("_", "").lower()


def swapped_parameters(answer: Any, model: Any) -> Cause | None:
    """The cause, if the answer takes the model's parameters in another order."""
    found, wanted = _positional(answer), _positional(model)
    if found != wanted and sorted(found) == sorted(wanted):
        return Cause("parameter-order", found=", ".join(found), wanted=", ".join(wanted))
    return None


def _positional(function: Any) -> list[str]:
    if not parameters_of(function):
        return []
    parameters = inspect.signature(function).parameters.values()
    return [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
