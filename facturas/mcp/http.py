"""MCP over Streamable HTTP, behind a bearer token."""

import secrets
from collections.abc import Sequence
from typing import Any

from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from facturas.domain.errors import UsageError

_LOOPBACK = ("127.0.0.1", "localhost")
_SHORTEST_TOKEN = 16


def http_app(
    server: MCPServer[Any], host: str, token: str | None, hosts: Sequence[str]
) -> tuple[ASGIApp, str]:
    """The application, and the token that it wants."""
    if host not in _LOOPBACK and not (token and hosts):
        raise UsageError(
            "Listening on {host} needs --token (or FACTURAS_TOKEN) and at least one --allowed-host.",
            host=host,
        )
    if host not in _LOOPBACK and len(token or "") < _SHORTEST_TOKEN:
        raise UsageError(
            "Other machines could guess so short a token. Use at least {shortest_token} characters.",
            shortest_token=_SHORTEST_TOKEN,
        )
    secret = token or secrets.token_urlsafe(24)
    # Off the loopback the library checks neither Host nor Origin unless it is given these.
    names = [form for name in (*_LOOPBACK, *hosts) for form in (name, f"{name}:*")]
    origins = [f"{scheme}://{name}" for scheme in ("http", "https") for name in names]
    security = TransportSecuritySettings(allowed_hosts=names, allowed_origins=origins)
    inner = server.streamable_http_app(transport_security=security, host=host)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(
                given.encode(), secret.encode()
            ):
                refusal = JSONResponse(
                    {"error": "Send the header Authorization: Bearer TOKEN."},
                    401,
                    {"WWW-Authenticate": "Bearer"},
                )
                return await refusal(scope, receive, send)
        return await inner(scope, receive, send)

    return app, secret
