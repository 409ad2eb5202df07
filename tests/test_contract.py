"""What every public estimator promises: its library's checks, and the inputs that break similar tools."""

import warnings

import numpy as np
import pandas as pd
import pytest
from imblearn.utils.estimator_checks import estimator_checks_generator as sampler_checks
from sklearn.base import clone, is_classifier
from sklearn.utils.estimator_checks import check_estimator

import riga_mieo as rm

SEED = {"random_state": 0}
QUICK = SEED | {"epochs": 1, "device": "cpu"}
ESTIMATORS = {
    "TableToImage": rm.TableToImage(**SEED),
    **{name: rm.RIGASampler(name, embedding="pca", **QUICK) for name in ("cgan", "vqvae", "vqgan")},
    "CNNClassifier": rm.CNNClassifier(embedding="pca", **QUICK | {"epochs": 2}),
    "MIEO": rm.MIEO(**QUICK),
    "MIEOClassifier": rm.MIEOClassifier(classifier_epochs=4, **QUICK),
    "GuidedSampler": rm.GuidedSampler(dose=50, **SEED),
    "RiskClassifier": rm.RiskClassifier(**QUICK),
}
EXCEPTIONS = {
    ("MIEOClassifier", "check_methods_subset_invariance"): "float32 sums vary with the batch in the seventh digit",
    "check_samplers_list": "a list comes back as an array",
    "check_samplers_multiclass_ova": "y is one column of labels, never one for each class",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ESTIMATORS)
def test_scikit_learns_checks(name):
    estimator = clone(ESTIMATORS[name])
    if name == "MIEOClassifier":
        estimator.set_params(epochs=10, classifier_epochs=15, latent_size=4.0)  # one check asks for accuracy
    with warnings.catch_warnings(action="ignore"):
        results = check_estimator(estimator, on_fail=None)
    assert len(results) > 20 or name == "TableToImage"
    failed = {(name, result["check_name"]): result["exception"] for result in results if result["status"] == "failed"}
    assert {check: error for check, error in failed.items() if check not in EXCEPTIONS} == {}


def test_imbalanced_learns_checks():
    checks = list(sampler_checks(clone(ESTIMATORS["cgan"])))
    assert len(checks) > 10
    for sampler, check in checks:
        if check.func.__name__ not in EXCEPTIONS:
            check(sampler)


def table(rows=66, columns=5, positives=22):
    rng, y = np.random.default_rng(0), (np.arange(rows) < positives).astype(int)
    return pd.DataFrame(rng.normal(size=(rows, columns)) + y[:, None]).add_prefix("x"), y


def changed(change, **shape):
    X, y = table(**shape)
    return change(X), y


AWKWARD = {
    "two features": table(columns=2),
    "twenty features": table(columns=20),
    "an array": changed(pd.DataFrame.to_numpy),
    "gaps": changed(lambda X: X.mask(X > 1).assign(empty=np.nan)),
    "a rare level": changed(lambda X: X.assign(ward=["rare", *["a", "b", "c"] * 33]), rows=100),
    "sparse flags": changed(lambda X: (X > 2.5).astype(int), columns=200),
    "two minority rows": table(positives=2),
    "five minority rows": table(positives=5),
    "fewer rows than a batch": table(rows=9, positives=4),
    "a last batch of one": table(rows=129),
    "classes far apart": changed(lambda X: X + 1000.0 * (X.index < 22)[:, None]),
    "awkward names": changed(lambda X: X.set_axis(["a[1]", "b<2", "c", "c", "d"], axis=1)),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("name", ESTIMATORS)
def test_awkward_input_works(name, case):
    (X, y), estimator = AWKWARD[case], clone(ESTIMATORS[name])
    if hasattr(estimator, "fit_resample"):
        rows, labels = estimator.fit_resample(X, y)
        assert type(rows) is type(X) and len(rows) == len(labels) >= len(X) and (labels[: len(y)] == y).all()
        return pd.testing.assert_frame_equal(pd.DataFrame(rows[: len(X)]), pd.DataFrame(X))
    later = X.assign(ward="never seen") if case == "a rare level" else X
    answer = getattr(estimator.fit(X, y), "predict_proba" if is_classifier(estimator) else "transform")
    assert len(answer(later)) == len(X) and np.isfinite(answer(later)).all()
    np.testing.assert_allclose(answer(later[:1]), answer(later)[:1], atol=1e-4)


def test_more_features_than_pixels_is_refused():
    for name in ("TableToImage", "cgan", "CNNClassifier"):
        with pytest.raises(ValueError, match="need a side of at least 3"):
            clone(ESTIMATORS[name]).set_params(side=2).fit(*table())
