import re
import shutil
import subprocess

import pytest
from conftest import ROOT


def test_every_notebook_and_page_has_its_place_in_the_book():
    listed = re.findall(r"(?m)^ +- ((?:nbs|docs)/\S+)", (ROOT / "docs/_quarto.yml").read_text())
    pages = [path for pattern in ("nbs/*.ipynb", "nbs/[!.]*/*.ipynb", "docs/*.md") for path in ROOT.glob(pattern)]
    assert sorted(listed) == sorted(path.relative_to(ROOT).as_posix() for path in pages)


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("quarto") or shutil.which("micromamba")), reason="needs quarto or micromamba")
def test_the_book_shows_source_and_figures_and_needs_no_network():
    subprocess.run(["make", "docs"], cwd=ROOT, check=True)
    pages = {path: path.read_text(encoding="utf-8") for path in (ROOT / "build/book/_site").rglob("*.html")}
    for path, text in pages.items():
        for tag, target in re.findall(r'<(\w+) [^>]*?(?:href|src)="(?!data:)([^"#]+)', text):
            assert tag == "a" if target.startswith("http") else (path.parent / target).exists(), (path, target)
        assert str(ROOT) not in text
    chapter, paper = (pages[ROOT / f"build/book/_site/nbs/{name}.html"] for name in ("riga/vqvae", "papers/riga"))
    assert all(part in chapter for part in ("<math", "<img", "quantise")) and "default_exp" not in chapter
    assert "<table" in paper and "darwin-full" in paper
