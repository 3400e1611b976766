"""The accounting programs, by the name that `--format` takes."""

from facturas.inbox.exports.programs.a3 import A3
from facturas.inbox.exports.programs.contasol import CONTASOL
from facturas.inbox.exports.programs.holded import HOLDED
from facturas.inbox.exports.programs.sage import SAGE

PROGRAMS = {"a3": A3, "sage": SAGE, "contasol": CONTASOL, "holded": HOLDED}
