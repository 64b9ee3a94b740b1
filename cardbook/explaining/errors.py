"""The likely cause when an answer raises an error. These rules hold in any exercise."""

import ast
import builtins
import dataclasses
import difflib
import inspect
import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.checking.anatomy import functions_of, nodes_of, own_classes, parameters_of
from cardbook.explaining.protocols import not_offered
from cardbook.results.causes import Cause
from cardbook.running.deadline import Stopped, TimedOut
from cardbook.running.iterators import GIVING_ITEMS, NeverEnds
from cardbook.running.shadows import hides_a_module
from cardbook.running.tracebacks import describe, is_generated, locate, student_frames
from cardbook.source.trees import called_name


@dataclasses.dataclass(frozen=True)
class Scene:
    """An error, and what is known about where it happened."""

    error: BaseException
    answer: Any
    model: Any
    printed: str

    @property
    def message(self) -> str:
        """The error in one line."""
        return describe(self.error)

    @property
    def line(self) -> str:
        """The student's line."""
        return locate(self.error, self.answer.__module__)[1]

    @property
    def frame(self) -> FrameType | None:
        """The student's innermost frame."""
        frames = student_frames(self.error, self.answer.__module__)
        return frames[-1][0] if frames else None


def plain_cause(scene: Scene) -> Cause | None:
    """The cause of an error that speaks for itself, whatever else is wrong with the answer."""
    return next(_plain(scene), None)


def likely_cause(scene: Scene) -> Cause | None:
    """The cause that the first matching rule names."""
    rules = (_super_calls, _parameters, _results, _names, _attributes, _not_offered)
    return next((cause for rule in rules for cause in rule(scene)), None)


def _plain(scene: Scene) -> Iterator[Cause]:
    error, frame = scene.error, scene.frame
    if isinstance(error, CardbookError) and not frame:
        yield Cause("faulty-step")
    if isinstance(error, NotImplementedError) and frame:
        code = frame.f_code
        # In an operator's method that does return something, it was written for NotImplemented.
        compares = re.fullmatch(r"__(eq|ne|[lg][te]|r?add|r?sub|r?mul)__", code.co_name)
        returned = [node.value for node in nodes_of(code) if isinstance(node, ast.Return)]
        declines = any(getattr(value, "id", "") == "NotImplemented" for value in returned)
        mixed_up = compares and returned and not declines
        yield Cause("not-implemented-mixup" if mixed_up else "stub-left")
    if isinstance(error, TypeError) and re.search(r"raise NotImplemented\b", scene.line):
        yield Cause("not-implemented-mixup")
    if isinstance(error, NeverEnds):
        yield Cause("next-yields", name=error.method, error=GIVING_ITEMS[error.method])
    if isinstance(error, TimedOut | MemoryError):  # which may come between two of its calls
        codes = [frame.f_code] if frame else [f.__code__ for f in functions_of(scene.answer)]
        yield from [Cause("never-stops")] * any(map(_cannot_stop, codes))
    if isinstance(error, Stopped | SystemExit):
        yield Cause("endless" if isinstance(error, TimedOut) else "crashed")
    if isinstance(error, MemoryError):
        yield Cause("out-of-memory")
    if isinstance(error, EOFError) and "input()" in scene.message:
        yield Cause("asks-for-input")
    if isinstance(error, RecursionError) and frame:
        name = frame.f_code.co_name
        is_property = isinstance(getattr(type(frame.f_locals.get("self")), name, None), property)
        if is_property and f"self.{name}" in scene.line:
            yield Cause("property-recursion", name=name)
        yield Cause("recursion", name=frame.f_code.co_qualname)
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        file = Path(getattr(error.obj, "__file__", None) or "")
        if hides_a_module(file) and not file.is_relative_to(sys.base_prefix):
            yield Cause("shadowed-module", file=file.name, name=file.stem)


def _cannot_stop(code: CodeType) -> bool:
    """Whether this is a `__next__` with no loop to be stuck in, and nothing that could raise."""
    may_end = ast.Raise | ast.Call | ast.While | ast.For
    nodes = list(nodes_of(code)) if code.co_name == "__next__" else []
    is_size = [node for node in nodes if called_name(node) == "len"]
    return bool(nodes) and not any(isinstance(n, may_end) and n not in is_size for n in nodes)


def _super_calls(scene: Scene) -> Iterator[Cause]:
    """The call may be further out than the error, when the parent is the student's too."""
    for frame, number in reversed(student_frames(scene.error, scene.answer.__module__)[-3:]):
        yield from _super_call(scene, frame, linecache.getline(frame.f_code.co_filename, number))


