"""An exam's checks: their source with nothing left of the steps that students are not shown."""

import ast
import re
from collections.abc import Mapping

from cardbook.course.chapters import Chapter
from cardbook.course.exercises import Exercise
from cardbook.source.cells import Cell
from cardbook.source.parsing import parse_cell
from cardbook.source.statements import Statement

PLACEHOLDER = "test_is_written"
"""The one step of an exercise that has no basic step. It passes once there is an answer."""


def basic_only(chapter: Chapter, sources: Mapping[str, str]) -> dict[str, str]:
    """The modules without other steps, explainers, comments, and whatever only those used."""
    trimmed = {name: ast.unparse(_Trimmer().visit(ast.parse(t))) for name, t in sources.items()}
    modules = {name: list(parse_cell(Cell(name, text))[0]) for name, text in trimmed.items()}
    exercises = {n: e for n, e in vars(chapter.checks).items() if isinstance(e, Exercise)}
    while _drop_unused(modules, {"GIVEN", "annotations", *exercises}):
        pass
    texts = {name: "".join(f"{s.source}\n\n" for s in kept) for name, kept in modules.items()}
    for name, exercise in exercises.items():
        if not exercise.like and not any(step.basic for step in exercise.steps):
            texts["checks.py"] += (
                f'@{name}.step("is written", points=0, basic=True)\n'
                f"def {PLACEHOLDER}(probe):\n    probe.answer\n\n"
            )
    return texts


class _Trimmer(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return ast.Pass() if any(map(_hides, node.decorator_list)) else self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        is_docstring = isinstance(node.value, ast.Constant)
        is_hidden = isinstance(node.value, ast.Call) and _hides(node.value.func)
        return ast.Pass() if is_docstring or is_hidden else node

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)  # a loop that only made hidden steps holds their cases
        return ast.Pass() if all(isinstance(each, ast.Pass) for each in node.body) else node


def _hides(decorator: ast.expr) -> bool:
    match decorator:
        case ast.Call(ast.Attribute(_, "step"), _, keywords):
            return "basic=True" not in map(ast.unparse, keywords)
        case ast.Attribute(_, "explain"):
            return True
    return False


def _drop_unused(modules: dict[str, list[Statement]], wanted: set[str]) -> bool:
    """Drop each statement that only sets names which no other one reads. Say if there was one."""
    everything = [statement for kept in modules.values() for statement in kept]
    read = wanted.union(*(_reads(statement) - _fills(statement) for statement in everything))
    used = wanted.union(*(statement.uses for statement in everything))

    def is_unused(statement: Statement) -> bool:
        if isinstance(statement.node, ast.Pass):
            return True
        if statement.is_import or re.search(r"\.step\(|\bExercise\(", statement.source):
            return False
        return bool(sets := _sets(statement)) and sets.isdisjoint(read)

    changed = False
    for name, kept in modules.items():
        kept_now = [_without_spare_givens(s, everything) for s in kept if not is_unused(s)]
        modules[name] = [each for statement in kept_now for each in _narrowed(statement, used)]
        changed |= modules[name] != kept
    return changed


def _sets(statement: Statement) -> set[str]:
    """The globals that it sets, or may change as `CASES.append(1)` and `shuffle(CASES)` do."""
    nodes = [] if statement.defines else list(ast.walk(statement.node))
    calls = [n.value for n in nodes if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)]
    parts = [part for call in calls for part in [getattr(call.func, "value", None), *call.args]]
    return {part.id for part in parts if isinstance(part, ast.Name)} | statement.binds


def _fills(statement: Statement) -> set[str]:
    """What it reads only so as to add to it, which is no reason to keep that."""
    added_to = re.findall(r"^\s*(\w+)\.\w+\(", statement.source, re.MULTILINE)
    return set(() if statement.defines else added_to) | statement.binds


def _reads(statement: Statement) -> set[str]:
    """Its globals, and what it may read from another module."""
    nodes = list(ast.walk(statement.node))
    names = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return names | statement.uses | {node.name for node in nodes if isinstance(node, ast.alias)}


def _without_spare_givens(statement: Statement, everything: list[Statement]) -> Statement:
    """The dict GIVEN, without the names that no line of a step has any more."""
    table = getattr(statement.node, "value", None)
    if statement.binds != {"GIVEN"} or not isinstance(table, ast.Dict):
        return statement
    nodes = [node for s in everything if s is not statement for node in ast.walk(s.node)]
    texts = [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    words = set(re.findall(r"\w+", " ".join(texts)))
    pairs = zip(table.keys, table.values, strict=True)
    kept = [(k, v) for k, v in pairs if not isinstance(k, ast.Constant) or k.value in words]
    if len(kept) == len(table.keys):
        return statement
    fewer = ast.Dict([key for key, _ in kept], [value for _, value in kept])
    return parse_cell(Cell("GIVEN", f"GIVEN = {ast.unparse(fewer)}"))[0][0]


def _narrowed(statement: Statement, used: set[str]) -> list[Statement]:
    """An import from a sibling, without the names that nothing uses any more."""
    node = statement.node
    if not isinstance(node, ast.ImportFrom) or not node.level or not node.module:
        return [statement]
    names = [each for each in node.names if (each.asname or each.name) in used | {"*"}]
    if len(names) == len(node.names):
        return [statement]
    fewer = ast.ImportFrom(node.module, names, node.level)
    if not names:  # the module is still imported, since it may add steps
        folder, _, module = node.module.rpartition(".")
        fewer = ast.ImportFrom(folder or None, [ast.alias(module, f"_{module}")], node.level)
    return parse_cell(Cell("import", ast.unparse(fewer)))[0]
