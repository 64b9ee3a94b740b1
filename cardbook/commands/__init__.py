"""The `cardbook` command. Each module here adds the commands for one kind of user."""

import atexit
import gc
import sys

from cardbook.base.errors import CardbookError


def main() -> None:
    """Run the command line. A fault that is the user's to mend is one line, and exit status 2."""
    gc.set_threshold(100_000)  # most of what a command makes is imported, and stays
    atexit.register(gc.freeze)  # and none of it need be looked through at the end
    from cardbook.commands.app import app
    from cardbook.rendering.console import complain

    try:
        app(prog_name="cardbook")
    except CardbookError as error:
        complain(str(error))
        sys.exit(2)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(2)
