from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from riga_mieo import CNNClassifier, TableToImage, load_dataset
from riga_mieo.data.cohorts import Cohort
from riga_mieo.riga import protocol, tables
from riga_mieo.study.intervals import summarise
from riga_mieo.study.runner import Runner
from riga_mieo.study.splits import folds

TINY = replace(
    protocol.PRESETS["demo"],
    augmentations=["cgan", "vqvae", "vqgan", "smote", "adasyn"],
    epochs=1,
    cnn_epochs=1,
    bootstraps=1,
)


def run_first_fold(X, y, settings=TINY):
    cohort = Cohort(X, y, "simulated", name="breast-cancer")
    steps = dict(protocol.fold_steps(next(folds(cohort, 2)), cohort, settings))
    return Runner(jobs=1, progress=False).run(steps), {cohort.name: cohort}


def test_no_held_out_row_influences_anything_fitted(clinic):
    X, y = clinic[0].assign(row=np.arange(241.0)), clinic[1]
    probe, *others = next(folds(Cohort(X, y), 2)).held_out["row"].astype(int)
    spoilt = X.copy()
    spoilt.loc[X.index[others], ["age [years]", "crp <mg/l>", "smoker", "site"]] = [-500, 1e6, "pipe", np.nan]
    clean, changed = (
        {label[1:]: result for label, result in run_first_fold(table, y)[0].items()} for table in (X, spoilt)
    )

    assert {kind for kind, _ in clean} == {"layout", "search", "rows", "fidelity", "cnn", "xgboost", "network"}
    for label, result in clean.items():
        assert "skipped" not in result
        for part in result.keys() - {"seconds", "score", "log_likelihood", "auc"}:
            np.testing.assert_equal(
                *(r[part].to_csv() if label[0] == part == "rows" else r[part] for r in (result, changed[label]))
            )
        if "score" in result:  # the one held-out row that was left alone gets the same score; the others do not
            assert result["score"][0] == changed[label]["score"][0]
            assert not np.array_equal(result["score"], changed[label]["score"])
    assert probe not in others


def test_one_generator_serves_both_classifiers(clinic):
    cohort = Cohort(*clinic, "simulated")
    fold = next(folds(cohort, 2))
    steps = dict(protocol.fold_steps(fold, cohort, TINY))
    assert all(steps[fold, "rows", "vqgan"] in steps[fold, kind, "vqgan"].needs for kind in ("cnn", "xgboost"))


def test_a_method_that_cannot_run_says_why(clinic, monkeypatch):
    monkeypatch.setattr(protocol, "ctgan_installed", lambda: False)
    X, _ = clinic
    results, cohorts = run_first_fold(
        X, pd.Series(np.arange(241) < 6, X.index), replace(TINY, augmentations=["smote", "ctgan"])
    )
    table = tables.table1(tables.fold_scores(results), cohorts).set_index(["classifier", "augmentation"])
    assert "not run: the optional ctgan package" in table.loc[("xgboost", "ctgan"), "note"]
    assert "not run: Expected n_neighbors" in table.loc[("xgboost", "smote"), "note"]
    assert table["auc_mean"].isna().tolist() == [False, False, True, True]
    assert tables.side_by_side(table.reset_index(), cohorts).iloc[-1].tolist() == ["XGBoost + CTGAN", "not run"]


def test_ctgan_has_one_repeat_and_a_longer_run_and_the_table_says_so(monkeypatch):
    monkeypatch.setattr(protocol, "ctgan_installed", lambda: True)
    settings = replace(TINY, augmentations=["smote", "ctgan"], repeats=2, long_ctgan_datasets=["breast-cancer"])
    steps = protocol.plan(settings)
    trained = {
        (label.fold.dataset, label.fold.repeat, step.arguments["sampler"].epochs)
        for label, step in steps.items()
        if label.kind == "rows" and label.augmentation.startswith("ctgan")
    }
    assert trained == {("breast-cancer", 0, 1), ("breast-cancer", 0, 300), ("simulated-madelon", 0, 1)}

    results = {label: {"score": label.fold.truth} for label in steps if label.kind == "xgboost"}
    cohorts = {name: load_dataset(name) for name in settings.datasets}
    shown = tables.side_by_side(tables.table1(tables.fold_scores(results), cohorts), cohorts).set_index("method")
    assert shown.iloc[:, 0].str.endswith("*").tolist() == [False, False, True, True]
    assert shown.loc["XGBoost + CTGAN, 300 epochs"].isna().tolist() == [False, True]


def test_the_interval_is_nadeau_and_bengios():
    summary = summarise(pd.DataFrame({"method": "a", "gain": [0.0, 1.0, 2.0, 3.0, 4.0]}), ["method"], "gain")
    assert summary.loc[0, "high"] == pytest.approx(2 + 2.776445 * np.sqrt((1 / 5 + 1 / 4) * 2.5))


@pytest.mark.parametrize("first_step", [[], [TableToImage(side=28, random_state=0)]], ids=["table", "images"])
def test_the_cnn_learns_from_tables_and_from_images(clinic, first_step):
    X, y = clinic
    y = y.map({0: "alive", 1: "dead"})
    model = make_pipeline(*first_step, CNNClassifier(random_state=0)).fit(X[:161], y[:161])
    risk = model.predict_proba(X[161:])
    assert roc_auc_score(y[161:], risk[:, 1]) > 0.8 and set(model.predict(X)) == {"alive", "dead"}
    np.testing.assert_allclose(model.predict_proba(X[161:162]), risk[:1], atol=1e-6)
