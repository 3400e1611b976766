"""Large indexes, filled through the store with readings that no parser made."""

import hashlib
import os
import random
import shutil
from dataclasses import replace
from datetime import date, timedelta
from functools import cache

from stdnum.es import cif

import facturas
from facturas.books.choices import Choices
from facturas.books.decisions import Decision
from facturas.books.keys import figures_of, invoice_key
from facturas.domain.content import Member
from facturas.domain.findings import failed, refusal
from facturas.domain.invoice import Invoice, Reading, VatLine
from facturas.domain.money import percent_of
from facturas.indexer import disk
from facturas.indexer.rules import current_rules
from facturas.reader import lexicon
from facturas.reader.sketch import letters_of, sketch_of
from facturas.store import contents, files, lists, packing
from facturas.store.contents import Content
from facturas.store.files import Noticed
from tests.layouts import GOODS, NAMES
from tests.office import Office
from tests.papers import CLIENT, OTHER, SUPPLIER

UNREADABLE = Reading(problem=refusal("needs_ocr"))
UNSUPPORTED = Reading(problem=refusal("unsupported"))
NO_PAGES = packing.pack_members([Member()])
BATCH = 50_000
WORDS = " ".join(GOODS).split() + [f"articulo{n}" for n in range(5000)]


@cache
def tax_id(n):
    return f"B9{n:06}" + cif.calc_check_digits(f"B9{n:06}")[0]


def reading(number, day, issuer, recipient, base=10000, rates=(2100,), name="Proveedor"):
    lines = tuple(VatLine(rate, base, percent_of(base, rate)) for rate in rates)
    total = sum(line.base + line.amount for line in lines)
    invoice = Invoice(number, day, None, issuer, name, recipient, "Cliente", vat=lines, total=total)
    return Reading(type="invoice", confidence=0.9, invoice=invoice)


@cache
def _sketch(layout):
    """Of some hundred captions, which makes it as large as a real invoice's."""
    captions = random.Random(layout).sample(sorted(lexicon.load().concepts), 115)
    return sketch_of([letters_of(captions)])


def store(writer, path, found, rules, text="", stamp="0"):
    id = f"{hashlib.sha256(path).hexdigest()}:pdf"
    content = Content(id, rules, "", packing.pack_readings([found], ""), NO_PAGES)
    content.plain_readings, content.texts = (found,), (text,)
    content.sketch = _sketch(int(content.id[:2], 16)) if text else b""
    writer.notice(Noticed(path, stamp, 0, 0))
    contents.save(writer.db, content)
    writer.attach(path, content)
    files.mark_read(writer.db, path, stamp)
    return content.document_id(found)


def fill_crowded(office, ours, others, scans):
    workspace, day = office.inbox.workspace, date(2026, 8, 15)
    parties = [CLIENT.tax_id] * ours + [OTHER.tax_id] * others + [None] * scans
    with workspace.store.writing() as writer:
        for n, buyer in enumerate(parties):
            (path := office.folder / f"Factura del proveedor número {n}.pdf").touch()
            found = reading(f"F-{n}", day, SUPPLIER.tax_id, buyer) if buyer else UNREADABLE
            store(
                writer,
                os.fsencode(path),
                found,
                current_rules(workspace.home).version,
                stamp=disk.stamp_of(path.stat()),
            )
    return office.inbox


def _document(rng, n, client, day):
    other, sells = tax_id(1000 + rng.randrange(3000)), rng.random() < 0.3
    parties = (client, other) if sells else (other, client)
    name = f"{rng.choice(NAMES)} {other[-4:]}, S.L."
    found = reading(
        f"F{day:%y}-{n}",
        day,
        *parties,
        rng.randint(500, 300000),
        rng.choice([(2100,), (2100,), (2100, 1000)]),
        name,
    )
    if n % 20 == 0:
        return UNREADABLE, ""
    if n % 100 == 3:
        return UNSUPPORTED, ""
    if n % 100 == 4:
        found = replace(found, type="payroll")
    elif n % 20 == 1:
        found = replace(found, doubts=(failed("total", "total_unsure", found.invoice.total),))
    elif n % 50 == 2:
        found = replace(
            found,
            type="simplified_invoice",
            invoice=replace(found.invoice, issuer_tax_id=other, recipient_tax_id=None),
        )
    return found, f"FACTURA {name} Base imponible IVA Total " + " ".join(rng.choices(WORDS, k=40))


def fill_large(root, home, count):
    """200 taxpayers over 10 years. The first has a tenth of the documents; a tenth have a decision."""
    inbox, rng = facturas.Inbox([root], home), random.Random(1)
    workspace = inbox.workspace
    for client in map(tax_id, range(200)):
        (root / client).mkdir()
        inbox.add_client(client, f"Cliente {client}", [client], "A036533")
    rules = current_rules(workspace.home)
    owners = sorted(0 if n < count // 10 else 1 + n % 199 for n in range(count))
    for first in range(0, count, BATCH):
        with lists.collector_paused(), workspace.store.writing() as writer:
            # A batch touches most pages of each SQL index.
            writer.db.execute("PRAGMA cache_size = -1000000")
            rules.remember(writer.db)
            decisions = []
            for n in range(first, min(count, first + BATCH)):
                client, day = tax_id(owners[n]), date(2017, 1, 1) + timedelta(rng.randrange(3652))
                path = os.fsencode(os.path.join(root, client, str(day.year), f"factura {n}.pdf"))
                found, text = _document(rng, n, client, day)
                document = store(writer, path, found, rules.version, text)
                if n % 10 == 5:
                    state = invoice_key(found), figures_of(found)
                    decisions.append(
                        Decision(
                            0,
                            "",
                            "bench",
                            "",
                            "document",
                            Choices(deductible=5000),
                            path,
                            None,
                            document,
                            *state,
                            *state,
                        )
                    )
            writer.journal.add_decisions(decisions)
    # The files exist only as rows. With its root away the folder is offline, and keeps them.
    shutil.rmtree(root)
    workspace.sync(workspace.scope)


def large_office(place, options):
    """Filled once. One that was kept from a run of other code is not left stale."""
    office = Office(place / "large")
    if not (done := office.place / "filled").exists():
        fill_large(office.folder, office.home, options.documents)
        done.touch()
    elif office.folder.exists():
        office.folder.rmdir()
    workspace = office.inbox.workspace
    code = current_rules(workspace.home).code
    with workspace.store.writing() as writer:  # no reader made its readings, so any code will do
        writer.db.execute("UPDATE rulesets SET reading = ?, books = ?", (code.reading, code.books))
    office.inbox.reindex()
    return office
