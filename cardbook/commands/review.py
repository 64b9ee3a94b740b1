"""The command for marking by hand."""

import signal
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from cardbook.base.errors import CardbookError
from cardbook.rendering.console import say


def review(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out of cardbook grade.")],
    marker: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who you are; by default, your login.")
    ] = None,
    hide_names: Annotated[
        bool, typer.Option("--hide-names", help="Start with students' names hidden.")
    ] = False,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="By default, any free one.", show_default=False)
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Whether to open a browser.")] = True,
) -> None:
    """Mark answers by hand, in a page that only this computer can reach."""
    import webbrowser

    from cardbook.grading.migration import open_term
    from cardbook.grading.store.marks import default_marker
    from cardbook.review.desk import Desk
    from cardbook.review.guard import Guard
    from cardbook.review.server import address, listen

    desk, guard = Desk(open_term(folder), marker or default_marker(), hide_names), Guard()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(desk, guard, port) as server, suppress(KeyboardInterrupt):
        say(f"Marking {folder} as {desk.who}. Press Ctrl-C here when you have finished.")
        typer.echo(f"Open {address(server, guard.token)}")
        if browser:  # in a thread, since some browsers do not return until they are closed
            first = [address(server, guard.ticket)]
            threading.Thread(target=webbrowser.open, args=first, daemon=True).start()
        server.serve_forever()
    if desk.is_behind:
        say("Carrying the marks into the grades and the feedback...")
        try:
            desk.publish()
        except CardbookError as error:
            advice = f"The marks are saved. Afterwards, run: cardbook grade --out {folder}"
            raise CardbookError(f"{error}\n{advice}") from None
        for warning in desk.warnings:
            say(f"Warning: {warning}", "not_attempted")
    say(f"The sheets and the feedback in {folder} have every mark.")
