"""What keeps an answer from being checked at all: it is absent, borrowed or out of date."""

import difflib
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import replace
from types import CodeType, ModuleType
from typing import Any

from cardbook.checking.anatomy import functions_of
from cardbook.results.causes import Cause
from cardbook.results.exercises import Failure
from cardbook.running.loading import MODULE, Loaded
from cardbook.running.script import Script
from cardbook.running.tracebacks import definition_failure

NOT_ATTEMPTED = ("stub", "not-defined", "not-in-file", "not-handed-in")


def obstacle_to(name: str, script: Script, loaded: Loaded) -> Failure | None:
    """Why the steps of this exercise should not be run, if there is a reason."""
    if name in loaded.failures:
        return loaded.failures[name]
    if name in loaded.namespace and name not in loaded.stand_ins:
        cause = _unfit(name, script, loaded.namespace)
        return because(cause) if cause else None
    for broken in script.broken:
        if name in broken.names:
            failure = definition_failure(name, broken.error, MODULE)
            return replace(failure, place=f"{broken.cell.label}, {failure.place}")
    return because(_absent(name, script, loaded))


def because(cause: Cause) -> Failure:
    """A failure that is nothing but its cause."""
    id = "stub" if cause.id == "unchanged" else cause.id  # the same state, in other words
    return Failure(cause=id, explanation=cause.text())


def is_reference(value: object, model: Any) -> bool:
    """Whether a value is the reference answer `model`, or a stand-in made from it."""
    plain = inspect.unwrap(model)  # a fast path may stand in front of the answer that is taught
    return value is model or all(
        getattr(value, key, None) == getattr(plain, key, "") for key in ("__module__", "__name__")
    )


def meant_as(name: str, script: Script) -> str:
    """The text of an answer, even if it is not valid Python, is misnamed or is in a text cell."""
    if source := script.source_of(name):
        return source
    for broken in reversed(script.broken):
        if name in broken.names:
            return broken.source
    if cell := script.markdown_with(name):
        return cell.source
    return script.source_of(found) if (found := _misspelt(name, script)) else ""


def _absent(name: str, script: Script, loaded: Loaded) -> Cause:
    if cell := script.markdown_with(name):
        return Cause("markdown-cell", cell=cell.label)
    if found := _misspelt(name, script):
        return Cause("misspelt-name", name=name, found=found)
    if name in script.stubbed:
        chapter = script.owners[name]
        works = "NotImplementedError" not in chapter.lesson.stubs[name].cell.source
        return Cause("unchanged" if works and chapter.settings.get("open") else "stub", name=name)
    return Cause(
        "not-in-file" if loaded.namespace["__name__"] == MODULE else "not-defined", name=name
    )


def _misspelt(name: str, script: Script) -> str | None:
    """The student's own definition whose name is nearly this one."""
    theirs = {s.defines.lower().replace("_", ""): s.defines for s in script.own if s.defines}
    others = script.owners.keys() | script.owners[name].reference.names.keys()
    theirs = {bare: found for bare, found in theirs.items() if found not in others}
    close = difflib.get_close_matches(name.lower().replace("_", ""), theirs, 1, cutoff=0.75)
    return next((theirs[each] for each in close if abs(len(theirs[each]) - len(name)) <= 2), None)


def _unfit(name: str, script: Script, namespace: Mapping[str, Any]) -> Cause | None:
    answer, chapter = namespace[name], script.owners[name]
    if not callable(answer):
        return Cause("overwritten", name=name)
    exercises = chapter.exercises
    twins = [
        e.name for e in exercises.values() if exercises[name] is e.like or e is exercises[name].like
    ]
    model, *others = (chapter.reference.names[each] for each in [name, *twins])
    family = getattr(answer, "__mro__", [answer])
    if any(is_reference(c, m) for c in family for m in [model, *others]) or _wraps(answer, model):
        return Cause("borrowed", name=name)
    if (
        len(family) > 2
        and len(answer.__bases__) == 1
        # unittest's TestCase hands down no tests, and the steps say so better.
        and family[1].__module__ != "unittest.case"
        and BaseException not in family  # to be a kind of error is often all that is asked
        and _is_empty(answer)
        and not _is_empty(model)
    ):
        return Cause("empty-class", name=name, parent=family[1].__name__)
    other = getattr(answer, "__name__", name)
    if other != name and other in script.owners and namespace.get(other) is answer:
        return Cause("alias", name=name, other=other)
    for parent in family[1:]:
        current = namespace.get(parent.__name__)
        rerun = isinstance(current, type) and current not in family
        if rerun and parent.__module__ == current.__module__ == answer.__module__:
            return Cause("stale-parent", name=name, parent=parent.__name__)
    return None


def _is_empty(cls: type) -> bool:
    """Whether a class has nothing but what Python gives every class."""
    members = vars(cls).items()
    return all(key.startswith("_") and not callable(value) for key, value in members)


def _wraps(answer: Any, model: Any) -> bool:
    """Whether the answer takes the reference's methods, or hands its work to the reference.

    This reads the compiled code, since a borrowed function may have no source in the notebook.
    """
    plain = inspect.unwrap(model)
    name, home = plain.__name__, plain.__module__
    package = home.partition(".")[0]
    if getattr(answer, "func", None) is model:  # functools.partial
        return True
    for function in functions_of(answer):
        if function.__module__ == home and function.__qualname__.partition(".")[0] == name:
            return True
        names = {each for code in _codes_in(function.__code__) for each in code.co_names}
        values = [function.__globals__.get(each) for each in names]
        modules = [value.__name__ for value in values if isinstance(value, ModuleType)]
        reaches = any(each.partition(".")[0] == package for each in [*names, *modules])
        if any(value is model or value is plain for value in values) or (reaches and name in names):
            return True
    return False


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    """A code object, and those of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)
