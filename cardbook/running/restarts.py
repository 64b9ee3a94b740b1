"""Defining a student's answers anew, so that nothing is left of the state that they have kept."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from cardbook.course.chapters import Chapter
from cardbook.running.script import Script
from cardbook.source.state import tries_out


class Restart:
    """The `statements` that define the answers and what the lesson gives them, but for `kept`.

    The lines with which the student or the lesson has tried the answers out are not among them.
    """

    def __init__(self, script: Script, chapter: Chapter, kept: Collection[str]) -> None:
        cells = chapter.lesson.statements.values()
        given = {name for cell in cells for s in cell if not s.is_import for name in s.binds}
        self.given = given & chapter.reference.names.keys()
        """The names of which the student and the reference each have their own."""
        needed = script.needed_for([*script.owners, *self.given])
        used = {name for s in needed if s.defines for name in s.uses} - script.owners.keys()
        needed = [s for s in needed if not s.is_import and s.binds.isdisjoint(kept)]
        self.statements = [s for s in needed if s.binds & used or not tries_out(s, script.owners)]

    def of(self, namespace: Mapping[str, Any]) -> dict[str, Any]:
        """A copy of a namespace, in which those statements have been run again."""
        fresh = dict(namespace)
        for statement in self.statements:
            with suppress(Exception):  # then what it had defined stays
                statement.run(fresh)
        return fresh