def _super_call(scene: Scene, frame: FrameType, line: str) -> Iterator[Cause]:
    if bare := re.search(r"\bsuper\.(\w+)", line):
        yield Cause("super-not-called", name=bare[1])
    if re.search(r"\bsuper\(.*\)\.\w+\(\s*self\s*[,)]", line):
        yield Cause("super-self")
    if not (call := re.search(r"\bsuper\(.*\)\.(\w+)\(|\w\.(__init__)\(", line)):
        return
    name = call[1] or call[2]
    owner = type(frame.f_locals.get("self"))
    parent = next((vars(c)[name] for c in owner.__mro__[1:] if name in vars(c)), None)
    wanted = parameters_of(parent)[1:]
    frames = [f for f, _ in traceback.walk_tb(scene.error.__traceback__)]
    callee = frames[frames.index(frame) + 1 :]
    if callee:  # the call went through, but with the values under each other's names
        theirs, ours = callee[0].f_locals, frame.f_locals
        pairs = [(a, b) for a in wanted for b in wanted if a != b and a in ours and b in ours]
        wrong = any(theirs.get(a) is ours[b] is not ours[a] for a, b in pairs)
    else:
        wrong = isinstance(scene.error, TypeError) and "argument" in scene.message
    if wrong and owner.__bases__ == (object,):
        yield Cause("no-parent", name=owner.__name__)
    if wrong and parent:
        yield Cause("super-arguments", signature=_signature(parent, skip=1))


def _parameters(scene: Scene) -> Iterator[Cause]:
    """A call that did not fit the function: the error names the function that was called."""
    if "() takes no arguments" in scene.message and not scene.frame:
        yield Cause("no-decorator" if dataclasses.is_dataclass(scene.model) else "no-init")
    called = re.match(r"TypeError: ([\w.]+)\(\) (takes|missing|got)", scene.message)
    for function in functions_of(scene.answer) if called else ():
        if called and function.__qualname__ == called[1]:
            name, found = function.__name__, parameters_of(function)
            member = inspect.getattr_static(scene.answer, name, None)
            is_method = member is not None and not isinstance(member, staticmethod)
            if is_method and found[:1] not in (["self"], ["cls"]):
                yield Cause("missing-self", name=name)
            model = getattr(scene.model, name, None) if member else scene.model
            if scene.frame:
                continue
            if model is None:  # a stub that stands for the reference may lack the method
                yield Cause("wrong-parameters", name=name)
            elif inspect.isfunction(model):
                mine, theirs = (_signature(f, skip=0)[1:-1] for f in (function, model))
                if is_generated(function.__code__):
                    name += ", which `@dataclass` writes from your fields,"
                if mine != theirs:
                    yield Cause("parameters-differ", name=name, found=mine, wanted=theirs)


def _signature(function: Any, skip: int) -> str:
    bare = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
    ]
    # A list that is a default may have been filled by earlier calls.
    text = "".join(ast.unparse(n) for n in nodes_of(function) if isinstance(n, ast.arguments))
    empty = re.findall(r"(\w+)(?:: [^=]+)?=\[\]", text)
    bare = [
        p.replace(default=[]) if p.name in empty and type(p.default) is list else p for p in bare
    ]
    return str(inspect.Signature(bare[skip:]))


def _results(scene: Scene) -> Iterator[Cause]:
    message = scene.message
    if not isinstance(scene.error, TypeError):
        return
    if scene.frame:
        variables = scene.frame.f_globals | scene.frame.f_locals
        for name in re.findall(r"(\w+)\(", scene.line) if "not callable" in message else ():
            if hasattr(builtins, name) and not callable(variables.get(name, print)):
                yield Cause("builtin-hidden", name=name)
        if re.search(r"'(method|function|builtin_function_or_method)'", message):
            yield Cause("not-called")
        call = re.search(r"\.(\w+)\(\)", scene.line)
        *_, (innermost, _) = traceback.walk_tb(scene.error.__traceback__)
        if "object is not callable" in message and call and innermost is scene.frame:
            is_hidden = inspect.isfunction(getattr(scene.answer, call[1], None))
            yield Cause("attribute-hides-method" if is_hidden else "value-called", name=call[1])
        return
    if "returned non-iterator" in message and "NoneType" not in message:
        yield Cause("iter-returns-collection")
    if "NoneType" in message and re.search(r"return|interpreted as an integer", message):
        yield Cause("prints-instead" if scene.printed else "missing-return")
    if "__init__() should return None" in message and "Error" in message.partition(":")[2]:
        yield Cause("error-returned")
    if "__hash__ method should return" in message:
        yield Cause("missing-return")
    if "unhashable type" in message and getattr(scene.answer, "__hash__", True) is None:
        yield Cause("unhashable")


