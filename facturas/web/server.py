"""Serving on a socket of our own, in a thread, so that the address is known before any request."""

import random
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import uvicorn
from starlette.types import ASGIApp

from facturas.domain.errors import FacturasError, cause_of
from facturas.hosting.door import Door
from facturas.hosting.host import Host

# Systems hand out higher ports to outgoing connections, one of which could take the page's.
_LASTING_PORTS = range(20_000, 32_000)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise FacturasError(
            "Cannot listen on {host}, port {port}: {cause}. Choose another with --port.",
            host=host,
            port=str(port),
            cause=cause_of(error),
        ) from error


@contextmanager
def serving(app: ASGIApp, host: str, port: int) -> Iterator[str]:
    """Gives the address, once it answers."""
    with _serving_on(_listen(host, port), app) as taken:
        yield f"http://{f'[{host}]' if ':' in host else host}:{taken}"


@contextmanager
def _serving_on(listener: socket.socket, app: ASGIApp) -> Iterator[int]:
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # No access log: the page's first address holds its token.
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        use_colors=False,  # or it asks stdout, which a program with no window lacks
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
        yield listener.getsockname()[1]
    finally:
        server.should_exit = True
        thread.join(3)


def _listen_again(last: int) -> socket.socket:
    """On the last port if it is free, so that open tabs and bookmarks go on working."""
    for port in filter(None, [last, *random.sample(_LASTING_PORTS, 5)]):
        with suppress(FacturasError):
            return _listen("127.0.0.1", port)
    return _listen("127.0.0.1", 0)


@contextmanager
def serving_page(host: Host, port: int) -> Iterator[Door]:
    from facturas.web.app import build_app

    door = Door(host.home.path)
    with door.claimed():
        listener = _listen("127.0.0.1", port) if port else _listen_again(door.port)
        door.listen_on(listener.getsockname()[1])
        with _serving_on(listener, build_app(host, door)):
            yield door
