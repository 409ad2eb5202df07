import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import papermill
import pytest
from conftest import ROOT

from riga_mieo.cli import main
from riga_mieo.study.parameters import declared
from riga_mieo.study.store import Store

SMALL = {
    "riga": "-p datasets breast-cancer -p epochs 1 -p cnn_epochs 1 -p augmentations cgan,vqvae,vqgan,smote,adasyn",
    "mieo": "-p rows 700 -p epochs 1 -p classifier_epochs 1 -p imputer_epochs 1 -p mechanisms MAR",
}


@pytest.mark.parametrize(("paper", "figures"), [("riga", 5), ("mieo", 2)])
def test_reproduce_writes_the_run_folder(tmp_path, paper, figures):
    out = tmp_path / "a run"
    main(["reproduce", paper, "--out", str(out), "--jobs", "1", "--seed", "3", *SMALL[paper].split()])

    record = json.loads((out / "run.json").read_text())["papers"][paper]
    assert record["seeds"][0] == 3 and record["parameters"]["epochs"] == 1
    assert record["versions"]["torch"] and record["hardware"]["cores"] and record["data"]["breast-cancer"]["digest"]
    assert all((out / file).stat().st_size for file in record["files"])
    assert [len(list(out.glob(f"figures/{paper}_figure*.{kind}"))) for kind in ("png", "pdf")] == [figures] * 2
    table = pd.read_csv(out / "tables" / f"{paper}_table1.csv")
    if paper == "riga":
        assert list(table)[:6] == ["dataset", "classifier", "augmentation", "auc_mean", "auc_sd", "paper_auc"]
        assert len(table) == 10 and table.query("classifier == 'xgboost'")["auc_mean"].min() > 0.8
    else:
        assert len(table) == 20 and table["f1"].between(0, 1).all()
    assert "This is a demo" in (page := (out / "report.html").read_text()) and "http" not in page.split("base64")[0]
    executed = (out / "notebooks" / f"{paper}.ipynb").read_text()
    assert "image/png" in executed and str(tmp_path) not in executed and sys.prefix not in executed


def test_our_own_study_ends_in_a_ledger_that_a_demo_cannot_settle(tmp_path):
    main(["reproduce", "beyond", "--out", str(tmp_path), "--jobs", "1", "-p", "sampler_folds", "2"])
    claims = pd.read_csv(tmp_path / "tables" / "claims.csv")
    assert set(claims["paper"]) == {"RIGA", "MIEO"} and set(claims["status"]) == {"inconclusive", "needs private data"}
    assert set(pd.read_csv(tmp_path / "tables" / "beyond_risk_gains.csv")["labels"]) == {"all", "150"}


@pytest.mark.slow
@pytest.mark.parametrize("paper", [*SMALL, "beyond"])
def test_plain_papermill_gives_the_same_tables_whatever_the_jobs_and_a_second_run_trains_nothing(tmp_path, paper):
    def run(jobs):
        source = ROOT / "nbs" / "papers" / f"{paper}.ipynb"
        papermill.execute_notebook(source, None, {"jobs": jobs}, cwd=tmp_path, progress_bar=False)
        steps = {file: file.stat().st_mtime_ns for file in Store().folder.iterdir()}
        return steps, {file: file.read_bytes() for file in tmp_path.glob("runs/demo/tables/*")}

    steps, tables = run(jobs=2)
    assert steps and tables and run(jobs=1) == (steps, tables)
    shutil.rmtree(Store().folder)
    assert run(jobs=1)[1] == tables


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "riga -p epoch 5",
            r"Unknown parameter 'epoch'\. Did you mean 'epochs'\? Valid parameters: preset \(str\), out",
        ),
        ("riga -p epochs many", r"'epochs' should be Optional\[int\], not 'many'\. Valid parameters"),
        ("riga -p seed true", "'seed' should be int"),
        ("mieo -p folds 3", "Unknown parameter 'folds'"),
        ("-p grid {beta", "cannot be read"),
        (
            "riga -p datasets madalon",
            r"^riga-mieo: Parameter 'datasets' cannot be \['madalon'\]\. Choose from: madelon",
        ),
    ],
)
def test_a_bad_parameter_stops_the_command_with_one_message(tmp_path, arguments, message):
    with pytest.raises(SystemExit, match=message):
        main(["reproduce", *arguments.split(), "--out", str(tmp_path / "out")])
    assert not Store().folder.exists()


@pytest.mark.parametrize(("given", "message"), [({"epoch": 5}, "Unknown parameter"), ({"seed": "x"}, "should be int")])
def test_a_bad_parameter_stops_plain_papermill(tmp_path, given, message):
    with pytest.raises(papermill.PapermillExecutionError, match=f"{message}.*Valid parameters"):
        papermill.execute_notebook(ROOT / "nbs/papers/riga.ipynb", None, given, cwd=tmp_path, progress_bar=False)


@pytest.mark.parametrize(
    "path", [*ROOT.glob("nbs/papers/*.ipynb"), *ROOT.glob("nbs/*/[1-9]*.ipynb")], ids=lambda p: p.stem
)
def test_papermill_sees_every_parameter(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    (cell,) = ["".join(cell["source"]) for cell in cells if "parameters" in cell["metadata"].get("tags", [])]
    assert list(papermill.inspect_notebook(path)) == list(declared(cell))


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("riga-mieo"), "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "reproduce" in shown.stdout and "numpy" not in shown.stderr
