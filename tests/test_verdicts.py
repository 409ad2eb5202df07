"""Calibration, the measures, and compare."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.over_sampling import SMOTE
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, balanced_accuracy_score, roc_auc_score
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import CumIncidenceRight

from riga_mieo import compare, load_dataset
from riga_mieo.beyond.claims import Claim, table1_claims
from riga_mieo.beyond.cox import fit_cox
from riga_mieo.calibration import Calibration, outcome_and_weights
from riga_mieo.riga.tables import published
from riga_mieo.study.measures import Ranking, net_benefit
from riga_mieo.study.verdicts import holm, simulate_verdicts

SCORED = st.lists(st.tuples(st.integers(-4, 4), st.booleans(), st.integers(1, 4)), max_size=25).map(
    lambda rows: [np.array(part) for part in zip((0, True, 1), (1, False, 2), *rows, strict=True)]
)


@given(SCORED)
def test_the_rankings_measures_are_scikit_learns(rows):
    score, outcome, weights = rows
    assert Ranking(score, outcome).auc(weights) == pytest.approx(roc_auc_score(outcome, score, sample_weight=weights))
    expected = average_precision_score(outcome, score, sample_weight=weights)
    assert Ranking(score, outcome).average_precision(weights) == pytest.approx(expected)


@given(SCORED)
def test_calibration_keeps_the_order_and_its_threshold_is_the_best(rows):
    logits, outcome, weights = rows
    line = Calibration.fit(logits.astype(float), outcome, weights)
    risk = line.risk(logits)
    reached = [
        balanced_accuracy_score(outcome, risk >= cut, sample_weight=weights) for cut in (line.threshold, *set(risk))
    ]
    assert line.slope > 0 and reached[0] == pytest.approx(max(reached))


@given(st.lists(st.tuples(st.integers(1, 8), st.integers(0, 2)), max_size=30))
def test_the_weighted_share_of_events_is_the_aalen_johansen_incidence(rows):
    follow_up = pd.DataFrame([(2, 1), (9, 0), (9, 0), *rows], columns=["time", "event"])
    outcome, weights = outcome_and_weights(np.empty(0), follow_up, 5)
    peer = CumIncidenceRight(follow_up["time"].to_numpy(float), follow_up["event"].to_numpy())
    assert np.average(outcome, weights=weights) == pytest.approx(peer.cinc[0][peer.times <= 5][-1])


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm_follows_its_definition(p):
    expected = [
        min(1, max((len(p) - rank) * other for rank, other in enumerate(sorted(p)) if other <= own)) for own in p
    ]
    np.testing.assert_allclose(holm(np.array([np.nan, *p]))[1:], expected)


def test_cox_regression_is_statsmodels():
    rng = np.random.default_rng(0)
    X, event = rng.normal(size=(200, 3)), rng.random(200) < 0.6
    time = np.ceil(5 * rng.exponential(np.exp(-X[:, 0])))
    np.testing.assert_allclose(
        fit_cox(X, time, event, 0), PHReg(time, X, event, ties="breslow").fit().params, atol=2e-3
    )


def test_net_benefit_by_hand():
    risk, outcome = np.array([0.9, 0.5, 0.3, 0.1]), np.array([True, False, True, True])
    assert net_benefit(risk, outcome, np.ones(4), 0.2) == pytest.approx(2 / 4 - 1 / 4 * 0.25)


def test_the_verdict_rarely_cries_wolf_and_finds_a_real_gain():
    assert simulate_verdicts(0, alike=0.5, methods=3, events=300, cohorts=100, seed=1)["any"] <= 0.05
    assert simulate_verdicts(0.05, alike=0.8, methods=8, events=300, cohorts=50, seed=1)["first"] >= 0.8


class Spy(BaseEstimator):
    "Scores by its second column, and fails if it is asked about a patient whom it has seen."

    def __init__(self, sign=1):
        self.sign = sign

    def fit(self, X, y):
        self.seen_ = set(X["patient"])
        return self

    def predict_proba(self, X):
        assert self.seen_.isdisjoint(X["patient"])
        score = 1 / (1 + np.exp(-self.sign * X["marker"].to_numpy() - 2))
        return np.column_stack([1 - score, score])


def test_compare_judges_calibrates_and_keeps_patients_apart(tmp_path):
    rng = np.random.default_rng(0)
    y = np.arange(600) // 2 % 5 == 0
    X = pd.DataFrame({"patient": rng.permutation(300).repeat(2), "marker": rng.normal(size=600) + y})
    methods = {"oracle": Spy(), "backwards": Spy(-1), "SMOTE": SMOTE(k_neighbors=500), "plain": LogisticRegression()}
    labels = pd.Series(np.where(y, "yes", "no")).mask(np.arange(600) % 50 == 7)
    result = compare(X, labels, methods, against={"plain": "oracle"}, groups=X["patient"], folds=4, repeats=3, jobs=1)
    scores, verdicts = result
    verdicts = verdicts.set_index("method")
    assert verdicts.loc[["none", "backwards", "SMOTE"], "verdict"].tolist() == ["baseline", "harms", "not run"]
    assert verdicts.loc["plain", "against"] == "oracle" and "n_neighbors" in verdicts.loc["SMOTE", "note"]
    oracle = verdicts.loc["oracle"]
    assert oracle["gain"] > 0.05 and oracle["score_inflation"] > 3 and abs(oracle["calibration_intercept"]) < 0.15
    assert verdicts.loc["moved threshold", "sensitivity"] > verdicts.loc["none", "sensitivity"]
    assert len(scores) == 3 * 4 * 12 and not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": {"none": SMOTE()}}, "name of a control"),
        ({"methods": ["smote"]}, "should be a sampler"),
        ({"against": {"none": "ANN"}}, "'ANN', which is not among"),
        ({"folds": 50}, "only 40 rows"),
        ({"follow_up": pd.DataFrame({"time": [1]})}, "follow_up needs"),
    ],
)
def test_compare_refuses_a_mistake(options, message):
    cohort = load_dataset("breast-cancer")
    with pytest.raises(ValueError, match=message):
        compare(cohort.X, cohort.y, **options)


@pytest.mark.parametrize(
    ("kind", "figures", "status"),
    [
        ("level", (0.80, 0.77, 0.7, 0.84), "reproduced"),
        ("level", (0.80, 0.70, 0.6, 0.8), "inconclusive"),
        ("level", (0.80, 0.70, 0.65, 0.75), "not reproduced"),
        ("difference", (-0.05, -0.04, -0.07, -0.01), "reproduced"),
        ("difference", (-0.05, 0.0, -0.02, 0.02), "not reproduced"),
        ("difference", (0.05, np.nan, np.nan, np.nan), "inconclusive"),
        ("exact", (0, 0.1), "not reproduced"),
        ("untestable", (0, 0), "inconclusive"),
    ],
)
def test_the_ledgers_rule(kind, figures, status):
    assert Claim("RIGA", "", "", kind, *figures).status == status


def test_a_stand_in_decides_nothing_even_with_the_papers_own_figures():
    exact = (
        published().replace({"numom2b": "natality"}).merge(pd.DataFrame({"fold": range(5), "repeat": 0}), how="cross")
    )
    statuses = {(claim.data.split()[0], claim.status) for claim in table1_claims(exact)}
    assert {status for data, status in statuses if data == "natality"} == {"needs private data"}
    assert {status for data, status in statuses if data == "madelon"} == {"reproduced"}


@pytest.mark.slow
def test_the_incidence_quoted_for_nhanes(real_data):
    cohort = load_dataset("nhanes")
    outcome, weights = outcome_and_weights(cohort.y.to_numpy(), cohort.follow_up, cohort.horizon)
    assert (round(cohort.y.mean(), 3), round(np.average(outcome, weights=weights), 3)) == (0.249, 0.167)
