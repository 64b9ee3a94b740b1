"""python tests/both_ways.py CHAPTER: judge each sample in a live shell, and from a saved file.

It prints, as JSON, each sample's two verdicts. IPython takes over a process, hence a script.
"""

import json
import sys
from contextlib import redirect_stdout
from io import StringIO

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from cardbook.checking.judge import Judge
from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.course.samples import samples_of
from cardbook.live.session import Session
from cardbook.running.guard import Guard, Limits
from cardbook.running.loading import load
from cardbook.running.script import Script
from cardbook.source.cells import parse_cells

LIMITS = Limits(step_seconds=1)


def script_of(book, chapter, notebook):
    cells = parse_cells(json.dumps(notebook).encode(), "saved.ipynb")
    return Script(cells, book.owners(chapter), [chapter])


def verdict(judge, name):
    judge.guard.limits = LIMITS
    result = judge.mark(name)
    return [result.status, [step.id for step in result.steps if step.passed]]


def verdicts(book, chapter):
    shell = InteractiveShell.instance(config=Config(HistoryManager={"hist_file": ":memory:"}))
    session = Session()
    session.begin(chapter.name)
    notebook = json.loads(json.dumps(editions.solved(chapter)))
    solved, empty = script_of(book, chapter, notebook), dict(shell.user_ns)
    for name in chapter.exercises:
        at = int(chapter.lesson.stubs[name].cell.label.split()[1]) - 1
        end = max(
            n
            for n, c in enumerate(chapter.lesson.cells)
            if f'check("{name}"' in c.source and c.is_code
        )
        above = script_of(
            book, chapter, {"cells": notebook["cells"][:at] + notebook["cells"][at + 1 : end]}
        )
        defined = [n for s in above.statements if s.defines or s.is_import for n in s.binds]
        setting = above.needed_for([*defined, *solved.answers[name].uses])
        for sample in samples_of(chapter, name):
            cell = chapter.with_answer(name, sample.code)
            shell.user_ns.clear()
            shell.user_ns.update(empty)
            shell.history_manager.reset()
            with redirect_stdout(StringIO()):
                for source in [*(statement.source for statement in setting), cell]:
                    shell.run_cell(source, store_history=True)
            live = verdict(session.judge(chapter, shell.user_ns), name)
            cells = [*notebook["cells"][:at], {"source": cell}, *notebook["cells"][at + 1 :]]
            script, guard = script_of(book, chapter, {"cells": cells}), Guard()
            saved = verdict(Judge(script, load(script, guard), guard), name)
            yield f"{name}, {sample.name}", live, saved


if __name__ == "__main__":
    print(json.dumps(list(verdicts(Book(), Book().chapter(int(sys.argv[1]))))))
