"""What a change of rules calls for: which contents to read again, and which only to derive again."""

from dataclasses import dataclass, field
from sqlite3 import Connection

from facturas.books import entered
from facturas.indexer.rules import Rules
from facturas.reader.sketch import holding_any
from facturas.store import contents, rulesets
from facturas.store.rulesets import Ruleset, Use
from facturas.store.scope import Scope


@dataclass(slots=True)
class Plan:
    """Contents, by their ids."""

    read: list[str] = field(default_factory=list)
    derive: list[str] = field(default_factory=list)
    # The versions whose other contents will hold under today's rules, once those are read.
    carry: list[Use] = field(default_factory=list)


def plan_for(db: Connection, scope: Scope, rules: Rules, full: bool) -> Plan:
    """`scope` comes with its entries that have no file."""
    plan, today, code_changed = Plan(), rules.described(), full
    folders = Scope(scope.folders)
    if full:
        plan.read = contents.ids_in(db, folders)
    for use in () if full else rulesets.in_use(db):
        if use.version == entered.KIND:
            continue
        if today and use.ruleset and use.ruleset.reading == today.reading:
            _add_in_proportion(plan, db, folders, use, today, rules.version)
            code_changed |= use.ruleset.books != today.books
        else:
            held = rulesets.contents_under(db, use.version, folders)
            plan.read += [each.content for each in held if each.in_scope]
            code_changed |= any(each.in_scope for each in held)
    if code_changed and scope.entered:
        plan.derive += contents.ids_in(db, Scope(scope.entered))
    return plan


def _add_in_proportion(
    plan: Plan, db: Connection, scope: Scope, use: Use, today: Ruleset, version: str
) -> None:
    assert use.ruleset
    changed = {wording for wording, _ in use.ruleset.wordings.items() ^ today.wordings.items()}
    touched = rulesets.contents_sketched(
        db, use.version, scope, holding_any(changed) if changed else None
    )
    read = [each.content for each in touched if each.in_scope]
    if use.version in rulesets.as_good_as(db, version):
        pass  # so only those with no sketch are left, which failed or lacked their files
    elif use.ruleset.books == today.books and all(e.in_scope or e.is_orphan for e in touched):
        read = [each.content for each in touched]  # an orphan's file may come back
        plan.carry.append(use)
    else:
        held, skipped = rulesets.contents_under(db, use.version, scope), set(read)
        plan.derive += [e.content for e in held if e.in_scope and e.content not in skipped]
    plan.read += read
