"""MIEO's grid search against the same grid trained in full, one model after another, on all the cores."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace

from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import ParameterGrid

from benchmarks.record import SEED, Line, race, timed
from riga_mieo import load_dataset
from riga_mieo.mieo.search import search_encoders
from riga_mieo.mieo.settings import PRESETS
from riga_mieo.mieo.tasks import Task
from riga_mieo.study.runner import Runner
from riga_mieo.study.store import Result, Store

SETTINGS = replace(PRESETS["paper"], device="cpu")


def ours(task: Task) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(store=Store(folder), progress=False)
        chosen = max(search_encoders(task, SETTINGS, runner), key=lambda trial: trial.validation)
        return runner.run({"": task.head(SETTINGS.ann(SEED), chosen.step)})[""]


def plain(task: Task) -> Result:
    results = []
    for point in ParameterGrid(SETTINGS.grid):
        encoder = task.encoder(SETTINGS.autoencoder(SEED, **point))
        head = task.head(SETTINGS.ann(SEED), encoder)
        results.append(
            head.function(**head.arguments | {"features": encoder.function(**encoder.arguments)["features"]})
        )
    return max(results, key=lambda result: result["validation"])


def measure() -> Iterator[Line]:
    task = Task(load_dataset("nhanes"), SEED)
    (fast, found), (slow, best) = timed(lambda: ours(task)), timed(lambda: plain(task))
    test = [balanced_accuracy_score(task.y[task.split.test], r["score"][task.split.test] > 0.5) for r in (found, best)]
    scores = f"balanced accuracy: validation {found['validation']:.3f} / {best['validation']:.3f}"
    scores += f"; test {test[0]:.3f} / {test[1]:.3f}"
    as_good = found["validation"] >= best["validation"] - 0.01
    yield race("MIEO's grid search, nhanes (stand-in)", fast, "one by one", slow, 3, scores, as_good)
