"""CSV files as spreadsheets save them, and as it is safe for a spreadsheet to open them."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.text import decode, read_bytes

_FORMULA = re.compile(r"\s*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"[+-]?[\d.,]*")
_AMOUNT = re.compile(r"\s*\d[\d., ]*")
_TOTAL = re.compile(
    r"(?:(?:grand|class|sub) ?)?(?:totals?|sum|summe|gesamt|totaal|average|avg|mean|median|count)"
    r"(?: ?\(.*\))?:?"
)


@dataclass(frozen=True)
class Table:
    """A header, and rows of the same width. `lines` has the line on which each row ends."""

    path: Path
    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    delimiter: str

    def column(self, name: str) -> int | None:
        """Where a column is, whatever its capitals and spaces."""
        found = [n for n, title in enumerate(self.header) if plain(title) == plain(name)]
        if len(found) > 1:
            raise CardbookError(f'{self.path}: two columns are called "{name}"; delete one')
        return found[0] if found else None

    def named(self, name: str, aliases: Mapping[int, str] | None = None) -> int:
        """Where a column must be. It may go by its heading, or by another name in `aliases`."""
        titles = [*enumerate(self.header), *(aliases or {}).items()]
        found = {n for n, title in titles if plain(title) == plain(name)}
        if len(found) != 1:
            how_many = "several columns are" if found else "no column is"
            raise CardbookError(f'{self.path}: {how_many} called "{name}"')
        return found.pop()

    def without(self, unwanted: Callable[[list[str]], bool]) -> "Table":
        """The table with some rows left out."""
        kept = [n for n, row in enumerate(self.rows) if not unwanted(row)]
        return replace(self, rows=[self.rows[n] for n in kept], lines=[self.lines[n] for n in kept])

    @property
    def decimal(self) -> str:
        """The decimal mark that most of its numbers have."""
        cells = (cell for row in self.rows for cell in row)
        marks = [m[1] for cell in cells if (m := re.fullmatch(r"\s*-?\d+([.,])\d\d?\s*", cell))]
        return max(".,", key=marks.count)

    def number(self, row: int, column: int) -> float | None:
        """A cell as a number, with a point or a comma for decimals; None if it is empty."""
        where = f"{self.path}, line {self.lines[row]}, {self.header[column].strip()}"
        return self.amount(self.rows[row][column], where)

    @staticmethod
    def amount(cell: str, where: str) -> float | None:
        """The same for any text. `where` begins the message if it is no number."""
        text = "".join(cell.split()).replace("−", "-").lstrip("'")
        where = f'{where}: "{text}"'
        if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
            raise CardbookError(
                f"{where} could have a decimal comma or a thousands comma; remove it"
            )
        if grouped := re.fullmatch(r"[+-]?\d{1,3}(?:([.,])\d{3})+(?!\1)[.,]\d+", text):
            text = text.replace(grouped[1], "")
        if text and not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d\d?)?", text):
            raise CardbookError(f"{where} is not a number")
        return float(text.replace(",", ".")) if text else None


def plain(title: str) -> str:
    """A heading without its capitals, and with single spaces."""
    return " ".join(title.replace("_", " ").split()).casefold()


def is_amount(cell: str) -> bool:
    """Whether a cell looks like a number of points."""
    return bool(_AMOUNT.fullmatch(cell))


def folded(name: str) -> str:
    """The same for "Adams, Ann" as for "Ann Adams"."""
    return plain(" ".join(reversed(name.split(","))))


def is_total(name: str) -> bool:
    """Whether what stands in place of a student's name labels a row of totals."""
    return bool(_TOTAL.fullmatch(plain(name)))


def same_id(typed: str, ids: Collection[str]) -> str | None:
    """The one id that this is, though a spreadsheet may have made 123 or 123.0 of 00123."""
    if typed in ids:
        return typed
    bare = _bare(typed)
    fits = [id for id in ids if _bare(id) == bare]
    return fits[0] if len(fits) == 1 else None


@cache
def _bare(id: str) -> str:
    number = re.fullmatch(r"'?0*(\d+)(?:[.,]0+)?", id.strip())
    return number[1] if number else id.strip().casefold()


def read_table(
    path: Path, find_header: Callable[[list[list[str]]], int | None], what: str
) -> Table:
    """Read a CSV file with any usual delimiter. `find_header` knows the header among its rows."""
    data = read_bytes(path)
    if data.startswith(b"PK"):
        raise CardbookError(f"{path}: this is a spreadsheet's own format; save it as CSV")
    text = decode(data, str(path))
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
        try:
            found = [(reader.line_num, row) for row in reader if "".join(row).strip()]
        except csv.Error:
            continue
        if (top := find_header([row for _, row in found])) is not None:
            header, body = found[top][1], [each for each in found[top:] if each[1] != found[top][1]]
            widest = max(len(header), min((len(row) for _, row in body), default=0))
            for line, row in body:
                if len(row) > widest or "".join(row[len(header) :]).strip():
                    why = f"has more cells than the header; is a {delimiter!r} missing its quotes?"
                    raise CardbookError(f"{path}, line {line}: {why}")
            rows = [(row + [""] * len(header))[: len(header)] for _, row in body]
            return Table(path, header, rows, [line for line, _ in body], delimiter)
    raise CardbookError(f"{path}: {'it is empty' if not text.strip() else f'it is not {what}'}")


def as_text(cell: str) -> str:
    """A cell that a spreadsheet will show, and not work out as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def figure(number: float | None) -> str:
    """A mark as it is written: at most two decimals, and nothing at all for no mark."""
    return "" if number is None else f"{number:.2f}".rstrip("0").rstrip(".")


def tidy(number: float) -> float:
    """Rounded to hundredths, and an int if it is whole."""
    rounded = round(number, 2)
    return int(rounded) if rounded == int(rounded) else rounded


def csv_text(rows: Iterable[Sequence[str]], delimiter: str = ",", quoted: bool = False) -> str:
    """Rows as the text of a CSV file."""
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=delimiter, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL
    )
    writer.writerows([as_text(c) for c in row] for row in rows)
    return text.getvalue()
