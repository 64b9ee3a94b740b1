"""Two ways to start a child process: fork a warm server (Linux), or spawn a fresh Python."""

import contextlib
import json
import os
import select
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.isolation.jobs import ALIVE, STATUS

_START = (
    "import json, sys; sys.path[:], *rest = json.loads(sys.argv[1]); "
    "from cardbook.isolation.server import main; main(*rest)"
)


def can_fork() -> bool:
    """Whether to fork. CARDBOOK_NO_FORK=1 takes the path of Windows and macOS on Linux too."""
    return sys.platform == "linux" and hasattr(os, "fork") and not os.getenv("CARDBOOK_NO_FORK")


def _python(folder: Path | None, extra: Sequence[Path], **streams: Any) -> subprocess.Popen[bytes]:
    """A Python that finds the same packages as this one, and none of its environment."""
    here = (str(Path.cwd()), str(Path(sys.argv[0]).parent.resolve()))
    paths = sorted((str(Path(path).resolve()) for path in sys.path), key=lambda path: path in here)
    environment = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg"}
    environment |= {"OPENBLAS_NUM_THREADS": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    to_start = ("SYSTEMROOT", "PATH") if sys.platform == "win32" else ("LD_LIBRARY_PATH",)
    environment |= {name: os.environ[name] for name in to_start if name in os.environ}
    arguments = json.dumps([paths, folder and str(folder), list(map(str, extra))])
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, arguments],
        env=environment,
        cwd=tempfile.gettempdir(),
        # Ctrl-C is the supervisor's to handle: a child that it ended would look like a crash.
        start_new_session=sys.platform != "win32",
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **streams,
    )


class Spawner:
    """Starts a fresh interpreter for each job."""

    def __init__(self, extra: Sequence[Path]) -> None:
        self._extra = extra
        self._process: subprocess.Popen[bytes] | None = None

    def start(self, folder: Path, warm: Sequence[str]) -> int:
        """Start the job in a folder, and return the id of its process."""
        self._process = _python(folder, self._extra, stdin=subprocess.DEVNULL)
        return self._process.pid

    def wait(self, seconds: float) -> int | None:
        """The job's exit status, or None if it is still running after that long."""
        assert self._process is not None
        try:
            return self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None

    def close(self) -> None:
        """End whatever is still running."""
        if self._process:
            with self._process:
                self._process.kill()
        self._process = None


class ForkServer:
    """One process with the chapters loaded, which forks a child for each job of any thread."""

    def __init__(self, extra: Sequence[Path]) -> None:
        self._extra, self._lock = extra, threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, request: str) -> str:
        """The answer to one line, as `server.main` gives it."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                pipe = subprocess.PIPE
                self._process = _python(None, self._extra, stdin=pipe, stdout=pipe, bufsize=0)
            assert self._process.stdin is not None and self._process.stdout is not None
            self._process.stdin.write(f"{request}\n".encode())
            if not (line := self._process.stdout.readline()):
                raise CardbookError("the process that starts the checks has ended; run this again")
        return line.decode().strip()

    def close(self) -> None:
        """End the server, and with it any child."""
        if self._process:
            with self._process:
                self._process.kill()
        self._process = None


class Forker:
    """Has a server start each job. A named pipe that the child holds open shows when it ends."""

    def __init__(self, server: ForkServer, *, is_shared: bool) -> None:
        self._server, self._is_shared = server, is_shared
        self._pid, self._pipe = 0, contextlib.ExitStack()
        self._reader = -1

    def start(self, folder: Path, warm: Sequence[str]) -> int:
        """Start the job in a folder, once the server has loaded what `warm` names."""
        assert sys.platform != "win32"
        self._pipe.close()
        os.mkfifo(folder / ALIVE)
        self._reader = os.open(folder / ALIVE, os.O_RDONLY | os.O_NONBLOCK)
        self._pipe.callback(os.close, self._reader)
        self._pid = int(self._server.ask(f"{','.join(warm)} {folder}"))
        return self._pid

    def wait(self, seconds: float) -> int | None:
        """The job's exit status, or None if it is still running after that long."""
        if not select.select([self._reader], [], [], seconds)[0]:
            return None
        time.sleep(0.002)  # the pipe closes a moment before the process has ended
        status = self._server.ask(f"{STATUS} {self._pid}")
        return int(status) if status else None

    def close(self) -> None:
        """End the server, unless others use it too."""
        self._pipe.close()
        if not self._is_shared:
            self._server.close()
