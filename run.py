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
LONGEST_PATH = 259  # on Windows, unless long paths are turned on
DEEPEST_INSTALLED = 170  # JupyterLab's deepest file is 161 characters below the environment
DEEPEST_OWN = 80  # a backup in the workbook


def has_short_paths() -> bool:
    """Whether this is a Windows on which no path may be longer than LONGEST_PATH."""
    if sys.platform != "win32":
        return False
    import winreg

    try:
        place = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, place) as key:
            return not winreg.QueryValueEx(key, "LongPathsEnabled")[0]
    except OSError:
        return True


def environment_for(root: Path) -> Path:
    """Where to install: in .venv, or in the home folder where its paths would be too long."""
    usual = root / ".venv"
    if not has_short_paths() or any(usual.glob("installed-*")):
        return usual
    shorter = Path.home() / ".cardbook" / hashlib.sha256(bytes(root)).hexdigest()[:8]
    fitting = [p for p in (usual, shorter) if len(str(p)) + DEEPEST_INSTALLED <= LONGEST_PATH]
    if not fitting or len(str(root)) + DEEPEST_OWN > LONGEST_PATH:
        sys.exit(
            f"Windows allows a path {LONGEST_PATH} characters, and this folder's own takes "
            f"{len(str(root))} of them, which leaves too few for the files below it. Move the "
            "folder to a place such as C:\\cardbook, or turn on Windows' LongPathsEnabled setting."
        )
    return fitting[0]


VENV = environment_for(ROOT)
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Make the environment and install into it, unless that is done for this pyproject.toml."""
    stamp = VENV / f"installed-{extra or 'workbook'}"
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == state:
        return
    print(f"Installing into {VENV}, which can take a minute or two.", file=sys.stderr)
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
    """Run a module with the environment's Python, as if it were activated."""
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
    for_start = not arguments or arguments[0].startswith(("--no-open", "--chapters", "--extra"))
    return run("cardbook", *(["start", *arguments] if for_start else arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
