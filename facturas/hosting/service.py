"""Running as a background service: its loop, its log, and systemd's notifications."""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from logging.handlers import RotatingFileHandler

from facturas.domain.errors import UsageError
from facturas.hosting.host import Host
from facturas.inbox.access.workspace import NO_FOLDER
from facturas.inbox.api import Inbox

log = logging.getLogger("facturas")
_LOG_BYTES = 1_000_000
_STUCK = 120  # seconds without a sign of life from the loop that follows the folders


def need_named_folders(inbox: Inbox) -> None:
    """A service or a server never takes all that the index holds: its folders must be named."""
    if inbox.workspace.unrestricted:
        raise UsageError(NO_FOLDER)


def start_log(inbox: Inbox | None) -> None:
    """To stderr, and for the service also to a file of bounded size in the home."""
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    if inbox:
        inbox.workspace.home.create()
        with inbox.workspace.home.writing_files():
            handlers.append(
                RotatingFileHandler(
                    inbox.workspace.home.log,
                    maxBytes=_LOG_BYTES,
                    backupCount=2,
                    encoding="utf-8",
                    errors="backslashreplace",
                )
            )
    for handler in handlers:
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.raiseExceptions = False  # a full disk must not fill the terminal too


def _notify(message: str) -> None:
    if sys.platform == "linux" and (address := os.environ.get("NOTIFY_SOCKET")):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(message.encode(), "\0" + address[1:] if address[0] == "@" else address)


def start_again(arguments: list[str]) -> None:
    """With this interpreter, after an upgrade."""
    command = [sys.executable, *arguments]
    if sys.platform == "win32":
        # There `execv` splits arguments at spaces, and ends the process that the terminal or
        # Task Scheduler is waiting for.
        logging.shutdown()  # an open log could not be rotated
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


def keep_running(host: Host, stop: threading.Event) -> bool:
    """Blocks until `stop` is set. True if it ended because facturas was upgraded."""
    log.info("watching %s", ", ".join(map(repr, host.inbox.folders)) or "no folder yet")
    _notify("READY=1")  # now, since systemd would not wait hours for a first sweep
    # In short waits, between which Windows delivers Ctrl+C.
    pause = min(1.0, int(os.environ.get("WATCHDOG_USEC", 10**7)) / 3e6)
    while not stop.wait(pause) and not host.outdated:
        watcher = host.inbox.workspace.watcher
        if not watcher or time.monotonic() - watcher.beat < _STUCK:
            _notify("WATCHDOG=1")
    if not host.outdated:
        _notify("STOPPING=1")
        log.info("stopped")
    return host.outdated
