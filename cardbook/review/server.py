"""Serving the page, on this computer only."""

import socket

from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from cardbook.base.errors import CardbookError
from cardbook.review.app import make_app
from cardbook.review.desk import Desk
from cardbook.review.guard import Guard

_LOOPBACK = "127.0.0.1"


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """A line for each tick would bury the address."""


def listen(desk: Desk, guard: Guard, port: int = 0) -> BaseWSGIServer:
    """A server that is ready to `serve_forever`. Port 0 is any that is free."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError:
        raise CardbookError(f"port {port} cannot be used; leave out --port") from None
    with listener:
        app, port = make_app(desk, guard), listener.getsockname()[1]
        return make_server(
            _LOOPBACK, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
        )


def address(server: BaseWSGIServer, token: str) -> str:
    """Where a browser first goes."""
    return f"http://{_LOOPBACK}:{server.port}/?token={token}"
