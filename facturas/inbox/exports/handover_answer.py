"""What an export to an accounting program says: what is in its files, and all that is not."""

from collections import Counter
from collections.abc import Iterator, Sequence

from facturas.books import accrual, swaps
from facturas.books.entry import Entry
from facturas.books.handover.marks import Mark
from facturas.books.handover.vouchers import Voucher, is_equipment, low_value
from facturas.books.handover.wanted import group
from facturas.books.kept import FILE_GONE
from facturas.books.repeated_costs import MAYBE_INVOICED, totals_of_others
from facturas.domain.money import WHOLE
from facturas.domain.periods import ALL_TIME
from facturas.inbox.access.paging import MAX_LIMIT
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.exports.programs import ImportFile
from facturas.inbox.exports.selection import Selection
from facturas.inbox.exports.target import Target
from facturas.inbox.questions.readiness import readiness
from facturas.inbox.questions.summary import reason_for
from facturas.inbox.results import Notice
from facturas.inbox.results.handover import ChangedSince, HandedOver, UsedAccount, WrittenFile
from facturas.inbox.wording import Wording
from facturas.store.documents import START

_IVA_BORNE = group("472")


def answer_to(
    view: View, selection: Selection, files: Sequence[ImportFile], target: Target
) -> HandedOver:
    """Call it once the files have been laid out, which is when their accounts are chosen."""
    asked, account, vouchers = selection.asked, selection.daybook.account, selection.vouchers
    say, state = view.wording.say, view.state(asked.taxpayer)
    postings = [posting for voucher in vouchers for posting in voucher.postings()]
    written = [
        WrittenFile(path=shown(path), rows=file.rows)
        for file, path in zip(files, target.paths_of(files), strict=True)
    ]
    used = [
        UsedAccount(account=a.number, name=a.name, tax_id=a.tax_id or None, use=a.use, found=found)
        for a, found, _ in sorted(selection.chart.chosen.values())
    ]
    warned = [(each.entry, code) for each in vouchers for code in _warnings(selection, each)]
    repeated = {e.key for e in totals_of_others(v.entry for v in selection.daybook.vouchers)}
    warned += [(each.entry, "total_too") for each in vouchers if each.entry.key in repeated]
    warned += [(entry, "maybe_entered") for entry in _maybe_entered(selection)]
    categorised = [each.entry for each in vouchers if each.entry.path]
    proposed = sum(entry.proposed for entry in categorised)
    missing = sum(not entry.category for entry in categorised)
    counts = Counter([entry.code for entry in selection.daybook.left_out]) + account.unplaced.counts
    counts += Counter(not_carried=len(selection.refused))
    rows = sum(file.rows for file in files)
    return HandedOver(
        output_path=written[0].path if written else shown(target.path),
        format=asked.format,
        own_tax_id=asked.taxpayer,
        files=written,
        rows=rows,
        by_status={"ok": rows},
        entries=len(vouchers),
        debit=sum(max(each.debit, 0) for each in postings) / 100,
        credit=sum(max(-each.debit, 0) for each in postings) / 100,
        input_vat=sum(p.debit for p in postings if p.role == "input" or p.account == _IVA_BORNE)
        / 100,
        output_vat=-sum(p.debit for p in postings if p.role in ("output", "surcharge")) / 100,
        exported_before=selection.exported_before,
        decision=None,
        invented_accounts=[each for each in used if each.found == "invented"],
        matched_accounts=[each for each in used if each.found not in ("invented", "tax_id")],
        proposed_categories=proposed,
        missing_categories=missing,
        excluded=list(_excluded(view, selection)),
        excluded_counts=dict(sorted(counts.items())),
        changes=list(_changes(view.wording, selection)),
        changes_since_close=len(account.books.changes),
        warnings=[
            _notice(entry, code, say("handover_warning", code, asked.program.name))
            for entry, code in _rarest_first(warned)[:MAX_LIMIT]
        ],
        warning_counts=Counter(code for _, code in warned),
        notices=list(_notices(view.wording, selection, proposed, missing)),
        index=state,
        **readiness(account, state),
    )


def _notice(entry: Entry, code: str, reason: str) -> Notice:
    """An adjustment has no file, so its name stands for one."""
    path = shown(entry.path) or entry.name or ""
    return Notice(path=path, part=entry.part, id=entry.document, code=code, reason=reason)


def _rarest_first(warned: list[tuple[Entry, str]]) -> list[tuple[Entry, str]]:
    counts = Counter(code for _, code in warned)
    return sorted(warned, key=lambda pair: (counts[pair[1]], pair[1]))


