"""What a DOCX's styles make of a paragraph or a run."""

from xml.etree.ElementTree import Element

from facturas.sources.office.blocks import END, MIDDLE, START, Paragraph, Tab
from facturas.sources.office.fonts import Font
from facturas.sources.office.packages import child, points

ALIGN = {"center": MIDDLE, "right": END, "end": END, "outside": END, "bottom": END, "decimal": 0.8}
Properties = dict[str, dict[str, str]]  # each element's attributes, by its tag


def twips(text: str | None, default: float = 0) -> float:
    return points(text, default, 1 / 20)


def is_on(properties: Properties, name: str) -> bool:
    return name in properties and properties[name].get("val") not in ("0", "false", "off")


def font_of(run: Properties) -> Font:
    names = run.get("rFonts", {})
    family = names.get("ascii") or ("Calibri" if "asciiTheme" in names else "Times")
    return Font(0, family, is_on(run, "b")).sized(points(run.get("sz", {}).get("val"), 10, 0.5))


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in part.iterfind("style")}
        usual = (s for s in part.iterfind("style[@type='paragraph']") if s.get("default") == "1")
        self._usual = next((style.get("styleId", "") for style in usual), "")
        self._defaults = [*child(part, "docDefaults")]
        self._chains: dict[str, list[Element]] = {}

    def _chain(self, name: str) -> list[Element]:
        """A style after those that it is based on."""
        if name not in self._chains:
            self._chains[name] = []  # which ends a loop of styles
            if (style := self._styles.get(name)) is not None:
                self._chains[name] = [*self._chain(child(style, "basedOn").get("val", "")), style]
        return self._chains[name]

    def _around(self, paragraph: Element, table_style: str) -> list[Element]:
        own = child(paragraph, "pPr/pStyle").get("val", self._usual)
        return [*self._defaults, *self._chain(table_style), *self._chain(own)]

    def of_run(self, run: Element, paragraph: Element, table_style: str) -> Properties:
        own = self._chain(child(run, "rPr/rStyle").get("val", ""))
        return _merged([*self._around(paragraph, table_style), *own, run], "rPr")

    def of_paragraph(self, element: Element, table_style: str) -> tuple[Paragraph, Properties]:
        """An empty paragraph with the element's form, and the properties of the element."""
        holders = [*self._around(element, table_style), element]
        properties = _merged(holders, "pPr")
        indent, spacing = properties.get("ind", {}), properties.get("spacing", {})
        by_lines = spacing.get("lineRule", "auto") == "auto"
        paragraph = Paragraph(
            font=font_of(self.of_run(child(element, "pPr"), element, table_style)),
            align=ALIGN.get(properties.get("jc", {}).get("val", ""), START),
            tabs=_tabs(holders),
            left=twips(indent.get("left") or indent.get("start")),
            right=twips(indent.get("right") or indent.get("end")),
            first=-twips(indent.get("hanging")) or twips(indent.get("firstLine")),
            before=twips(spacing.get("before")),
            after=twips(spacing.get("after")),
            spacing=min(points(spacing.get("line"), 1, 1 / 240), 4) if by_lines else 1,
        )
        return paragraph, properties


def _merged(holders: list[Element], tag: str) -> Properties:
    found: Properties = {}
    for holder in holders:
        for each in child(holder, tag):
            # `<vanish/>` after `<vanish val="0"/>` turns it on again.
            found[each.tag] = {**found.get(each.tag, {}), "val": "1", **each.attrib}
    return found


def _tabs(holders: list[Element]) -> tuple[Tab, ...]:
    kinds = {
        twips(tab.get("pos")): tab.get("val", "")
        for holder in holders
        for tab in holder.iterfind("pPr/tabs/tab")
    }
    kept = [(place, kind) for place, kind in kinds.items() if kind not in ("clear", "bar")]
    return tuple(Tab(place, ALIGN.get(kind, START)) for place, kind in kept[:64])
