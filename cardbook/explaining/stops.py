"""What one of Python's own errors means, in the terms of the expression that raised it."""

import ast
import re
from collections.abc import Iterator
from itertools import islice

from cardbook.explaining.drafts import Site, Slot
from cardbook.explaining.meters import FILE
from cardbook.explaining.naming import text_of
from cardbook.explaining.surveys import Survey
from cardbook.results.causes import Cause
from cardbook.running.tracebacks import describe

# The groups of a pattern are the cause's `found` and `wanted`.
_WORDINGS = {
    r"between instances of '(\w+)' and '(\w+)'": "kinds-do-not-mix",
    r"unsupported operand type.* for \^: 'float'": "xor-for-power",
    r"unsupported operand type.*: '(\w+)' and '(\w+)'": "kinds-do-not-mix",
    r'can only concatenate (\w+) \(not "(\w+)"\)': "kinds-do-not-mix",
    r"'(generator|\w*iterator|map|filter|zip|enumerate)' (?:has no len|object is not subscr)": (
        "iterator-for-list"
    ),
    r"'(set|frozenset|dict_\w+)' object is not subscriptable": "no-positions",
    r"'(\w+)' object is not iterable|non-iterable (\w+) object": "not-a-collection",
    r"'(\w+)' object is not subscriptable|object of type '(\w+)' has no len": "not-a-collection",
    r"indices must be integers.*, not '?(\w+)": "not-a-position",
    r"'(\w+)' object does not support item assignment": "cannot-be-changed",
    r"expected str instance, (\w+) found": "joins-no-text",
    r"^IndexError: .*(?:out of range|from empty)": "no-such-position",
    r"^KeyError: (.*)": "no-such-key",
    r"'(\w+)' object cannot be interpreted as an integer": "not-a-whole-number",
    r"^ValueError: m(?:ax|in)\(\) .*empty": "nothing-to-choose",
    r"^ZeroDivisionError": "divides-by-zero",
    r"values to unpack": "unpacks-wrongly",
    r"not in list": "not-in-list",
    r"missing \d+ required|expected (?:at least )?\d+ arguments?, got [01]$": "missing-argument",
    r"takes .* (?:was|were) given|takes no arguments|unexpected keyword": "extra-argument",
}


def cause_of_stop(survey: Survey) -> Cause | None:
    """The cause, if it was one of the answer's own lines that Python could not carry out."""
    site = survey.draft.site_at(survey.error_lines[-1]) if survey.error_lines else None
    if not site or isinstance(site.node, ast.Raise | ast.Assert):
        return None
    return next(_causes(survey, site), None)


def _causes(survey: Survey, site: Site) -> Iterator[Cause]:
    error = survey.outcome.run.error
    assert error is not None
    node, is_innermost = failing_node(error, site)
    if node and any(_is_a_default(slot, node) for slot in site.slots):
        yield Cause("default-worked-out", part=text_of(site, node))
    if isinstance(error, UnboundLocalError):
        yield Cause("no-first-value", part=survey.lacking)
    if isinstance(error, AttributeError) and isinstance(node, ast.Attribute) and is_innermost:
        yield Cause("no-such-attribute", part=text_of(site, node.value), name=node.attr)
    for pattern, id in _WORDINGS.items() if is_innermost else ():
        if found := re.search(pattern, describe(error)):
            named = node.func if isinstance(node, ast.Call) and "argument" in id else node
            part = text_of(site, named) if named else site.text
            groups = zip(("found", "wanted"), filter(None, found.groups()), strict=False)
            yield Cause(id, part=part, **dict(groups))


def _is_a_default(slot: Slot, node: ast.expr) -> bool:
    match slot.node:
        case ast.Call(ast.Attribute(_, "get"), [_, default]):
            return default is node
    return False


def failing_node(error: BaseException | None, site: Site) -> tuple[ast.expr | None, bool]:
    """The expression that the answer was working out, and whether no other code had been called."""
    entry, last = getattr(error, "__traceback__", None), None
    while entry:
        last = entry if entry.tb_frame.f_code.co_filename == FILE else last
        entry = entry.tb_next
    if not last:
        return None, False
    place = next(islice(last.tb_frame.f_code.co_positions(), last.tb_lasti // 2, None))
    nodes = (slot.node for slot in site.slots)
    found = (n for n in nodes if (n.lineno, n.end_lineno, n.col_offset, n.end_col_offset) == place)
    return next(found, None), last.tb_next is None
