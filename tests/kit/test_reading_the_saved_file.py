"""Every check looks at the saved notebook, and reads it only if it may have changed."""

import os
import time
from pathlib import Path

import pytest

from cardbook.live.saved import saved_cells
from support import BOOK, notebook, write


def save(path, line, when):
    write(path, notebook(last=[line]))
    os.utime(path, (when, when))


def last_line(path):
    return saved_cells(BOOK.chapter(1), {"__session__": str(path)})[-1].source


@pytest.mark.parametrize("first, second", [(-60, -30), (-30, -60), (-60, 0), (0, 0), (600, 600)])
def test_a_save_of_the_same_size_is_seen_whatever_the_disks_clock_says(tmp_path, first, second):
    path, now = tmp_path / "mine.ipynb", time.time()
    save(path, "x = 1", now + first)
    assert last_line(path) == "x = 1"
    save(path, "x = 2", time.time() if first == second == 0 else now + second)
    assert last_line(path) == "x = 2"


def test_a_file_that_has_not_changed_is_read_once(tmp_path, monkeypatch):
    save(path := tmp_path / "mine.ipynb", "x = 1", time.time() - 60)
    reads, read = [], Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda self: reads.append(self) or read(self))
    assert [last_line(path), last_line(path)] == ["x = 1", "x = 1"]
    assert reads.count(path) == 1


def test_a_second_save_within_one_tick_of_a_coarse_clock_is_seen(tmp_path):
    path, tick = tmp_path / "mine.ipynb", int(time.time() - 0.2)
    for line in ("x = 1", "x = 2"):
        save(path, line, tick)
        assert last_line(path) == line
