"""The taxpayer and the files of examples/worked-quarter."""

from pathlib import Path

BREZO = "B99900011"


def worked_quarter():
    folder = Path(__file__).parents[2] / "examples" / "worked-quarter"
    return {path.name: path.read_bytes() for path in folder.rglob("*.pdf")}
