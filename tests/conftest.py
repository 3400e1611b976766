import os

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from facturas.indexer import disk
from tests.office import Office

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Whatever the machine's locale, and in the processes that any fixture starts too.
os.environ["FACTURAS_LANGUAGE"] = "en"


@pytest.fixture(autouse=True)
def apart_from_this_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("FACTURAS_HOME", str(tmp_path / "default-home"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("FACTURAS_INBOX_DIRS", raising=False)
    # In this process a file is whole when it is asked about. Child processes keep the real wait.
    monkeypatch.setattr(disk, "QUIET", 0)


@pytest.fixture
def office(tmp_path):
    yield (made := Office(tmp_path.resolve()))
    made.close()


@pytest.fixture
def run(office):
    """A command, run in this process on the office's home."""

    from facturas.cli import main

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(
            main, [*map(str, arguments), "--home", str(office.home)], catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result.stdout if status == 0 else result.output

    return invoke
