"""analyze, predict, evaluate, augment and impute, as a user runs them."""

import json
import os
import shutil
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, hospital_export

from riga_mieo.cli import main

QUICK = ["--jobs", "1", "-p", "folds", "2", "-p", "repeats", "1", "-p", "epochs", "1"]
SAVED = ROOT / "tests" / "saved"


def run(*words):
    main([str(word) for word in words])


def cells(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.fixture
def export(tmp_path):
    hospital_export().to_csv(tmp_path / "export.csv", index=False)
    return tmp_path / "export.csv"


def assert_no_rows(export, *folders):
    "Each patient's weight is unique. A summary may give a column's ends and quartiles, and no more."
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    everything = b"".join(file.read_bytes() for file in files)
    assert files and sum(weight.encode() in everything for weight in cells(export)["weight"]) <= 2
    assert not any(file.suffix in (".npz", ".pkl", ".parquet") for file in files)
    assert str(export.parent).encode() not in everything


def test_analyze_gives_a_report_and_a_model_that_works(export, tmp_path, capsys):
    run("analyze", export, "--target", "status", "--by", "ward", "--out", out := tmp_path / "run", *QUICK)
    assert "On these data" in capsys.readouterr().out
    page = (out / "report.html").read_text()
    for part in ("status = died", "Patient ID", "Baseline char", "Missingness", "subgroup", "Markov blanket", "Holm"):
        assert part in page
    assert page.index("On these data") < page.index("<h2>") and "<b>crp" not in page and "&lt;b&gt;crp" in page
    assert "\n=smoker" not in (out / "tables" / "your_data_columns.csv").read_text()
    verdicts = pd.read_csv(out / "tables" / "your_data_verdicts.csv").set_index("method")
    assert verdicts["auc"].notna().all() and {"RIGA, VQ-VAE", "MIEO+ANN", "GuidedSampler", "RiskClassifier"} < set(
        verdicts.index
    )
    assert json.loads((out / "model" / "model.json").read_text())["method"] == verdicts["auc"].idxmax()
    assert_no_rows(export, out, tmp_path / "cache")

    hospital_export(2000, seed=1).to_csv(new := tmp_path / "new.csv", index=False)
    run("evaluate", out / "model", new, "--by", "age [years]", "--out", tmp_path / "check")
    scores = pd.read_csv(tmp_path / "check" / "tables" / "evaluation_scores.csv").iloc[0]
    assert scores["auc"] > 0.75 and scores["mean_risk"] == pytest.approx(scores["observed_risk"], abs=0.06)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("paper", "small"), [("riga", "-p cnn_epochs 1"), ("mieo", "-p imputer_epochs 1 -p mechanisms MAR")]
)
def test_a_paper_runs_on_a_users_file(export, tmp_path, paper, small):
    hospital_export(400).rename(columns={"ward": "outcome"}).to_csv(export, index=False)
    own = ["-p", "file", export, "-p", "target", "status", "-p", "drop", "=smoker", "-p", "epochs", 1, *small.split()]
    run("reproduce", paper, "--out", tmp_path / "run", "--jobs", 1, *own)
    assert set(pd.read_csv(tmp_path / "run" / "tables" / f"{paper}_table1.csv")["dataset"]) == {"your data"}
    assert_no_rows(export, tmp_path / "run", tmp_path / "cache")


