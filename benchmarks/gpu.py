"""Training with CUDA graphs against the same steps launched one by one, on the same card."""

from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from sklearn.base import clone
from sklearn.datasets import make_classification

from benchmarks.record import SEED, Line, race, timed
from riga_mieo import MIEO, CNNClassifier, RIGASampler, TableToImage, load_dataset


def compare(job: str, model: Any, X: Any, y: Any) -> Line:
    clone(model).set_params(epochs=1).fit(X, y)  # load the kernels
    ours, replayed = timed(lambda: clone(model).fit(X, y), repeats=2)
    with patch("riga_mieo.training._Replayed", lambda step, device: step):
        theirs, eager = timed(lambda: clone(model).fit(X, y), repeats=2)
    loss = next(iter(eager.history_))
    quality = f"last {loss} loss {replayed.history_[loss][-1]:.3f} / {eager.history_[loss][-1]:.3f}"
    return race(job, ours, f"eager on {torch.cuda.get_device_name()}", theirs, 3, quality)


def measure() -> Iterator[Line]:
    if not torch.cuda.is_available():
        print("There is no GPU, so its lines are left as they are.")
        return
    X, y = make_classification(1160, 500, n_informative=5, n_redundant=15, weights=[0.9], random_state=SEED)
    common: dict[str, Any] = {"device": "cuda", "random_state": SEED}
    layout: dict[str, Any] = {"side": 28, "pixels": TableToImage(28, random_state=SEED).fit(X).pixels_}
    for name in ("cgan", "vqvae", "vqgan"):
        yield compare(f"{name}, simulated 1160 × 500", RIGASampler(name, **layout, **common), X, y)
    balanced = np.r_[np.arange(len(y)), np.flatnonzero(y).repeat(8)]
    yield compare("CNN, the same table balanced", CNNClassifier(**layout, **common), X[balanced], y[balanced])
    yield compare("MIEO, simulated 8065 × 68", MIEO(**common), load_dataset("simulated-cardiac", SEED).X, None)
