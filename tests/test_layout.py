"""What may import what: a study's folders, the notebooks' helpers and the experiments."""

import ast
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
HELPERS = sorted(ROOT.glob("notebooks/helpers/[a-z]*.py"))
EXPERIMENTS = sorted(ROOT.glob("notebooks/experiments/*.py"))
FOLDERS = {
    "trouble_brewing": ["_rules", "_record", "_solver", "_play"],
    "werewolf": ["_engine", "_logs", "_wire", "agents", "sleuth", "_matches"],
}


def imports(path, package):
    """The names directly within `package` that a module or a notebook imports."""
    source = path.read_text("utf-8")
    if path.suffix == ".ipynb":
        cells = nbformat.reads(source, 4).cells
        source = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path.name} has a relative import"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    prefix = f"{package}."
    return {name.removeprefix(prefix).split(".")[0] for name in names if name.startswith(prefix)}


@pytest.mark.parametrize("study", FOLDERS)
def test_a_folder_imports_only_those_before_it(study):
    root, order = ROOT / "src" / "lastalive" / study, FOLDERS[study]
    assert {path.parent.name for path in root.glob("*/__init__.py")} == set(order)
    for k, folder in enumerate(order, 1):
        for path in (root / folder).rglob("*.py"):
            assert imports(path, f"lastalive.{study}") <= set(order[:k]), path


def test_a_notebook_has_one_helper_of_its_own():
    used = {path.name: imports(path, "helpers") for path in NOTEBOOKS}
    assert [name for name, helpers in used.items() if len(helpers) > 1] == []
    owned = [helper for helpers in used.values() for helper in helpers]
    assert sorted(owned) == sorted(path.stem for path in HELPERS)


def test_only_notebooks_import_helpers():
    assert HELPERS and EXPERIMENTS
    assert [path.name for path in (*HELPERS, *EXPERIMENTS) if imports(path, "helpers")] == []
