"""What a chapter's `checks.py` imports. The authors' guide shows how they fit together."""

from cardbook.checking.probe import Probe
from cardbook.course.exercises import Exercise
from cardbook.results.causes import Cause
from cardbook.results.exercises import Failure

__all__ = ["Cause", "Exercise", "Failure", "Probe"]
