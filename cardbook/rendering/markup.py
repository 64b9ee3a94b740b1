"""Reports and code as fragments of HTML, for a notebook and for the grader's pages alike.

Everything is escaped here. Styles are inline and inherit the page's colours, so that a fragment
needs no style sheet and suits any theme.
"""

import keyword
import re
from collections.abc import Collection, Iterable, Iterator
from html import escape
from itertools import zip_longest

from cardbook.base.text import printable
from cardbook.rendering.report import Line, lines_of
from cardbook.results.exercises import ExerciseResult

COLORS = {"passed": "#2a9d50", "failed": "#e5484d", "not_attempted": "#c98a00", "": "#3e8ede"}
_CODE = "font-family:var(--jp-code-font-family,monospace);font-size:0.92em;white-space:pre-wrap"
_CODE += ";overflow-wrap:anywhere"
_MARKED = "background:#e5484d30;color:inherit"
_STYLES = {
    "headline": "font-weight:bold;margin-bottom:0.2em",
    "evidence": f"margin-left:1.5em;padding:0 0.6em;background:#8881;{_CODE}",
    "quote": f"margin-left:1.5em;padding:0 0.6em 0 calc(0.6em + 4ch);{_MARKED};{_CODE}",
    "cause": "margin:0.4em 0 0.4em 1.5em;font-weight:600;max-width:46em",
    "remark": "margin:0.4em 0 0.4em 1.5em;max-width:46em",
    "note": "margin-top:0.4em;max-width:46em",
}
# Pygments' lexer for Python would cost a fifth of grading a class, and little is styled here:
# no colour is readable in every theme.
_LONG_STRINGS = [rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}))*+(?:{q * 3})?" for q in "'\""]
_STRINGS = [rf"{q}(?:[^{q}\\\n]++|\\.)*+{q}?" for q in "'\""]
_NOT_CODE = re.compile(f"({'|'.join(['#.*?$', *_LONG_STRINGS, *_STRINGS])})", re.S | re.M)
_WORD = re.compile(r"(\w+)")
_BOLD = {word: f"<b>{word}</b>" for word in keyword.kwlist}


def report_html(result: ExerciseResult, *, points: bool = True) -> str:
    """An exercise's report for a page: each separate failure in detail, and its points."""
    aside = f"{result.points} of {result.max_points}" if points else ""
    return lines_html(lines_of(result, every_failure=True), result.status, aside)


def lines_html(lines: Iterable[Line], status: str = "", aside: str = "") -> str:
    """A report's lines in a box whose edge has the colour of the status."""
    box = f"border-left:4px solid {COLORS[status]};padding:0.4em 0.9em;line-height:1.5"
    body = f'<span style="float:right">{escape(aside)}</span>' if aside else ""
    body += "".join(_line_html(kind, line) for kind, line in lines)
    return f'<div class="cardbook-report tex2jax_ignore" style="{box}">{body}</div>'


def prose_html(text: str) -> str:
    """A sentence, with what is in `backticks` set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(printable(text)))


def answer_html(source: str, result: ExerciseResult) -> str:
    """An answer's code, with the lines marked that its result points at or remarks on."""
    quotes = [quote for failure in result.failures[:1] for quote in failure.quotes]
    rows = dict(enumerate((line.strip() for line in source.split("\n")), start=1))
    marked: list[int | str] = [remark.line for remark in result.advice]
    for quote in quotes:  # by number where it fits, since two lines may read the same
        pairs = zip(quote.numbers, quote.lines, strict=False)
        marked += [number if rows.get(number) == text.strip() else text for number, text in pairs]
    return code_html(source, marked if quotes else [*marked, *result.lines])


def code_html(source: str, marked: Collection[int | str] = ()) -> str:
    """Highlighted code. A line is in a `<mark>` if `marked` has its text, or its number from 1."""
    source = printable(source.replace("\r\n", "\n")).rstrip()
    rows = "".join(_styled(escape(source, quote=False))).split("\n")
    wanted = {each.strip() if isinstance(each, str) else each for each in marked} - {""}
    pairs = enumerate(zip(source.split("\n"), rows, strict=False), start=1)
    body = "\n".join(
        f'<mark style="{_MARKED}">{row}</mark>' if {number, text.strip()} & wanted else row
        for number, (text, row) in pairs
    )
    style = f"padding:0.6em;background:#8881;line-height:1.4;{_CODE}"
    return f'<div class="cardbook-source tex2jax_ignore" style="{style}">{body}</div>'


def _styled(source: str) -> Iterator[str]:
    """Keywords in bold, and comments and docstrings in italics. No tag spans two lines."""
    parts = _NOT_CODE.split(source)
    for code, text in zip_longest(parts[::2], parts[1::2], fillvalue=""):
        words = _WORD.split(code)
        yield "".join(map(_BOLD.get, words, words))
        starts_line = code.rpartition("\n")[2].lstrip() in ("", "r", "R")
        if text.startswith("#") or (starts_line and text.startswith(('"""', "'''"))):
            text = "\n".join(line and f"<i>{line}</i>" for line in text.split("\n"))
        yield text


def _line_html(kind: str, line: str) -> str:
    html = escape(line) if kind in ("evidence", "quote") else prose_html(line)
    if kind in COLORS:
        html = f'<b style="color:{COLORS[kind]}" aria-hidden="true">{html[0]}</b>{html[1:]}'
    return f'<div style="{_STYLES.get(kind, "")}">{html}</div>'
