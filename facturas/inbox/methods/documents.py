"""Listing, opening and finding documents."""

from dataclasses import replace
from datetime import date
from typing import Literal

from facturas.domain.errors import UsageError
from facturas.domain.money import as_typed, parse_amount
from facturas.domain.periods import ALL_TIME, parse_day
from facturas.inbox.access.arguments import checked_text, period_between, verdict_on
from facturas.inbox.access.paging import DEFAULT_LIMIT, Pager
from facturas.inbox.access.paths import StrPath
from facturas.inbox.methods import Methods
from facturas.inbox.questions import document, listing
from facturas.inbox.results.documents import (
    Classification,
    Extraction,
    Hits,
    Scan,
    TaxIdVerdict,
)
from facturas.store.search import Query


class DocumentMethods(Methods):
    def scan_folder(
        self,
        folder: StrPath | None = None,
        recursive: bool = True,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
        status: str | None = None,
    ) -> Scan:
        pager = Pager(limit, cursor)
        return self.workspace.answer(
            self.workspace.scope_of(folder, recursive),
            lambda view: listing.scan(view, pager, status),
        )

    def classify_document(self, path: StrPath, part: str | None = None) -> Classification:
        return document.classification_of(
            document.open_file(self.workspace, path, part), self.workspace.wording
        )

    def extract_invoice(
        self,
        path: StrPath,
        response_format: Literal["concise", "detailed"] = "concise",
        force: bool = False,
        part: str | None = None,
    ) -> Extraction:
        if response_format not in ("concise", "detailed"):
            raise UsageError("response_format must be concise or detailed.")
        file = document.open_file(self.workspace, path, part)
        return document.extraction_of(
            file, self.workspace.wording, response_format == "detailed", force
        )

    @staticmethod
    def validate_tax_id(tax_id: str) -> TaxIdVerdict:
        return verdict_on(tax_id)

    def search_documents(
        self,
        query: str = "",
        party: str = "",
        number: str = "",
        amount: float | str | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        folder: StrPath | None = None,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
    ) -> Hits:
        words, party, number = (
            checked_text("A search", text, 300).strip() for text in (query, party, number)
        )
        wanted = Query(
            words, party, number, None if amount in (None, "") else parse_amount(as_typed(amount))
        )
        if from_ or to:
            days = parse_day(str(from_ or ALL_TIME.first)), parse_day(str(to or ALL_TIME.last))
            wanted = replace(wanted, period=period_between(None, *days))
        if wanted == Query():
            raise UsageError("Say what to look for: words, a party, a number, an amount or dates.")
        pager = Pager(limit, cursor)
        return self.workspace.answer(
            self.workspace.scope_of(folder), lambda view: listing.find(view, pager, wanted)
        )
