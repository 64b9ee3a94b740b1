"""A run through a student's lines, and the objects that it left behind."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Moment:
    """One line as it ran: the values that it `saw`, and what it `did`. A gap has only `did`."""

    depth: int
    function: str
    line: str
    saw: str = ""
    did: str = ""


@dataclass(frozen=True)
class Scene:
    """One statement of the example, with the student's lines that it led to."""

    statement: str
    moments: tuple[Moment, ...]
    outcome: str = ""


@dataclass(frozen=True)
class Slot:
    """A variable, attribute or item. It holds `text`, or else an arrow to the box `target`."""

    name: str
    text: str = ""
    target: int | None = None


@dataclass(frozen=True)
class Box:
    """An object. `sharing` is a sentence, if several things point at it."""

    title: str
    slots: tuple[Slot, ...]
    column: int
    sharing: str = ""


@dataclass(frozen=True)
class Replay:
    """The scenes, and the objects at the end. The first box holds the example's variables."""

    title: str
    scenes: tuple[Scene, ...]
    boxes: tuple[Box, ...]
