"""Who may use the page: a browser on this computer that has been given the token."""

import secrets
from urllib.parse import urlsplit

from flask import Flask, abort, redirect, request
from werkzeug.wrappers import Response

_HOSTS = ("127.0.0.1", "localhost")
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,  # the shared renderers style by attribute
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Trades the token in the first address for a cookie, and turns every other request away.

    `ticket` works once. It is for starting a browser, whose command line other users can read.
    """

    def __init__(self) -> None:
        self.token, self.ticket = secrets.token_hex(24), secrets.token_hex(24)

    def protect(self, app: Flask) -> None:
        """Stand before every page of an application."""
        app.before_request(self._admit)
        app.after_request(_with_headers)

    def _admit(self) -> Response | None:
        name, _, port = request.host.partition(":")
        if name not in _HOSTS:
            abort(403, "This page answers only at 127.0.0.1 or localhost.")
        if request.endpoint == "static":
            return None
        cookie = f"cardbook-review-{port}"  # a browser shares cookies between ports
        given = request.args.get("token", "")
        is_ticket = _same(given, self.ticket)
        if request.method == "GET" and (is_ticket or _same(given, self.token)):
            self.ticket = secrets.token_hex(24) if is_ticket else self.ticket
            response = redirect(request.path)
            response.set_cookie(cookie, self.token, httponly=True, samesite="Lax")
            return response
        if not _same(request.cookies.get(cookie, ""), self.token):
            abort(403, "Open the whole address that cardbook review printed, with its token.")
        is_ours = urlsplit(request.headers.get("Origin", "")).netloc == request.host
        if request.method not in ("GET", "HEAD") and not is_ours:
            abort(403, "Another site may not change marks.")
        return None


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode("utf-8", "replace"), secret.encode("ascii"))


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
