"""How a right answer could be better designed."""

from cardbook.advising.adviser import advised, waived_in

__all__ = ["advised", "waived_in"]
