"""Time for one epoch and peak memory as rows or columns grow tenfold. Each case has its own process and one core."""

import multiprocessing
import resource
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_limits

import riga_mieo as rm
from benchmarks.record import SEED, Line, seconds, timed

SHAPES = [(10_000, 360), (100_000, 360), (200, 1000), (200, 10_000)]
ONE: dict[str, Any] = {"epochs": 1, "device": "cpu"}
IMAGES = ONE | {"embedding": "pca"}  # t-SNE's cost is in the first line alone
JOBS: dict[str, Callable[[pd.DataFrame, np.ndarray], object]] = {
    "`TableToImage`": lambda X, y: (fitted := rm.TableToImage().fit(X)).inverse_transform(fitted.transform(X)),
    "`RIGASampler`, cgan": lambda X, y: rm.RIGASampler("cgan", **IMAGES).fit_resample(X, y),
    "`RIGASampler`, vqvae": lambda X, y: rm.RIGASampler("vqvae", **IMAGES).fit_resample(X, y),
    "`RIGASampler`, vqgan": lambda X, y: rm.RIGASampler("vqgan", **IMAGES).fit_resample(X, y),
    "`CNNClassifier`": lambda X, y: rm.CNNClassifier(**IMAGES).fit(X, y).predict_proba(X),
    "`learn_network`": lambda X, y: rm.learn_network(X),
    "`MIEO`, with `impute`": lambda X, y: rm.MIEO(**ONE).fit(X).impute(X),
    "`MIEOClassifier`": lambda X, y: rm.MIEOClassifier(classifier_epochs=1, **ONE).fit(X, y).predict_proba(X),
    "`GuidedSampler`": lambda X, y: rm.GuidedSampler(random_state=SEED).fit_resample(X, y),
    "`RiskClassifier`": lambda X, y: rm.RiskClassifier(random_state=SEED, **ONE).fit(X, y).predict_proba(X),
}


def table(rows: int, columns: int) -> tuple[pd.DataFrame, np.ndarray]:
    "Simulated float64 columns in related groups of ten: half of them flags, 3% gaps, and a tenth of the rows positive."
    rng = np.random.default_rng(SEED)
    traits = rng.normal(size=(columns // 10, rows))
    cells = traits.repeat(10, axis=0)
    for number, column in enumerate(cells):
        column += rng.normal(size=rows)
        column[:] = np.where(rng.random(rows) < 0.03, np.nan, column > 0.5 if number % 2 else column)
    return pd.DataFrame(cells.T, copy=False), traits[0] > np.quantile(traits[0], 0.9)


def case(job: str, rows: int, columns: int) -> str:
    torch.set_num_threads(1)
    JOBS[job](*table(60, 10))  # import and compile
    X, y = table(rows, columns)
    with threadpool_limits(1):
        took, _ = timed(lambda: JOBS[job](X, y))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{seconds(took)}, {peak / 1e9:.1f} GB"


def measure() -> Iterator[Line]:
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        cases = {(job, shape): pool.submit(case, job, *shape) for job in JOBS for shape in SHAPES}
        for job in JOBS:
            yield {"estimator": job} | {f"{shape[0]:,} × {shape[1]:,}": cases[job, shape].result() for shape in SHAPES}
