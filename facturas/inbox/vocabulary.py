"""The names and limits that the faces share, so that none of them keeps a copy."""

from facturas.books.choices import SETTINGS, Nature, Reach
from facturas.books.returns.forms import FORMS
from facturas.inbox.access.arguments import own_id
from facturas.inbox.access.paging import DEFAULT_LIMIT, MAX_LIMIT
from facturas.inbox.access.paths import copy_id, printable
from facturas.inbox.questions.accounting import LISTS
from facturas.inbox.questions.listing import STATUSES
from facturas.inbox.wording import Wording

__all__ = [
    "DEFAULT_LIMIT",
    "FORMS",
    "LISTS",
    "MAX_LIMIT",
    "SETTINGS",
    "STATUSES",
    "Nature",
    "Reach",
    "box_label",
    "copy_id",
    "own_id",
    "printable",
]


def box_label(form: str, box: str, wording: Wording) -> str:
    """The box of a base takes the label of its tax's box."""
    tax = next((tax for base, tax in FORMS[form].rows if base == box), None)
    return wording.say("box", f"{form}_{tax or box}") + (", base" if tax else "")
