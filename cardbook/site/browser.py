"""The browser edition: JupyterLite, with Pyodide and every wheel served from the site itself."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from nbformat.v4 import new_markdown_cell

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_whole
from cardbook.course import editions
from cardbook.site.courses import Course

_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_LOCK = "pyodide-lock.json"
# Pyodide's own list has more for pytest than it needs, and lacks `comm`, which the kernel needs.
_NEEDS = {"pytest": ["pluggy", "iniconfig", "packaging", "pygments"], "comm": []}
_WANTED = ["micropip", "ipython", "jedi", "pytest", "comm"]
_COMM = "0.2.3"
_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
_SCRIPTS = Path(__file__).parent / "lite"
_IN_PYODIDE = """
import { readFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide({ packages: ["cardbook", "micropip", "ipython", "jedi"] });
python.mountNodeFS("/edition", ".");
python.FS.chdir("/edition");
python.runPython(readFileSync(process.argv[1], "utf-8"));
"""
_ADVICE = (
    "> **You are working in your browser.** The first cell takes a while, as Python loads. Your "
    "work is saved as you type, in this browser only: a private window, or clearing the site's "
    "data, loses it. To hand it in or keep a copy, press **Download my work**, above."
)


def build(project: Path, course: Course, out: Path, cache: Path) -> None:
    """Build JupyterLite into `out`, with the blank notebooks and a wheel of `project`."""
    with tempfile.TemporaryDirectory() as scratch:
        lite = Path(scratch)
        pyodide = shutil.copytree(_pyodide(cache), lite / "static" / "pyodide")
        if course.wheel:
            shutil.copy(course.wheel, pyodide)
        else:
            _run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", pyodide, project)
        lock = json.loads((pyodide / _LOCK).read_text(encoding="utf-8"))
        lock["packages"]["cardbook"] = _entry(pyodide, "cardbook", ["pytest"])
        _add_bytecode(pyodide, lock)
        for chapter in course.chapters:
            notebook = editions.blank(chapter)
            notebook.cells.insert(0, new_markdown_cell(_ADVICE, id="in-the-browser"))
            notebook.metadata["kernelspec"] = _KERNEL
            write_whole(lite / "files" / f"{chapter.name}.ipynb", editions.text_of(notebook))
            if chapter.handed_out:
                skipped = shutil.ignore_patterns("__pycache__")
                shutil.copytree(chapter.folder, lite / "files" / chapter.name, ignore=skipped)
        _configure(lite, lock["info"]["python"].rpartition(".")[0])
        shutil.rmtree(out, ignore_errors=True)
        command = ("-m", "jupyterlite_core", "build", "--apps", "lab", "--no-sourcemaps")
        _run(sys.executable, *command, "--output-dir", out.resolve(), folder=lite)
    _add_scripts(out)


def _add_bytecode(pyodide: Path, lock: dict[str, Any]) -> None:
    write_whole(pyodide / _LOCK, json.dumps(lock))
    command = (shutil.which("node") or "node", "--input-type=module", "--eval", _IN_PYODIDE)
    _run(*command, _SCRIPTS / "bytecode.py", folder=pyodide)
    entries = {
        name: _entry(pyodide, name, old["depends"]) for name, old in lock["packages"].items()
    }
    write_whole(pyodide / _LOCK, json.dumps(lock | {"packages": entries}))


def _configure(lite: Path, python: str) -> None:
    startup = f"/lib/python{python}/site-packages/cardbook/site/lite/startup.py"
    options = {"packages": ["cardbook"], "env": {"PYTHONSTARTUP": startup}}
    kernel = {"disablePyPIFallback": True, "loadPyodideOptions": options}
    settings = {
        "appName": "cardbook",
        "exposeAppInBrowser": True,
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
    }
    config = {"jupyter-lite-schema-version": 0, "jupyter-config-data": settings}
    download = {"name": "my-work", "command": "docmanager:download", "label": "Download my work"}
    overrides = {
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 3},
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
        "@jupyterlab/notebook-extension:panel": {"toolbar": [download | {"rank": 1}]},
    }
    write_whole(lite / "jupyter-lite.json", json.dumps(config))
    write_whole(lite / "overrides.json", json.dumps(overrides))


def _add_scripts(out: Path) -> None:
    for file in _SCRIPTS.iterdir():
        if file.suffix in (".js", ".css"):
            shutil.copy(file, out)
    page = out / "lab" / "index.html"
    tags = '<script type="module" src="../workbook.js"></script>'
    tags += '<link rel="stylesheet" href="../workbook.css">'
    write_whole(page, page.read_text(encoding="utf-8").replace("</head>", f"{tags}</head>"))


def _pyodide(cache: Path) -> Path:
    """A folder with Pyodide's runtime and the wheels that we need of its many, fetched once."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

    folder = cache / f"pyodide-{PYODIDE_VERSION}"
    if (folder / _LOCK).exists():
        return folder
    with tempfile.TemporaryDirectory() as scratch:
        _run(
            shutil.which("npm") or "npm", "pack", f"pyodide@{PYODIDE_VERSION}", folder=Path(scratch)
        )
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as package:
            found = {name: package.extractfile(f"package/{name}") for name in (*_RUNTIME, _LOCK)}
            files = {name: file.read() for name, file in found.items() if file}
    for name in _RUNTIME:
        write_whole(folder / name, files[name])
    lock = json.loads(files[_LOCK])
    known = lock["packages"] | {"comm": {"version": _COMM}}
    needs = dict.fromkeys(_WANTED, list[str]())
    pending = list(_WANTED)
    for name in pending:
        listed = _NEEDS[name] if name in _NEEDS else known[name]["depends"]
        needs[name] = [each.replace("_", "-").lower() for each in listed]
        pending += [each for each in needs[name] if each not in pending]
    pins = [f"{name}=={known[name]['version']}" for name in needs]
    target = [
        "--python-version",
        lock["info"]["python"],
        "--platform",
        "any",
        "--only-binary=:all:",
    ]
    _run(sys.executable, "-m", "pip", "download", "--no-deps", *target, "--dest", folder, *pins)
    lock["packages"] = {name: _entry(folder, name, depends) for name, depends in needs.items()}
    write_whole(folder / _LOCK, json.dumps(lock))  # last, as the sign that the folder is complete
    return folder


def _entry(folder: Path, name: str, depends: list[str]) -> dict[str, Any]:
    stem = name.replace("-", "_")
    wheel = next(w for w in folder.glob("*.whl") if w.name.lower().startswith(f"{stem}-"))
    return {
        "name": name,
        "version": wheel.name.split("-")[1],
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "depends": depends,
        "imports": [stem],
        "install_dir": "site",
        "package_type": "package",
        "unvendored_tests": False,
    }


def _run(*command: str | Path, folder: Path | None = None) -> None:
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        words = " ".join(map(str, command[:4]))
        raise CardbookError(f"`{words}` failed:\n{done.stdout[-1500:]}{done.stderr[-1500:]}")
