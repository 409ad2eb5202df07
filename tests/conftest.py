import os
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import HealthCheck, settings

matplotlib.use("Agg")
torch.set_num_threads(1)  # the tests run side by side
settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, suppress_health_check=[*HealthCheck]
)
settings.load_profile("quick")

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    "No test reads or fills the user's cache."
    monkeypatch.setenv("RIGA_MIEO_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def real_data(tmp_path_factory, monkeypatch):
    "The folder of real data. Tests that ask for it share one cache, since parsing is slow."
    if not os.environ.get("RIGA_MIEO_DATA"):
        pytest.skip("RIGA_MIEO_DATA names no folder of real data")
    monkeypatch.setenv("RIGA_MIEO_CACHE", str(tmp_path_factory.getbasetemp() / "real-cache"))
    return Path(os.environ["RIGA_MIEO_DATA"])


@pytest.fixture
def clinic():
    "A small simulated table with every kind of column, awkward names, gaps and a rare outcome."
    rng = np.random.default_rng(0)
    rows = 241
    y = (np.arange(rows) % 6 == 0).astype(int)
    frailty = rng.normal(size=rows) + 2 * y
    X = pd.DataFrame(
        {
            "age [years]": (60 + 8 * frailty + rng.normal(size=rows)).astype(int),
            "crp <mg/l>": np.where(rng.random(rows) < 0.25, np.nan, np.exp(0.5 * frailty + rng.normal(0, 0.2, rows))),
            "diabetic": frailty + rng.normal(size=rows) > 1,
            "pain": rng.choice([0, 5, 10], rows),
            "ward": pd.Categorical(rng.choice(["A", "C", "None"], rows), categories=["A", "B", "C", "None"]),
            "smoker": rng.choice(np.array(["never", "former", "current", np.nan], dtype=object), rows),
            "visits": pd.array(np.where(rng.random(rows) < 0.1, None, rng.integers(40, size=rows)), dtype="Int64"),
            "site": 1.0,
        },
        index=np.arange(rows) + 1000,
    )
    return X, pd.Series(y, index=X.index, name="outcome")


def hospital_export(rows=160, seed=0):
    "A simulated table as a hospital would send it: identifiers, text, dates, gaps, and some blank outcomes."
    rng = np.random.default_rng(seed)
    frailty = rng.normal(size=rows) + 1.5 * (died := np.arange(rows) % 4 == 0)
    return pd.DataFrame(
        {
            "Patient ID": [f"{7 * number:05}" for number in rng.permutation(rows)],
            "age [years]": (60 + 8 * frailty + rng.normal(0, 3, rows)).astype(int),
            "<b>crp</b> $x$": np.where(
                rng.random(rows) < 0.2, "?", np.exp(frailty / 2 + rng.normal(0, 0.4, rows)).round(2)
            ),
            "=smoker": rng.choice(["Yes", "no", ""], rows, p=[0.4, 0.5, 0.1]),
            "ward": rng.choice(["A", "None", "C"], rows),
            "weight": (rng.normal(75, 9, rows) + 0.123456).round(6),
            "admitted": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(400, size=rows), "D"),
            "status": np.where(np.arange(rows) % 20 == 1, "", np.where(died, "died", "lived")),
        }
    )
