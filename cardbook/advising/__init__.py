"""How a right answer could be better designed."""

from cardbook.advising.adviser import advised, read_models, waived_in

__all__ = ["advised", "read_models", "waived_in"]
