"""When each of a student's chapters came in, as files are added and downloads graded again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from cardbook.grading.intake import Submission, timing
from cardbook.grading.store.assignments import Stamp, Student
from cardbook.marking.marker import Marked

Stamps = dict[str, Stamp]


def stamps_of(submission: Submission, marked: Marked) -> Stamps:
    """What a download says of each chapter; or, if it has none, of the student as a whole."""

    def stamp(names: Sequence[str]) -> Stamp:
        late, time = timing(submission, names)
        return Stamp(late, time.isoformat() if time else "")

    return {number: stamp([name]) for number, name in marked.files.items()} or {"": stamp([])}


def stamp_in(student: Student | None, number: str) -> Stamp:
    """What is stored of a chapter; for one that they lack, what is stored of them."""
    if student is None:
        return Stamp()
    return student.stamps.get(number) or Stamp(student.late, student.handed_in)


def set_stamps(student: Student, stamps: Mapping[str, Stamp]) -> None:
    """A student is as late as the last of their chapters."""
    student.stamps = dict(stamps)
    student.late = any(stamp.late for stamp in stamps.values())
    student.handed_in = max((stamp.time for stamp in stamps.values()), default="")


def of_the_same_work(old: Stamp, new: Stamp) -> Stamp:
    """A sheet may be later than its download, or be gone. Neither changes when the work came."""
    if old.time and new.time > old.time:
        return new if old.is_guess else old
    return replace(new, time=new.time or old.time, is_guess=old.is_guess)


def of_added_work(old: Stamp, new: Stamp | None) -> Stamp:
    """Lateness that a file only took over from an earlier one is lifted when that one's is."""
    return replace(old, late=False) if old.is_guess and new and not new.late else old
