"""The `--plot FILE` of a simulation."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from cardbook.base.errors import CardbookError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def require_plot_file(path: Path | None) -> None:
    """Refuse a file that cannot be written, before a long run and not after it."""
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise CardbookError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    if path and not path.parent.is_dir():
        raise CardbookError(f"{path}: there is no folder {path.parent}")


@contextmanager
def plot_to(path: Path) -> Iterator["Axes"]:
    """Axes to draw on, which are saved to `path` when the block ends."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4.5), layout="constrained")
    yield figure.subplots()
    figure.savefig(path, dpi=120)
