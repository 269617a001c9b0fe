"""A browser tab that follows a result. It is served on loopback, and nothing else is served."""

from __future__ import annotations

import json
import threading
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clang_dsl.apps.preview.address import Address
from clang_dsl.embed.html import table_html
from clang_dsl.errors import CdotError, harmless
from clang_dsl.interpreter.viewer.document import MODULES, STYLES, document
from clang_dsl.interpreter.viewer.markup import SafeHtml, joined, tag
from clang_dsl.messages import Caution, Event, Table
from clang_dsl.progress import listening

if TYPE_CHECKING:
    from clang_dsl.interpreter.viewer.article import Article

LOOPBACK = "127.0.0.1"
HEARTBEAT = 15  # seconds; writing is the only way to learn that a tab was closed
RETURN = 1.5  # seconds in which an earlier run's tab comes back
PATIENCE = 0.3  # seconds that a figure waits for its table and cards
MOST_ROWS = 200  # of a report
HERE = Path(__file__).parent


class Obsolete(BaseException):
    """Ends work whose result nobody wants any more."""


class Preview:
    """`name` is the tab's title. A later preview of the same `subject` takes the tab over."""

    def __init__(self, name: str, subject: str, port: int = 0) -> None:
        self._name, self._address = name, Address(subject)
        self._news: dict[str, str] | None = dict.fromkeys(("articles", "log", "error", "task"), "")
        self._shown: Sequence[Article] = ()
        self._completed: Sequence[Article] | None = None
        self._completing: threading.Thread | None = None
        self._changed = threading.Condition()
        self._has_tab = threading.Event()
        self._server = self._bound(port)
        port = self._server.server_port
        self._address.remember(port)
        # Other users of this machine, and other pages in the browser, cannot guess the path.
        self._path = self._address.path(port)
        self.url = f"http://{LOOPBACK}:{port}{self._path}"
        threading.Thread(target=self._server.serve_forever, args=[0.1], daemon=True).start()

    def _bound(self, port: int) -> ThreadingHTTPServer:
        with suppress(OSError, OverflowError):
            return ThreadingHTTPServer((LOOPBACK, port or self._address.last_port), self._handler())
        try:
            return ThreadingHTTPServer((LOOPBACK, port), self._handler())
        except (OSError, OverflowError) as error:
            hints = ["leave out --port to take a free one"]
            raise CdotError(f"cannot serve on port {port}: {error}", hints=hints) from None

    def open_browser(self) -> None:
        """Unless the tab of an earlier run comes back."""
        import webbrowser

        may_return = self._server.server_port == self._address.last_port
        may_return &= not self._has_tab.is_set()

        def opened(browser: webbrowser.BaseBrowser) -> None:
            if not (may_return and self._has_tab.wait(RETURN)):
                browser.open(self.url)

        # A text browser would take over the terminal.
        with suppress(webbrowser.Error):
            if type(browser := webbrowser.get()) is not webbrowser.GenericBrowser:
                threading.Thread(target=opened, args=[browser], daemon=True).start()

    def work(self, task: str) -> None:
        """Show what is under way; nothing, if `task` is empty."""
        self._publish(task=harmless(task))

    def show(self, articles: Sequence[Article], said: Sequence[Event] = ()) -> None:
        """The figures go at once, and their tables and cards when they are ready."""
        if list(articles) != list(self._shown):
            self._shown = articles
            completing = threading.Thread(target=self._complete, args=[articles], daemon=True)
            self._completing = completing
            completing.start()
            completing.join(PATIENCE)
            figures = "".join(it.figure_only() for it in articles)
            with self._changed:
                if self._completed is not articles:
                    self._publish(articles=figures)
        self._publish(log=_log(said), error="", task="")

    def _complete(self, articles: Sequence[Article]) -> None:
        def end_if_obsolete(*_: object) -> None:
            if self._shown is not articles:
                raise Obsolete

        with suppress(Obsolete), listening(end_if_obsolete):
            try:
                news = {"articles": "".join(it.whole()[0] for it in articles)}
            except CdotError as error:
                news = {"error": harmless(str(error))}
            with self._changed:
                end_if_obsolete()
                self._completed = articles if "articles" in news else None
                self._publish(**news)

    def fail(self, message: str) -> None:
        """Show an error over the last good figure."""
        self._publish(error=harmless(message), task="")

    def close(self) -> None:
        with self._changed:
            self._news, self._shown = None, ()
            self._changed.notify_all()
        self._server.shutdown()
        self._server.server_close()
        if self._completing:  # or it would start work while Python shuts down
            self._completing.join(RETURN)

    def _publish(self, **changes: str) -> None:
        with self._changed:
            self._news = self._news and self._news | changes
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
                        _send(self, "text/html", preview._page())
                    elif self.path == f"{preview._path}events":
                        preview._send_events(self)
                    elif self.path == "/run":
                        _send(self, "text/plain", preview._address.run)
                    else:
                        self.send_error(HTTPStatus.NOT_FOUND)

            def log_message(self, format: str, *args: Any) -> None:
                """The terminal belongs to the script's messages."""

        return Handler

    def _page(self) -> str:
        body = joined(
            tag("div", id="task", role="status", hidden=""),
            tag("pre", id="error", role="alert", hidden=""),
            tag("div", id="articles", data_secret=self._address.secret),
            tag("div", id="log"),
        )
        code, styles = [*MODULES, HERE / "preview.js"], [*STYLES, HERE / "preview.css"]
        return document(f"{self._name} – cdot", body, code, styles, connects="'self'")

    def _send_events(self, request: BaseHTTPRequestHandler) -> None:
        """Each event holds what has changed since the last."""
        _send(request, "text/event-stream", "")
        self._has_tab.set()
        seen: dict[str, str] = {}
        while news := self._after(seen):
            changes = {key: it for key, it in news.items() if seen.get(key) != it}
            request.wfile.write(f"data: {json.dumps(changes)}\n\n".encode())
            seen = news


def _log(said: Sequence[Event]) -> str:
    """Cautions are not here, as they stand above the figure."""

    def shown(event: Event) -> SafeHtml:
        if not isinstance(event, Table):
            return tag("p", str(event))
        if len(event.rows) > MOST_ROWS:
            title = f"{event.title} (the first {MOST_ROWS} of {len(event.rows):,} rows)"
            event = event._replace(title=title, rows=event.rows[:MOST_ROWS])
        return SafeHtml(table_html(event))

    parts = [shown(it) for it in said if not isinstance(it, Caution)]
    return tag("section.log", tag("h2", "Notes and reports"), *parts) if parts else ""


def _send(request: BaseHTTPRequestHandler, kind: str, content: str) -> None:
    request.send_response(HTTPStatus.OK)
    request.send_header("Content-Type", f"{kind}; charset=utf-8")
    request.send_header("Cache-Control", "no-store")
    request.end_headers()
    request.wfile.write(content.encode(errors="replace"))
