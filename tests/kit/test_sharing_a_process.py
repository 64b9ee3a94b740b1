"""One student's notebooks may share a process, and each gets what it would get alone."""

from contextlib import closing

import pytest

from cardbook.isolation.jobs import Job
from cardbook.isolation.supervisor import Supervisor
from cardbook.running.guard import Limits
from cardbook.source.cells import parse_cells
from support import as_bytes, edited, notebook

COUNT = "return self.value * count"
WRONG_CHIP = edited("Chip", COUNT, "return self.value + count")
WRONG_ACE = edited("AceCard", "return 11", "return 10", chapter=2)
# The search tries `*` for `+`, and the `finally` then ends the process.
FATAL_TO_TRY = "import os\n" + edited(
    "Chip",
    COUNT,
    "try:\n            n = self.value + count\n            return n\n"
    "        finally:\n            n == 15 and os._exit(3)",
)
FATAL_ACE = "import os\n" + edited("AceCard", "return 11", "os._exit(3)", chapter=2)


@pytest.fixture(scope="module")
def supervisor():
    with closing(Supervisor()) as supervisor:
        yield supervisor


def job(chapter, **changes):
    cells = parse_cells(as_bytes(notebook(chapter, **changes)), "work.ipynb")
    return Job(cells, [chapter], [chapter], Limits())


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        pytest.param({}, {}, 3, id="right"),
        pytest.param({"Chip": WRONG_CHIP}, {"AceCard": WRONG_ACE}, 3, id="wrong"),
        pytest.param({}, {"last": ["print(1)"]}, 2, id="an experiment runs last"),
        pytest.param({"Chip": WRONG_CHIP}, {"last": ["print(1)"]}, 1, id="or not at all"),
        pytest.param({"Chip": WRONG_CHIP}, {"AceCard": FATAL_ACE}, 1, id="a later crash"),
        pytest.param({"Chip": FATAL_TO_TRY}, {"AceCard": WRONG_ACE}, 1, id="a crash in a trial"),
    ],
)
def test_sharing_a_process_changes_no_outcome(supervisor, first, second, shared):
    jobs = [job(1, **first), job(2, **second), job(3)]
    together = supervisor.run_some(jobs, "work.ipynb", {})
    assert len(together) == shared
    assert together == [supervisor.run(each, "work.ipynb", {}) for each in jobs[:shared]]
    is_right = all(result.status == "passed" for result in together[0].results)
    assert is_right == (not first)
