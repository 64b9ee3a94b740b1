"""Moved to `systems`."""

from cardbook.grading.systems.gradescope_zip import autograder

__all__ = ["autograder"]