def test_a_model_of_format_1_still_gives_its_risks(tmp_path):
    expected = pd.read_csv(SAVED / "format-1.csv")
    cells(SAVED / "format-1.csv").drop(columns=["risk", "predicted"]).to_csv(tmp_path / "in.csv", index=False)
    run("predict", SAVED / "format-1", tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv"), expected, rtol=1e-4)


def test_predict_matches_by_name_and_treats_each_row_alone(export, tmp_path, capsys):
    table = cells(export)
    table.loc[0, "ward"], table.loc[1] = "new ward", ["x", *[""] * 7]

    def risks(table, **options):
        table.to_csv(tmp_path / "in.csv", index=False, **options)
        run("predict", SAVED / "format-1", tmp_path / "in.csv", "--out", tmp_path / "out.csv")
        pd.testing.assert_frame_equal(cells(tmp_path / "out.csv").iloc[:, :-2], table.reset_index(drop=True))
        return pd.read_csv(tmp_path / "out.csv")["risk"].tolist()

    batch = risks(table)
    assert "never saw" in capsys.readouterr().out and 0 < min(batch) < max(batch) < 1
    assert (
        risks(table.iloc[::-1, ::-1].rename(columns=str.upper).replace({"no": "N", "None": "none"}), sep=";")
        == batch[::-1]
    )
    assert [risks(table[row : row + 1])[0] for row in range(6)] == batch[:6]
    with pytest.raises(SystemExit, match="lacks 2 of the model's columns: 'ward', 'weight'"):
        risks(table.drop(columns=["ward", "weight"]))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda model: next(model.glob("member-*")).write_text("x"), "damaged or incomplete"),
        (lambda model: (model / "model.json").write_text('{"project": "riga-mieo", "format": 2}'), "later release"),
        (lambda model: (model / "model.json").unlink(), "not a model"),
    ],
)
def test_a_damaged_model_is_refused(export, tmp_path, harm, message):
    harm(model := shutil.copytree(SAVED / "format-1", tmp_path / "model"))
    with pytest.raises(SystemExit, match=message):
        run("predict", model, export, "--out", tmp_path / "out.csv")


@pytest.mark.parametrize("generator", ["guided", "smote"])
def test_augment_adds_rows_in_the_files_own_style(export, tmp_path, capsys, generator):
    run("augment", export, "--target", "status", "--generator", generator, "--out", tmp_path / "out.csv")
    before, after = cells(export), cells(tmp_path / "out.csv")
    pd.testing.assert_frame_equal(after[:160], before.assign(synthetic="0"))
    new = after[160:]
    assert len(new) and set(new["synthetic"]) == {"1"} and set(new["Patient ID"]) == {""}
    assert all(set(new[name]) <= set(before[name]) for name in ("=smoker", "ward", "status"))
    assert new["age [years]"].str.isdigit().all() and "not anonymous" in capsys.readouterr().out


def test_impute_fills_gaps_and_touches_nothing_else(export, tmp_path, capsys):
    before = cells(export).replace(r"^(\d+)\.(\d+)$", r"\1,\2", regex=True)
    before.loc[3, ["Patient ID", "<b>crp</b> $x$"]] = "", "<0,1"
    before.to_csv(export, sep=";", index=False)
    run("impute", export, "--drop", "status", "--out", tmp_path / "out.csv")
    after, gaps = cells(tmp_path / "out.csv"), before.isin(["", "?"]).assign(**{"status": False, "Patient ID": False})
    assert ((after != before) == gaps).all(axis=None) and set(after["=smoker"]) == {"Yes", "no"}
    assert after["<b>crp</b> $x$"].str.fullmatch(r"<?\d+(,\d\d?)?").all()
    assert f"Filled {gaps.sum().sum()} cells in 2 columns" in capsys.readouterr().out


def test_a_workbooks_text_does_not_become_a_formula(tmp_path):
    hospital_export(20).assign(note="@SUM(A1)", change=-1.5).rename(columns={"=smoker": "+smoker"}).to_excel(
        tmp_path / "a.xlsx"
    )
    run("impute", tmp_path / "a.xlsx", "--out", tmp_path / "out.csv")
    after = cells(tmp_path / "out.csv")
    assert "'+smoker" in after and set(after["note"]) == {"'@SUM(A1)"} and set(after["change"]) == {"-1.5"}


