"""What every course system has: submissions, a sheet with a seat for each student, and grades."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from cardbook.base.errors import CardbookError
from cardbook.course.book import Book
from cardbook.grading.tables import Table, plain
from cardbook.marking.entries import Entry

PAGE = "feedback.html"
_COLUMN_ID = re.compile(r"(?:\(\d+\)|\|\d+)$")


@dataclass
class Submission:
    """All that one student handed in. `id` is the course system's, and empty if there is none."""

    student: str
    id: str = ""
    entries: list[Entry] = field(default_factory=list)
    late: bool = False
    handed_in: datetime | None = None
    group: str = ""
    address: str = ""
    """The name of their page in feedback.zip; empty if the system could not deliver one."""
    doubt: str = ""
    """Why a student with no files is not to be given 0."""
    was: str = ""
    """What their files were called, before a sheet gave them an id and a name."""
    stamps: dict[str, tuple[bool, datetime | None]] = field(default_factory=dict)
    """For each file whose name says so, whether it is late, and when it was handed in."""

    @property
    def key(self) -> str:
        """What identifies the student from one run to the next."""
        return self.id or self.student


@dataclass(frozen=True)
class Seat:
    """One student's row. `groups` are the cells that may name their group."""

    row: int
    name: str
    maximum: float | None
    late: bool = False
    handed_in: str = ""
    groups: tuple[str, ...] = ()
    source: str = ""
    """The file that it is from, if that is another section's than the sheet's own."""
    extension: str = ""


@dataclass(frozen=True)
class Sheet:
    """The part of a system's sheet that goes back to it, as plain data. `seats` are by id."""

    system: str
    source: str
    header: list[str]
    rows: list[list[str]]
    seats: dict[str, Seat]
    grade_column: int
    comment_column: int | None = None
    delimiter: str = ","
    decimal: str = "."

    @property
    def title(self) -> str:
        """The heading of the column that the grades go in."""
        return self.header[self.grade_column].strip()

    def fills(self, title: str) -> bool:
        """Whether a heading is that column's. Its id stays when an assignment is renamed."""
        ids = [_COLUMN_ID.findall(each.strip()) for each in (self.title, title)]
        return ids[0] == ids[1] if all(ids) else plain(self.title) == plain(title)


@dataclass(frozen=True)
class Grade:
    """A mark, or None for work that was not graded, and a few words for the student."""

    points: float | None
    max_points: float
    remark: str = ""


class System(ABC):
    """A course system: how it names files, and what its sheet is like."""

    name: str
    file_names: re.Pattern[str]
    """Matches the whole path of a file in a download."""

    @abstractmethod
    def submissions(self, entries: Sequence[Entry], seats: Mapping[str, Seat]) -> list[Submission]:
        """Sort files whose names match. `seats`, if there is a sheet, settle unclear names."""

    @abstractmethod
    def header_row(self, rows: list[list[str]]) -> int | None:
        """Where the header is, if these are the rows of this system's sheet."""

    @abstractmethod
    def read(self, table: Table, column: str | None) -> Sheet:
        """The sheet in a table. `column` names the one for the grades, if that is not plain."""

    def could_have_named(self, names: Sequence[str], book: Book) -> bool:
        """Whether names that match are more than a coincidence."""
        return True

    def match(self, found: list[Submission], sheet: Sheet, warnings: list[str]) -> list[Submission]:
        """The submissions with the ids of their seats, where the file names do not give those."""
        return found

    def address(self, id: str, seat: Seat) -> str:
        """Where the page goes of a student who has no file in the download."""
        return ""

    def rows_to_upload(self, sheet: Sheet, rows: list[list[str]]) -> list[list[str]]:
        """The filled rows, as the system is to get them."""
        return rows


def grade_column(table: Table, column: str | None, titles: Mapping[int, str]) -> int:
    """The column that was named, or else the only assignment. `titles` are without their ids."""
    if column is None and len(titles) != 1:
        listed = ", ".join(f'"{table.header[n]}"' for n in titles) or "none"
        advice = "name the one to fill with --column"
        raise CardbookError(f"{table.path}: its assignments are {listed}; {advice}")
    return min(titles) if column is None else table.named(column, titles)


def add_seat(table: Table, seats: dict[str, Seat], id: str, seat: Seat, line: int) -> None:
    """Seat a student, unless another row has their id."""
    if id in seats:
        raise CardbookError(f"{table.path}, line {line}: an earlier row has the id {id} too")
    seats[id] = seat


def one_name_each(names: Collection[tuple[str, str]]) -> None:
    """Refuse pairs of id and name in which two names have one id, and so would be merged."""
    seen: dict[str, str] = {}
    for id, name in sorted(names):
        if squashed(seen.setdefault(id, name)) != squashed(name):
            why = f"the files of {seen[id]} and of {name} both have the id {id}"
            raise CardbookError(f"{why}; rename the file that is wrong")


def words(name: str) -> list[str]:
    """A name's words without capitals or accents, which file names do not always keep."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def squashed(name: str) -> str:
    """A name as its letters and digits alone."""
    return "".join(words(name))


def file_safe(name: str) -> str:
    """A name that any computer can give to a file."""
    return re.sub(r"[^\w ,'()@+.-]", "_", name).strip(" .")[:80] or "student"
