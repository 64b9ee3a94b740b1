"""Set up cardbook in .venv and open the workbook. It needs nothing but Python.

python run.py            open the workbook in JupyterLab
python run.py test       run the project's tests
python run.py site       build the site, with its browser edition, into _build/site
python run.py ARGS...    run `cardbook ARGS...`
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Make .venv and install into it, unless that was done since pyproject.toml last changed."""
    stamp = VENV / f"installed-{extra or 'workbook'}"
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == state:
        return
    print("Installing into .venv. The first time, this takes a minute or two.", file=sys.stderr)
    pip = [str(PYTHON), "-m", "pip"]
    if not PYTHON.exists() or subprocess.run([*pip, "--version"], capture_output=True).returncode:
        try:
            venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Cannot make {VENV}: {error}. On Debian or Ubuntu, install python3-venv.")
    target = f".[{extra}]" if extra else "."
    if subprocess.call([*pip, "install", "--quiet", "--editable", target], cwd=ROOT, stdout=2):
        sys.exit("The install failed: pip's reason is above. Mend that, and run this again.")
    stamp.write_text(state, encoding="utf-8")


def run(*arguments: str, folder: "Path | None" = None) -> int:
    """Run a module with .venv's Python, as if .venv were activated."""
    path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    command = [str(PYTHON), "-m", *arguments]
    process = subprocess.Popen(command, cwd=folder, env=dict(os.environ, PATH=path))
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the program gets it too, and decides what it means
            continue


def main(arguments: "list[str]") -> int:
    """Do what the arguments ask."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this file must be able to say so)
        sys.exit(f"cardbook needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("test")
        return run("pytest", "-n", "auto", *arguments[1:], folder=ROOT)
    if arguments[:1] == ["site"]:
        install("browser")
        return run("cardbook.site", *arguments[1:], folder=ROOT)
    install("")
    for_start = not arguments or arguments[0] == "--no-open"
    return run("cardbook", *(["start", *arguments] if for_start else arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
