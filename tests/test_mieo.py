import pickle

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import recall_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from torch import nn

from riga_mieo import MIEO, MIEOClassifier
from riga_mieo.data.follow_up import label_at_horizon
from riga_mieo.fidelity import fidelity, shuffled_columns
from riga_mieo.mieo.gaps import MECHANISMS, choose_gaps, imputation_error
from riga_mieo.mieo.network import hide
from riga_mieo.mieo.outliers import OutliersToGaps
from riga_mieo.mieo.peers import StandardImputer

VARIANTS = [{}, {"gaps": "zero"}, {"gaps": "sentinel"}, {"objective": "squared"}, {"objective": "contrastive"}]


@pytest.fixture(scope="module")
def related():
    "Flags, levels and measurements, interleaved, that all follow one hidden trait."
    rng = np.random.default_rng(0)
    views = rng.normal(size=900) + rng.normal(0, 0.25, (7, 900))
    grade = pd.cut(views[2], [-9, -0.5, 0.5, 9], labels=["I", "II", "III"])
    columns = {"a": 500 + 40 * views[0], "flag": views[1] > 0, "grade": grade, "b": views[3], "other": views[4] > 0.5}
    return pd.DataFrame(columns | {"count": (50 + 10 * views[5]).astype(int), "c": -views[6]})


@pytest.mark.parametrize("options", VARIANTS, ids=str)
@pytest.mark.parametrize("junk", [np.nan, np.inf, 1e9])
def test_what_stands_in_a_gap_changes_neither_loss_nor_gradient(clinic, options, junk):
    model = MIEO(epochs=1, random_state=0, **options).fit(clinic[0])
    values, observed = map(torch.from_numpy, model.encoder_.values_and_mask(clinic[0]))
    network, outcomes = model.model_.train(), []
    for cells in (values, values.masked_fill(~observed[:, model.encoder_.source_], junk)):
        torch.manual_seed(0)
        loss = sum(network(cells, observed).values())
        outcomes.append([loss, *torch.autograd.grad(loss, list(network.parameters()))])
    assert not observed.all() and all(map(torch.equal, *outcomes))


def test_the_loss_is_the_papers(clinic):
    model = MIEO(epochs=1, hide_share=0.0, alpha=2, beta=5).fit(clinic[0])
    values, observed = map(torch.from_numpy, model.encoder_.values_and_mask(clinic[0]))
    output, seen = model.model_.autoencoder(values, observed), observed[:, model.encoder_.source_]
    numeric = torch.from_numpy(
        clinic[0].columns[model.encoder_.source_].isin(["age [years]", "crp <mg/l>", "pain", "visits"])
    )
    bce = nn.functional.binary_cross_entropy(output[seen & ~numeric].sigmoid(), values[seen & ~numeric])
    mse = (output - values)[seen & numeric].square().mean()
    torch.testing.assert_close(model.model_(values, observed), {"binary": 2 * bce, "continuous": 5 * mse})


def test_the_architecture_is_the_papers(clinic):
    model = MIEO(latent_size=50, epochs=1).fit(clinic[0])
    network, layer = model.model_.autoencoder, [nn.Linear, nn.LeakyReLU, nn.BatchNorm1d]
    assert list(map(type, network.encoder)) == layer * 4 and list(map(type, network.decoder)) == [*layer * 3, nn.Linear]
    assert model.transform(clinic[0]).shape == (241, 50)
    assert MIEO(latent_size=3.0, epochs=1).fit_transform(clinic[0]).shape == (241, 24)


def test_cells_are_hidden_afresh_and_gaps_stay_hidden():
    observed = torch.rand(500, 20) < 0.8
    first, second = hide(observed, 0.35), hide(observed, 0.35)
    assert not torch.equal(first, second) and not (first & ~observed).any()
    assert first.sum() / observed.sum() == pytest.approx(0.65, abs=0.03)


@pytest.mark.parametrize("refine", [False, True])
def test_both_heads_learn_in_every_column(related, refine):
    hidden = choose_gaps(related, "MCAR", 0.2, seed=0)
    gappy = related.mask(hidden)
    ours, plain = (
        each.fit(gappy).impute(gappy) for each in (MIEO(epochs=25, refine=refine, random_state=0), StandardImputer())
    )
    for column in np.eye(related.shape[1], dtype=bool):
        error, floor = (
            np.nansum([*imputation_error(related, filled, hidden & column).values()]) for filled in (ours, plain)
        )
        assert error < 0.55 * floor


def test_the_refiner_leaves_the_embedding_alone(related):
    with_it, without = (
        MIEO(epochs=2, refine=refine, random_state=0).fit_transform(related) for refine in (True, False)
    )
    np.testing.assert_array_equal(with_it, without)


def test_a_patient_gets_the_same_answers_alone_as_in_a_batch_and_after_pickling(clinic):
    X, _ = clinic
    model = MIEO(epochs=2, random_state=0).fit(X)
    embedding, filled = model.transform(X), model.impute(X)
    for row in range(0, 241, 20):
        np.testing.assert_allclose(model.transform(X[row : row + 1])[0], embedding[row], atol=1e-4)
        pd.testing.assert_frame_equal(model.impute(X[row : row + 1]), filled[row : row + 1], rtol=1e-4)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).transform(X), embedding)
    np.testing.assert_array_equal(clone(model).fit_transform(X), embedding)


