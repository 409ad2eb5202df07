"""GuidedSampler and RiskClassifier, on simulated tables where the right behaviour is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.metrics import roc_auc_score

from riga_mieo import GuidedSampler, RiskClassifier, load_dataset
from riga_mieo.beyond import checks
from riga_mieo.beyond.controls import with_xgboost
from riga_mieo.beyond.fitting import Patients
from riga_mieo.beyond.guided import dose_for, heaviness
from riga_mieo.beyond.mixing import swap_cells
from riga_mieo.beyond.risk_study import development
from riga_mieo.mieo.tasks import Task
from riga_mieo.riga.classify import default_xgboost


def test_guided_rows_lift_xgboost_where_linked_columns_hide_in_noise():
    X, y = make_classification(
        2600, 80, n_informative=5, n_redundant=8, n_clusters_per_class=8, weights=[0.85], random_state=3
    )
    plain, guided = (
        model.fit(X[:600], y[:600]) for model in (default_xgboost(), with_xgboost(GuidedSampler(random_state=0), 0))
    )
    before, after = (roc_auc_score(y[600:], model.predict_proba(X[600:])[:, 1]) for model in (plain, guided))
    assert (
        guided[0].chosen_["generator"] == "blocks"
        and "linked columns" in guided[0].explanation_
        and after > before + 0.04
    )


def test_no_rows_are_added_where_plain_xgboost_leads_or_events_are_too_few():
    sampler = GuidedSampler(random_state=0)
    assert dose_for({"plain XGBoost": 0.6, "extra trees": 0.4}, 1000, 10) == 0
    assert dose_for({"plain XGBoost": 0.25, "extra trees": 0.75}, 1000, 10) == 6000
    assert len(sampler.fit_resample(np.eye(20), np.arange(20) < 2)[0]) == 20 and "No rows" in sampler.explanation_


@pytest.mark.parametrize("generator", ["swap", "blocks", "cgan", "vqvae", "vqgan"])
def test_every_generator_gives_valid_rows_of_both_classes_and_heeds_feedback(clinic, generator):
    X, y = clinic[0], clinic[1].map({0: "well", 1: "ill"})
    rows, labels = GuidedSampler(generator, 200, epochs=2, random_state=0).fit_resample(X, y)
    new, taught = rows[len(X) :], labels[len(X) :]
    assert rows.dtypes.equals(X.dtypes) and set(new["pain"]) <= {0, 5, 10} and "B" not in set(new["ward"])
    assert new["crp <mg/l>"].isna().any() and new.groupby(taught)["age [years]"].mean().idxmax() == "ill"
    if generator in ("swap", "cgan"):
        again, plain = (
            GuidedSampler(generator, 200, on, 2, random_state=0).fit_resample(X, y)[0] for on in (True, False)
        )
        assert again.equals(rows) and not plain.equals(rows)


def test_a_misranked_row_is_heavier():
    heavy = heaviness(np.array([0, 1, 5, 2, 4]), np.array([0, 0, 0, 1, 1]))
    assert heavy[2] > heavy[1] > heavy[0] > 0.5 and heavy[3] > heavy[4] and heavy.mean() == pytest.approx(1)


@given(st.integers(1, 8), st.integers(1, 8), st.integers(0, 99))
def test_swapping_keeps_each_cell_in_its_column(rows, columns, seed):
    numbers = np.arange(rows * columns).reshape(rows, columns)
    assert (
        swap_cells(numbers, np.arange(20) % rows, np.random.default_rng(seed)) % columns == np.arange(columns)
    ).all()


def test_risks_are_calibrated_for_a_rare_event():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(12_000, 6))
    y = rng.random(12_000) < (truth := expit(X[:, 0] + 0.7 * X[:, 1] - 2.7))
    model = RiskClassifier(epochs=2, random_state=0).fit(X[:2000], pd.Series(y[:2000]).mask(np.arange(2000) % 5 == 0))
    assert np.abs(model.predict_proba(X[2000:])[:, 1] - truth[2000:]).mean() < 0.025
    assert model.predict(X[2000:])[y[2000:]].mean() > 0.55


def test_follow_up_takes_the_label_rules_inflation_out_of_the_risk():
    everyone = Patients.of(load_dataset("simulated-cardiac"))
    first, later = everyone[np.arange(2500)], everyone[np.arange(2500, 8000)]
    outcome, weights = later.outcome_and_weights()
    observed = np.average(outcome, weights=weights)
    alone, followed = (
        RiskClassifier(epochs=2, random_state=0).fit(first.X, first.y, *more).predict_proba(later.X)[:, 1].mean()
        for more in [(), (first.follow_up, first.horizon)]
    )
    assert abs(followed - observed) < 0.02 < alone - observed


@pytest.mark.parametrize("budget", [None, 150])
def test_the_risk_study_never_hands_over_a_test_row(budget):
    task = Task(load_dataset("simulated-cardiac"), 0)
    assert set(development(task, budget).X.index) == set(task.cohort.X.index) - set(task.rows.index[task.split.test])


def test_edges_are_marked_against_the_true_graph():
    rng = np.random.default_rng(0)
    cause = rng.random(2000) < 0.1
    table = pd.DataFrame({"a": cause, "b": cause ^ (rng.random(2000) < 0.1), "c": rng.random(2000) < 0.5})
    assert checks.count_edges(None, table, [("b", "a"), ("b", "c")], 0) == {"true edges": 1, "false edges": 0, "of": 2}
