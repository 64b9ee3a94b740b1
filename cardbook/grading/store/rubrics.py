"""An assignment's rubric: the items of the settings, with what markers have added or changed."""

from dataclasses import dataclass, field

from cardbook.grading.store.assignments import Assignment, RubricItem, digest
from cardbook.grading.store.marks import Mark, Marks

_PREFIX = "rubric "
_EVERYONE = ""


@dataclass
class Rubric:
    """Items by question and then by id."""

    items: dict[str, dict[str, RubricItem]] = field(default_factory=dict)
    conflicts: dict[tuple[str, str], list[tuple[str, RubricItem | None]]] = field(
        default_factory=dict
    )
    """For a question and id that people disagree on: who wants what. None is "removed"."""
    removed: set[tuple[str, str]] = field(default_factory=set)
    seen: dict[tuple[str, str], tuple[str, ...]] = field(default_factory=dict)
    """For each question and id, the entries that a change to it supersedes."""

    def most(self, question: str) -> float:
        """What a question's items add to the maximum. Deductions add nothing."""
        return sum(max(item.points, 0) for item in self.items.get(question, {}).values())

    def ticked(self, mark: Mark) -> list[RubricItem]:
        """The items that a mark has, in the rubric's order."""
        return [item for item in self.items.get(mark.item, {}).values() if item.id in mark.ticks]

    def points(self, mark: Mark) -> float:
        """What a mark on a question is worth today: its items, and any points of its own."""
        return sum(item.points for item in self.ticked(mark)) + (mark.points or 0)


def rubric_of(assignment: Assignment, marks: Marks) -> Rubric:
    """The rubric as it stands."""
    rubric = Rubric()
    for item in assignment.rubric:
        rubric.items.setdefault(item.question, {})[item.id] = item
    for name in dict.fromkeys(entry.item for entry in marks.history(assignment.id, _EVERYONE)):
        question, _, id = name.removeprefix(_PREFIX).partition(" ")
        standing = marks.standing(assignment.id, _EVERYONE, name)
        wishes = [
            (e.who, None if e.withdrawn else RubricItem(question, id, e.comment, e.points or 0))
            for e in standing.entries
        ]
        items = rubric.items.setdefault(question, {})
        if id in items and all(e.answer != _version(items[id]) for e in standing.entries):
            wishes.append(("the settings", items[id]))  # which have changed since
        rubric.seen[question, id] = standing.ids
        if len({item for _, item in wishes}) > 1:
            rubric.conflicts[question, id] = wishes
        if wanted := next((item for _, item in wishes if item), None):
            items[id] = wanted
        else:
            items.pop(id, None)
            rubric.removed.add((question, id))
    return rubric


def rubric_change(
    assignment: Assignment,
    item: RubricItem,
    who: str,
    why: str,
    supersedes: tuple[str, ...] = (),
    *,
    remove: bool = False,
) -> Mark:
    """The entry that adds an item, changes its text or points, or removes it."""
    given = [i for i in assignment.rubric if (i.question, i.id) == (item.question, item.id)]
    return Mark(
        assignment.id,
        _EVERYONE,
        f"{_PREFIX}{item.question} {item.id}",
        who,
        why,
        points=None if remove else item.points,
        comment="" if remove else item.text,
        withdrawn=remove,
        answer=_version(given[0]) if given else "",
        supersedes=supersedes,
    )


def _version(item: RubricItem) -> str:
    return digest(item.text, float(item.points))
