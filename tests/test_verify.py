import json
import shutil

import pandas as pd
import pytest
from conftest import ROOT

from riga_mieo.cli import main
from riga_mieo.study.verify import verify


@pytest.mark.parametrize(("shift", "message"), [(0.005, None), (0.1, "does not agree")])
def test_verify_allows_noise_and_refuses_a_mismatch(tmp_path, capsys, shift, message):
    theirs = shutil.copytree(ROOT / "results", tmp_path / "theirs", ignore=shutil.ignore_patterns("figures"))
    table = pd.read_csv(file := theirs / "tables" / "riga_table1.csv")
    table.loc[0, "auc_mean"] += shift
    table.to_csv(file, index=False)
    if message is None:
        main(["verify", str(theirs)])
    else:
        with pytest.raises(SystemExit, match=message):
            main(["verify", str(theirs)])
    assert ("riga_table1: madelon" if message else "agree with the published") in capsys.readouterr().out


def test_verify_refuses_other_settings_and_other_folders(tmp_path, capsys):
    with pytest.raises(SystemExit, match="not a run folder"):
        main(["verify", str(tmp_path)])
    (tmp_path / "run.json").write_text(
        (ROOT / "results/run.json").read_text().replace('"preset": "paper"', '"preset": "demo"')
    )
    with pytest.raises(SystemExit, match="does not agree"):
        main(["verify", str(tmp_path)])
    assert "other settings" in capsys.readouterr().out


@pytest.mark.parametrize(("repeats", "shift", "agrees"), [(1, 0, True), (1, 0.03, False), (4, 0, False)])
def test_a_run_of_fewer_repeats_is_set_against_the_same_folds(tmp_path, repeats, shift, agrees):
    record = json.loads((ROOT / "results/run.json").read_text(encoding="utf-8"))
    record["papers"] = {"riga": record["papers"]["riga"]}
    record["papers"]["riga"]["parameters"]["repeats"] = repeats
    (tmp_path / "run.json").write_text(json.dumps(record))
    scores = pd.read_csv(ROOT / "results/tables/riga_fold_scores.csv").query("repeat < @repeats")
    table = scores.groupby(["dataset", "classifier", "augmentation"], as_index=False).agg(auc_mean=("auc", "mean"))
    table["dataset"] = table["dataset"].str.removesuffix(" (stand-in)")
    table.loc[table["dataset"] == "natality", "auc_mean"] += shift
    (tmp_path / "tables").mkdir()
    table.to_csv(tmp_path / "tables/riga_table1.csv", index=False)
    assert verify(tmp_path)[1] == agrees
