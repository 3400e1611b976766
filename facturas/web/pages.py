"""Rendering a page in the browser's language."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from facturas.inbox.api import Inbox
from facturas.inbox.review import Review
from facturas.inbox.vocabulary import copy_id
from facturas.inbox.wording import Wording

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def wording_for(request: Request) -> Wording:
    """Whoever reads Catalan, Galician or Basque is given Spanish before English."""
    asked = [
        tag.strip()[:2].lower() for tag in request.headers.get("accept-language", "").split(",")
    ]
    first = next((tag for tag in asked if tag in ("es", "ca", "gl", "eu", "en")), "en")
    return Wording("en" if first == "en" else "es")


def link(path: str, **query: object) -> str:
    return path + "?" + urlencode(kept) if (kept := {k: v for k, v in query.items() if v}) else path


def spanish_day(day: str | None) -> str:
    return f"{day[8:10]}/{day[5:7]}/{day[:4]}" if day else ""


@dataclass(frozen=True)
class Visit:
    """One request, with its form read and the inbox speaking its language."""

    request: Request
    inbox: Inbox
    wording: Wording
    form: Mapping[str, str]

    @property
    def review(self) -> Review:
        return Review(self.inbox)

    def query(self, name: str) -> str | None:
        return self.request.query_params.get(name) or None

    def part(self, name: str) -> Any:
        return self.request.path_params[name]

    def render(self, template: str, status: int = 200, /, **values: object) -> Response:
        wording = self.wording
        helpers = {
            "t": partial(wording.say, "page"),
            "say": wording.say,
            "money": lambda euros: "" if euros is None else wording.amount(euros),
            "rate": lambda value: f"{value:g}".replace(
                ".", "," if wording.language == "es" else "."
            ),
            "day": spanish_day,
            "quarter_name": lambda q: (
                f"{q[-1]}T {q[:4]}" if wording.language == "es" else f"{q[-2:]} {q[:4]}"
            ),
            "file_name": os.path.basename,
            "link": link,
            "copy_id": copy_id,
            "language": wording.language,
            "here": self.request.url.path,
            "asked": dict(self.request.query_params),
        }
        return HTMLResponse(
            _TEMPLATES.get_template(f"{template}.html").render(helpers | values), status
        )


def see(path: str, **query: object) -> Response:
    return RedirectResponse(link(path, **query), 303)


def download(name: str, data: bytes) -> Response:
    """Always as an attachment, so that the browser never runs a document as part of the page."""
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(data, media_type="application/octet-stream", headers=headers)
