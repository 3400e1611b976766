"""`python -m tests.sources.against_print [COUNT] [SEED]`: handmade invoices, and LibreOffice's PDF of each."""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests import handmade
from tests.handmade import Invoice, converted, fields, saved
from tests.layouts import Generated
from tests.papers import read_all, said
from tests.retyped import RETYPED


def written(folder, seeds):
    """Each file's path with its invoice, by the program that wrote it and its format."""
    folder.mkdir(exist_ok=True)
    invoices = [Invoice.drawn(random.Random(seed)) for seed in seeds]
    makers = {
        "docx": lambda *given: saved(handmade.word(*given)),
        "xlsx": lambda *given: saved(handmade.sheet(*given).parent),
        "html": handmade.web_page,
    }
    found = {}
    for ending, make in makers.items():
        found[ending] = [folder / f"{ending}{seed}.{ending}" for seed in seeds]
        for path, invoice, seed in zip(found[ending], invoices, seeds, strict=True):
            path.write_bytes(make(invoice, random.Random(f"{ending}{seed}")))
    return invoices, found


def outcome(path, invoice):
    readings = read_all(path.read_bytes(), path.name)
    if all(reading.status == "ok" for reading in readings):
        return "right" if [*map(fields, readings)] == [invoice.truth] else "WRONG"
    return " ".join(f"{reading.status}:{','.join(said(reading))}" for reading in readings)


def retyped_outcome(name, made):
    first, *others = read_all(RETYPED[name](made.pages), name)
    if first.status != "ok":
        return first.status
    return "right" if made.truth.matches(first) and not others else "WRONG"


def main(count=40, seed=0):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        invoices, files = written(folder / "made", range(seed, seed + count))
        for source, ending in (("docx", "odt"), ("xlsx", "ods")):
            files[ending] = converted(files[source], ending, folder / ending)
            files[f"{source} from {ending}"] = converted(files[ending], source, folder / source)
        printed = converted(files["docx"] + files["xlsx"], "pdf", folder / "pdf")
        files["pdf of docx"], files["pdf of xlsx"] = printed[:count], printed[count:]
        for kind, paths in files.items():
            outcomes = dict(zip(paths, map(outcome, paths, invoices), strict=True))
            print(kind, dict(Counter(each.partition(":")[0] for each in outcomes.values())))
            print(
                "".join(f"  {p.name}: {o}\n" for p, o in outcomes.items() if o != "right"), end=""
            )
    outcomes = Counter(
        (name, retyped_outcome(name, Generated(each)))
        for each in range(seed, seed + count)
        for name in RETYPED
    )
    print("generated layouts, retyped", dict(outcomes))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
