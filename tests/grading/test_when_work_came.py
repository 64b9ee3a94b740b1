"""A late penalty follows the files that count, whatever is added or graded again later."""

from pathlib import Path

import pytest

from gradebooks import OUT, grade, points_in
from support import BOOK, notebook, write, write_zip

ON_TIME, LATE = "Thursday, 14 January 2027, 10:00 AM", "Monday, 18 January 2027, 10:00 AM"
BY_THE_DAY = 'missing = "zero"\n[late]\nper_day = 0.1\ndue = 2027-01-15'
LESS = notebook(Chip="")


pytestmark = pytest.mark.usefixtures("here")


def canvas(**ann):
    """A download of three students, in which Ann's file is the one given, if any."""
    files = {f"{name}_{id}_90{id}_a.ipynb": LESS for id, name in ((2, "bob"), (3, "cy"))}
    files |= {f"ann_{'LATE_' * (when == 'late')}1_901_a.ipynb": each for when, each in ann.items()}
    return write_zip(Path("1.zip"), files)


def worksheet(*times):
    head = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)"
    people = enumerate(zip(("Ann", "Bob", "Cy"), times, strict=True), 1)
    rows = [f'Participant {id},{name},,46,"{time}"' for id, (name, time) in people]
    return write(Path("sheet.csv"), "\n".join([head, *rows]))


def test_moodles_later_worksheet_neither_penalises_old_files_nor_gives_zero_for_new_ones():
    write(Path("cardbook.toml"), BY_THE_DAY)
    files = {f"{name}_assignsubmission_file/a.ipynb": LESS for name in ("Ann_1", "Bob_2")}
    grade(write_zip(Path("1.zip"), files), "--sheet", worksheet(ON_TIME, ON_TIME, "-"))
    assert points_in(OUT) == {"Ann": 43, "Bob": 43, "Cy": 0}
    assert "work was handed in" in grade("--sheet", worksheet(LATE, ON_TIME, LATE))
    assert points_in(OUT)["Cy"] is None
    assert "Ann has handed in again" in grade("1.zip")
    assert points_in(OUT) == {"Ann": 43, "Bob": 43, "Cy": None}
    grade(write(Path("a.ipynb"), notebook()), "--student", "Cy")
    assert points_in(OUT)["Cy"] == 32.2


def test_an_extension_that_was_granted_in_moodle_counts():
    write(Path("cardbook.toml"), BY_THE_DAY)
    files = {f"{name}_assignsubmission_file/a.ipynb": LESS for name in ("Ann_1", "Bob_2")}

    def sheet(*until):
        head, *rows = worksheet(LATE, LATE, "-").read_text(encoding="utf-8").splitlines()
        said = [f"Graded - Extension granted until: {each} - " * bool(each) for each in until]
        rows = [f'{row},"{status}"' for row, status in zip(rows, said, strict=True)]
        return write(Path("sheet.csv"), "\n".join([f"{head},Status", *rows]))

    running = "Friday, 1 January 2100, 9:00 AM"
    grade(write_zip(Path("1.zip"), files), "--sheet", sheet(LATE, "", running))
    assert points_in(OUT) == {"Ann": 43, "Bob": 30.1, "Cy": None}
    grade("--sheet", sheet(LATE, "Sunday, 17 January 2027, 11:59 PM", ""))
    assert points_in(OUT) == {"Ann": 43, "Bob": 38.7, "Cy": 0}
    grade(write(Path("a.ipynb"), notebook()), "--student", "Ann")
    assert points_in(OUT)["Ann"] == 46


def test_a_mistyped_time_can_be_corrected_beside_another_chapter():
    write(Path("cardbook.toml"), BY_THE_DAY)
    names = ((user, number) for user in ("ann", "bob", "cy") for number in (1, 2))
    files = {f"HW_{u}_attempt_2027-01-14-10-00-00_{n}.ipynb": notebook(n) for u, n in names}
    grade(write_zip(Path("1.zip"), files))
    for day, points in ((20, 48), (15, 96)):
        two = write(Path("two.ipynb"), notebook(2))
        grade(two, "--student", "ann", "--handed-in", f"2027-01-{day} 09:00")
        assert points_in(OUT)["ann"] == points


def test_lateness_that_an_added_file_took_over_is_lifted_with_the_downloads():
    write(Path("cardbook.toml"), "[late]\npenalty = 0.5")
    grade(canvas(late=LESS))
    grade(write(Path("a.ipynb"), notebook()), "--student", "1")
    assert points_in(OUT)["ann"] == 23
    grade(canvas(in_time=LESS))
    assert points_in(OUT)["ann"] == 46


def test_a_late_file_that_was_added_stays_late_beside_the_old_download():
    write(Path("cardbook.toml"), "[late]\npenalty = 0.5")
    grade(canvas(in_time=LESS))
    grade(write(Path("ann_LATE_1_999_a.ipynb"), notebook()))
    grade("1.zip")
    assert points_in(OUT)["ann"] == 23


def test_an_added_file_is_not_made_late_by_its_own_copy():
    write(Path("cardbook.toml"), "[late]\npenalty = 0.5")
    grade(canvas())
    grade(write(Path("ann_1_900_a.ipynb"), notebook()))
    for download in ({"late": notebook()}, {}):
        grade(canvas(**download))
        assert points_in(OUT)["ann"] == 46


def test_an_added_notebook_with_no_answers_replaces_nothing():
    grade(canvas(in_time=LESS))
    stubs = {name: stub.source for name, stub in BOOK.chapter(1).lesson.stubs.items()}
    assert "has no answers" in grade(write(Path("a.ipynb"), notebook(**stubs)), "--student", "1")
    assert points_in(OUT)["ann"] == 43


def test_new_files_with_the_old_worksheet_take_their_time_from_the_next_one():
    def moodle(ann, *times):
        files = {"Ann_1": ann, "Bob_2": LESS}
        files = {f"{name}_assignsubmission_file/a.ipynb": each for name, each in files.items()}
        return grade(write_zip(Path("1.zip"), files), "--sheet", worksheet(*times, "-"))

    write(Path("cardbook.toml"), BY_THE_DAY)
    moodle(LESS, ON_TIME, ON_TIME)
    assert "the sheet has the time of the old ones" in moodle(notebook(), ON_TIME, ON_TIME)
    moodle(notebook(), LATE, ON_TIME)
    assert points_in(OUT)["Ann"] == 32.2
