"""The names and limits that the faces share, so that none of them keeps a copy."""

from facturas.books.choices import SETTINGS, Nature, Reach
from facturas.books.returns.forms import FORMS
from facturas.inbox.access.arguments import own_id
from facturas.inbox.access.paging import DEFAULT_LIMIT, MAX_LIMIT, ResponseFormat
from facturas.inbox.access.paths import copy_id, printable
from facturas.inbox.questions.accounting import LISTS
from facturas.inbox.questions.labels import box_label
from facturas.inbox.questions.listing import STATUSES

__all__ = [
    "DEFAULT_LIMIT",
    "FORMS",
    "LISTS",
    "MAX_LIMIT",
    "SETTINGS",
    "STATUSES",
    "Nature",
    "Reach",
    "ResponseFormat",
    "box_label",
    "copy_id",
    "own_id",
    "printable",
]
