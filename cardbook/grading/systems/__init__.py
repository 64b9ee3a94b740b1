"""The course systems. Each module knows one system's file names, sheet and feedback zip."""

from cardbook.grading.systems.blackboard import Blackboard
from cardbook.grading.systems.canvas import Canvas
from cardbook.grading.systems.model import System
from cardbook.grading.systems.moodle import Moodle

SYSTEMS: dict[str, System] = {s.name: s for s in (Moodle(), Blackboard(), Canvas())}
"""By name. Canvas is tried last, since its file names are the least distinctive."""
