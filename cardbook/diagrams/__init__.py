"""Views of a design: class diagrams, and how much existing code a change touched."""

from cardbook.diagrams.changes import Change, change_between
from cardbook.diagrams.live import class_diagram
from cardbook.diagrams.versions import Versions
from cardbook.diagrams.written import source_diagram

__all__ = ["Change", "Versions", "change_between", "class_diagram", "source_diagram"]
