"""One student's results, put together by chapter from files that came at different times."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from cardbook.grading.store.assignments import answer_digests, digest
from cardbook.marking.marker import Marked


def version_of(marked: Marked, number: str) -> str:
    """A digest of what is written for one chapter."""
    return digest(sorted(each for each in answer_digests(marked).items() if _of(each[0]) == number))


def _of(key: str) -> str:
    """Each of a record's dicts is keyed by a chapter, or by a chapter's question."""
    return key.partition(".")[0]


def without(marked: Marked, numbers: Collection[str]) -> Marked:
    """The results, less those of some chapters."""
    names = tuple(marked.files[number] for number in numbers if number in marked.files)
    rest = replace(marked, results=[r for r in marked.results if str(r.chapter) not in numbers])
    rest.notes = [note for note in marked.notes if not note.startswith(names)]
    rest.faults = [fault for fault in marked.faults if fault[0] != "missing"]
    for name, value in vars(marked).items():
        if isinstance(value, dict):
            setattr(rest, name, {k: each for k, each in value.items() if _of(k) not in numbers})
    return rest


def merged(new: Marked, old: Marked, chapters: Sequence[int]) -> Marked:
    """The new results, with the old ones of each chapter that the new files lack."""
    kept = old.files.keys() - new.files.keys()
    both = replace(new, results=new.results + [r for r in old.results if str(r.chapter) in kept])
    for name, value in vars(old).items():
        if isinstance(value, dict):
            theirs = {key: each for key, each in value.items() if _of(key) in kept}
            setattr(both, name, getattr(new, name) | theirs)
    names = tuple(old.files[number] for number in kept)
    both.notes = new.notes + [note for note in old.notes if note.startswith(names)]
    both.faults = new.faults + [fault for fault in old.faults if fault[0] != "missing"]
    if set(map(str, chapters)) <= both.files.keys():  # so no old fault can be a lacking chapter
        both.faults = new.faults
    return both
