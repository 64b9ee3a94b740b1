"""One run of `cardbook grade`: read everything, check the work, store it, and publish."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.course.chapters import Chapter
from cardbook.grading import rules
from cardbook.grading.batch import Records
from cardbook.grading.enrolment import Enrolment
from cardbook.grading.intake import GOING_IN, Intake, seat, take_in
from cardbook.grading.kept_sheets import (
    enrol,
    keep_sheet,
    latest_sheet,
    stored_sheet,
    with_other_sections,
)
from cardbook.grading.migration import migrated, open_term
from cardbook.grading.outputs import Publisher, Report
from cardbook.grading.placing import (
    Download,
    Place,
    chapters_name,
    core_of,
    in_words,
    new_assignment,
    place,
    renamed,
)
from cardbook.grading.policy import Policies, Policy, read_policies
from cardbook.grading.roster import name_additions
from cardbook.grading.store.assignments import Assignment
from cardbook.grading.store.folder import Term, locked
from cardbook.grading.tables import same_id
from cardbook.isolation.sandbox import readable_paths
from cardbook.marking.marker import Marker
from cardbook.marking.settings import Settings, load_settings

Check = Callable[[Intake, Records, Settings], None]
"""Makes every student's record, and shows its progress."""
_ABOUT_FILES = ("chapters", "add", "student", "handed_in")


@dataclass(frozen=True)
class Request:
    """What was asked for on the command line."""

    out: Path
    who: str
    why: str = ""
    chapters: str | None = None
    settings: Path | None = None
    sheet: Path | None = None
    column: str | None = None
    assignment: str | None = None
    add: bool | None = None
    student: str | None = None
    handed_in: datetime | None = None
    missing: str | None = None
    remove: bool = False


def grade(source: Path, request: Request, check: Check) -> Report:
    """Grade a download, or add some files to one."""
    if request.remove:
        raise CardbookError("--remove takes no submissions")
    if source.is_dir() and request.out.resolve().is_relative_to(source.resolve()):
        raise CardbookError(f"--out {request.out} is inside the submissions; choose another folder")
    settings = load_settings(request.settings, request.chapters)
    policies, intake = read_policies(settings), take_in(source, settings.book)
    with locked(request.out):
        term = migrated(request.out, settings)
        return _Run(source, request, term, settings, policies).grade(intake, check)


def rebuild(request: Request) -> Report:
    """With no submissions: take in hand marks and changed settings, and write the files again."""
    if unusable := [name for name in _ABOUT_FILES if getattr(request, name) is not None]:
        raise CardbookError(f"--{unusable[0].replace('_', '-')} needs submissions to grade")
    if request.column and not request.sheet:
        raise CardbookError("--column needs --sheet, or submissions to grade")
    settings = load_settings(request.settings, None)
    policies, term = read_policies(settings), open_term(request.out, settings)
    with locked(request.out):
        term.refresh()
        publisher, warnings = Publisher(term, request.who), list[str]()
        publisher.read_edits()
        for name in (policy.name for policy in policies.declared if not term.named(policy.name)):
            if earlier := renamed(name, term, policies):
                warnings.append(rules.rename(earlier, name))
        chosen = term.named(request.assignment or term.assignments[term.current].name)
        if not chosen:
            there = ", ".join(assignment.name for assignment in term.assignments.values())
            raise CardbookError(f"{request.out} has no {request.assignment}; it has {there}")
        if request.remove:
            if not request.assignment or len(term.assignments) == 1:
                raise CardbookError("--remove needs --assignment, and another one to be left")
            term.remove(chosen)
            return publisher.publish(f"removed {chosen.name}", warnings)
        sheet = latest_sheet(term, chosen, request.sheet, request.column, warnings)
        for assignment in list(term.assignments.values()):
            policy, is_chosen = policies.of(assignment.name), assignment is chosen
            is_newest = rules.is_newest(assignment, term)
            if settings.path and (policy.name or (is_chosen and is_newest)):
                warnings += rules.apply_to_stored(term, assignment, policy, settings)
            elif settings.path and is_newest and rules.would_change(assignment, policy, settings):
                warnings.append(
                    f"The settings do not reach back to {chosen.name}. To apply them to "
                    f"{assignment.name}, run this again with --assignment {assignment.name}."
                )
            if is_chosen:
                assignment.missing_asked = request.missing or assignment.missing_asked
                keep_sheet(term, chosen, sheet)
            term.save(assignment, current=is_chosen)
        return publisher.publish(request.why or "hand marks or settings changed", warnings)


