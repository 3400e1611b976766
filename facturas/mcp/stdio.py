"""MCP on stdin and stdout."""

import os
import signal
import threading
from collections.abc import Callable
from typing import Any

from mcp.server import MCPServer


def serve_stdio(server: MCPServer[Any], clean_up: Callable[[], None]) -> None:
    """Until stdin ends. The thread that reads it cannot be cancelled, so SIGTERM leaves by force."""

    def leave() -> None:
        clean_up()
        os._exit(0)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: threading.Thread(target=leave).start())
    server.run("stdio")
