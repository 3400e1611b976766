"""Listing, opening and finding documents."""

from datetime import date
from pathlib import Path

from facturas.domain.errors import FacturasError, UsageError
from facturas.domain.money import as_typed, parse_amount
from facturas.domain.periods import ALL_TIME
from facturas.inbox.access.arguments import checked_text, verdict_on
from facturas.inbox.access.paging import (
    DEFAULT_LIMIT,
    Pager,
    ResponseFormat,
    is_concise,
    pager_for,
)
from facturas.inbox.access.paths import StrPath, shown
from facturas.inbox.access.periods import optional_period
from facturas.inbox.exports import output
from facturas.inbox.methods import Methods
from facturas.inbox.questions import document, listing, search
from facturas.inbox.questions.page import document_page
from facturas.inbox.results.documents import (
    Classification,
    Extraction,
    Hits,
    Scan,
    TaxIdVerdict,
)
from facturas.inbox.results.pages import DocumentPage
from facturas.inbox.wording import Language, Wording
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
        response_format: ResponseFormat = "concise",
        force: bool = False,
        part: str | None = None,
    ) -> Extraction:
        detailed = not is_concise(response_format)
        file = document.open_file(self.workspace, path, part)
        return document.extraction_of(file, self.workspace.wording, detailed, force)

    def view_document(
        self,
        path: StrPath,
        part: str | None = None,
        *,
        page: int | None = None,
        output_path: StrPath | None = None,
    ) -> DocumentPage:
        """One page, by default its first. `picture` is a JPEG, which `output_path` also gets."""
        target = None
        if output_path:
            target = output.checked_path(
                self.workspace, output_path, (".jpg", ".jpeg"), anywhere=True
            )
        result = document_page(self.workspace, path, part, page)
        if target:
            if not result.picture:
                raise FacturasError("This document has no picture. Leave out the output.")
            with output.new_file(target) as temporary:
                Path(temporary).write_bytes(result.picture)
            result.output_path = shown(target)
        return result

    @staticmethod
    def validate_tax_id(tax_id: str, *, language: Language = "en") -> TaxIdVerdict:
        return verdict_on(tax_id, Wording(language))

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
        *,
        own_tax_id: str | None = None,
        quarter: str | None = None,
        year: int | None = None,
        month: str | None = None,
        response_format: ResponseFormat = "detailed",
    ) -> Hits:
        """With a taxpayer, only its documents, and their sums. `concise` lists none."""
        words, party, number = (
            checked_text("A search", text, 300).strip() for text in (query, party, number)
        )
        if from_ or to:
            from_, to = from_ or ALL_TIME.first, to or ALL_TIME.last
        wanted = Query(
            *(words, party, number),
            amount=None if amount in (None, "") else parse_amount(as_typed(amount)),
            period=optional_period(quarter, year, month, from_, to),
            taxpayer=self._taxpayer(own_tax_id) if own_tax_id else "",
        )
        if wanted == Query():
            raise UsageError(
                "Say what to look for: words, a party, a number, an amount, dates or a taxpayer."
            )
        pager = pager_for(limit, cursor, response_format, "hits")
        return self.workspace.answer(
            self.workspace.scope_of(folder), lambda view: search.find(view, pager, wanted)
        )
