"""What Gradescope's `run_autograder` runs: one submission in, results.json out."""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from cardbook.base.files import write_whole
from cardbook.base.text import printable
from cardbook.grading.tables import tidy
from cardbook.isolation.supervisor import Supervisor
from cardbook.marking.attempts import choose
from cardbook.marking.entries import folder_entries
from cardbook.marking.marker import Marker
from cardbook.marking.settings import DEFAULT_NAME, load_settings
from cardbook.marking.weights import worth
from cardbook.rendering.report import exercise_json, headline


def results_for(root: Path) -> dict[str, Any]:
    """Gradescope's results for the submission under `root`.

    Gradescope has no blank grade, so what cannot be graded gets its cause and no points; the
    student sees that at once, and can hand in again.
    """
    settings = load_settings(root / "source" / DEFAULT_NAME, None)
    marker, entries = Marker(settings), list(folder_entries(root / "submission"))
    with closing(Supervisor(settings.book.extra)) as supervisor:
        choice = choose(entries, settings.book, settings.chapters, settings.limits)
        marked = marker.mark(choice, supervisor)
    tests: list[dict[str, Any]] = []
    faults = [f"Not graded: {message}" for _, message in marked.faults]
    for result in marker.results_for(marked, settings.chapters or []):
        said = [headline(result), *exercise_json(result)["messages"]]
        said = faults if faults and str(result.chapter) not in marked.files else said
        weighed = worth(result, settings.weights)
        tests.append(
            {
                "name": f"{result.chapter}. {result.exercise}",
                "score": tidy(weighed.points),
                "max_score": tidy(weighed.max_points),
                "status": "passed" if result.status == "passed" else "failed",
                "output": printable("\n\n".join(said)),
                "output_format": "text",
                "visibility": "visible",
            }
        )
    return {
        "score": tidy(sum(test["score"] for test in tests)),
        "output": printable("\n".join(faults + marked.notes)),
        "output_format": "text",
        "tests": tests,
    }


if __name__ == "__main__":
    autograder = Path(sys.argv[1])
    write_whole(autograder / "results" / "results.json", json.dumps(results_for(autograder)))
