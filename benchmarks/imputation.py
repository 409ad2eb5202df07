"""Imputation with training included, against MissForest-style forests of 100 trees in 5 rounds."""

from collections.abc import Iterator
from functools import partial

from benchmarks.record import SEED, Line, race, timed
from riga_mieo import MIEO, load_dataset
from riga_mieo.mieo.impute import measure_imputer
from riga_mieo.mieo.peers import ForestImputer


def measure() -> Iterator[Line]:
    for name, target in {"nhanes": 10, "mi-full": None}.items():
        cohort = load_dataset(name)
        MIEO(epochs=1, device="cpu").fit(cohort.X[:50])  # torch imports its optimisers on first use
        (ours, error), (theirs, to_beat) = (
            timed(partial(measure_imputer, imputer, cohort.X, "MCAR", 0.3, SEED))
            for imputer in (MIEO(device="cpu", random_state=SEED), ForestImputer(100, 5, -1, SEED))
        )
        scores = "; ".join(f"{kind.replace('_', ' ')} {error[kind]:.3f} / {to_beat[kind]:.3f}" for kind in error)
        as_good = all(error[kind] <= to_beat[kind] for kind in error)
        yield race(f"imputation, {cohort.title}, 30% MCAR", ours, "forests", theirs, target, scores, as_good)
