"""Gather the pages of the book in a folder, with every notebook run, for Quarto to render.

The folder has the repository's layout, so that a link works in both.
"""

import re
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import nbformat
from execnb.shell import CaptureShell
from joblib import Parallel, delayed
from tqdm import tqdm

from riga_mieo.launch import run_notebooks

ROOT = Path(__file__).resolve().parents[1]
COPIED = ["*.md", "CITATION.*", "LICENSE", "docs/*.md", "data/*.md", "results/report.html", "results/[ft]*/*.*"]


def executed(source: Path) -> nbformat.NotebookNode:
    "The papers come from `results/`, at their own settings. The rest are run now."
    if (kept := ROOT / "results" / "notebooks" / source.name).exists() and source.parent.name == "papers":
        return nbformat.read(kept, 4)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        if source.parent.name == "papers":
            folder = run_notebooks([source.stem], {"out": "run", "jobs": 1}, "run")
            return nbformat.read(folder / "notebooks" / source.name, 4)
        CaptureShell().execute(source, source.name, exc_stop=True)
        return nbformat.read(source.name, 4)


def offline(output: nbformat.NotebookNode) -> nbformat.NotebookNode:
    "A table as raw HTML inside Markdown. Given HTML itself, Quarto would fetch jQuery for it from the network."
    if "text/html" in output.get("data", {}):
        output.data = {"text/markdown": f"```{{=html}}\n{output.data['text/html']}\n```"}
    return output


def write_page(source: Path, folder: Path) -> None:
    "The notebook with all its source showing, and without nbdev's directives, progress bars or a library's paths."
    notebook = executed(source)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = re.sub(r"(?m)^#\|.*\n?", "", cell.source).strip()
            cell.outputs = [offline(output) for output in cell.outputs if output.get("name") != "stderr"]
    notebook.cells = [cell for cell in notebook.cells if cell.source]
    notebook.metadata = {"kernelspec": notebook.metadata.kernelspec}
    nbformat.write(notebook, placed(source, folder))


def placed(source: Path, folder: Path) -> Path:
    (target := folder / source.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
    return target


def gather(folder: Path) -> None:
    for source in (file for pattern in COPIED for file in ROOT.glob(pattern)):
        shutil.copy(source, placed(source, folder))
    shutil.copy(ROOT / "docs" / "_quarto.yml", folder)
    (folder / "README.md").replace(folder / "index.md")
    notebooks = [path for path in sorted(ROOT.glob("nbs/**/*.ipynb")) if path.parent.name != ".ipynb_checkpoints"]
    written = Parallel(-1, return_as="generator_unordered")(delayed(write_page)(nb, folder) for nb in notebooks)
    list(tqdm(written, "notebooks", len(notebooks)))


if __name__ == "__main__":
    gather(Path(sys.argv[1]).resolve())
