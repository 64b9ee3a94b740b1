"""A handout where students work: in a kernel with no cardbook, on a hub, in a repository."""

import base64
import functools
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request
import uuid
import venv
import zipfile
from contextlib import ExitStack, closing, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import requires

import nbformat
import psutil
import pytest
from nbclient import NotebookClient

from support import cardbook, graded, needs, python, write

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("places")]
LARGE = "jupyterlab|matplotlib|flask|xdist|extra =="
MINE = "def pairs(ranks):\n    return sum(ranks[:at].count(r) for at, r in enumerate(ranks))"
ALMOST = "def score(ranks):\n    return pairs(ranks) + pairs(ranks) + (11 in ranks) * 2"


def environment(folder, *packages):
    """A new environment's Python."""
    venv.create(folder)
    program = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    install(program, *packages)
    return program


def install(program, *packages):
    done = python("-m", "pip", "--python", program, "install", "--no-compile", "-q", *packages)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    program = environment(tmp_path_factory.mktemp("bare"), "ipykernel")
    assert python("-c", "import cardbook", executable=program, cwd=program.parent).returncode
    return program


def register(program, tmp_path, monkeypatch):
    command = [str(program), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": command, "display_name": "The student's", "language": "python"}
    write(tmp_path / "jupyter" / "kernels" / "students" / "kernel.json", spec)
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))


@pytest.fixture
def bare(bare_python, tmp_path, monkeypatch):
    register(bare_python, tmp_path, monkeypatch)


def answered(path, *answers):
    notebook = nbformat.read(path, as_version=4)
    for answer in answers:
        next(c for c in notebook.cells if c.source.startswith(answer[:9])).source = answer
    nbformat.write(notebook, path)
    return path


