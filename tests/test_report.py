import json

import pandas as pd
import pytest

from riga_mieo.riga.figures import blankets
from riga_mieo.study.folder import FolderError
from riga_mieo.study.report import Report

HOSTILE = ["<script>alert(1)</script>", "=HYPERLINK(1)", r"\input{x} 5% & $a_b$", "[age]", "-2+cmd()"]


def test_text_stays_text_in_every_output(tmp_path):
    report = Report(tmp_path, "test", HOSTILE[0])
    report.say(HOSTILE[0])
    shown = report.table("t", pd.DataFrame({HOSTILE[1]: HOSTILE, "gain": "-0.1 (-0.3 to +0.1)"}), HOSTILE[0])
    report.figure("f", blankets({r"$\nonsense$": [(r"$\frac$", "y")]}, "y"), '"><script>')
    report.finish({}, [0], [])

    assert "<script>" not in (tmp_path / "report.html").read_text() + shown.to_html()
    table = pd.read_csv(tmp_path / "tables" / "test_t.csv")
    assert not any(cell.startswith(("=", "-")) for cell in [table.columns[0], *table.iloc[:, 0]])
    assert (table["gain"] == "-0.1 (-0.3 to +0.1)").all()
    latex = (tmp_path / "tables" / "test_t.tex").read_text()
    assert r"\input" not in latex and r"5\% \& \$a\_b\$" in latex and "\n[age]" not in latex


@pytest.mark.parametrize("theirs", ["report.html", "run.json", "figures/mine.png"])
def test_other_peoples_files_are_never_at_risk(tmp_path, theirs):
    (tmp_path / theirs).parent.mkdir(exist_ok=True)
    (tmp_path / theirs).write_text("{}")
    with pytest.raises(FolderError, match="Choose another output folder"):
        Report(tmp_path, "test", "")
    assert (tmp_path / theirs).read_text() == "{}"


def test_a_folder_from_a_later_release_is_left_alone(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps({"project": "riga-mieo", "format": 99}))
    with pytest.raises(FolderError, match="later release"):
        Report(tmp_path, "test", "")


def test_a_second_run_replaces_only_its_own_papers_files(tmp_path):
    for paper, table in [("one", "old"), ("two", "kept"), ("one", "new")]:
        report = Report(tmp_path, paper, f"Paper {paper}")
        report.table(table, pd.DataFrame({"a": [1]}), f"the {table} table")
        report.finish({}, [0], [])
        (tmp_path / "tables" / "mine.csv").touch()
    assert sorted(file.stem for file in tmp_path.glob("tables/*.csv")) == ["mine", "one_new", "two_kept"]
    page = (tmp_path / "report.html").read_text()
    assert "the kept table" in page and "the new table" in page and "the old table" not in page
