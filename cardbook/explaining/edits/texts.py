"""Edits of the text in a statement's quotes, read from how the result is wrong."""

import difflib
import re
from collections.abc import Iterator

from cardbook.base.text import shorten
from cardbook.explaining.drafts import Edit, Site

_QUOTED = re.compile(r"""(["'])(.*?)\1""")
_LONGEST_TEXT, _LONGEST_SLIP, _CONTEXT = 200, 4, 3


def slips_between(got: object, wanted: object) -> list[tuple[str, str]]:
    """What to put in place of what, with less and less around it, where two texts first differ.

    >>> slips_between((1, "ab c"), (1, "ab, c"))[:3]
    [('ab c', 'ab, c'), ('b c', 'b, c'), ('ab ', 'ab, ')]
    """
    if isinstance(got, list | tuple) and isinstance(wanted, list | tuple):
        found = (slips_between(*pair) for pair in zip(got, wanted, strict=False))
        return next(filter(None, found), [])
    if type(got) is not str or type(wanted) is not str or len(got + wanted) > 2 * _LONGEST_TEXT:
        return []
    runs = difflib.SequenceMatcher(None, got, wanted).get_opcodes()
    for _, start, end, at, to in [run for run in runs if run[0] != "equal"][:1]:
        old, new = got[start:end], wanted[at:to]
        if max(len(old), len(new)) <= _LONGEST_SLIP and not re.search(r"""[\d"'\\{}]""", old + new):
            sizes = [(a, b) for a in range(_CONTEXT) for b in range(_CONTEXT) if a or b or old]
            sizes.sort(key=sum, reverse=True)
            sides = [(got[max(start - a, 0) : start], got[end : end + b]) for a, b in sizes]
            return list(dict.fromkeys((a + old + b, a + new + b) for a, b in sides))
    return []


def text_edits(site: Site, slips: list[tuple[str, str]]) -> Iterator[Edit]:
    """Each slip put right, wherever it is written in the statement."""
    start, end = site.head
    for quoted in _QUOTED.finditer(site.draft.source, start, end):
        for rank, (old, new) in enumerate(slips):
            for found in re.compile(re.escape(old)).finditer(quoted.string, *quoted.span(2)):
                yield Edit(*found.span(), new, 0.6 + rank / 10, "wrong-text", shorten(quoted[0]))