def run_all(path, folder=None):
    """What a notebook shows when it is run in a folder, by default its own. It is then saved."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, kernel_name="students", allow_errors=True, timeout=300)
    client.execute(cwd=str(folder or path.parent))
    nbformat.write(notebook, path)
    return shown([output for cell in notebook.cells for output in cell.get("outputs", [])])


def shown(outputs):
    parts = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs]
    parts += [line for output in outputs for line in output.get("traceback", [])]
    return " ".join(" ".join(parts).split())


def everything_in(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(everything_in(archive.read(name)) for name in archive.namelist())


def test_an_exercise_is_handed_out_worked_corrected_updated_and_graded(
    course, unzip, tmp_path, monkeypatch
):
    def hand_out():
        arguments = ("handout", "--chapters", 21, "--out", "week3.zip", "--repository")
        done = cardbook(*arguments, cwd=course.root)
        assert done.returncode == 0, done.stderr
        return unzip(course.root / "week3.zip", home)

    def student(*arguments, status):
        done = python("-m", *arguments, executable=program, cwd=folder)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    home = tmp_path / "home"
    folder = hand_out()
    # The large requirements play no part here; tests/install installs them all.
    light = [each for each in requires("cardbook") if not re.search(LARGE, each)]
    program = environment(tmp_path / "env", *light)
    install(program, "--no-deps", next(folder.glob("*.whl")))
    register(program, tmp_path, monkeypatch)
    path = answered(folder / "21_pairs.ipynb", MINE, ALMOST, "**Your answer (why):** It is quick.")
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell('from cardbook import *\nsolution("score")'))
    nbformat.write(notebook, path)
    text = run_all(path)
    assert "pairs: all 2 steps pass" in text and "The answer to score is withheld" in text
    assert "2 passed" in student("pytest", status=0)
    student("pytest", "--nbval-lax", "--nbval-current-env", path, status=0)

    # The steps let a wrong `score` through, and its brief could be clearer.
    course.replace("checks.py", "[2, 2]]", "[2, 2], [11]]")
    course.cells[7] = "`score(ranks)` is two points for each pair, and one for every single jack."
    course.save()
    hand_out()
    said = student("cardbook", "update", status=0)
    assert "1 cell corrected" in said and "Its checks have changed" in said
    assert "every single jack" in path.read_text(encoding="utf-8")
    assert "score([11])" in student("pytest", status=1)
    assert "0 notebooks updated" in student("cardbook", "update", status=0)

    shutil.make_archive(tmp_path / "class" / "sam", "zip", folder)
    write(tmp_path / "class" / "kim.ipynb", path.read_bytes())
    marks = graded(tmp_path / "class", tmp_path / "marks", "--settings", course.settings)
    assert [(each["points"], each["max_points"]) for each in marks.values()] == [(3, 4)] * 2
    theirs = b"".join(everything_in(p.read_bytes()) for p in home.rglob("*") if p.is_file())
    for line in (b"count * (count - 1) // 2", b"counts = Counter(ranks)", b"ranks.count(11)"):
        assert line not in theirs


def test_in_vs_code_the_unzipped_folder_is_enough(course, unzip, bare, tmp_path):
    path = unzip(course.hand_out()[0], tmp_path / "home") / "21_pairs.ipynb"
    assert "pairs: all 2 steps pass" in run_all(answered(path, MINE))


def test_in_colab_the_zip_is_uploaded_or_the_cell_says_so(run, unzip, bare, tmp_path):
    run("handout", "--chapters", "1", "--out", tmp_path / "week1.zip")
    path = unzip(tmp_path / "week1.zip", tmp_path / "laptop") / "01_card.ipynb"
    (content := tmp_path / "content").mkdir()
    assert "Upload the handout's zip file" in run_all(path, content)
    shutil.copy(tmp_path / "week1.zip", content)
    text = run_all(path, content)
    assert "Card is not attempted yet" in text and "ModuleNotFoundError" not in text


def test_with_an_address_nothing_has_to_be_uploaded(course, unzip, bare, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "web").mkdir()
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "web")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, ExitStack() as stack:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.shutdown)
        out, _ = course.hand_out("--address", f"http://127.0.0.1:{server.server_port}/week.zip")
        path = answered(unzip(out, tmp_path / "laptop") / "21_pairs.ipynb", MINE)
        (content := tmp_path / "content").mkdir()
        assert "Could not fetch" in run_all(path, content)
        shutil.copy(out, tmp_path / "web")
        assert "pairs: all 2 steps pass" in run_all(path, content)


class Hub:
    """A JupyterHub on this computer, used through the calls that JupyterLab makes."""

    def __init__(self, folder):
        with ExitStack() as stack:
            sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in "123"]
            public, hub, proxy = (f"http://127.0.0.1:{s.getsockname()[1]}" for s in sockets)
        self.address, self.token = public, uuid.uuid4().hex
        config = {
            "JupyterHub": {
                "bind_url": public,
                "hub_bind_url": hub,
                "authenticator_class": "null",
                "spawner_class": "simple",
                "api_tokens": {self.token: "sam"},
            },
            "Authenticator": {"allowed_users": ["sam"]},
            "ConfigurableHTTPProxy": {"api_url": proxy},
            "SimpleLocalProcessSpawner": {"home_dir_template": str(folder / "{username}")},
            "Spawner": {
                "args": ["--allow-root"],
                "env_keep": ["PATH", "JUPYTER_PATH", "no_proxy"],
                "http_timeout": 300,
                "start_timeout": 300,
            },
        }
        write(folder / "hub.json", config)
        with (folder / "hub.log").open("wb") as log:
            command = [sys.executable, "-m", "jupyterhub", "--config", "hub.json"]
            self.process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)

    def call(self, method, path, body=None):
        headers = {"Authorization": f"token {self.token}"}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, headers, method=method)
        with urllib.request.urlopen(request, timeout=300) as response:
            return json.loads(response.read() or "{}")

    def wait_for(self, path, test):
        for _ in range(1500):
            assert self.process.poll() is None, "see hub.log"
            with suppress(OSError):
                if test(self.call("GET", path)):
                    return
            time.sleep(0.2)
        pytest.fail(f"{path} was never ready")

    def run(self, kernel, sources):
        import websocket

        url = f"{self.address.replace('http', 'ws')}/user/sam/api/kernels/{kernel}/channels"
        outputs, header = [], [f"Authorization: token {self.token}"]
        with closing(websocket.create_connection(url, header=header, timeout=300)) as channel:
            for source in sources:
                id, state = uuid.uuid4().hex, None
                request = {
                    "header": {"msg_id": id, "msg_type": "execute_request", "version": "5.3"}
                }
                request |= {"content": {"code": source, "silent": False}, "channel": "shell"}
                channel.send(json.dumps(request | {"parent_header": {}, "metadata": {}}))
                while state != "idle":
                    message = json.loads(channel.recv())
                    if (
                        message["parent_header"].get("msg_id") == id
                        and message["channel"] == "iopub"
                    ):
                        state = message["content"].get("execution_state")
                        outputs.append(message["content"])
        return shown(outputs)

    def close(self):
        """End the hub, and whichever of the processes that it started outlive it."""
        with suppress(psutil.NoSuchProcess):
            started = psutil.Process(self.process.pid).children(recursive=True)
            self.process.terminate()
            for process in psutil.wait_procs(started, timeout=20)[1]:
                process.kill()
        self.process.kill()
        self.process.wait()


def test_on_a_jupyterhub(course, unzip, bare, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)  # noqa: PTH120
    needs(shutil.which("jupyterhub") and shutil.which("configurable-http-proxy"), "JupyterHub")
    out, _ = course.hand_out()
    path = answered(unzip(out, tmp_path / "laptop") / "21_pairs.ipynb", MINE)
    with closing(Hub(tmp_path / "hub")) as hub:
        hub.wait_for("/hub/api/user", bool)
        hub.call("POST", "/hub/api/users/sam/server", {})
        hub.wait_for("/hub/api/user", lambda user: user["server"])
        for file in (out, path):
            upload = {"type": "file", "format": "base64"}
            upload["content"] = base64.b64encode(file.read_bytes()).decode()
            hub.call("PUT", f"/user/sam/api/contents/{file.name}", upload)
        cells = hub.call("GET", f"/user/sam/api/contents/{path.name}")["content"]["cells"]
        session = {"path": path.name, "type": "notebook", "kernel": {"name": "students"}}
        kernel = hub.call("POST", "/user/sam/api/sessions", session)["kernel"]["id"]
        text = hub.run(kernel, [cell["source"] for cell in cells if cell["cell_type"] == "code"])
    assert "pairs: all 2 steps pass" in text and "score is not attempted yet" in text
