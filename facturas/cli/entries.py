"""The command that makes an entry with no file."""

import click

from facturas.cli import options
from facturas.cli.language import say


@click.command()
@options.folders
@options.own_tax_id
@click.option(
    "--set",
    "pairs",
    multiple=True,
    required=True,
    metavar="FIELD=VALUE",
    help="A field, named as for `decide`.",
)
@click.option("--why", default="", metavar="TEXT", help="Where the figures come from.")
@options.reporting
def enter(
    folders: tuple[str, ...],
    own_tax_id: str,
    pairs: tuple[str, ...],
    why: str,
    home: str | None,
    as_json: bool,
) -> None:
    """Book an entry that has no file.

    \b
    Each needs issue_date, and:
      takings     total=550 vat_rate=10, or total_10=440 total_21=121 (IVA included)
      a sale      invoice_number, recipient_tax_id, base_amount, vat_rate
      a purchase  invoice_number, issuer_tax_id, base_amount, vat_rate
      payroll     type=payroll, base_amount (gross), irpf_amount, employees
      a cost      type=social_security or type=depreciation, total
                  (for any other with no invoice, category and total)
    """
    fields: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.UsageError(
                say("Write --set as FIELD=VALUE, such as total=1210, not {pair!r}.", pair=pair)
            )
        if fields.setdefault(name.strip(), value) != value:
            raise click.UsageError(
                say("{name} is set twice. Make one entry for each day or invoice.", name=name)
            )
    options.ask(folders, home, as_json, lambda inbox: inbox.enter(own_tax_id, fields, why=why))


COMMANDS = [enter]
