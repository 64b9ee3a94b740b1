"""The errors that are the user's to mend, and are shown as one line with no traceback."""


class CardbookError(Exception):
    """A bad call, or a file that cannot be used. The message names the cause."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [str(self)]


class UnreadableError(CardbookError):
    """A file that cannot be graded. `status` is the kind of fault, as results.json names it."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status
