"""What can be found wrong with a chapter by reading it."""

import ast
import difflib
import inspect
import re
from collections import Counter
from collections.abc import Iterator

from cardbook.base.errors import CardbookError
from cardbook.base.text import read_text
from cardbook.course.chapters import Chapter
from cardbook.course.samples import samples_of
from cardbook.results.causes import general_causes


def faults_of_form(chapter: Chapter) -> Iterator[str]:
    """What is missing from a chapter, or is there in vain."""
    yield from _faults_of_lesson(chapter)
    yield from _mistyped_causes(chapter)
    shown: set[str | None] = set()
    for name, exercise in chapter.exercises.items():
        steps = [step.id for step in exercise.steps]
        shown.update(sample.cause for sample in samples_of(chapter, name))
        if not steps or len(set(steps)) < len(steps):
            yield f"{name} needs at least one step, and a different function name for each"
        for step in exercise.steps:
            parameters = inspect.signature(step.test).parameters.values()
            if extra := [p.name for p in parameters if p.default is p.empty][1:]:
                yield f"{step.id} asks for {extra[0]}, but a step is given the probe and no fixture"
        for id in chapter.advice["hints"].get(name, {}).keys() - set(steps):
            yield f"{name} has hints for {id}, which is not one of its steps"
    if any(shown):  # samples are optional, but those that prove causes must prove them all
        for cause in sorted(chapter.advice["causes"].keys() - shown):
            yield f"no wrong sample shows the cause {cause}"


def hiding_globals(chapter: Chapter) -> Iterator[str]:
    """The lesson's variables that a method would find, with no error, if it forgot its `self.`."""
    attributes = {
        node.attr.lstrip("_"): name
        for name in reversed(chapter.exercises)
        for node in ast.walk(ast.parse(chapter.answer(name)))
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self"
    }
    left: dict[str, str] = {}
    for cell in chapter.lesson.code:
        for statement in chapter.lesson.statements[cell.source]:
            if isinstance(statement.node, ast.Delete):
                for target in statement.node.targets:
                    left.pop(ast.unparse(target), None)
            elif not statement.defines and not statement.is_import:
                left |= dict.fromkeys(statement.binds - left.keys(), cell.label)
    for name in sorted(left.keys() & attributes.keys()):
        if not name.isupper():
            answer = attributes[name]
            yield f"{left[name]} leaves `{name}`, which would hide a forgotten `self.` in {answer}"


def known_causes(chapter: Chapter) -> set[str]:
    """The ids that have words, in the chapter or in the kit."""
    return {*chapter.advice["causes"], *general_causes()}


def _faults_of_lesson(chapter: Chapter) -> Iterator[str]:
    statements = [s for cell in chapter.lesson.statements.values() for s in cell]
    if not any(re.search(rf"""begin\(["']{chapter.name}["']""", s.source) for s in statements):
        yield f'the first code cell must call begin("{chapter.name}")'
    imported = {name for s in statements if s.is_import for name in s.binds}
    defined = Counter(s.defines for s in statements if s.defines)
    assigned = {name for s in statements if not s.defines and not s.is_import for name in s.binds}
    for name, count in defined.items():
        if count > 1 or name in imported or (name in assigned and name in chapter.exercises):
            yield f"{name} means two things in the lesson"
    for name, count in Counter(stub.cell.label for stub in chapter.lesson.stubs.values()).items():
        if count > 1:
            yield f"{name} holds {count} stubs; give each its own cell"


def _mistyped_causes(chapter: Chapter) -> Iterator[str]:
    """Strings in the checks that are given as causes, or are nearly a cause's id, and are none."""
    known = known_causes(chapter)
    for path in sorted(chapter.folder.glob("*.py")):
        if path.name in chapter.settings["reference"]:
            continue
        try:
            given = dict(_given_as_causes(ast.parse(read_text(path)), known))
        except SyntaxError as error:
            raise CardbookError(f"{path}, line {error.lineno}: {error.msg}") from None
        for id in sorted(given.keys() - known):
            yield f"{path.name}, line {given[id]}: hints.toml has no cause {id!r}"


def _given_as_causes(node: ast.AST, known: set[str]) -> Iterator[tuple[str, int]]:
    match node:
        case ast.Call(ast.Name("Cause"), [ast.Constant(str(id)), *_]):
            yield id, node.lineno
        case ast.keyword("cause", ast.Constant(str(id))):
            yield id, node.lineno
        case ast.FunctionDef(decorator_list=[ast.Attribute(attr="explain"), *_]):
            for each in (n.value for n in ast.walk(node) if isinstance(n, ast.Return)):
                for value in (each.body, each.orelse) if isinstance(each, ast.IfExp) else [each]:
                    if isinstance(value, ast.Constant) and value.value:
                        yield str(value.value), value.lineno
        case ast.Constant(str(id)) if re.fullmatch(r"\w+(-\w+)+", id) and id not in known:
            if difflib.get_close_matches(id, known, cutoff=0.9):
                yield id, node.lineno
        case ast.Compare():
            return  # text that is looked for in a message
    for child in ast.iter_child_nodes(node):
        yield from _given_as_causes(child, known)