def _maybe_entered(selection: Selection) -> list[Entry]:
    """The invoices whose possible cost is not in these files, where it would bear the warning."""
    written = {voucher.entry.key for voucher in selection.vouchers}
    return [
        invoice
        for cost, invoice, is_sure in selection.daybook.pairs
        if not is_sure and invoice.key in written and cost.key not in written
    ]


def _warnings(selection: Selection, voucher: Voucher) -> Iterator[str]:
    entry = voucher.entry
    yield from selection.asked.program.warnings(voucher)
    if any(item.kind == "outlay" for item in voucher.items):
        yield "outlay"
    if entry.capital_good and voucher.is_sale:
        yield "asset_sold"
    if entry.has("cash_paid"):
        yield "cash_basis"
    if not entry.path:
        yield "prorrata_adjustment"
    if entry.has(swaps.MAYBE_REPLACED):
        yield "maybe_replaced"
    if entry.has(MAYBE_INVOICED):
        yield "maybe_invoiced"
    if entry.has(FILE_GONE):
        yield "file_gone"
    if accrual.is_of_earlier_year(entry):
        yield "earlier_year"
    if not (voucher.is_sale or entry.capital_good or entry.is_correction):
        if is_equipment(entry):
            yield from ["equipment"] * (entry.irpf_share is None)
        elif entry.irpf_share == 0 and entry.base > low_value(entry):
            yield "not_an_expense"


def _excluded(view: View, selection: Selection) -> Iterator[Notice]:
    """Every one that the format cannot carry, since no other answer lists those."""
    account, program = selection.daybook.account, selection.asked.program.name
    for voucher, why in selection.refused:
        yield _notice(voucher.entry, "not_carried", view.wording.say("not_carried", why, program))
    unplaced, others = account.unplaced, list(selection.daybook.left_out)
    if unplaced.counts:
        others += unplaced.blank(START, MAX_LIMIT, unplaced.counts)
        others += unplaced.unowned(START, MAX_LIMIT)
    for entry in sorted(others, key=lambda e: (e.code == "duplicate", e.place))[:MAX_LIMIT]:
        yield _notice(entry, entry.code, reason_for(entry, view.wording, account.books.settled))


def _changes(wording: Wording, selection: Selection) -> Iterator[ChangedSince]:
    def value(mark: Mark, field: str) -> str:
        held = getattr(mark, field)
        return wording.amount(held / 100) if isinstance(held, int) else held or "-"

    for voucher, before, now in selection.changed:
        differences = (
            f"{wording.say('exported_field', field)} {value(before, field)} → {value(now, field)}"
            for field in before.differences(now)
        )
        yield ChangedSince(
            path=shown(voucher.entry.path) or None,
            part=voucher.entry.part,
            invoice_number=now.number or None,
            name=now.name,
            kind="changed",
            reason=wording.say("handover", "changed", "; ".join(differences)),
        )
    for mark in selection.gone:
        says = "swapped" if mark.key in selection.daybook.replaced else "gone"
        says = "invoiced" if mark.key in selection.daybook.invoiced else says
        yield ChangedSince(
            path=None,
            invoice_number=mark.number or None,
            name=mark.name,
            kind="gone",
            reason=wording.say("handover", says, mark.day, value(mark, "total")),
        )


def _notices(wording: Wording, selection: Selection, proposed: int, missing: int) -> Iterator[str]:
    asked, chart, vouchers = selection.asked, selection.chart, selection.vouchers

    def say(key: str, *values: object) -> str:
        return wording.say("handover", key, *values)

    if selection.refused:
        yield say("refused", len(selection.refused), asked.program.name)
    if not vouchers:
        yield say("nothing_new" if selection.exported_before else "nothing")
        return
    if asked.period == ALL_TIME:
        yield say("no_period", selection.marks[0].day, selection.marks[-1].day)
    yield say("untried", asked.program.name)
    if selection.exported_before and not asked.new:
        yield say("again", selection.exported_before)
    if not selection.listed:
        yield say("no_chart", asked.taxpayer)
        if not selection.profile.account_digits:
            yield say("digits_assumed", chart.digits)
    for account, found, replaces in chart.chosen.values():
        if replaces:
            yield say("account_changed", account.name, replaces, account.number)
        if found == "several":
            yield say("several", account.use, account.number)
        if found == "category" and account.number not in selection.listed:
            yield say("unlisted", account.number)
    if proposed or missing:
        yield say("categories", proposed, missing)
    if any(each.entry.prorrata != WHOLE and not each.is_sale for each in vouchers):
        yield say("prorrata_applied")
    if asked.program.numbers_taken:
        yield say("numbers", selection.numbers[0], selection.numbers[-1])
    papers = selection.daybook.account.unplaced.list_papers(START, -1)
    if any(paper.type == "payroll" for paper in papers):
        yield say("wages")
    if asked.trial:
        yield say("trial")