def test_only_our_own_untouched_output_is_ever_replaced(export, tmp_path):
    def predict(file, out):
        run("predict", SAVED / "format-1", file, "--out", out)

    for _ in range(2):
        predict(export, out := tmp_path / "out.csv")
    with pytest.raises(SystemExit, match="already has a column 'risk'"):
        predict(out, tmp_path / "again.csv")
    out.write_text(edited := out.read_text() + "my notes")
    os.link(export, link := tmp_path / "link.csv")
    for target, message in {
        out: "not as riga-mieo wrote it",
        link: "is the input",
        export / "x.csv": "is a file",
    }.items():
        with pytest.raises(SystemExit, match=message):
            predict(export, target)
    assert out.read_text() == edited
    (tmp_path / "run" / "model").mkdir(parents=True)
    (tmp_path / "run" / "model" / "model.json").write_text("{}")
    with pytest.raises(SystemExit, match="not a model"):
        run("analyze", export, "--target", "status", "--out", tmp_path / "run")


def test_an_interrupted_command_leaves_nothing_behind(export, tmp_path):
    with patch("pathlib.Path.replace", side_effect=KeyboardInterrupt), pytest.raises(SystemExit, match="interrupted"):
        run("predict", SAVED / "format-1", export, "--out", tmp_path / "out.csv")
    assert [file.name for file in tmp_path.rglob("*") if file.is_file()] == ["export.csv"]


def test_a_mistake_stops_analyze_before_it_writes(export, tmp_path):
    with pytest.raises(SystemExit, match=r"^riga-mieo: export\.csv has no column 'statu'\. Did you mean 'status'\?$"):
        run("analyze", export, "--target", "statu", "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_every_method_that_can_win_is_saved_faithfully(export, tmp_path):
    from riga_mieo.beyond.compare import as_models
    from riga_mieo.beyond.fitting import Patients, fit_on
    from riga_mieo.calibration import Calibration
    from riga_mieo.data.own import FileOptions, load_own
    from riga_mieo.own.analysis import methods
    from riga_mieo.own.export import export as members_of
    from riga_mieo.own.model import Model

    cells(export).assign(days=np.arange(160) % 9).replace({"status": {"lived": ""}}).to_csv(export, index=False)
    own = load_own(FileOptions(str(export), "status", time="days", horizon=5, keep=["admitted"]))
    patients = Patients.of(own.cohort)
    for name, method in as_models(methods(160, ["cgan"], 2, 0, "cpu"), 0, follow_up=True).items():
        fitted = fit_on(method, patients)
        line = getattr(fitted, "calibration_", Calibration(1, 0, 0.5))
        Model(name, own.outcome, [], *members_of(fitted), line).save(tmp_path / "model")
        model = Model.load(tmp_path / "model")
        risk = model.risk(model.features(own.sheet)[0])
        np.testing.assert_allclose(risk, fitted.predict_proba(patients.X)[:, 1], atol=3e-4, err_msg=name)
        assert len(list((tmp_path / "model").iterdir())) <= 1 + len(model.members)


@pytest.mark.slow
def test_the_report_reads_in_a_browser_with_no_network(export, tmp_path):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(160, 12)).round(1)).add_prefix("lab ")
    cells(export).rename(columns={"ward": "<script>document.title='x'</script>"}).join(noise).to_csv(
        export, index=False
    )
    run("analyze", export, "--target", "status", "--out", tmp_path / "run", *QUICK)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            offline=True, viewport={"width": 420, "height": 800}
        )
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(address := (tmp_path / "run" / "report.html").as_uri())
        assert page.title() == "riga-mieo report" and page.locator("p").first.inner_text().startswith("On these data")
        assert page.evaluate("document.images.length >= 4 && [...document.images].every(image => image.naturalWidth)")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        name = page.get_by_role(
            "cell", name="<script>document.title='x'</script>", exact=True, include_hidden=True
        ).first
        assert not name.is_visible()
        page.locator("summary").first.click()
        assert name.is_visible() and [url for url in requested if not url.startswith("data:")] == [address]
