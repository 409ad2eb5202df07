"""Fit and balance one training fold, layout included, against CTGAN at its default 300 epochs."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.record import SEED, Line, race, record, recorded, timed
from riga_mieo import GuidedSampler, RIGASampler, load_dataset
from riga_mieo.beyond.controls import with_xgboost
from riga_mieo.fidelity import fidelity
from riga_mieo.riga.augment import GENERATORS
from riga_mieo.riga.baselines import CTGANSampler
from riga_mieo.riga.classify import default_xgboost
from riga_mieo.study.splits import Fold, folds

ONCE = "ctgan on madelon"  # takes half an hour: delete this entry of measured.json to time it again


def quality(fold: Fold, rows: pd.DataFrame, labels: np.ndarray) -> dict[str, float]:
    score = default_xgboost().fit(rows, labels).predict_proba(fold.held_out)[:, 1]
    return fidelity(fold.X[fold.y == 1], rows[len(fold.X) :]) | {"AUC": roc_auc_score(fold.truth, score)}


def run(sampler: Any, fold: Fold) -> dict[str, float]:
    seconds, balanced = timed(lambda: sampler.fit_resample(fold.X, fold.y))
    return quality(fold, *balanced) | {"seconds": seconds}


def measure() -> Iterator[Line]:
    for name, target in {"mi": 4, "madelon": 50}.items():
        fold, ctgan = next(folds(load_dataset(name, SEED), seed=SEED)), CTGANSampler(300, "cpu", SEED)
        for warm_up in (CTGANSampler(1, "cpu"), RIGASampler(epochs=1, device="cpu")):  # import and compile
            warm_up.fit_resample(fold.X.iloc[:200, :3], np.arange(200) < 80)
        if name == "madelon" and ONCE not in recorded():
            record(ONCE, run(ctgan, fold))
        peer = recorded()[ONCE] if name == "madelon" else run(ctgan, fold)
        for generator in GENERATORS:
            ours = run(RIGASampler(generator, side=28, device="cpu", random_state=SEED), fold)
            scores = "; ".join(
                f"{m} {ours[m]:.2f} / {peer[m]:.2f}" for m in ("marginals", "correlations", "detection", "AUC")
            )
            yield race(f"{generator}, {name}", ours["seconds"], "CTGAN", peer["seconds"], target, scores)
        guided = with_xgboost(GuidedSampler(random_state=SEED), SEED)
        took, fitted = timed(partial(guided.fit, fold.X, fold.y))
        auc = f"AUC {roc_auc_score(fold.truth, fitted.predict_proba(fold.held_out)[:, 1]):.2f} / {peer['AUC']:.2f}"
        yield race(f"`GuidedSampler` and its XGBoost, {name}", took, "CTGAN", peer["seconds"], None, auc)
