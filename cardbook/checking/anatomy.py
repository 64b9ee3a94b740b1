"""Looking inside a live answer. Its source may not be at hand, so this reads the objects."""

import inspect
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType


def function_in(member: object) -> FunctionType | None:
    """The plain function behind a method, a property or a decorated function."""
    if isinstance(member, property):
        member = member.fget
    elif isinstance(member, cached_property):
        member = member.func
    elif isinstance(member, staticmethod | classmethod):
        member = member.__func__
    if callable(member) and not isinstance(member, type):
        member = inspect.unwrap(member)
    return member if isinstance(member, FunctionType) else None


def own_classes(answer: object) -> list[type]:
    """An answer's class and those of its parents that the student also wrote."""
    if not isinstance(answer, type):
        return []
    return [cls for cls in answer.__mro__ if cls.__module__ == answer.__module__]


def functions_of(answer: object) -> list[FunctionType]:
    """The function that an answer is, or the methods that the student wrote for it."""
    members = [member for cls in own_classes(answer) for member in vars(cls).values()]
    return [function for member in members or [answer] if (function := function_in(member))]


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A code object, and those of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def strings_in(answer: object) -> list[str]:
    """The strings in an answer's code, its class attributes, and the globals that it names."""
    pending = [v for cls in own_classes(answer) for k, v in vars(cls).items() if k != "__doc__"]
    for function in functions_of(answer):
        for code in codes_in(function.__code__):
            pending += [c for c in code.co_consts if c is not function.__doc__]
            pending += [function.__globals__.get(name) for name in code.co_names]
    for _ in range(2):
        for value in list(pending):
            if isinstance(value, tuple | list | set | frozenset | dict) and len(value) < 100:
                pending += [*value, *(value.values() if isinstance(value, dict) else ())]
    return sorted({value for value in pending if isinstance(value, str)})


def parameters_of(function: object) -> list[str]:
    """The names of a function's parameters, or of a class's constructor."""
    try:
        return list(inspect.signature(function).parameters) if callable(function) else []
    except (TypeError, ValueError):
        return []
