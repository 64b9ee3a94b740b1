"""What a supervisor and its child process tell each other, and where.

A job's folder has `work/`, the only place where the child may write, and beside it the files
below. The child opens those before it is confined, so it cannot swap them for links.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cardbook.checking.guard import Limits
from cardbook.checking.results import ExerciseResult
from cardbook.reading.cells import Cell

JOB, MARKER, OUTCOME, WORK = "job.json", "marker.json", "outcome.json", "work"
MARKER_SIZE = 512


@dataclass(frozen=True)
class Job:
    """One file to check."""

    cells: list[Cell]
    chapters: list[int]
    lessons: list[int]
    limits: Limits
    private: str | None = None
    """The source of an instructor's pytest file, to run in place of the chapters' steps."""
    skip: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Blocks that ended an earlier try, each with the kind of its end and the words for it."""

    def save(self, folder: Path) -> None:
        """Write the job into its folder."""
        data = vars(self) | {"cells": list(map(vars, self.cells)), "limits": asdict(self.limits)}
        (folder / JOB).write_text(json.dumps(data), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Job":
        """The job in a folder."""
        data = json.loads((folder / JOB).read_text(encoding="utf-8"))
        data.update(cells=[Cell(**c) for c in data["cells"]], limits=Limits(**data["limits"]))
        return cls(**data)


@dataclass(frozen=True)
class Outcome:
    """What came of a job."""

    results: list[ExerciseResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fingerprints: dict[str, str] = field(default_factory=dict)
    private: dict[str, bool] = field(default_factory=dict)

    def to_json(self) -> str:
        """The outcome as text. Every part of it is a plain dataclass."""
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "Outcome":
        """The inverse of `to_json`."""
        data = json.loads(text)
        return cls(
            [ExerciseResult.from_dict(result) for result in data["results"]],
            [str(note) for note in data["notes"]],
            {name: str(digest) for name, digest in data["fingerprints"].items()},
            {name: passed is True for name, passed in data["private"].items()},
        )
