import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import riga_mieo
from riga_mieo import RIGASampler
from riga_mieo.beyond.fitting import Patients
from riga_mieo.riga.baselines import ClassicSampler
from riga_mieo.riga.classify import default_xgboost
from riga_mieo.study import keys
from riga_mieo.study.runner import Runner, Step
from riga_mieo.study.splits import partition
from riga_mieo.study.steps import predict, synthesise
from riga_mieo.study.store import Store


def study(X, y, sampler=None, seeds=(0, 1)):
    y, steps = np.asarray(y), {}
    for seed in seeds:
        made = Step(synthesise, sampler=sampler or ClassicSampler(), X=X, y=y, random_state=seed)
        steps[seed] = Step(
            predict, classifier=default_xgboost(), X=X, y=y, held_out=X, rows=made["rows"], labels=made["labels"]
        )
    return steps


def computed(steps):
    runner = Runner(jobs=1, progress=False)
    runner.run(steps)
    return runner.computed


def test_only_what_is_missing_or_damaged_is_computed(clinic):
    assert [computed(study(*clinic, seeds=seeds)) for seeds in ([0], [0, 1], [0, 1])] == [2, 2, 0]
    damaged = Store().folder / f"{keys.digest(study(*clinic)[1], {})}.npz"
    damaged.write_bytes(damaged.read_bytes()[:100])
    assert computed(study(*clinic)) == 1


def test_any_change_to_data_or_settings_reaches_the_steps_downstream(clinic):
    X, y = clinic
    one_cell = X.copy()
    one_cell.iloc[5, 0] += 1
    variants = [
        study(X, y),
        study(one_cell, y),
        study(X, y[::-1].shift(1, fill_value=0)),
        study(X.rename(columns={"pain": "ache"}), y),
        study(X.astype({"pain": "category"}), y),
        study(X, y, ClassicSampler("adasyn")),
        study(X, y, RIGASampler(epochs=1)),
        study(X, y, RIGASampler(epochs=2)),
    ]
    found = [keys.digest(step, {}) for steps in variants for step in steps.values()]
    assert len(set(found)) == len(found)
    assert keys.digest(study(X.copy(), y.copy())[0], {}) == found[0]


def test_a_setting_that_cannot_be_keyed_is_refused():
    with pytest.raises(TypeError, match="cannot be keyed"):
        keys.digest(LogisticRegression(random_state=np.random.RandomState(0)), {})


def clear_caches():
    for cached in (keys._outline, keys.code_digest):
        cached.cache_clear()


@pytest.mark.parametrize(
    ("file", "old", "new", "retrain"),
    [
        ("riga/cgan.py", "= 100, 128", "= 64, 128", True),
        ("riga/priors.py", "learning_rate = 2e-2", "learning_rate = 3e-2", True),
        ("training.py", "20 * progress", "10 * progress", True),
        ("data/columns.py", "FEW_VALUES = 12", "FEW_VALUES = 13", True),
        ("riga/cgan.py", "A conditional generator", "Reworded", False),
        ("riga/figures.py", "linewidth", "lw", False),
        ("data/codec.py", "def snap(self, numbers: np.ndarray)", "def snap(self, numbers: Any)", False),
    ],
)
def test_code_is_in_the_key_and_prose_and_plots_are_not(tmp_path, monkeypatch, request, file, old, new, retrain):
    before = keys.code_digest(RIGASampler)
    copy = shutil.copytree(
        Path(riga_mieo.__file__).parent, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__")
    )
    source = (copy / file).read_text()
    assert old in source
    (copy / file).write_text(source.replace(old, new))
    monkeypatch.setattr(riga_mieo, "__file__", str(copy / "__init__.py"))
    clear_caches()
    request.addfinalizer(clear_caches)
    assert (keys.code_digest(RIGASampler) != before) == retrain


def test_the_code_that_splits_patients_is_in_the_key_of_a_step_on_them(clinic, monkeypatch):
    patients = Patients(clinic[0], clinic[1].to_numpy(float))
    before, real = keys.digest(patients, {}), keys.code_digest
    assert any("def partition" in code for code in keys.reachable(Patients.__module__, "Patients")[0])
    monkeypatch.setattr(keys, "code_digest", lambda kind: "edited" if kind is Patients else real(kind))
    assert keys.digest(patients, {}) != before


@given(st.integers(20, 3000), st.integers(1, 4), st.integers(0, 99))
def test_grouped_folds_keep_groups_whole_and_share_out_rows_and_events(count, visits, seed):
    groups = np.arange(count).repeat(visits)
    y = (groups < max(10, count // 20)).astype(int)
    tests = [test for _, test in partition(y, 5, seed, groups)]
    assert sorted(np.concatenate(tests)) == list(range(len(y))) and sum(len(set(groups[t])) for t in tests) == count
    assert all(0.15 <= len(test) / len(y) <= 0.25 and 0.1 <= y[test].sum() / y.sum() <= 0.3 for test in tests)


def test_a_library_upgrade_changes_the_key(monkeypatch, request):
    before, version = keys.code_digest(RIGASampler), keys.library_version
    monkeypatch.setattr(keys, "library_version", lambda package: "99" if package == "torch" else version(package))
    clear_caches()
    request.addfinalizer(clear_caches)
    assert keys.code_digest(RIGASampler) != before


def test_keys_are_the_same_in_another_process():
    code = "from riga_mieo.study import keys, splits; print(keys.code_digest(splits.holdout))"
    printed = {
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}) for s in "12"
    }
    assert len(printed) == 1


class OutOfMemory(ClassicSampler):
    def _invent(self, X, labels, wanted):
        raise RuntimeError("out of memory")


def test_a_failure_keeps_the_finished_steps_and_only_a_lasting_skip_is_kept(clinic):
    X, y = clinic
    broken = Step(predict, classifier=LogisticRegression(), X=X, y=y.to_numpy(), held_out=X)
    with pytest.raises(ValueError, match="float"):
        computed(study(X, y) | {"broken": broken})
    assert computed(study(X, y)) == 0
    for sampler, reason, stored in [(OutOfMemory(), "out of memory", 4), (ClassicSampler("?"), "must be one of", 6)]:
        skipped = Runner(jobs=1, progress=False).run(study(X, y, sampler))
        assert reason in skipped[0]["skipped"] and len(list(Store().folder.iterdir())) == stored


def test_workers_give_the_same_results_as_one_process(clinic, tmp_path):
    steps = study(*clinic, RIGASampler("vqgan", epochs=2, embedding="pca"))
    serial, parallel = (Runner(jobs, store=Store(tmp_path / str(jobs)), progress=False).run(steps) for jobs in (1, 2))
    pd.testing.assert_frame_equal(
        *(pd.DataFrame({s: r["score"] for s, r in run.items()}) for run in (serial, parallel)), check_exact=True
    )