@dataclass
class _Run:
    source: Path
    request: Request
    term: Term
    settings: Settings
    policies: Policies
    notes: list[str] = field(default_factory=list)
    """Warnings about this run alone, which the stored assignment does not keep."""

    def grade(self, intake: Intake, check: Check) -> Report:
        request, term = self.request, self.term
        publisher = Publisher(term, request.who)
        publisher.read_edits()  # so that a fault in them shows before any grading is done
        download = Download(self.source.resolve().name, intake.submissions, self.settings)
        add = True if request.student or request.handed_in else request.add
        where = place(download, term, self.policies, request.assignment, add)
        policy = self.policies.of(where.name)
        self.settings = replace(self.settings, chapters=self._wanted(where, policy))
        self._seat(intake, where, request.column or policy.column)
        self._mind_a_resit(intake, download, where.earlier)
        marker = Marker(self.settings)
        records = Records(request.out / ".records", marker)
        check(intake, records, self.settings)

        assignment, chapters = self._assignment(where, records, intake.warnings)
        before = [student.work for student in assignment.students]
        rules.describe(assignment, chapters, marker)
        if policy.name or not where.adds or rules.is_newest(assignment, term):
            rules.apply(assignment, policy, self.settings)
        assignment.missing_asked = request.missing or assignment.missing_asked
        enrolment = Enrolment(term, assignment, self.settings.book, self.notes)
        if where.adds:
            enrolment.add(intake.submissions, records, request.handed_in)
            self.notes += intake.warnings
        else:
            enrolment.whole(intake.submissions, records, only=request.add is False)
            assignment.system, assignment.source = intake.system, download.name
            self.notes += [each for each in intake.warnings if each.startswith(GOING_IN)]
            lasting = [each for each in intake.warnings if each not in self.notes]
            assignment.warnings = lasting + self._exposed()
            records.drop_stale()
        enrolment.finish()
        for student in enrol(assignment, intake.sheet) if where.adds and intake.sheet else ():
            student.added_over = []  # so that the first section's download does not take them out
        if intake.sheet:
            sheet = with_other_sections(intake.sheet, stored_sheet(term, assignment), assignment)
            keep_sheet(term, assignment, sheet)
        else:
            keep_sheet(term, assignment, stored_sheet(term, assignment) if where.adds else None)
        term.save(assignment, current=True)
        term.drop_unused_work(before)
        how = "added" if where.adds else "regraded from" if where.earlier else "graded from"
        report = publisher.publish(request.why or f"{how} {download.name}", self.notes)
        return replace(report, added=len(intake.submissions) * where.adds)

    def _wanted(self, where: Place, policy: Policy) -> list[Chapter] | None:
        """The chapters to check; None for whichever are handed in."""
        stated, earlier = self.settings.chapters, where.earlier
        fixed = policy.chapters
        is_named = self.request.assignment and not self.request.chapters
        if earlier and not fixed and (where.adds or is_named):
            fixed = [self.settings.book.chapter(number) for number in earlier.chapters]
        if fixed and self.request.chapters and fixed != stated:
            its = ", ".join(str(chapter.number) for chapter in fixed)
            raise CardbookError(f"the chapters of {where.name} are {its}; leave out --chapters")
        if earlier and earlier.settings and not self.settings.path:
            lacking = f"{earlier.name} was graded with {earlier.settings}, which is not here"
            if where.adds or earlier.declared:
                raise CardbookError(f"{lacking}; name it with --settings")
            self.notes.append(f"{lacking}, so its weights and late rules no longer apply.")
        return fixed or stated

    def _seat(self, intake: Intake, where: Place, column: str | None) -> None:
        """Match the submissions with the sheet, and with those who are already in the class."""
        request, earlier = self.request, where.earlier
        path = None if request.student else request.sheet
        if earlier and where.adds and not path:
            known = latest_sheet(self.term, earlier, request.sheet, column, self.notes)
        else:
            known = stored_sheet(self.term, earlier) if earlier else None
        if earlier and known and not (where.adds and intake.system == "plain"):
            ids = [submission.id for submission in intake.submissions if submission.id]
            is_theirs = where.adds or not ids or any(same_id(id, known.seats) for id in ids)
            is_theirs = is_theirs or any(submission.group for submission in intake.submissions)
            known = known if is_theirs and intake.system == earlier.system else None
        if not where.adds or path or (intake.system != "plain" and not request.student):
            seat(intake, self.source, path, column, out=request.out, known=known)
        if earlier and where.adds:
            found = [submission for submission in intake.submissions if submission.entries]
            intake.submissions = name_additions(found, earlier, request.student, self.settings.book)
            if known and not path:
                intake.sheet, intake.warnings = known, []
        if intake.sheet and intake.sheet != known and intake.sheet.system != "Moodle":
            self._mind_the_column(intake, earlier, asked=bool(column or request.sheet))

    def _mind_a_resit(self, intake: Intake, download: Download, earlier: Assignment | None) -> None:
        """Other work on the same chapters, for another column, is another assignment."""
        if not earlier or not self.request.column or self.request.assignment:
            return
        known, sheet = stored_sheet(self.term, earlier), intake.sheet
        if known and sheet and not known.fills(sheet.title) and not download.repeats(earlier):
            raise CardbookError(
                f'{earlier.name} has these chapters, and fills "{known.title}". Give a new name '
                f"with --assignment, or --assignment {earlier.name} to change its column"
            )

    def _mind_the_column(self, intake: Intake, earlier: Assignment | None, asked: bool) -> None:
        """Last week's sheet may still lie beside this week's download."""
        for other in self.term.assignments.values():
            theirs, ours = stored_sheet(self.term, other), intake.sheet
            if other is not earlier and theirs and ours and theirs.fills(ours.title):
                used = f'"{ours.title}" in {ours.source} is the column of {other.name}'
                if theirs.source == ours.source and not asked:
                    intake.sheet = None
                    intake.warnings = [w for w in intake.warnings if ours.title not in w]
                    advice = "Export the sheet again, and name this week's with --column."
                    intake.warnings.append(f"No sheet was filled in: {used}. {advice}")
                else:
                    intake.warnings.append(f"{used} too: this upload would replace those grades.")

    def _assignment(
        self, where: Place, records: Records, warnings: list[str]
    ) -> tuple[Assignment, list[Chapter]]:
        """The assignment to store the work in, and the chapters that count."""
        others = [a for a in self.term.assignments.values() if a is not where.earlier]
        if self.settings.chapters:
            core = numbers = [chapter.number for chapter in self.settings.chapters]
        else:
            counts = Counter(number for its in records.chapters.values() for number in its)
            core = core_of(list(records.chapters.values()))
            numbers = _counted(counts, core, where.earlier, bool(others), warnings)
        name = where.name or chapters_name(core)
        assignment = where.earlier or new_assignment(name, others)
        if not where.earlier:  # one that was taken out has its hand marks back
            assignment.id = self.term.removed_id(assignment.name) or assignment.id
        is_unnamed = assignment.name == chapters_name(assignment.core) and not where.adds
        if is_unnamed and name == assignment.name and not self.request.assignment:
            name = name if self.term.named(chapters_name(core)) else chapters_name(core)
        if where.earlier and assignment.name.casefold() != name.casefold():
            self.notes.append(rules.rename(assignment, name))
        if not where.adds:
            assignment.core = core
        for other in others if not (where.earlier or where.name) else ():
            if set(other.chapters) & set(numbers):
                self.notes.append(
                    f"This is a new assignment, {name}. The hand marks of {other.name} stay there; "
                    f"to regrade that one, give --assignment {other.name}."
                )
        return assignment, [self.settings.book.chapter(number) for number in numbers]

    def _exposed(self) -> list[str]:
        readable = readable_paths(self.settings.book.extra)
        paths = (self.source, self.request.out, *(check.path for check in self.settings.private))
        return [
            f"{path} is among the files that students' code may read. Move it."
            for path in paths
            if any(path.resolve().is_relative_to(folder) for folder in readable)
        ]


def _counted(
    counts: Counter[int],
    core: list[int],
    earlier: Assignment | None,
    is_later: bool,
    warnings: list[str],
) -> list[int]:
    """The chapters that count, when nobody has said. Only a folder's first run takes in strays."""
    also = earlier.chapters if earlier else () if is_later else counts
    numbers = sorted({*core, *also})
    strays = sorted(counts.keys() - set(core))
    for fate, some in {
        "yet it counts for everyone": [number for number in strays if number in numbers],
        "so it does not count": [number for number in strays if number not in numbers],
    }.items():
        if some:
            which = in_words(some)
            advice = "Use --chapters to say what was set."
            warnings.append(f"Few students, if any, have worked on {which}, {fate}. {advice}")
    return numbers
