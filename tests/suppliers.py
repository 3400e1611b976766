"""A seeded generator of suppliers whose captions are nonsense, and of any number of their invoices."""

import random
from dataclasses import dataclass
from datetime import date, timedelta

from examples.paper import Mark, money, pdf
from facturas.domain.money import percent_of
from tests.layouts import GOODS, NAMES, Truth, fictional_id
from tests.papers import CLIENT

_SYLLABLES = [c + v for c in "zkxjwqg" for v in "aiou"]
_KNOWN = {
    "title": "FACTURA",
    "customer": "Cliente",
    "id": "NIF",
    "items": ("Concepto", "Cantidad", "Importe"),
    "base": "Base imponible",
    "vat": "IVA",
}
_LAST_LINE = 770


@dataclass
class Supplier:
    """The number, the dates and the total always have nonsense captions; the rest may."""

    seed: int
    buyer: str = CLIENT.tax_id

    def __post_init__(self):
        self.rng = rng = random.Random(self.seed)
        self.name, self.tax_id = f"{rng.choice(NAMES)}, S.L.", fictional_id(rng)
        self.words = {
            name: self._nonsense() for name in ("number", "date", "due", "order", "total")
        }
        self.words |= {
            name: known if rng.random() < 0.6 else self._like(known)
            for name, known in _KNOWN.items()
        }
        self.way = rng.choice(["inline", "beside", "above"])
        self.fields = ["number", "date", *rng.sample(["due", "order"], rng.randrange(3))]
        rng.shuffle(self.fields)
        self.series = rng.choice(["F26-{:04}", "2026/{}", "A/{:06}", "{}", "FV-2026-{}", "K7{:X}Z"])
        self.days = rng.choice(["{:%d/%m/%Y}", "{:%d-%m-%y}", "{:%d.%m.%Y}", "{:%Y-%m-%d}"])
        self.rates = rng.choice([[2100], [2100], [1000], [2100, 1000]])
        self.id_in_footer, self.item_codes = rng.random() < 0.3, rng.random() < 0.5

    def _nonsense(self):
        words = ("".join(self.rng.sample(_SYLLABLES, 3)) for _ in range(self.rng.choice([1, 1, 2])))
        return " ".join(words).capitalize()

    def _like(self, known):
        if isinstance(known, tuple):
            return tuple(self._nonsense().split()[0] for _ in known)
        return self._nonsense().upper() if known == "FACTURA" else self._nonsense()

    def invoice(self, n, items=None, alter=""):
        """The nth, with its truth. `alter` prints a wrong digit in the `total` or the `issuer`."""
        rng = random.Random(f"{self.seed}-{n}")
        count = items or rng.choice([1, 2, 3, 5, 9, 17, 26, 31, 48, 80])
        rows = [(self.rates[i % len(self.rates)], rng.randint(300, 60000)) for i in range(count)]
        bases = {rate: sum(cents for r, cents in rows if r == rate) for rate, _ in rows}
        lines = [(rate, base, percent_of(base, rate), 0) for rate, base in bases.items()]
        day = date(2026, 1, 2) + timedelta(n % 355)
        number = self.series.format(1100 + 7 * n)
        truth = Truth("invoice", number, day, self.tax_id, self.buyer, lines, 0, 0)
        pages = [self._head(truth, rng, alter)]
        y = self._items(pages, rows, rng)
        self._sums(pages, y, truth, truth.total + 1000 * (alter == "total"))
        if self.id_in_footer:
            for page in pages:
                page.append(Mark(50, 812, f"{self.name} {self._own_id(alter)}", 7))
        return pdf(*pages), truth

    def _own_id(self, alter):
        own = self.tax_id
        if alter == "issuer":
            own = own[:5] + str((int(own[5]) + 1) % 10) + own[6:]
        return f"{self.words['id']}: {own}"

    def _head(self, truth, rng, alter):
        words = self.words
        seller = ["Calle Inventada, 3", "28001 Madrid"] + [self._own_id(alter)] * (
            not self.id_in_footer
        )
        buyer = [
            words["customer"],
            CLIENT.name,
            "Avenida Supuesta, 40",
            f"{words['id']}: {self.buyer}",
        ]
        marks = [Mark(50, 50, self.name, 14), Mark(50, 195, words["title"], 16)]
        marks += [Mark(50, 66 + 12 * i, text, 9) for i, text in enumerate(seller)]
        marks += [Mark(330, 120 + 12 * i, text, 9) for i, text in enumerate(buyer)]
        values = {
            "number": truth.number,
            "date": self.days.format(truth.day),
            "due": self.days.format(truth.day + timedelta(30)),
            "order": f"P-{rng.randint(100, 99999)}",
        }
        for i, name in enumerate(self.fields):
            caption, value = words[name], values[name]
            if self.way == "above":
                marks += [Mark(50 + 130 * i, 222, caption, 9), Mark(50 + 130 * i, 234, value, 9)]
            elif self.way == "beside":
                marks += [Mark(50, 218 + 13 * i, caption, 9), Mark(175, 218 + 13 * i, value, 9)]
            else:
                marks.append(Mark(50, 218 + 13 * i, f"{caption}: {value}", 9))
        return marks

    def _items(self, pages, rows, rng):
        y = 295
        table = [self.words["items"]]
        for _, cents in rows:
            code = f" X{rng.randint(10, 9999)}" * self.item_codes
            table.append((rng.choice(GOODS) + code, "1", money(cents)))
        for row in table:
            if y > _LAST_LINE:
                pages.append([])
                y = 60
            pages[-1] += [
                Mark(x, y, cell, 9, right=x > 50)
                for x, cell in zip((50, 420, 545), row, strict=True)
            ]
            y += 15
        return y + 25

    def _sums(self, pages, y, truth, total):
        rows = []
        for rate, base, tax, _ in truth.lines:
            percent = f" {rate // 100} %"
            several = len(truth.lines) > 1
            rows += [
                (self.words["base"] + percent * several, base),
                (self.words["vat"] + percent, tax),
            ]
        if y + 15 * len(rows) > _LAST_LINE:
            pages.append([])
            y = 60
        for i, (caption, cents) in enumerate([*rows, (self.words["total"], total)]):
            pages[-1] += [
                Mark(320, y + 15 * i, caption, 9),
                Mark(545, y + 15 * i, money(cents), 9, right=True),
            ]


def corrections(reading, truth):
    """What a person would type for the fields that were misread."""
    invoice = reading.invoice
    pairs = {
        "type": (reading.type, truth.type),
        "invoice_number": (invoice.number, truth.number),
        "issue_date": (str(invoice.issue_date), str(truth.day)),
        "issuer_tax_id": (invoice.issuer_tax_id, truth.issuer),
        "recipient_tax_id": (invoice.recipient_tax_id, truth.recipient),
        "total": (invoice.total and money(invoice.total), money(truth.total)),
    }
    fields = {name: right for name, (read, right) in pairs.items() if read != right}
    if sorted((v.rate or 0, v.base, v.amount, 0) for v in invoice.vat) != sorted(truth.lines):
        fields |= {
            f"{part}_{(v.rate or 0) // 100}": "0" for v in invoice.vat for part in ("base", "vat")
        }
        for rate, base, tax, _ in truth.lines:
            fields |= {f"base_{rate // 100}": money(base), f"vat_{rate // 100}": money(tax)}
    return fields
