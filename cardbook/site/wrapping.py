"""Code that wraps on a narrow page, and keeps its indentation."""

import re

_BLOCK = re.compile(r'(<div class="highlight"><pre>)(.*?)(</pre>)', re.DOTALL)


def with_hanging_lines(html: str) -> str:
    """Mark each line of code with its depth, which cardbook.css indents the rest of it past."""

    def line(text: str) -> str:
        plain = re.sub(r"<[^>]*>", "", text)
        depth = len(plain) - len(plain.lstrip(" "))
        return f'<span class="code-line" style="--depth:{depth}">{text}\n</span>'

    def block(found: re.Match[str]) -> str:
        *lines, rest = found[2].split("\n")  # Pygments closes its tags at the end of each line
        return found[1] + "".join(map(line, lines)) + rest + found[3]

    return _BLOCK.sub(block, html)
