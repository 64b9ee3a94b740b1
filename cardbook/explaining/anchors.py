"""The line that a rule's cause is about, which has to be shown wherever a mend may lie."""

import re
from collections.abc import Iterator
from itertools import islice

from cardbook.explaining.causes import Claim
from cardbook.explaining.drafts import Draft
from cardbook.explaining.quoting import bare_quote
from cardbook.explaining.surveys import Survey
from cardbook.results.exercises import Quote

_AT_THE_ERROR = ("assert-as-validation", "wrong-error", "recursion")
_BEGINS = {"prints-instead": "print(", "error-returned": "return "}


def anchor_of(survey: Survey, claim: Claim) -> list[int]:
    """The line that did what a general cause says, if the run shows which that was."""
    if claim.is_own or claim.is_guess:
        return []
    if claim.cause.id in _AT_THE_ERROR:
        return survey.error_lines[-1:]
    start = _BEGINS.get(claim.cause.id)
    sites = map(survey.draft.site_at, survey.trace.last if start and survey.is_followed else ())
    return [site.line for site in sites if site and site.text.startswith(str(start))][-1:]


def named_line(draft: Draft, claim: Claim) -> list[Quote]:
    """The line with the piece of the student's code that a cause names, such as a `def`."""
    fields = [each for each in claim.cause.fields.values() if isinstance(each, str) and each[1:]]
    if claim.cause.id == "parameter-order":
        fields = ["__init__", *reversed(draft.functions)]
    patterns = [rf"^def {re.escape(each)}\(" for each in fields]
    if claim.cause.id == "missing-setter":
        patterns.insert(0, rf"^def set_?{re.escape(fields[0])}\(")
    if claim.cause.id in ("attribute-hides-method", "kept-on-objects"):
        patterns = [rf"^\w+\.{re.escape(each)}\b.*=" for each in fields]
    if claim.cause.id == "only-private":
        patterns = [rf"\._{re.escape(each)}\b.*=" for each in fields]
    patterns += [rf"^{re.escape(each)}(?!\w)" for each in fields if claim.is_own]
    return [bare_quote(draft, [line]) for line in islice(_lines_like(draft, patterns), 1)]


def _lines_like(draft: Draft, patterns: list[str]) -> Iterator[int]:
    return (site.line for each in patterns for site in draft.sites if re.search(each, site.text))
