"""The docs against the results and the code."""

import re
import shutil

import pandas as pd
import pytest
import yaml
from conftest import ROOT
from sklearn.metrics import roc_auc_score

from benchmarks.record import PAGE, page
from riga_mieo import load_dataset
from riga_mieo.riga.classify import default_xgboost
from riga_mieo.study.folder import read_record
from riga_mieo.study.report import Report
from riga_mieo.study.splits import folds
from riga_mieo.study.steps import predict

DOCS = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def read(path):
    return path.read_text(encoding="utf-8")


def test_the_speed_tables_are_the_recorded_ones():
    assert read(PAGE) == page()


@pytest.mark.parametrize("path", DOCS + sorted(ROOT.glob("nbs/**/*.ipynb")), ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", read(path))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_citation_credits_both_papers_and_this_version():
    citation = yaml.safe_load(read(ROOT / "CITATION.cff"))
    assert f"\nversion = {citation['version']}\n" in read(ROOT / "settings.ini")
    assert f"## {citation['version']}\n" in read(ROOT / "CHANGELOG.md")
    numbers = [paper["identifiers"][0]["value"].removeprefix("arXiv:") for paper in citation["references"]]
    assert numbers == ["2503.03715", "2510.11257"]
    assert all(part in read(ROOT / "CITATION.bib") for part in (*numbers, citation["version"]))


def test_the_python_example_runs():
    (code,) = re.findall(r"```python\n(.*?)```", read(ROOT / "docs" / "python.md"), flags=re.S)
    exec(code, names := {})
    assert names["auc"].min() > 0.9 and names["filled"].notna().all(axis=None) and len(names["twins"]) == 5


def test_the_committed_run_folder_opens_whole(tmp_path):
    copy = shutil.copytree(ROOT / "results", tmp_path / "results")
    before = read_record(copy)["papers"]
    Report(copy, "another", "Another").finish({}, [], [])
    assert set(before) == {"riga", "mieo", "beyond"} and before.items() <= read_record(copy)["papers"].items()
    assert read(copy / "report.html").count("<figure>") == read(ROOT / "results" / "report.html").count("<figure>")
    assert all((copy / file).exists() for paper in before.values() for file in paper["files"])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["madelon", "mi", "darwin-full"])
def test_plain_xgboost_agrees_with_the_paper_and_with_our_results(real_data, name):
    splits = [fold for seed in range(5) for fold in folds(load_dataset(name, seed), seed=seed)]
    scores = [roc_auc_score(f.truth, predict(default_xgboost(f.seed), f.X, f.y, f.held_out)["score"]) for f in splits]
    committed = pd.read_csv(ROOT / "results" / "tables" / "riga_baseline.csv").set_index("dataset").loc[name]
    assert sum(scores) / 25 == pytest.approx(committed["paper_auc"], abs=0.04)
    assert sum(scores) / 25 == pytest.approx(committed["auc_mean"], abs=0.01)
