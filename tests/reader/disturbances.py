"""Changes to a document's stored words that leave its figures true.

Each takes the pages, their undisturbed reading and a seeded generator. It gives the new pages, or
None if the document has nothing that it could change.
"""

import re
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from statistics import median

from examples.paper import money
from facturas.domain.content import UNITS_PER_POINT, Word
from facturas.domain.money import percent_of, rate_text

PRINTING_DATES = [
    "Fecha: {0:%d/%m/%Y} 10:31",
    "{0:%d/%m/%Y} 10:31",
    "{0:%d/%m/%y}, 9:05",
    "Impreso el {0:%d/%m/%Y}",
    "Fecha de impresión: {0:%d-%m-%Y}",
    "Generado el {0:%d/%m/%Y} a las 18:02:11",
    "Tarifa 01/01/2021",
    "Rev. 3 {0:%d.%m.%Y}",
]
PAGE_MARKERS = [
    "{0}/{1}",
    "{0} / {1}",
    "Página {0} de {1}",
    "Pág. {0}/{1}",
    "Hoja nº {0}",
    "- {0} -",
]
SMALL_PRINT = [
    "PARA ABONO O CAMBIO PRESENTAR FACTURA",
    "ABONO O CAMBIO SOLO CON ESTE DOCUMENTO",
    "Abono mediante transferencia",
    "No se hará ningún abono pasados 15 días",
    "PRESUPUESTO SIN COMPROMISO",
    "Presupuesto válido 30 días",
    "Pida su presupuesto en el 910 000 000",
    "Para cualquier devolución se emitirá factura rectificativa",
    "Conserve el albarán y el ticket de compra",
]
RUNNING_TOTALS = ["Suma y sigue", "Total", "Total albarán", "Subtotal", "Total página", "Acumulado"]
OTHER_CAPTIONS = ["Zarvel", "Dato pilmo:", "NORTUSA", "Ref."]
_AMOUNT = re.compile(r"([-€$]*\d[\d.,]*[.,]\d\d)([-€]?|EUR)")


