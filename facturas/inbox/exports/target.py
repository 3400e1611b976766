"""Where an export of several files goes. They all appear, or none."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from facturas.domain.errors import FacturasError, Joined, UsageError, cause_of
from facturas.inbox.access.paths import StrPath, resolved, shown
from facturas.inbox.access.workspace import Workspace
from facturas.inbox.exports.output import checked_path, new_file
from facturas.inbox.exports.programs import ImportFile
from facturas.sources.formats import is_litter


class Target:
    """A folder, which gets the names that the program expects, or the name of the first file."""

    def __init__(
        self, workspace: Workspace, typed: StrPath, endings: tuple[str, ...], anywhere: bool
    ) -> None:
        text = os.fspath(typed)
        ending = os.path.splitext(text)[1].lower()
        self._is_folder = ending not in endings
        self.ending = endings[0] if self._is_folder else ending
        if not self._is_folder:
            self.path = checked_path(workspace, text, endings, anywhere)
            # A workbook says that it is ours, but text is told from a document by its name alone.
            is_known = ending == ".xlsx" or is_litter(os.path.basename(self.path))
            if workspace.allows(self.path) and not is_known:
                raise UsageError(
                    "Among the invoices, a file of that name would be read as one more. "
                    "Give a new folder as the output, or a file elsewhere."
                )
        elif anywhere and os.path.isdir(resolved(text)):
            self.path = resolved(text)
        elif ending[1:].isalpha():
            raise UsageError(
                "Give a folder, or a name that ends in {endings}.", endings=Joined(" or ", endings)
            )
        else:
            self.path = checked_path(workspace, text.rstrip("/" + os.sep), ("",), anywhere)

    def paths_of(self, files: Sequence[ImportFile]) -> list[bytes]:
        names = [os.fsencode(file.name) for file in files]
        folder, first = (self.path, b"") if self._is_folder else os.path.split(self.path)
        if first and names:
            is_usual = first.lower() == names[0].lower()
            start = b"" if is_usual else os.path.splitext(first)[0] + b"-"
            names = [first, *(start + name for name in names[1:])]
        return [os.path.join(folder, name) for name in names]

    @contextmanager
    def written(self, files: Sequence[ImportFile]) -> Iterator[None]:
        """They are removed again if what is done inside it fails."""
        with ExitStack() as undo:
            if files and self._is_folder and not os.path.isdir(self.path):
                try:
                    os.mkdir(self.path, 0o700)
                except OSError as error:
                    raise FacturasError(
                        "Cannot write {path}: {cause}.",
                        path=shown(self.path),
                        cause=cause_of(error),
                    ) from error
                undo.callback(_remove, self.path)
            for file, path in zip(files, self.paths_of(files), strict=True):
                with new_file(path) as temporary:
                    file.write(temporary)
                undo.callback(_remove, path)
            yield
            undo.pop_all()


def _remove(path: bytes) -> None:
    with suppress(OSError):  # the first error is the one to report
        (os.rmdir if os.path.isdir(path) else os.unlink)(path)
