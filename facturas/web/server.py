"""Serving on a socket of our own, in a thread, so that the address is known before any request."""

import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from facturas.domain.errors import FacturasError
from facturas.inbox.api import Inbox


@contextmanager
def serving(app: ASGIApp, host: str, port: int) -> Iterator[str]:
    """Gives the address, once it answers."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise FacturasError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # No access log: the page's first address holds its token.
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    while not server.started and thread.is_alive():
        time.sleep(0.01)
    try:
        yield f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join(3)


@contextmanager
def serving_page(inbox: Inbox, port: int) -> Iterator[str]:
    from facturas.web.app import build_app

    token = secrets.token_urlsafe(24)
    with serving(build_app(inbox, token), "127.0.0.1", port) as address:
        yield f"{address}/?token={token}"
