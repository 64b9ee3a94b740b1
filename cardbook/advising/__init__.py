"""How a right answer could be better designed."""

from cardbook.advising.adviser import advised

__all__ = ["advised"]
