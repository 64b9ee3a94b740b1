"""Showing reports, hints and code: as HTML in a notebook, and as plain text everywhere else."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from html import escape
from types import SimpleNamespace
from typing import Any

from cardbook.base.text import for_console
from cardbook.live.history import running_shell
from cardbook.rendering.markup import code_html, lines_html
from cardbook.rendering.report import Line, lines_text


def publish(text: str, html: str) -> None:
    """Show the HTML where that is possible, and the text where it is not."""
    if running_shell() is None:
        print(for_console(text, sys.stdout.encoding))
    else:
        from IPython.display import display

        display({"text/plain": text, "text/html": html}, raw=True)


@contextmanager
def nothing_printed() -> Iterator[None]:
    """Publish without first waiting for the kernel to send what the cell has printed.

    That wait is a tenth of a passing check, even when there is nothing to send.
    """
    streams: list[Any] = [
        SimpleNamespace(write=s.write, flush=lambda: None) for s in (sys.stdout, sys.stderr)
    ]
    with redirect_stdout(streams[0]), redirect_stderr(streams[1]):
        yield


def show_lines(lines: Iterable[Line], status: str = "") -> None:
    """Show a report's lines in a box whose edge has the colour of the status."""
    lines = list(lines)
    publish(lines_text(lines), lines_html(lines, status))


def show_code(sources: Mapping[str, str]) -> None:
    """Show pieces of code under their titles, in columns where there is room."""
    columns = "".join(
        f'<div style="flex:1 1 24em;min-width:0"><b>{escape(title)}</b>'
        f'<div style="font-size:0.87em">{code_html(source)}</div></div>'
        for title, source in sources.items()
    )
    row = "display:flex;flex-wrap:wrap;gap:0.8em"
    html = f'<div class="cardbook-code tex2jax_ignore" style="{row}">{columns}</div>'
    publish("\n\n".join(f"# {title}\n{source}" for title, source in sources.items()), html)
