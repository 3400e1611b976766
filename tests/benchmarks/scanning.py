"""Reads with OCR each PDF that it is sent, and answers with the CPU that took.

A script, so that another release's interpreter can run it on its own `facturas`.
"""

import pickle
import sys
import time

from facturas.indexer.parse import parse
from facturas.indexer.rules import Rules
from facturas.sources.formats import format_of

if __name__ == "__main__":
    while sys.stdin.buffer.peek():
        data = pickle.load(sys.stdin.buffer)
        began = time.process_time()
        content = parse("id", data, format_of("a.pdf"), Rules("", "test"), True)
        cpu = time.process_time() - began
        assert content.ocr == "done"
        # The readings stay packed, since another release's cannot be unpacked by this one.
        answer = cpu, len(content.members[0].pages), pickle.dumps(content.readings)
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
