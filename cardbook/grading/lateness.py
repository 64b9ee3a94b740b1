"""How late a student is, and which late settings cannot do what they say."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from cardbook.grading.store.assignments import Assignment, Late, Student
from cardbook.grading.store.marks import Mark
from cardbook.grading.tables import folded


@dataclass(frozen=True)
class Lateness:
    """`days` is None if it is not known. `doubt` says why the penalty cannot be worked out."""

    late: bool = False
    days: float | None = None
    doubt: str = ""

    def share(self, rules: Late) -> float:
        """The share of the points that is taken off."""
        return min(1, rules.penalty + rules.per_day * (self.days or 0)) if self.late else 0


def lateness(student: Student, rules: Late, typed: Mark | None) -> Lateness:
    """The instructor's word counts first, then the clock, and then the course system's word."""
    extension = _extension(student, rules)
    if typed and typed.points is not None:
        return Lateness(typed.points > 0, typed.points)
    if (typed.comment != "late") if typed else _among(student, rules.excused):
        return Lateness()
    is_named = bool(typed) or bool(_among(student, rules.students))
    if (due := extension or rules.due) and student.handed_in:
        over = datetime.fromisoformat(student.handed_in) - datetime.fromisoformat(due)
        if over > timedelta(minutes=rules.grace_minutes):
            return Lateness(True, math.ceil(over / timedelta(days=1)))
        if not is_named:
            return Lateness()
    if not (is_named or student.late):
        return Lateness()
    if extension and not is_named and (rules.penalty or rules.per_day):
        return Lateness(True, doubt="has an extension, and the time of handing in is not known")
    return Lateness(True, doubt="is late, by how much is not known" if rules.per_day else "")


def has_time_left(student: Student, rules: Late) -> bool:
    """Whether an extension is still running."""
    return _extension(student, rules) > datetime.now().isoformat()


def late_warnings(assignment: Assignment, others: Iterable[Assignment]) -> list[str]:
    """What the instructor should know about their late settings."""
    rules, warnings = assignment.late, []
    for name in dict.fromkeys([*rules.students, *rules.excused, *rules.extensions]):
        if not any(_among(student, [name]) for student in assignment.students):
            warnings.append(f"The late settings name {name}, who is not in this class.")
    timed = {"due": rules.due, "grace_minutes": rules.grace_minutes, "extensions": rules.extensions}
    timed_keys = " and ".join(key for key, value in timed.items() if value)
    untimed = [s.name for s in assignment.students if s.earned and not s.handed_in]
    if timed_keys and untimed and not any(s.handed_in for s in assignment.students):
        source = "These files do" if assignment.system == "plain" else f"{assignment.system} does"
        instead = (
            "Those whom it calls late are late. "
            if any(s.late for s in assignment.students)
            else ""
        )
        warnings.append(
            f"{source} not say when work was handed in, so {timed_keys} cannot apply. "
            f"{instead}To set someone's lateness, type days_late in grades.csv."
        )
    elif timed_keys and untimed:
        warnings.append(
            f"When {', '.join(untimed[:10])} handed in is not known, so {timed_keys} cannot apply "
            "to them. If they were late, type days_late in grades.csv."
        )
    elif (rules.per_day or rules.grace_minutes) and not rules.due:
        warnings.append("The late settings count from a due time, and none is set.")
    if assignment.system == "Canvas" and (rules.penalty or rules.per_day):
        warnings.append(
            "If the course has a late policy in Canvas, Canvas takes its penalty off on top of "
            "this one. Use only one of the two."
        )
    dated = (rules.due, rules.students, rules.extensions)
    for other in others if any(dated) and not assignment.declared else ():
        if (
            other is not assignment
            and (other.late.due, other.late.students, other.late.extensions) == dated
        ):
            warnings.append(
                f"[late] has the same due time and names as for {other.name}. If they were meant "
                "for that alone, change them, or give each assignment an [[assignment]]."
            )
            break
    return warnings


def _among(student: Student, names: Iterable[str]) -> list[str]:
    return [name for name in names if folded(name) in (folded(student.name), folded(student.id))]


def _extension(student: Student, rules: Late) -> str:
    """The later of the sheet's and the settings'."""
    named = (rules.extensions[name] for name in _among(student, rules.extensions))
    return max([student.extension, *named])