@settings(max_examples=15, suppress_health_check=settings.default.suppress_health_check)
@given(rows=st.integers(12, 70), share=st.floats(0, 0.5))
def test_impute_fills_the_gaps_and_nothing_else(clinic, rows, share):
    X = clinic[0][:rows].astype({"age [years]": "Int64", "diabetic": "boolean", "smoker": "string"})
    X = X.assign(seen=pd.date_range("2020", periods=rows)).mask(np.random.default_rng(rows).random((rows, 9)) < share)
    before, filled = X.copy(), MIEO(epochs=1, batch_size=11, random_state=0).fit(X).impute(X)
    assert filled.notna().all(axis=None)
    pd.testing.assert_frame_equal(filled.mask(X.isna()), X, check_exact=True)
    pd.testing.assert_frame_equal(X, before)
    assert set(filled["pain"]) <= {0, 5, 10} and set(filled["ward"]) <= set(X["ward"].dropna())


def test_impute_matches_by_name_and_passes_the_rest_through(clinic):
    X, _ = clinic
    model = MIEO(epochs=1, random_state=0).fit(X.assign(empty=np.nan))
    later = X[:30].assign(empty=np.nan, ward="Z", note=None).iloc[:, ::-1]
    filled = model.impute(later)
    assert filled.columns.equals(later.columns) and (filled["ward"] == "Z").all()
    assert filled.columns[filled.isna().any()].tolist() == ["note", "empty"]


def test_arrays_give_arrays():
    X = np.random.default_rng(0).normal(size=(33, 2))
    X[::4, 0] = np.nan
    model = MIEO(epochs=1).fit(X)
    assert np.isfinite(model.impute(X)).all() and model.sample(3).shape == (3, 2)


def test_it_imputes_better_than_the_standard_methods():
    X = load_breast_cancer(as_frame=True).data
    hidden = choose_gaps(X, "MCAR", 0.3, seed=0)
    imputers = MIEO(random_state=0), StandardImputer("mean"), StandardImputer("knn")
    ours, *peers = (
        imputation_error(X, m.fit(X.mask(hidden)).impute(X.mask(hidden)), hidden)["numeric_error"] for m in imputers
    )
    assert ours < min(peers)


def test_twins_are_valid_varied_and_keep_the_structure(related):
    model = MIEO(epochs=25, random_state=0).fit(related)
    twins = model.sample(900)
    assert twins.dtypes.equals(related.dtypes) and not twins.duplicated().any()
    assert twins["a"].between(related["a"].min(), related["a"].max()).all()
    scores, floor = fidelity(related, twins), fidelity(related, shuffled_columns(related))
    assert scores["copies"] == 0 and scores["marginals"] < 0.1 and scores["correlations"] < floor["correlations"] / 5
    pd.testing.assert_frame_equal(twins, model.sample(900))
    assert not twins.equals(model.sample(900, random_state=1))

    patient = related.loc[related["b"].sub(1.5).abs().idxmin()]
    near = model.sample(200, around=patient)
    assert len(near.drop_duplicates()) > 120 and abs(near["b"].mean() - 1.5) < 0.3 and near["b"].std() < 0.5


def test_the_classifier_uses_unlabelled_rows_and_weighs_the_rare_class(clinic):
    X, y = clinic
    labels = y[:180].map({0: "alive", 1: "dead"}).mask(np.arange(180) % 5 == 1)
    model = make_pipeline(OutliersToGaps(), MIEOClassifier(random_state=0)).fit(X[:180], labels)
    assert model.classes_.tolist() == ["alive", "dead"]
    assert roc_auc_score(y[180:], model.predict_proba(X[180:])[:, 1]) > 0.8
    assert recall_score(y[180:], model.predict(X[180:]) == "dead") >= 0.6
    without = clone(model).fit(X[:180][labels.notna()], labels.dropna())
    assert not np.allclose(without.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (MIEO(hide_share=1.0), None, "hide_share"),
        (MIEO(gaps="mean"), None, "gaps must be one of"),
        (MIEOClassifier(), [0, 1, 2, 0], "Only binary"),
        (MIEOClassifier(), [np.nan, 1, 1, np.nan], "only 1 class"),
        (OutliersToGaps(limits={"age": (0, 1)}), None, "no such numeric column"),
    ],
)
def test_bad_input_is_refused_with_its_cause(model, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(np.eye(4), y)


@given(st.floats(0, 20), st.booleans(), st.floats(0.1, 20))
def test_the_label_rule(time, event, horizon):
    expected = 0 if time > horizon else 1 if event else np.nan
    np.testing.assert_equal(label_at_horizon([time, np.nan], [event, True], horizon).tolist(), [expected, np.nan])


def test_the_outlier_rule_comes_from_training_rows_only():
    training = pd.DataFrame({"lab": np.linspace(0, 1, 200), "flag": np.arange(200) == 0})
    later = pd.DataFrame({"lab": [0.5, 2.0, *[100.0] * 50], "flag": True})
    cleaned = OutliersToGaps().fit(training).transform(later)
    assert cleaned["lab"].notna().tolist() == [True, True, *[False] * 50] and cleaned["flag"].all()


@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_gaps_depend_on_what_their_mechanism_says(mechanism):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(5000, 5)))
    hidden = choose_gaps(X, mechanism, 0.3, seed=0)
    column = hidden.any(axis=0).argmax()
    causes = np.flatnonzero(X.corrwith(pd.Series(hidden[:, column], dtype=float)).abs() > 0.1).tolist()
    assert hidden[:, column].mean() == pytest.approx(0.3, abs=0.02)
    assert causes == {"MCAR": [], "MAR": np.flatnonzero(~hidden.any(axis=0)).tolist(), "MNAR": [column]}[mechanism]