class Canvas:
    """One page's words, to which lines can be added."""

    def __init__(self, page):
        self.page, self.words = page, list(page.words)
        self.upright = [word for word in self.words if not word.angle]
        self.size = round(median(word.bottom - word.top for word in self.upright))
        self.left = min(word.x0 for word in self.upright)
        self.right = max(word.x1 for word in self.upright)
        self.top = min(word.top for word in self.upright)
        self.bottom = max(word.bottom for word in self.upright)

    def write(self, text, across, top, scale=1.0):
        """`across` is 0 for a line set left, and 1 for one set right."""
        height = round(self.size * scale)
        pitch = 0.45 * height
        x = self.left + across * max(0, self.right - self.left - pitch * len(text))
        for found in re.finditer(r"\S+", text):
            x0, x1 = (round(x + pitch * offset) for offset in found.span())
            self.words.append(Word(found[0], x0, top, x1, top + height))

    def gaps(self):
        """The middle of each blank band that is three lines high or more."""
        found, reached = [], self.top
        for word in sorted(self.upright, key=lambda word: word.top):
            if word.top - reached > 3 * self.size:
                found.append((word.top + reached - self.size) // 2)
            reached = max(reached, word.bottom)
        return found

    def make_room(self, top, height):
        self.words = [
            _moved(word, 0, height) if not word.angle and word.top >= top else word
            for word in self.words
        ]

    def above_all(self):
        return self.top - 2 * self.size

    def below_all(self):
        return self.bottom + 2 * self.size

    def among(self, pages):
        changed = replace(self.page, words=tuple(self.words))
        return tuple(changed if page.number == changed.number else page for page in pages)


def _moved(word, dx, dy):
    return word._replace(
        x0=word.x0 + dx, x1=word.x1 + dx, top=word.top + dy, bottom=word.bottom + dy
    )


def _any_page(pages, rng):
    return Canvas(rng.choice([p for p in pages if any(not word.angle for word in p.words)]))


def _in_its_notation(cents, reading):
    total = reading.evidence.get("total")
    dotted = total and re.search(r"\.\d\d(?!\d)", total.text or "")
    return money(cents).translate(str.maketrans(",.", ".,")) if dotted else money(cents)


def printing_date(pages, reading, rng):
    canvas = _any_page(pages, rng)
    day = (reading.invoice.issue_date or date(2026, 6, 1)) + timedelta(rng.randint(1, 200))
    top = rng.choice([canvas.above_all(), canvas.below_all()])
    canvas.write(rng.choice(PRINTING_DATES).format(day), rng.random(), top, rng.choice([0.75, 1]))
    return canvas.among(pages)


def page_marker(pages, reading, rng):
    marker, across, above = rng.choice(PAGE_MARKERS), rng.random(), rng.random() < 0.5
    for page in [p for p in pages if any(not word.angle for word in p.words)]:
        canvas = Canvas(page)
        top = canvas.above_all() if above else canvas.below_all()
        canvas.write(marker.format(page.number, len(pages)), across, top)
        pages = canvas.among(pages)
    return pages


def small_print(pages, reading, rng):
    canvas = _any_page(pages, rng)
    top = rng.choice([canvas.below_all(), *canvas.gaps()[-1:]])
    canvas.write(rng.choice(SMALL_PRINT), rng.random(), top, rng.choice([0.7, 0.85, 1]))
    return canvas.among(pages)


def running_total(pages, reading, rng):
    if not reading.invoice.base:
        return None
    canvas = _any_page(pages, rng)
    amount = _in_its_notation(round(reading.invoice.base * rng.uniform(0.1, 0.9)), reading)
    top = rng.choice([canvas.below_all(), *canvas.gaps()[-3:]])
    canvas.write(f"{rng.choice(RUNNING_TOTALS)}   {amount}", rng.choice([0, 1, 1]), top)
    return canvas.among(pages)


def _inside(word, box):
    x0, top, x1, bottom = (side * UNITS_PER_POINT for side in box)
    return word.x0 < x1 - 2 and x0 + 2 < word.x1 and top < (word.top + word.bottom) / 2 < bottom


def _fields(reading):
    return [e for name, e in reading.evidence.items() if e.box and not name.endswith("_name")]


def _caption(canvas, box):
    """The run of words without figures that lies nearest to the left of a value, else above it."""
    x0, top, x1, bottom = (side * UNITS_PER_POINT for side in box)
    level = [w for w in canvas.upright if top < (w.top + w.bottom) / 2 < bottom and w.x1 <= x0 + 2]
    level.sort(key=lambda word: -word.x0)
    run = []
    for word in level:
        if re.search(r"\d", word.text) or (run and run[-1].x0 - word.x1 > 0.7 * canvas.size):
            break
        run.append(word)
    if any(re.search(r"[^\W\d]{2}", word.text) for word in run):
        return run[::-1]
    above = [
        w
        for w in canvas.upright
        if top - 3 * canvas.size < w.top < top - 0.5 * canvas.size
        and w.x0 < x1 + canvas.size
        and x0 - canvas.size < w.x1
    ]
    lowest = max((word.top for word in above), default=0)
    run = sorted((w for w in above if lowest - w.top < 0.3 * canvas.size), key=lambda w: w.x0)
    return [] if any(re.search(r"\d", word.text) for word in run) else run


def _a_caption(pages, reading, rng, least):
    """A field's caption of at least so many words, and the canvas of its page."""
    found = []
    for evidence in _fields(reading):
        page = pages[evidence.page - 1]
        if any(not word.angle for word in page.words):
            canvas = Canvas(page)
            found.append((canvas, _caption(canvas, evidence.box)))
    found = [(canvas, caption) for canvas, caption in found if len(caption) >= least]
    return rng.choice(found) if found else (None, None)


def wrapped_caption(pages, reading, rng):
    """The value stays level with the first line of its caption, or with the second."""
    canvas, caption = _a_caption(pages, reading, rng, 2)
    if not canvas:
        return None
    cut, first = rng.randrange(1, len(caption)), caption[0]
    height = first.bottom - first.top
    canvas.words = [word for word in canvas.words if word not in caption]
    canvas.make_room(first.top + rng.choice([-1, 1]) * height // 2, height)
    canvas.words += caption[:cut]
    canvas.words += [_moved(w, first.x0 - caption[cut].x0, height) for w in caption[cut:]]
    return canvas.among(pages)


def replaced_caption(pages, reading, rng):
    canvas, caption = _a_caption(pages, reading, rng, 1)
    if not canvas:
        return None
    canvas.words = [word for word in canvas.words if word not in caption]
    parts = rng.choice(OTHER_CAPTIONS).split()
    x0, width = caption[0].x0, (caption[-1].x1 - caption[0].x0) // len(parts)
    for n, text in enumerate(parts):
        start = x0 + n * width
        canvas.words.append(caption[0]._replace(text=text, x0=start, x1=start + width - 10))
    return canvas.among(pages)


def three_decimals(pages, reading, rng):
    def longer(word):
        found = _AMOUNT.fullmatch(word.text)
        is_date = found and re.fullmatch(r"\d\d?\.\d\d\.\d\d", found[1])
        return word._replace(text=f"{found[1]}0{found[2]}") if found and not is_date else word

    return tuple(replace(page, words=tuple(map(longer, page.words))) for page in pages)


def _block(pages, reading, rng, rows):
    """Rows of cells, set in a blank band of the total's page or below all its text."""
    total = reading.evidence.get("total")
    if not total or not total.box:
        return None
    canvas = Canvas(pages[total.page - 1])
    top = rng.choice([canvas.below_all(), *canvas.gaps()[-3:]])
    pitch = round(1.3 * canvas.size)
    canvas.make_room(top, pitch * (len(rows) + 1))
    for n, row in enumerate(rows):
        for across, cell in zip((0, 0.55, 0.78, 1), row, strict=False):
            canvas.write(cell, across, top + pitch * n)
    return canvas.among(pages)


def iva_on_each_line(pages, reading, rng):
    """Under headings that no lexicon knows for an item table's, or with a caption in each row."""
    taxed = [line for line in reading.invoice.vat if line.amount and line.rate and line.base]
    if not taxed:
        return None
    items = []
    for line in taxed:
        cuts = sorted(round(line.base * rng.random()) for _ in range(rng.randint(1, 4)))
        ends = [0, *(cuts if line.base > 0 else cuts[::-1]), line.base]
        items += [(line.rate, after - before) for before, after in pairwise(ends)]
    headed, totalled = rng.random() < 0.6, rng.random() < 0.4
    rows = [["Partida", "Neto", "IVA", "Total" * totalled]] * headed
    for rate, base in items:
        tax = percent_of(base, rate)
        net, quota, gross = (_in_its_notation(x, reading) for x in (base, tax, base + tax))
        quota = quota if headed else f"IVA {rate_text(rate)}% {quota}"
        rows.append(["Trabajo hecho", net, quota, gross * totalled])
    return _block(pages, reading, rng, rows)


def second_totals(pages, reading, rng):
    invoice = reading.invoice
    if not invoice.base or not invoice.total or not invoice.vat_total:
        return None
    tax = "IGIC" if invoice.tax_system == "IGIC" else "IVA"
    rows = [
        ("Base imponible", invoice.base),
        (rng.choice([tax, f"Total {tax}", "Impuestos"]), invoice.vat_total),
        (rng.choice(["Total", "Total factura", "Total a pagar"]), invoice.total),
    ]
    printed = [[caption, _in_its_notation(cents, reading)] for caption, cents in rows]
    if rng.random() < 0.5:
        printed = [["", *cells] for cells in zip(*printed, strict=True)]
    return _block(pages, reading, rng, printed)


def dropped_word(pages, reading, rng):
    """Mostly a field's value or a word of its caption, since no other word is likely to matter.

    A number printed in several words is dropped whole: less one, it would be another number.
    """
    canvas = _any_page(pages, rng)
    gone = [rng.choice(canvas.words)]
    if (fields := _fields(reading)) and rng.random() < 0.8:
        evidence = rng.choice(fields)
        canvas = Canvas(pages[evidence.page - 1])
        value = [word for word in canvas.words if _inside(word, evidence.box)]
        gone = [rng.choice(rng.choice([value, _caption(canvas, evidence.box)]) or canvas.words)]
    number = reading.evidence.get("invoice_number")
    if number and number.box and number.page == canvas.page.number and _inside(gone[0], number.box):
        gone = [word for word in canvas.words if _inside(word, number.box)]
    canvas.words = [word for word in canvas.words if word not in gone]
    return canvas.among(pages)


STAMPS = (printing_date, page_marker, small_print, running_total)
DISTURBANCES = (
    *STAMPS,
    wrapped_caption,
    replaced_caption,
    three_decimals,
    iva_on_each_line,
    second_totals,
    dropped_word,
)
