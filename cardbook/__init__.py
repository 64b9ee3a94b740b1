"""The workbook's kit. A notebook needs only the names below; see `cardbook.authoring` for more."""

# Nothing is imported here: `python -m cardbook` first has to move a student's own random.py
# out of the way, and pytest loads this package on every run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from cardbook.notebook import (
        NotYet,
        begin,
        check,
        hint,
        progress,
        side_by_side,
        solution,
        source_of,
        watch,
    )

__all__ = [
    "NotYet",
    "begin",
    "check",
    "hint",
    "progress",
    "side_by_side",
    "solution",
    "source_of",
    "watch",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'cardbook' has no attribute {name!r}")
    from cardbook import notebook

    return getattr(notebook, name)
