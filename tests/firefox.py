"""Headless Firefox, driven over Marionette on loopback, for files that the tests write."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

PATIENCE = 60  # seconds
#: Marionette turns most background work off itself. With no names resolved, the rest goes nowhere.
QUIET = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
#: Goes before a page's policy, which would forbid it, and notes errors and refused requests.
LISTENER = """<script>
  var faults = [];
  for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"]) {
    addEventListener(kind, (event) => faults.push(`${kind} ${event.message ?? event.reason}`));
  }
</script>"""
ENTER = "\ue007"


class Firefox:
    def __init__(self, stream):
        self._stream, self._count = stream, 0
        self._read()
        self.call("NewSession")

    def _read(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def call(self, command, **parameters):
        self._count += 1
        name = command if ":" in command else f"WebDriver:{command}"
        message = json.dumps([0, self._count, name, parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, answer = self._read()
        assert not error, error
        return answer.get("value", answer) if isinstance(answer, dict) else answer

    def evaluate(self, expression):
        return self.call("ExecuteScript", script=f"return {expression}", args=[])

    def wait_for(self, expression):
        return _soon(lambda: self.evaluate(expression))

    def element(self, selector):
        (reference,) = self.call("FindElement", using="css selector", value=selector).values()
        return reference


@contextmanager
def firefox(profile, *, dark=False):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("needs Firefox")
    settings = QUIET | {"layout.css.prefers-color-scheme.content-override": int(not dark)}
    profile.mkdir()
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(it)});\n" for key, it in settings.items())
    (profile / "user.js").write_text("".join(lines))
    flags = ["--headless", "--marionette", "--no-remote"]
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, *flags, "--profile", profile], **silent) as process:
        try:
            note = profile / "MarionetteActivePort"
            port = int(_soon(lambda: note.exists() and note.read_text()))
            with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()


def _soon(look):
    end = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < end, "it did not happen in time"
        time.sleep(0.05)
    return found
