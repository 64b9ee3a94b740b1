"""What an answer lacks altogether, so that no line of it can be mended."""

import re
from types import FrameType

from cardbook.explaining.meters import FILE
from cardbook.explaining.surveys import FOLLOWED, Survey
from cardbook.explaining.values import is_error_class


def only_inherited(survey: Survey) -> str | None:
    """A method that the failing call runs in the reference's class, and that this one lacks."""
    workshop, called = survey.workshop, list[str]()

    def watcher(frame: FrameType, event: str, value: object) -> None:
        is_called = frame.f_back and frame.f_back.f_code.co_filename != FILE
        if is_called and len(workshop.tried) == survey.outcome.tries:
            called.append(frame.f_code.co_qualname)

    if not workshop.reference or not workshop.build(workshop.reference, is_ours=True, ticks=False):
        return None
    workshop.traced(survey.step, watcher, FOLLOWED)
    lacking = workshop.reference.functions.keys() - survey.draft.functions.keys()
    names = (each.partition(".")[2] for each in reversed(called) if each in lacking)
    # An attribute can do the job of a property, and `str` falls back on `__repr__`.
    had = {site.changes.removeprefix("self.") for site in survey.draft.sites}
    had.update(
        ["", "__init__", "__post_init__"], ["__str__"] * ("__repr__" in survey.draft.setters)
    )
    return next((name for name in names if name not in had), None)


def lets_through(survey: Survey) -> bool:
    """Whether a call ran to its end, where an error was expected."""
    run = survey.outcome.run
    return run.error is run.mismatch and is_error_class(run.mismatch.wanted)


def set_from_outside(survey: Survey) -> str:
    """The attribute that the failing call sets, if that should have been refused."""
    mismatch = survey.outcome.run.mismatch
    found = re.match(r"""setattr\(\w+, ["'](\w+)|\w+\.(\w+) = """, mismatch.call)
    return found[1] or found[2] if found and mismatch.wanted is AttributeError else ""
