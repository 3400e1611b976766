"""What each box of a form is called."""

from facturas.books.returns.forms import FORMS
from facturas.inbox.wording import Wording


def box_label(form: str, box: str, wording: Wording) -> str:
    """The box of a base takes the label of its tax's box."""
    tax = next((tax for base, tax in FORMS[form].rows if base == box), None)
    return wording.say("box", f"{form}_{tax or box}") + (", base" if tax else "")
