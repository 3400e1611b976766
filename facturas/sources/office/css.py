"""As much of CSS as says what a printed web page shows, and what stands beside what."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

Style = dict[str, str]
# The head shows too: the parser leaves there what a page with no `<body>` begins with.
_BLOCKS = """html head body div p h1 h2 h3 h4 h5 h6 ul ol li dl dt dd address article aside blockquote center
    fieldset legend figure figcaption footer form header hr main nav pre section caption details summary"""
# A browser's own rules, and those of Bootstrap that a page saved without its style sheets relies on.
_BUILT_IN = f"""
{", ".join(_BLOCKS.split())} {{display: block}}
script, style, template, title, svg, button, iframe, object, del, xml, [hidden] {{display: none}}
table {{display: table}} tr {{display: table-row}} td, th {{display: table-cell}}
th, center, caption {{text-align: center}}
th, b, strong, h1, h2, h3, h4 {{font-weight: bold}} pre, textarea {{white-space: pre; font-family: mono}}
h1 {{font-size: 2em}} h2 {{font-size: 1.5em}} h3 {{font-size: 1.17em}} small {{font-size: 0.83em}}
p, h1, h2, h3, h4, ul, ol, dl, hr {{margin-bottom: 0.7em}}
.d-none, .d-print-none, .hidden-print, .sr-only, .visually-hidden {{display: none}}
.d-print-block, .d-md-block, .d-sm-block {{display: block}} .d-flex {{display: flex}}
.flex-column {{flex-direction: column}} .justify-content-between {{justify-content: space-between}}
.text-right, .text-end {{text-align: right}} .text-center {{text-align: center}} .table {{width: 100%}}
.pull-right, .float-right, .float-end {{float: right}} .pull-left, .float-left, .float-start {{float: left}}
.col {{float: left}}
"""
_GRID_CLASS = re.compile(r"col-(?:(?:xs|sm|md|lg|xl)-)?(\d{1,2})")
_SIMPLE = re.compile(
    r"[.#](?:[\w-]|\\.)+|[\w-]+|\*|\[[\w-]+(?:=[^\]]*)?\]|:(?:first|last)-child|:nth-child\(\d{1,4}\)"
)
_MOST_RULES = 20_000


class _Rule(NamedTuple):
    rank: tuple[int, ...]
    steps: list[list[str]]  # the simple selectors of each element; `>` stands alone
    style: Style


def declarations(text: str) -> Style:
    pairs = (each.partition(":") for each in text.lower().split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value.strip()}


class StyleSheet:
    """A rule whose selector is not understood, such as `a:hover`, applies to nothing."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._by_last: dict[str, list[_Rule]] = defaultdict(list)
        rules = (
            (origin, selector, style)
            for origin, text in enumerate((_BUILT_IN, "\n".join(texts)))
            for selectors, style in _printed_rules(text)
            for selector in selectors.split(",")
        )
        for order, (origin, selector, style) in zip(range(_MOST_RULES), rules, strict=False):
            parts = selector.replace(">", " > ").split()
            steps = [[part] if part == ">" else _SIMPLE.findall(part) for part in parts]
            if 0 < len(steps) < 12 and ["".join(step) for step in steps] == parts:
                steps = [[re.sub(r"\\(.)", r"\1", simple) for simple in step] for step in steps]
                marks = [simple[0] for step in steps for simple in step]
                classes = sum(mark in ".[:" for mark in marks)
                rank = origin, marks.count("#"), classes, len(marks), order
                last = steps[-1][0]
                key = last if last[0] in ".#" else "*" if last[0] in "[:" else last.lower()
                self._by_last[key].append(_Rule(rank, steps, style))

    def style_of(self, element: Any) -> Style:
        """What is said of the element itself, without what it inherits."""
        classes = element.get("class", "").split()
        keys = {"*", element.tag, "#" + element.get("id", ""), *("." + name for name in classes)}
        rules = [rule for key in keys for rule in self._by_last.get(key, ())]
        rules = sorted((r for r in rules if _matches(element, r.steps)), key=lambda r: r.rank)
        styles = [rule.style for rule in rules if not rule.rank[0]]
        styles += [_implied(element, classes), *(rule.style for rule in rules if rule.rank[0])]
        found: Style = {}
        for style in (*styles, declarations(element.get("style", ""))):
            for name, value in style.items():
                if "!" in value or "!" not in found.get(name, ""):
                    found[name] = value
        return {name: value.partition("!")[0].strip() for name, value in found.items()}


def _implied(element: Any, classes: list[str]) -> Style:
    """By the attributes that came before CSS, and by the classes of Bootstrap's grid."""
    names = {"width": "width", "height": "height", "valign": "vertical-align"}
    names["align"] = "table-align" if element.tag == "table" else "text-align"
    style = {name: element.get(old).lower() for old, name in names.items() if element.get(old)}
    if style.get("table-align") == "left":
        style["float"] = "left"
    for found in filter(None, map(_GRID_CLASS.fullmatch, classes)):
        style |= {"float": "left", "width": f"{int(found[1]) / 0.12:.2f}%"}
    return style


def _printed_rules(text: str) -> Iterator[tuple[str, Style]]:
    """Leaves out what is only for screens, for narrow ones, or no rule at all."""
    text = re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", text, flags=re.DOTALL)
    opened: list[str] = []
    pieces = re.split(r"([{}])", text)
    for before, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            opened.append(before.rpartition(";")[2].strip())
        elif opened and "@" not in (selectors := opened.pop()) and all(map(_prints, opened[-8:])):
            yield selectors, declarations(before)


def _prints(rule: str) -> bool:
    rule = rule.lower()
    for_paper = "print" in rule or not re.search(r"screen|max-|prefers", rule)
    return rule.startswith(("@media", "@layer", "@supports")) and for_paper


def _matches(element: Any, steps: list[list[str]]) -> bool:
    """Takes the nearest ancestor that fits each step, and so never searches twice."""
    direct = True
    for step in reversed(steps):
        if step == [">"]:
            direct = True
            continue
        while element is not None and not all(_is(element, simple) for simple in step):
            element = None if direct else element.getparent()
        if element is None:
            return False
        element, direct = element.getparent(), False
    return True


def _is(element: Any, simple: str) -> bool:
    if simple[0] == ".":
        return simple[1:] in element.get("class", "").split()
    if simple[0] == "#":
        return bool(element.get("id") == simple[1:])
    if simple[0] == "[":
        name, _, value = simple[1:-1].partition("=")
        return bool(element.get(name) == value.strip("\"'") if value else name in element.attrib)
    if simple == ":last-child":
        return element.getnext() is None
    if simple[0] == ":":
        for _ in range(int(re.sub(r"\D", "", simple) or 1) - 1):
            if (element := element.getprevious()) is None:
                return False
        return element.getprevious() is None
    return simple.lower() in ("*", element.tag)
