"""The legal rates of rates.toml, by tax and date."""

import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class _DatedRate:
    rate: int
    surcharges: tuple[int, ...]
    first: date
    last: date
    tags: tuple[str, ...]


@cache
def _table() -> dict[str, list[_DatedRate]]:
    data = tomllib.loads(files(__package__).joinpath("rates.toml").read_text(encoding="utf-8"))
    return {
        tax: [
            _DatedRate(
                round(row["rate"] * 100),
                tuple(round(rate * 100) for rate in row.get("surcharges", ())),
                row.get("from", date.min),
                row.get("to", date.max),
                tuple(row.get("tags", ())),
            )
            for row in rows
        ]
        for tax, rows in data.items()
    }


@cache
def ever(tax: str) -> frozenset[int]:
    """Every rate that the tax has had."""
    return frozenset(row.rate for row in _table()[tax])


def in_force(tax: str, rate: int, first: date, last: date) -> bool:
    """Whether the rate applied on any day of the range."""
    if tax == "IPSI":
        return rate == 0 or min(ever(tax)) <= rate <= max(ever(tax))
    return any(r.rate == rate and r.first <= last and first <= r.last for r in _table()[tax])


@cache
def surcharges(rate: int) -> tuple[int, ...]:
    """The recargos de equivalencia that go with an IVA rate."""
    return next((row.surcharges for row in _table()["IVA"] if row.rate == rate), ())


def _tagged(tax: str, tag: str) -> tuple[int, ...]:
    return tuple(row.rate for row in _table()[tax] if tag in row.tags)


(GENERAL_IVA,) = _tagged("IVA", "general")
(REDUCED_IVA,) = _tagged("IVA", "reduced")
(SUPER_REDUCED_IVA,) = _tagged("IVA", "super_reduced")
TEMPORARY_IVA = _tagged("IVA", "temporary")
USUAL_IVA = _tagged("IVA", "usual")
USUAL_SURCHARGES = tuple(surcharges(rate)[0] for rate in USUAL_IVA)
USUAL_IRPF = _tagged("IRPF", "usual")
PROFESSIONAL_IRPF = _tagged("IRPF", "professional")
RENT_IRPF_RATES = _tagged("IRPF", "rent")
RENT_IRPF = RENT_IRPF_RATES[0]  # the other is that of Ceuta and Melilla
CAPITAL_GOOD = 300_506  # in cents. Anything cheaper is a current good (LIVA 108.Dos)
