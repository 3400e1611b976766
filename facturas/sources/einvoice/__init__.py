"""E-invoices: Facturae, UBL and CII. Signatures are not verified."""

from defusedxml import DefusedXmlException, ElementTree

from facturas.domain.content import Statement
from facturas.sources.einvoice import cii, facturae, ubl
from facturas.sources.einvoice.fields import Node
from facturas.sources.limits import Refused


def statements_in(data: bytes) -> tuple[Statement, ...]:
    try:
        root = ElementTree.fromstring(data.lstrip())
    except DefusedXmlException as error:
        raise Refused("xml_entities") from error
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise Refused("xml_damaged", str(error)[:80]) from error
    # A signature may wrap the invoice instead of lying inside it.
    for element in (root, *root.findall("{*}Object/*")):
        node, name = Node(element), element.tag.rpartition("}")[2]
        if name == "Facturae":
            return facturae.statements(node)
        if name in ("Invoice", "CreditNote") and node.first("AccountingSupplierParty"):
            return (ubl.statement(node, name == "CreditNote"),)
        if name in ("CrossIndustryInvoice", "CrossIndustryDocument"):
            return (cii.statement(node),)
    return (Statement("other", "XML"),)
