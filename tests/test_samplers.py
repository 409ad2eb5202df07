import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from imblearn.pipeline import make_pipeline
from sklearn.base import clone

from riga_mieo import RIGASampler
from riga_mieo.fidelity import fidelity, shuffled_columns
from riga_mieo.riga.augment import GENERATORS
from riga_mieo.riga.baselines import ClassicSampler, CTGANSampler
from riga_mieo.riga.cells import surprise
from riga_mieo.riga.classify import default_xgboost

RIGA = [RIGASampler(name, epochs=2, embedding="pca", random_state=0) for name in GENERATORS]
CLASSIC = [ClassicSampler(name, random_state=0) for name in ("smote", "adasyn", "random")]


def assert_valid(real, synthetic):
    assert synthetic.dtypes.tolist() == real.dtypes.tolist()
    for name, cells in real.items():
        made = synthetic[name].dropna()
        assert cells.isna().any() or len(made) == len(synthetic)
        if cells.nunique() <= 12:
            assert set(made) <= set(cells.dropna())
        else:
            assert made.between(cells.min(), cells.max()).all()


@pytest.mark.parametrize("sampler", RIGA + CLASSIC, ids=str)
def test_real_rows_come_back_untouched_and_the_classes_equal(sampler, clinic):
    X, y = clinic
    y, before = y.map({0: "well", 1: "ill"}).astype("category"), X.copy()
    rows, labels = clone(sampler).fit_resample(X, y)
    pd.testing.assert_frame_equal(X, before)
    pd.testing.assert_frame_equal(rows[: len(X)], X.reset_index(drop=True), check_dtype=sampler not in CLASSIC[:2])
    pd.testing.assert_series_equal(labels[: len(X)], y.reset_index(drop=True))
    assert labels.value_counts().tolist() == [200, 200] and len(rows) == 400


@pytest.mark.parametrize("sampler", RIGA + CLASSIC, ids=str)
def test_a_seed_fixes_the_rows_and_leaves_global_state_alone(sampler, clinic):
    state = torch.get_rng_state()
    first, second = (clone(sampler).fit_resample(*clinic)[0] for _ in range(2))
    pd.testing.assert_frame_equal(first, second)
    assert not first.equals(clone(sampler).set_params(random_state=1).fit_resample(*clinic)[0])
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize("generator", GENERATORS)
def test_synthetic_rows_are_valid_new_and_like_their_class(generator, clinic):
    X, y = clinic
    synthetic = RIGASampler(generator, epochs=25, random_state=0).fit_resample(X, y)[0][len(X) :]
    assert_valid(X, synthetic)
    assert 0.05 < synthetic["crp <mg/l>"].isna().mean() < 0.5
    age = X["age [years]"].groupby(y).mean()
    assert abs(synthetic["age [years]"].mean() - age[1]) < (age[1] - age[0]) / 3
    ours, floor = fidelity(X[y == 1], synthetic), fidelity(X[y == 1], shuffled_columns(X[y == 1]))
    assert ours["copies"] < 0.05 and ours["correlations"] < floor["correlations"]


@settings(max_examples=15)
@given(st.sampled_from(RIGA), st.integers(5, 40), st.integers(1, 2), st.integers(1, 25), st.floats(0, 0.6))
def test_any_small_table_gives_valid_rows(sampler, rows, minority, columns, gaps):
    rng = np.random.default_rng(rows)
    X = pd.DataFrame(rng.poisson(rng.uniform(0.1, 30, columns), (rows, columns))).mask(
        rng.random((rows, columns)) < gaps
    )
    X["weight"] = rng.normal(70, 9, rows)
    balanced, labels = clone(sampler).fit_resample(X, np.arange(rows) < minority)
    assert labels.mean() == 0.5
    assert_valid(X, balanced[rows:])


@pytest.mark.parametrize("sampler", RIGA, ids=str)
def test_arrays_give_arrays_and_every_class_is_topped_up(sampler):
    X = (np.random.default_rng(0).random((65, 200)) < 0.02).astype(np.float32)
    rows, labels = clone(sampler).fit_resample(X, [0] * 50 + [1] * 10 + [2] * 5)
    assert rows.dtype == np.float32 and set(rows.ravel()) == {0, 1}
    assert np.bincount(labels).tolist() == [50, 50, 50]


def test_a_balanced_table_comes_back_as_it_is(clinic):
    X = clinic[0][:40].reset_index(drop=True)
    pd.testing.assert_frame_equal(clone(RIGA[0]).fit_resample(X, np.arange(40) % 2)[0], X)


def test_it_works_in_a_pipeline(clinic):
    X, y = clinic
    pipeline = make_pipeline(clone(RIGA[1]), *default_xgboost()).fit(X, y)
    assert pipeline.score(X, y) > 0.9


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({"generator": "gan"}, [0, 0, 0, 1], "generator must be one of"),
        ({"epochs": 0}, [0, 0, 0, 1], "at least 1"),
        ({"device": "tpu"}, [0, 0, 0, 1], "not available"),
        ({}, [0, 0, 0, 0], "only 1 class"),
        ({}, [0, 0, np.nan, 1], "missing"),
        ({}, [0.1, 0.2, 0.3, 0.3], "continuous"),
        ({}, [0, 1], "one label for each of 4 rows"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, y, message):
    with pytest.raises(ValueError, match=message):
        RIGASampler(**options).fit_resample(np.eye(4), y)


@given(st.floats(-5, 5), st.floats(-2, 2))
def test_the_likelihood_of_all_a_cells_values_adds_up_to_one(centre, log_scale):
    edges = torch.tensor([-200.0, -1.0, 0.3, 0.301, 200.0])
    intervals = torch.stack([edges[:-1], edges[1:]], dim=1).view(4, 1, 2, 1)
    chances = [(-surprise(each, torch.tensor(centre), torch.tensor(log_scale))).exp().item() for each in intervals]
    assert sum(chances) == pytest.approx(1, abs=1e-4)


def test_fidelity_sees_each_kind_of_fault():
    rng = np.random.default_rng(0)
    real, other = (pd.DataFrame(rng.normal(size=(400, 1)) + rng.normal(0, 0.3, (400, 4))) for _ in range(2))
    good = fidelity(real, other)
    assert good["marginals"] < 0.1 and good["correlations"] < 0.05 and abs(good["detection"] - 0.5) < 0.1
    assert fidelity(real, other + 1)["marginals"] > 0.3
    assert fidelity(real, other.mask(rng.random(other.shape) < 0.4))["marginals"] > 0.3
    assert fidelity(real, shuffled_columns(other))["correlations"] > 0.7
    assert fidelity(real, shuffled_columns(other))["detection"] > 0.85
    assert fidelity(real, pd.concat([real[:100], other[:300]]))["copies"] == 0.25


@pytest.mark.slow
def test_ctgan_takes_gaps_and_categories(clinic):
    pytest.importorskip("ctgan")
    X, y = clinic
    rows, labels = CTGANSampler(epochs=1, random_state=0).fit_resample(X, y)
    assert labels.mean() == 0.5
    assert_valid(X, rows[len(X) :])
