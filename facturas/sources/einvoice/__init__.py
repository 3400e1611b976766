"""E-invoices: Facturae, UBL and CII. Signatures are not verified."""

from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from facturas.domain.content import Statement
from facturas.sources.einvoice import cii, facturae, ubl
from facturas.sources.einvoice.fields import Node
from facturas.sources.limits import Refused

_UBL = ("Invoice", "CreditNote", "DebitNote", "SelfBilledInvoice", "SelfBilledCreditNote")


def statements_in(data: bytes) -> tuple[Statement, ...]:
    try:
        root = ElementTree.fromstring(data.lstrip())
    except DefusedXmlException as error:
        raise Refused("xml_entities") from error
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise Refused("xml_damaged", str(error)[:80]) from error
    # A signature or a Peppol envelope may wrap the invoice.
    wrapped = (*root, *root.findall("{*}Object/*"))
    found = _stated_by(root) or tuple(s for element in wrapped for s in _stated_by(element))
    return found or (Statement("other", "XML"),)


def _stated_by(element: Element) -> tuple[Statement, ...]:
    node, name = Node(element), element.tag.rpartition("}")[2]
    if name == "Facturae":
        return facturae.statements(node)
    if name in _UBL and node.first("AccountingSupplierParty"):
        return (ubl.statement(node, name.endswith("CreditNote")),)
    if name in ("CrossIndustryInvoice", "CrossIndustryDocument"):
        return (cii.statement(node),)
    return ()
