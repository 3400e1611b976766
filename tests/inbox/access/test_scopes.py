import os

from facturas.inbox.access.workspace import Workspace
from facturas.store.scope import Scope


def test_a_folder_named_inside_another_matters_only_without_subfolders(tmp_path):
    outer = tmp_path.resolve() / "clientes"
    (inner := outer / "a").mkdir(parents=True)
    workspace = Workspace([inner, outer], tmp_path / "home")
    both = os.fsencode(outer), os.fsencode(inner)
    assert workspace.scope_of(None) == Scope(both[:1])
    assert workspace.scope_of(None, recursive=False) == Scope(both, recursive=False)
