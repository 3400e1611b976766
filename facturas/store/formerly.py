"""What release 1.0.0 read, or could not. It counts as it did then, until `reindex` reads it again."""

import re

from facturas.store.contents import Content


def read_by_first_release(content: Content) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{12}", content.rules))
