"""What lets a browser into the page, and what of it outlasts a restart: a port and a key.

Nothing that is printed or typed lasts. The key stays in the home, and signs the browser's cookie.
"""

import hmac
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import Timeout

from facturas.inbox.access.paths import StrPath
from facturas.store import replacing
from facturas.store.home import Home

SESSION_SECONDS = 100 * 24 * 3600  # from the last visit: longer than a quarter
_TICKET_SECONDS = 300


class Door:
    def __init__(self, home: StrPath | None) -> None:
        self.home = Home(home)
        self._record = self.home.path / "page"
        self.token = secrets.token_urlsafe(24)  # good for as long as this process runs
        self.port, self._key = self._recorded()
        self._used: set[str] = set()
        self._is_recorded = False

    def _recorded(self) -> tuple[int, str]:
        text = self._record.read_text("ascii", "replace") if self._record.exists() else ""
        port, _, key = text.strip().partition(" ")
        sound = port.isdecimal() and int(port) < 65536 and len(key) == 64
        return (int(port), key) if sound else (0, secrets.token_hex(32))

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """A second page on the same home has a port and a key of its own, which are not kept."""
        with ExitStack() as stack:
            try:
                # Not at once, since `is_open` holds the lock for a moment.
                stack.enter_context(self.home.lock("page").acquire(0.3))
            except Timeout:
                self.port, self._key = 0, secrets.token_hex(32)
            else:
                (self.port, self._key), self._is_recorded = self._recorded(), True
            yield

    def is_open(self) -> bool:
        """Whether some process is serving this home's page."""
        try:
            with self.home.lock("page").acquire(blocking=False):
                return False
        except Timeout:
            self.port, self._key = self._recorded()
            return bool(self.port)

    def listen_on(self, port: int) -> None:
        """Whatever has taken the old port may have been sent the cookie, so a new one voids it."""
        if port != self.port:
            self.port = port
            self.shut_out()

    def shut_out(self) -> None:
        """Every browser that was let in, and every address that was printed."""
        self._key, self.token = secrets.token_hex(32), secrets.token_urlsafe(24)
        if self._is_recorded:
            draft = self._record.with_suffix(".new")
            with self.home.writing_files():
                draft.touch(0o600)
                draft.write_text(f"{self.port} {self._key}\n", "ascii")
                replacing.replace(draft, self._record)

    def _signed(self, purpose: str, seconds: int) -> str:
        body = f"{int(time.time()) + seconds}.{secrets.token_hex(8)}"
        return f"{body}.{self._signature(purpose, body)}"

    def _signature(self, purpose: str, body: str) -> str:
        return hmac.new(self._key.encode(), f"{purpose} {body}".encode(), "sha256").hexdigest()

    def _is_signed(self, purpose: str, given: str) -> bool:
        body, _, signature = given.rpartition(".")
        genuine = _same(signature, self._signature(purpose, body))
        return genuine and time.time() < int(body.partition(".")[0])

    def session(self) -> str:
        return self._signed("session", SESSION_SECONDS)

    def is_session(self, given: str) -> bool:
        return self._is_signed("session", given)

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.port}/?token={self.token}"

    def address_for_once(self) -> str:
        """Other accounts can read a browser's command line, so what goes there is soon worthless."""
        return f"http://127.0.0.1:{self.port}/?token={self._signed('ticket', _TICKET_SECONDS)}"

    def admits(self, token: str) -> bool:
        if token not in self._used and self._is_signed("ticket", token):
            self._used.add(token)
            return True
        return _same(token, self.token)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