def _names(scene: Scene) -> Iterator[Cause]:
    frame = scene.frame
    if not isinstance(scene.error, NameError) or not frame:
        return
    quoted = re.search(r"'(\w+)'", scene.message)
    name = scene.error.name or (quoted[1] if quoted else "")
    if name == "self":
        member = inspect.getattr_static(scene.answer, frame.f_code.co_name, None)
        has_none = (
            isinstance(member, staticmethod | classmethod) or "." not in frame.f_code.co_qualname
        )
        yield Cause("no-object-here" if has_none else "missing-self", name=frame.f_code.co_name)
    if "self" in frame.f_locals:
        known = dir(frame.f_locals["self"])
        if name in known:
            yield Cause("missing-self-dot", name=name)
        if f"_{name}" in known:
            yield Cause("variable-for-attribute", part=name)
    if not isinstance(scene.error, UnboundLocalError):
        yield Cause("undefined-name", name=name)


def _attributes(scene: Scene) -> Iterator[Cause]:
    error = scene.error
    if isinstance(error, dataclasses.FrozenInstanceError) and scene.frame:
        yield Cause("frozen")
    if not isinstance(error, AttributeError):
        return
    if scene.frame and (fixed := re.search(r"property '(\w+)'.* no setter", scene.message)):
        members = vars(type(scene.frame.f_locals.get("self")))
        getter = getattr(members.get(fixed[1]), "fget", NotImplemented)
        for found, member in members.items():
            if isinstance(member, property) and member.fget is getter and member.fset:
                yield Cause("setter-misnamed", found=found, name=fixed[1])
        is_inherited = fixed[1] not in vars(scene.answer) and hasattr(scene.answer, fixed[1])
        is_later = "init__" not in scene.frame.f_code.co_name
        yield Cause("parents-property" if is_inherited and is_later else "no-setter", name=fixed[1])
    owner = error.obj if isinstance(error.obj, type) else type(error.obj)
    if meets_a_stranger(error, scene.frame):
        yield Cause("other-of-any-kind", kind=owner.__name__)
    if error.name and scene.frame and owner.__module__ == "builtins" and owner is not ModuleType:
        kind = "None" if error.obj is None else f"of the type {owner.__name__}"
        yield Cause("has-no-such", name=error.name, kind=kind)
    if not error.name or owner.__module__ != scene.answer.__module__:
        return
    name = error.name
    for method in ("__init__", "__post_init__"):
        chain = [vars(c)[method] for c in owner.__mro__ if inspect.isfunction(vars(c).get(method))]
        names = [function.__code__.co_names for function in chain]
        if names[1:] and name in names[1] and method not in names[0]:
            yield Cause("parent-not-initialised", name=method)
    # In their own code the slip may be on either side. In a step's line, it is theirs.
    here = scene.frame.f_code.co_name if scene.frame else ""
    others = [n for n in dir(error.obj) if n not in (name, here, f"set_{name}")]
    if not scene.frame:
        others = [n for n in others if not n.startswith("_") and not hasattr(scene.model, n)]
    for found in difflib.get_close_matches(name, others, n=1, cutoff=0.75):
        if found.lstrip("_") != name.lstrip("_") or _is_stored(found, error.obj):
            yield Cause("misspelt-attribute" if here else "misspelt-method", name=name, found=found)
    for cls in own_classes(owner):
        nodes = nodes_of(vars(cls).get("__init__"))
        plain = {getattr(node, "id", getattr(node, "arg", "")) for node in nodes}
        dotted = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        if name in dotted and error.obj is cls:
            yield Cause("kept-on-objects", name=name)
        spellings = {name, name.lstrip("_"), f"_{name}"}
        if spellings & plain and not spellings & dotted:
            yield Cause("not-stored", name=name)
    if scene.frame and inspect.isfunction(scene.frame.f_globals.get(name)):
        yield Cause("function-as-method", name=name)
    kin = {cls.__name__ for cls in owner.__mro__}
    for parent in getattr(scene.model, "__mro__", ())[1:] if owner is scene.answer else ():
        if name in vars(parent) and parent.__name__ not in kin:
            yield Cause("parent-missing", name=name, parent=parent.__name__)
    if not scene.frame and _is_stored(f"_{name}", error.obj):
        yield Cause("only-private", name=name)
    if not scene.frame:
        yield Cause("missing-attribute", owner=owner.__name__, name=name)


def _not_offered(scene: Scene) -> Iterator[Cause]:
    if not scene.frame:
        yield from not_offered(scene.message, scene.answer)


def meets_a_stranger(error: BaseException | None, frame: FrameType | None) -> bool:
    """Whether a comparison read an attribute of `other`, which was of quite another class."""
    if not frame or not isinstance(error, AttributeError) or not error.name:
        return False
    code = frame.f_code
    if not re.fullmatch(r"__(eq|ne|[lg][te])__", code.co_name) or code.co_argcount != 2:
        return False
    me, other = (frame.f_locals.get(name) for name in code.co_varnames[:2])
    return other is error.obj and type(other).__module__ == "builtins" and hasattr(me, error.name)


def _is_stored(name: str, instance: object) -> bool:
    return name in getattr(instance, "__dict__", ())
