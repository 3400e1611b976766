"""The review queue, search, and the files that could not be read."""

from collections.abc import Callable

from starlette.responses import Response

from facturas.domain.errors import UsageError
from facturas.domain.money import parse_amount
from facturas.domain.periods import parse_day
from facturas.web import categories, enter, history, rates, trail
from facturas.web.pages import Screens, Visit

_CHECKED: dict[str, Callable[[str], object]] = {
    "amount": parse_amount,
    "from": parse_day,
    "to": parse_day,
}


def queue(visit: Visit) -> Response:
    visit.review.warm_up()
    settling, flags = trail.settling(visit), visit.query("show") == "flags"
    page = settling.queue(visit.query("cursor"), flags, visit.query("group") or "")
    return visit.render(
        "queue",
        result=page.queue,
        flags=flags,
        flags_total=page.flags_total,
        client_name=settling.client_names().get(client := visit.query("client") or "", client),
    )


def search(visit: Visit) -> Response:
    typed = {name: (visit.query(name) or "").strip() for name in ("q", *_CHECKED)}
    errors, result = {}, None
    for name, parse in _CHECKED.items():
        try:
            _ = typed[name] and parse(typed[name])
        except UsageError as error:
            errors[name] = visit.worded(error)
    try:
        if any(typed.values()) and not errors:
            result = visit.inbox.search_documents(
                typed["q"],
                amount=typed["amount"],
                from_=typed["from"],
                to=typed["to"],
                cursor=visit.query("cursor"),
            )
    except UsageError as error:
        errors["to" if typed["from"] and typed["to"] else "q"] = visit.worded(error)
    return visit.render("search", 400 if errors else 200, typed=typed, errors=errors, result=result)


def unread(visit: Visit) -> Response:
    status = "unsupported" if visit.query("kind") == "unsupported" else "unreadable"
    result = visit.inbox.scan_folder(cursor=visit.query("cursor"), status=status)
    return visit.render("files", result=result, kind=status)


SCREENS: Screens = [
    ("GET", "/review", queue),
    ("GET", "/search", search),
    ("GET", "/files", unread),
    *enter.SCREENS,
    *history.SCREENS,
    *categories.SCREENS,
    *rates.SCREENS,
]
