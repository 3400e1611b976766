"""Which clients a typed name may mean."""

import re
from collections import Counter
from collections.abc import Mapping

from facturas.domain.invoice import compact

# As they stand at the end of a name, once its marks are gone and its initials are joined.
_LEGAL_FORM = re.compile(
    r" (?:S ?(?:R ?)?[AL](?: ?[ULP])?|SLNE|S ?C ?P?|C ?B|E ?S ?P ?J|(?:S|SOC|SDAD) ?COOP(?: [A-Z]{1,3})?"
    r"|SOCIEDAD (?:DE RESPONSABILIDAD )?(?:LIMITADA|ANONIMA|CIVIL|COOPERATIVA)"
    r"(?: UNIPERSONAL| LABORAL| PROFESIONAL)?|COMUNIDAD DE BIENES)$"
)


def _words(name: str) -> list[str]:
    return [word for word in map(compact, re.split(r"[\s,.;()/&-]+", name)) if word]


def _without_legal_form(name: str) -> list[str]:
    return _LEGAL_FORM.sub("", " ".join(_words(name))).split()


def meant_by(typed: str, names: Mapping[str, str]) -> list[str]:
    """The tax ids of the closest matches: the name itself, else its words, else some of them.

    Accents, case, marks, the legal form and the order of the words make no difference, unless
    only the legal form tells two clients apart.
    """
    if not (wanted := Counter(_without_legal_form(typed))):
        return []
    words = {tax_id: Counter(_without_legal_form(name)) for tax_id, name in names.items()}
    holding = [tax_id for tax_id, own in words.items() if wanted <= own]
    same = [tax_id for tax_id in holding if words[tax_id] == wanted]
    has_form = len(_words(typed)) > wanted.total()
    exact = [tax_id for tax_id in same if has_form and compact(names[tax_id]) == compact(typed)]
    return exact or same or holding
