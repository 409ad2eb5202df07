import pickle

import pytest
import torch
from sklearn.metrics import roc_auc_score
from test_mieo import VARIANTS

from riga_mieo import MIEO, CNNClassifier, MIEOClassifier, RIGASampler

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.mark.parametrize("generator", ["cgan", "vqvae", "vqgan"])
def test_replayed_generators_learn_the_class(clinic, generator):
    X, y = clinic
    age = RIGASampler(generator, device="cuda", random_state=0).fit_resample(X, y)[0]["age [years]"][len(X) :]
    assert age.mean() == pytest.approx(X["age [years]"][y == 1].mean(), abs=5)


@pytest.mark.parametrize("generator", ["cgan", "vqvae", "vqgan"])
def test_a_seed_fixes_the_rows_with_large_batches_too(generator):
    X = torch.randn(4200, 70).numpy()
    sampler = RIGASampler(generator, 2, embedding="pca", device="cuda", random_state=0)
    first, second = (sampler.fit_resample(X, X[:, 0] > 1)[0] for _ in range(2))
    assert (first == second).all()


@pytest.mark.parametrize("kind", [CNNClassifier, MIEOClassifier])
def test_classifiers_trained_on_a_gpu_are_kept_on_the_cpu(clinic, kind):
    X, y = clinic
    saved = pickle.dumps(kind(device="cuda", random_state=0).fit(X[:180], y[:180]))
    assert b"cuda:0" not in saved
    again = kind(device="cuda", random_state=0).fit(X[:180], y[:180])
    assert (again.predict_proba(X) == pickle.loads(saved).predict_proba(X)).all()
    assert roc_auc_score(y[180:], pickle.loads(saved).predict_proba(X[180:])[:, 1]) > 0.8


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_replayed_training_reaches_the_cpus_loss(clinic, options):
    on_gpu, on_cpu = (MIEO(device=d, random_state=0, **options).fit(clinic[0]).history_ for d in ("cuda", "cpu"))
    for loss, values in on_cpu.items():
        assert sum(on_gpu[loss][-10:]) == pytest.approx(sum(values[-10:]), rel=0.15)
