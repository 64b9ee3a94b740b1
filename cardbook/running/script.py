"""Which statements of a student's file are answers, and what those answers need."""

import ast
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

from cardbook.base.errors import UnreadableError
from cardbook.base.text import read_text
from cardbook.course.chapters import Chapter
from cardbook.source.cells import Cell
from cardbook.source.exports import is_filled_in
from cardbook.source.hooks import registrations
from cardbook.source.magics import RUN, file_written_by
from cardbook.source.parsing import Broken, parse_cell
from cardbook.source.statements import Statement, as_cell, needed_by, needed_for, what_each_sets
from cardbook.source.trees import evaluated


class Script:
    """A student's cells, sorted out. Nothing is run here.

    `owners` has the exercises that count; `lessons` are the chapters whose notebooks the cells
    started as, and is empty for a file that the student wrote from nothing. `%run` looks for
    its file in `folder`.
    """

    def __init__(
        self,
        cells: Sequence[Cell],
        owners: Mapping[str, Chapter],
        lessons: Sequence[Chapter] = (),
        folder: Path = Path(),
    ) -> None:
        self.cells = cells
        self.owners = owners
        self.lessons = lessons
        self.folder = folder
        self._parts: dict[str, list[Statement]] = {}
        self.broken: list[Broken] = []
        self.files: dict[str, str] = {}
        """The files that cells write with `%%writefile`."""
        self.runs_files = False
        """Whether it has a `%run`, whose file may change while the cells do not."""
        self.unread: list[str] = []
        """Why each file that `%run` asks for could not be read."""
        self._given, known = _given_by(*lessons)
        # The lesson's imports come first, in case the student deleted the cells that held them.
        found = [statement for chapter in lessons for statement in chapter.lesson.imports]
        for cell in cells:
            if cell.is_code and cell.source in known:
                found += known[cell.source]
            elif cell.is_code:
                found += self._read(cell, frozenset())
        stubs = {s for s in found if s.defines in owners and self._is_stub(s, found)}
        self.stubbed = {stub.defines for stub in stubs}
        last = {name: s for s in found for name in s.binds} if stubs else {}
        self.ends_on_stub = {name for name, statement in last.items() if statement in stubs}
        self.written = [statement for statement in found if statement not in stubs]

    def without(self, left_out: Collection[Statement]) -> "Script":
        """The same script, as if these statements had not been written.

        Where they took the place of something that the lesson gives, that is put back.
        """
        other = Script(self.cells, self.owners, self.lessons, self.folder)
        gone = {(s.cell, s.line, s.source) for s in left_out}
        kept = {s for s in self.written if (s.cell, s.line, s.source) not in gone}
        bound = set[str]().union(*(s.binds for s in kept))
        due = [s for s in self.lost_from_the_lesson if s.binds.isdisjoint(bound)]
        other.written, sets = [], what_each_sets(tuple(self.written))
        for s in self.written:
            if s in kept:
                other.written.append(s)
            elif back := [each for each in due if not sets[s].isdisjoint(self.lessons_sets[each])]:
                chosen = needed_by(back, due).union(back)
                other.written += [each for each in due if each in chosen]
                due = [each for each in due if each not in chosen]
        return other

    @cached_property
    def lessons_sets(self) -> dict[Statement, frozenset[str | None]]:
        """The statements that the lessons give, with the names that each binds or changes."""
        given = (s for c in self.lessons if not c.settings.get("open") for s in c.lesson.given)
        return {s: names - {None} for s, names in what_each_sets(tuple(given)).items()}

    @cached_property
    def lost_from_the_lesson(self) -> list[Statement]:
        """The statements that the lesson gives and this file lacks, as after a correction."""
        present = {s.source for s in self.written}
        given = (s for s in self.lessons_sets if s.binds.isdisjoint(self.owners))
        return [s for s in given if s.source not in present]

    @cached_property
    def statements(self) -> list[Statement]:
        """The statements that count: no stub, and no answer that a later one replaces."""
        definitions = [s for s in self.written if s.defines]
        dropped = set(definitions).difference(_without_replaced(definitions, self.owners))
        return [s for s in self.written if s not in dropped]

    @cached_property
    def answers(self) -> dict[str, Statement]:
        """The `class` or `def` that counts for each exercise that has one."""
        return {s.defines: s for s in self.statements if s.defines and s.defines in self.owners}

    @cached_property
    def own(self) -> list[Statement]:
        """The statements that the student wrote or changed."""
        return [s for s in self.statements if s.source not in self._given]

    @cached_property
    def ever_own(self) -> list[Statement]:
        """Those, and the answers that later ones replace, which a kernel has run all the same."""
        return [s for s in self.written if s.source not in self._given]

    @cached_property
    def bound(self) -> frozenset[str]:
        """Every name that some statement sets."""
        return frozenset(name for statement in self.statements for name in statement.binds)

    @cached_property
    def attempted(self) -> frozenset[str]:
        """The exercises for which the student has written something, be it only a syntax error."""
        names = [*(s.binds for s in self.own), *(broken.names for broken in self.broken)]
        return frozenset(self.owners.keys() & set(self.answers).union(*names))

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word in the statements that the student wrote, and in the imports."""
        imports = [s.words for s in self.written if s.is_import]
        return frozenset[str]().union(*imports, *(s.words for s in self.ever_own))

    @cached_property
    def packages(self) -> frozenset[str]:
        """The packages that the reference answers are in."""
        chapters = set(self.owners.values())
        return frozenset(
            m.__name__.partition(".")[0] for c in chapters for m in c.reference.modules
        )

    def needed_for(self, names: Iterable[str]) -> list[Statement]:
        """The statements, in order, that it takes to define these names."""
        return needed_for(names, self.statements)

    def with_registrations(self, needed: Sequence[Statement]) -> list[Statement]:
        """Some statements, and those that fill the student's own registries among them."""
        own = [s for s in self.own if s.binds.isdisjoint(self.owners)]
        helpers = [s for s in needed if s in own or s in self.answers.values()]
        names = set[str]().union(*(s.binds for s in helpers)).difference(self.owners)
        helpers += [s for s in own if s.defines and s.uses & names and s not in helpers]
        others = [s for s in own if self.owners.keys().isdisjoint(evaluated(s.node))]
        more = registrations(helpers, others)
        kept = {*needed, *more, *self.needed_for(set().union(*(s.uses for s in more)))}
        return [s for s in self.statements if s in kept]

    def parts_of(self, name: str) -> list[Statement]:
        """The statements of an answer: its definition, and its helpers in the student's cells."""
        if name not in self._parts:
            self._parts[name] = self._gather(name) if name in self.bound else []
        return self._parts[name]

    def _gather(self, name: str) -> list[Statement]:
        others = self.owners.keys() - {name}
        theirs = [s for s in self._in_own_cells if s.binds.isdisjoint(others)]
        clashing = self.clashing_with(name) if name in self.answers else []
        theirs = [s for s in theirs if s not in clashing]
        latest = _without_replaced([s for s in theirs if not self.overwrites(s)], self.bound)
        return needed_for([name], latest)

    @cached_property
    def _in_own_cells(self) -> list[Statement]:
        cells = {statement.cell for statement in self.own}
        return [statement for statement in self.statements if statement.cell in cells]

    def overwrites(self, statement: Statement) -> bool:
        """Whether a statement gives an answer's name to a value, as `Card = Card(7, "♣")` does."""
        match statement.node:
            case ast.Assign(_, ast.Name() | ast.Lambda() | ast.Call(_, [ast.Name()])):
                return False  # an alias, or a decorator that is applied by hand
            case ast.Assign() | ast.AnnAssign() | ast.For():
                return not statement.binds.isdisjoint(self.answers)
        return False

    def defined_twice(self, name: str) -> str | None:
        """A note, if the file has an earlier and different answer, which does not count."""
        last = self.answers.get(name)
        if last is None or not last.replaces:
            return None
        earlier = [s for s in self.written if s.defines == name and s.source != last.source]
        if not earlier:
            return None
        return (
            f"{name} is defined twice: at {earlier[-1].place}, and at {last.place}. In the saved "
            "file the lower one counts, so delete the one that you do not want, or rename it."
        )

    def clashing_with(self, name: str) -> list[Statement]:
        """What other exercises' cells define under a name that this answer already had.

        That is a helper in its own cell, or an earlier chapter's answer that a lower cell replaces.
        """
        answer, exercises = self.answers[name], self.owners[name].lesson.names
        helpers = {each for s in self.written if s.cell is answer.cell for each in s.binds}
        helpers.difference_update(exercises)
        earlier = (answer.uses & self.owners.keys()).difference(exercises)
        below = set(self.written[self.written.index(answer) :])
        either = helpers | earlier
        setters = [s for s in self.written if not either.isdisjoint(s.binds)] if either else []
        clashing = [s for s in setters if s.binds & helpers or s in below]
        for used in exercises[: exercises.index(name)]:  # and whatever clashes with its parents
            if used in answer.uses and used in self.answers:
                clashing += self.clashing_with(used)
        if not (clashing := [s for s in clashing if not s.is_import]):
            return []
        others = {s.cell for s in self.written if s.defines in exercises}
        others -= {s.cell for s in self.written if s.defines == name}
        if not (clashing := [s for s in clashing if s.cell in others]):
            return []
        # With a cell's own table go the lines that fill it.
        theirs = {(s.cell, each) for s in clashing for each in s.binds}
        sets = what_each_sets(tuple(self.written))
        filling = (s for s in self.written if any((s.cell, each) in theirs for each in sets[s]))
        return [s for s in filling if not s.is_import]

    def source_of(self, name: str) -> str:
        """The text of an answer with its helpers; empty if there is none."""
        return as_cell(self.parts_of(name))

    def markdown_with(self, name: str) -> Cell | None:
        """A text cell that holds the definition: an answer cell whose type was changed."""
        lesson = {cell.source for cell in self.owners[name].lesson.cells if not cell.is_code}
        definition = re.compile(rf"^(# )?(class|def)\s+{name}\b.*:", re.MULTILINE)
        texts = [cell for cell in self.cells if not cell.is_code and cell.source not in lesson]
        return next((cell for cell in texts if definition.search(cell.source)), None)

    def _read(self, cell: Cell, running: frozenset[str]) -> list[Statement]:
        """A cell's statements, with those of the file in the place of each `%run`."""
        if written := file_written_by(cell.source):
            name, text, appends = written
            self.files[name] = self.files.get(name, "") * appends + text
        statements, broken = parse_cell(cell)
        self.broken += broken
        found = []
        for statement in statements:
            match statement.node:
                case ast.Expr(ast.Call(ast.Name(call), [ast.Constant(str(file))])) if call == RUN:
                    self.runs_files = True
                    if file not in running:
                        found += self._read(self._file(file, statement), running | {file})
                case _:
                    found.append(statement)
        return found

    def _file(self, name: str, asker: Statement) -> Cell:
        """A file that is beside the notebook may have been edited since its cell wrote it."""
        path = self.folder / name
        path = path if path.suffix or path.is_file() else path.with_name(f"{path.name}.py")
        try:
            if name in self.files and not path.is_file():
                return Cell(name, self.files[name])
            return Cell(path.name, read_text(path))
        except UnreadableError as error:
            self.unread.append(f"{asker.place}: cannot %run {error}. Hand it in with the notebook.")
            return Cell(name, "")

    def _is_stub(self, statement: Statement, among: Sequence[Statement]) -> bool:
        name = str(statement.defines)
        if is_filled_in(statement, self.owners[name].reference.statement):
            return True
        stub = self.owners[name].lesson.stubs[name]
        unfinished = "NotImplementedError" in statement.source
        if unfinished or not self.owners[name].settings.get("open"):
            return statement.source == stub.source or (unfinished and statement.shape == stub.shape)
        # Working code to be reshaped: it is untouched until something that it needs has changed.
        lesson = self.owners[name].lesson
        shapes = {each.shape for each in lesson.statements[stub.cell.source]}
        needed = needed_for(
            [name], [s for s in among if s is statement or s.defines not in self.owners]
        )
        return all(s.source in lesson.sources or s.shape in shapes for s in needed)


@cache
def _given_by(*lessons: Chapter) -> tuple[set[str], dict[str, list[Statement]]]:
    """The source of each of the lessons' statements, and the statements of each of their cells."""
    sources = set[str]().union(*(chapter.lesson.sources for chapter in lessons))
    return sources, {text: s for c in lessons for text, s in c.lesson.statements.items()}


def _without_replaced(statements: list[Statement], names: Collection[str]) -> list[Statement]:
    """Drop each definition of these names that a later one replaces without building on it."""
    kept, replaced = [], set[str]()
    for statement in reversed(statements):
        if not (statement.binds and statement.binds <= replaced):
            kept.append(statement)
            replaced |= statement.replaces.intersection(names)
    return kept[::-1]
