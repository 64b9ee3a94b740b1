"""What a submission can reach, tried only on files and a loopback listener that the test makes."""

import socket

import pytest

from cardbook.isolation import sandbox
from support import cardbook, full_marks, graded, notebook, write

confined = pytest.mark.skipif(
    not (sandbox.landlock_version() and sandbox.has_seccomp()),
    reason="this kernel has no Landlock, or no seccomp",
)


@pytest.fixture(params=["", "1"], ids=["fork", "spawn"])
def notes(request, tmp_path):
    """Grade a notebook with these extra cells, and give the notes on them."""

    def notes(*cells):
        write(tmp_path / "class" / "a.ipynb", notebook(first=cells))
        env = {"CARDBOOK_NO_FORK": request.param, "INSTRUCTORS_TOKEN": "x"}
        student = graded(tmp_path / "class", tmp_path / "out", env=env)["a"]
        assert student["points"] == full_marks(1)
        return student["notes"]

    return notes


def test_the_environment_is_clean_and_the_folder_its_own(notes):
    assert (
        notes(
            "import os; assert 'INSTRUCTORS_TOKEN' not in os.environ and os.listdir() == []",
            "open('mine.txt', 'w').write('x'); import tempfile; tempfile.mkstemp()",
            "import sqlite3, threading; t = threading.Thread(); t.start(); t.join()",
        )
        == []
    )


@confined
def test_other_files_are_out_of_reach(notes, tmp_path):
    other = write(tmp_path / "class" / "b.ipynb", notebook())
    before, target = other.stat(), str(tmp_path / "written")
    found = notes(
        f"open({str(other)!r}).read()",
        f"import os; os.listdir({str(other.parent)!r})",
        f"open({target!r}, 'w')",
        f"os.remove({str(other)!r})",
        f"os.truncate({str(other)!r}, 0)",
        f"os.chmod({str(other)!r}, 0)",
        f"os.utime({str(other)!r}, (0, 0))",
        "os.fork()",
    )
    assert ["PermissionError" in note for note in found] == [True] * 8
    assert (other.stat().st_mode, other.stat().st_mtime) == (before.st_mode, before.st_mtime)
    assert not (tmp_path / "written").exists()


@confined
def test_the_network_is_out_of_reach(notes):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        found = notes(
            f"import socket; socket.socket().connect({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
        )
        assert ["PermissionError" in note for note in found] == [True, True]
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def test_a_link_to_another_students_file_is_refused(tmp_path):
    other = write(tmp_path / "class" / "b" / "b.ipynb", notebook())
    (tmp_path / "class" / "a").mkdir()
    try:
        (tmp_path / "class" / "a" / "a.ipynb").symlink_to(other)
    except OSError:
        pytest.skip("this user cannot make links")
    assert graded(tmp_path / "class", tmp_path / "out")["a"]["status"] == "refused"


def test_the_protection_in_force_is_stated(tmp_path):
    path = write(tmp_path / "a.ipynb", notebook())
    assert sandbox.protection() in cardbook("grade", path, "--out", tmp_path / "out").stdout
