"""cardbook's pytest plugin. pytest loads it on every run, so it imports the rest only on demand."""

from pathlib import Path

import pytest

from cardbook.base.errors import CardbookError


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add the options for grading."""
    group = parser.getgroup("cardbook", "grading with cardbook")
    group.addoption("--submissions", metavar="PATH", help="grade a folder, a zip or one file")
    group.addoption("--chapters", metavar="1-5", help="which chapters to grade")
    group.addoption("--cardbook-settings", metavar="FILE", help="by default, cardbook.toml")


def pytest_configure(config: pytest.Config) -> None:
    """With --submissions, collect students' steps in place of test files."""
    if config.getoption("submissions"):
        from cardbook.commands.pytest_grading import Grading

        try:
            config.pluginmanager.register(Grading(config), "cardbook-grading")
        except CardbookError as error:
            pytest.exit(str(error), returncode=2)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """A chapter's checks.py is a test file: its steps are run on the reference answers."""
    if file_path.name == "checks.py" and file_path.with_name("chapter.toml").is_file():
        from cardbook.proving.pytest_steps import ChecksFile

        return ChecksFile.from_parent(parent, path=file_path)
    return None
