"""Any sequence of file operations, under a watcher, leaves the index equal to a new one."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from tests.office import Office, until
from tests.papers import bill, plain_invoice, zipped

CONTENTS = [
    (".txt", plain_invoice(1)),
    (".txt", plain_invoice(2)),
    (".pdf", bill().pdf()),
    (".pdf", b"cut"),
    (".doc", b"x"),
]
CONTENTS.append((".zip", zipped({"a.txt": plain_invoice(1), "b.txt": plain_invoice(3)})))
folders = st.sampled_from(["a", "b", "a/b", "a b", "ñ"])
stems = st.sampled_from(["x", "y"])
picks = st.integers(0, 99)


class Files(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.office = Office(Path(tempfile.mkdtemp()).resolve())
        self.watching = self.office.inbox.watching()
        self.inbox = self.watching.__enter__()

    def pick(self, n):
        files = sorted(path for path in self.office.folder.rglob("*") if path.is_file())
        return files[n % len(files)] if files else None

    @rule(folder=folders, stem=stems, content=st.sampled_from(CONTENTS))
    def write(self, folder, stem, content):
        self.office.put(f"{folder}/{stem}{content[0]}", content[1])

    @rule(n=picks, folder=folders, stem=stems, how=st.sampled_from([shutil.copy2, shutil.move]))
    def copy_or_move(self, n, folder, stem, how):
        if (source := self.pick(n)) and (
            into := self.office.folder / folder / (stem + source.suffix)
        ) != source:
            into.parent.mkdir(parents=True, exist_ok=True)
            how(source, into)

    @rule(n=picks)
    def delete(self, n):
        if path := self.pick(n):
            path.unlink()

    @rule(source=folders, into=folders | st.none())
    def move_or_delete_folder(self, source, into):
        path = self.office.folder / source
        if path.is_dir() and into is None:
            shutil.rmtree(path)
        elif path.is_dir() and "/" not in into and not (self.office.folder / into).exists():
            path.rename(self.office.folder / into)

    @rule()
    def ask(self):
        scan = self.inbox.scan_folder(limit=200)
        assert len(scan.documents) == scan.total_documents == sum(scan.counts.by_type.values())

    def teardown(self):
        try:
            until(
                lambda: (
                    self.inbox.scan_folder().index.complete
                    and self.inbox.index_status(verify=True).differences == []
                )
            )
            self.office.assert_as_if_rebuilt()
        finally:
            self.watching.__exit__(None, None, None)
            shutil.rmtree(self.office.place)


TestFiles = Files.TestCase
TestFiles.settings = settings(max_examples=5, stateful_step_count=30)
