import ast
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest
from conftest import ROOT
from IPython.core.interactiveshell import InteractiveShell

from riga_mieo.study.style import Picture

NOTEBOOKS = sorted(path for path in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
CHAPTERS = [path for path in NOTEBOOKS if path.parent.name != "papers"]  # test_cli.py runs the papers


def name(path):
    return path.relative_to(ROOT / "nbs").as_posix()


@pytest.mark.parametrize("path", CHAPTERS, ids=name)
def test_the_notebook_runs_and_its_figures_draw(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    shell = InteractiveShell.instance()
    try:
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "code":
                (outcome := shell.run_cell(cell.source, store_history=True)).raise_error()
                if isinstance(outcome.result, Picture):
                    assert outcome.result.render("png", dpi=30).startswith(b"\x89PNG")
    finally:
        plt.close("all")
        shell.history_manager.end_session()
        InteractiveShell.clear_instance()


def test_notebooks_hold_no_outputs_and_each_phase_has_parameters():
    for path in NOTEBOOKS:
        cells = nbformat.read(path, 4).cells
        assert not any(cell.get("outputs") for cell in cells), f"run `make export`: {name(path)} has outputs"
        if path.name[0].isdigit() or path.parent.name == "papers":
            (position,) = [i for i, cell in enumerate(cells) if "parameters" in cell.metadata.get("tags", [])]
            assert "check_parameters()" in cells[position + 1].source


def test_the_package_is_what_the_notebooks_export(tmp_path):
    shutil.copytree(ROOT / "nbs", tmp_path / "nbs")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "riga_mieo").mkdir()
    shutil.copy(ROOT / "riga_mieo" / "__init__.py", tmp_path / "riga_mieo")
    subprocess.run([Path(sys.executable).with_name("nbdev-export")], cwd=tmp_path, check=True)
    fresh, committed = (
        {p.relative_to(root): p.read_bytes() for p in root.glob("riga_mieo/**/*.py")} for root in (tmp_path, ROOT)
    )
    assert [path for path in fresh | committed if fresh.get(path) != committed.get(path)] == []


def test_imports_run_one_way():
    below, allowed = set(), {}
    for shared in ({"data", "training", "fidelity", "calibration"}, {"study"}):
        allowed |= dict.fromkeys(shared, below := below | shared)
    allowed |= {paper: {*below, paper} for paper in ("riga", "mieo")}
    below = below | {"riga", "mieo"}
    for layer in ("beyond", "own", "launch", "cli"):
        allowed[layer] = below = below | {layer}
    for path in (ROOT / "riga_mieo").rglob("[!_]*.py"):
        parts = path.relative_to(ROOT / "riga_mieo").with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and (node.level or node.module.startswith("riga_mieo.")):
                target = (node.module or "").removeprefix("riga_mieo.").split(".")
                assert [*parts[: -node.level or 0], *target][0] in allowed[parts[0]], path
