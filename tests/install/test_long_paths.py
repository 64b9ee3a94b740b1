"""Where run.py installs on a Windows whose paths are limited to 259 characters."""

import importlib.util
from pathlib import Path

import pytest

from support import ROOT, write


@pytest.fixture
def script(monkeypatch):
    spec = importlib.util.spec_from_file_location("run", ROOT / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.setattr(module, "has_short_paths", lambda: True)
    monkeypatch.setattr(Path, "home", lambda: Path("/Users/Zoë"))
    return module


def folder(length):
    return Path("/" + "x" * (length - 1))


def test_a_short_project_keeps_its_venv(script):
    assert script.environment_for(folder(60)) == folder(60) / ".venv"


def test_each_long_project_gets_a_folder_of_its_own_at_home(script):
    one, other = (script.environment_for(folder(length)) for length in (100, 170))
    assert one != other and one.parent == other.parent == Path("/Users/Zoë/.cardbook")


def test_a_venv_that_works_already_is_kept(script, tmp_path):
    root = tmp_path / ("x" * 90)
    write(root / ".venv" / "installed-workbook", "")
    assert script.environment_for(root) == root / ".venv"


def test_a_hopeless_path_is_refused_with_the_cure(script):
    with pytest.raises(SystemExit, match="takes 200 of them.*Move the folder"):
        script.environment_for(folder(200))
