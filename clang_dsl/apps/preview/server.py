"""A browser tab that follows a figure. It is served on loopback, and nothing else is served."""

from __future__ import annotations

import json
import secrets
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from clang_dsl.errors import CdotError

LOOPBACK = "127.0.0.1"
HEARTBEAT = 15  # seconds; writing is the only way to learn that a tab was closed


class Preview:
    def __init__(self, port: int = 0) -> None:
        self._news: dict[str, str] | None = {"svg": "", "error": ""}  # None once closed
        self._changed = threading.Condition()
        try:
            self._server = ThreadingHTTPServer((LOOPBACK, port), self._handler())
        except (OSError, OverflowError) as error:
            hints = ["leave out --port to take a free one"]
            raise CdotError(f"cannot serve on port {port}: {error}", hints=hints) from None
        # Other users of this machine, and other pages in the browser, cannot guess the path.
        self._path = f"/{secrets.token_urlsafe(12)}/"
        self.url = f"http://{LOOPBACK}:{self._server.server_port}{self._path}"
        threading.Thread(target=self._server.serve_forever, args=[0.1], daemon=True).start()

    def open_browser(self) -> None:
        import webbrowser

        # A text browser would take over the terminal.
        with suppress(webbrowser.Error):
            if type(browser := webbrowser.get()) is not webbrowser.GenericBrowser:
                threading.Thread(target=browser.open, args=[self.url], daemon=True).start()

    def show(self, svg: bytes) -> None:
        text = svg.decode(errors="replace")
        self._publish({"svg": text[text.find("<svg") :], "error": ""})

    def fail(self, message: str) -> None:
        """Show an error over the last good figure."""
        self._publish(self._news and {**self._news, "error": message})

    def close(self) -> None:
        self._publish(None)
        self._server.shutdown()
        self._server.server_close()

    def _publish(self, news: dict[str, str] | None) -> None:
        with self._changed:
            self._news = news
            self._changed.notify_all()

    def _after(self, seen: object) -> dict[str, str] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._news is not seen, HEARTBEAT)
            return self._news

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        preview = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                with suppress(ConnectionError):
                    if self.path == preview._path:
                        _send_page(self)
                    elif self.path == f"{preview._path}events":
                        preview._send_events(self)
                    else:
                        self.send_error(HTTPStatus.NOT_FOUND)

            def log_message(self, format: str, *args: Any) -> None:
                """The terminal belongs to the script's messages."""

        return Handler

    def _send_events(self, request: BaseHTTPRequestHandler) -> None:
        _send_headers(request, "text/event-stream")
        seen: object = object()
        while news := self._after(seen):
            event = ":" if news is seen else f"data: {json.dumps(news)}"
            request.wfile.write(f"{event}\n\n".encode())
            seen = news


def _send_page(request: BaseHTTPRequestHandler) -> None:
    # Only the page's own script runs, and a figure can load nothing.
    nonce = secrets.token_urlsafe()
    sources = f"script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; connect-src 'self'"
    _send_headers(request, "text/html", f"default-src 'none'; {sources}")
    page = Path(__file__).with_suffix(".html").read_text("utf-8")
    request.wfile.write(page.replace("<script>", f'<script nonce="{nonce}">').encode())


def _send_headers(request: BaseHTTPRequestHandler, kind: str, policy: str = "") -> None:
    request.send_response(HTTPStatus.OK)
    request.send_header("Content-Type", f"{kind}; charset=utf-8")
    request.send_header("Content-Security-Policy", policy or "default-src 'none'")
    request.send_header("Cache-Control", "no-store")
    request.send_header("Referrer-Policy", "no-referrer")
    request.end_headers()
