"""Reports, hints and code as HTML for a notebook, with plain text for everywhere else.

Styles are inline and inherit the page's colours, so that they suit any theme.
"""

import re
import sys
from collections.abc import Iterable, Mapping
from html import escape

from pygments import lex
from pygments.lexers import PythonLexer
from pygments.token import Comment, Keyword, String

from cardbook.base.text import for_console
from cardbook.live.history import running_shell
from cardbook.rendering.report import indented

COLORS = {"passed": "#2a9d50", "failed": "#e5484d", "not_attempted": "#c98a00", "": "#3e8ede"}
_CODE = "font-family:var(--jp-code-font-family,monospace);font-size:0.92em;white-space:pre-wrap"
_CODE += ";overflow-wrap:anywhere"
_STYLES = {
    "headline": "font-weight:bold;margin-bottom:0.2em",
    "evidence": f"margin-left:1.5em;padding:0 0.6em;background:#8881;{_CODE}",
    "cause": "margin:0.4em 0 0.4em 1.5em;font-weight:600;max-width:46em",
    "note": "margin-top:0.4em;max-width:46em",
}


def publish(text: str, html: str) -> None:
    """Show the HTML where that is possible, and the text where it is not."""
    if running_shell() is None:
        print(for_console(text, sys.stdout.encoding))
    else:
        from IPython.display import display

        display({"text/plain": text, "text/html": html}, raw=True)


def show_lines(lines: Iterable[tuple[str, str]], status: str = "") -> None:
    """Show a report's lines in a box whose edge has the colour of the status."""
    lines = list(lines)
    box = f"border-left:4px solid {COLORS[status]};padding:0.4em 0.9em;line-height:1.5"
    body = "".join(_line_html(kind, line) for kind, line in lines)
    text = "\n".join(indented(kind, line) for kind, line in lines)
    publish(text, f'<div class="cardbook-report tex2jax_ignore" style="{box}">{body}</div>')


def show_code(sources: Mapping[str, str]) -> None:
    """Show pieces of code under their titles, in columns where there is room."""
    columns = "".join(
        f'<div style="flex:1 1 24em;min-width:0"><b>{escape(title)}</b>'
        f'<div style="padding:0.6em;background:#8881;line-height:1.4;{_CODE};font-size:0.8em">'
        f"{_highlight(source)}</div></div>"
        for title, source in sources.items()
    )
    row = "display:flex;flex-wrap:wrap;gap:0.8em"
    html = f'<div class="cardbook-code tex2jax_ignore" style="{row}">{columns}</div>'
    publish("\n\n".join(f"# {title}\n{source}" for title, source in sources.items()), html)


def _line_html(kind: str, line: str) -> str:
    if kind == "evidence":
        return f'<div style="{_STYLES[kind]}">{escape(line)}</div>'
    html = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(line))
    if kind in COLORS:
        html = f'<b style="color:{COLORS[kind]}" aria-hidden="true">{line[0]}</b>{html[1:]}'
    return f'<div style="{_STYLES.get(kind, "")}">{html}</div>'


def _highlight(source: str) -> str:
    """Weight and slant only: no colour is readable in every theme."""
    tags = {Keyword: "b", Comment: "i", String.Doc: "i"}
    parts = []
    for token, text in lex(source, PythonLexer()):
        tag = next((tag for kind, tag in tags.items() if token in kind), None)
        parts.append(f"<{tag}>{escape(text)}</{tag}>" if tag else escape(text))
    return "".join(parts).rstrip()
