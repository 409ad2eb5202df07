"""What becomes of each column and row of a user's file, by default."""

import numpy as np
import pandas as pd
import pytest
from conftest import hospital_export
from hypothesis import given
from hypothesis import strategies as st

from riga_mieo import load_dataset
from riga_mieo.beyond.fitting import Patients
from riga_mieo.data.formats import InputError
from riga_mieo.data.own import FileOptions, load_own, tie_rows
from riga_mieo.data.roles import giveaway, is_identifier
from riga_mieo.mieo.tasks import Task
from riga_mieo.study.splits import folds


@pytest.fixture
def load(tmp_path):
    def load(table, **options):
        table.to_csv(tmp_path / "a.csv", index=False)
        return load_own(FileOptions(str(tmp_path / "a.csv"), **{"target": "status"} | options))

    return load


def test_the_defaults(load):
    own = load(hospital_export().assign(counter=np.arange(160), note=[f"seen by {n}" for n in range(160)]))
    assert list(own.cohort.X) == ["age [years]", "<b>crp</b> $x$", "=smoker", "ward", "weight"]
    assert own.cohort.y.value_counts(dropna=False).tolist() == [112, 40, 8] and own.cohort.groups is None
    assert "status = died" in own.notes[0] and "Left out (identifier): Patient ID, counter." in own.notes
    assert "admitted" in load(hospital_export(), keep=["admitted"]).cohort.X
    assert load(hospital_export(), positive="LIVED").cohort.y.sum() == 112


def test_a_leak_stops_the_run_until_it_is_dropped_or_kept(load):
    table = hospital_export()
    for leak in (
        np.where(table["status"] == "died", np.arange(160) % 3 + 1, 0),
        table["weight"].where(table["status"] == "died"),
    ):
        with pytest.raises(InputError, match=r"Column 'cause' gives the outcome away.*--drop.*--keep"):
            load(table.assign(cause=leak))
        assert "cause" not in load(table.assign(cause=leak), drop=["cause"]).cohort.X
        assert "cause" in load(table.assign(cause=leak), keep=["cause"]).cohort.X


def test_strong_or_unique_measurements_are_features():
    cohort = load_dataset("breast-cancer")
    assert not any(
        giveaway(values, cohort.y.to_numpy() == 1) or is_identifier(n, values) for n, values in cohort.X.items()
    )
    assert not is_identifier("air_time", pd.Series(np.random.default_rng(0).permutation(10**5)[:170], dtype=float))
    assert not is_identifier("lipid", pd.Series(np.arange(200.0) % 90))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "statsu"}, r"Did you mean 'status'\?"),
        ({"target": "ward"}, "3 classes.*--positive"),
        ({"target": "weight"}, "160 different values"),
        ({"positive": "dead"}, r"never 'dead'\. Its classes are: lived \(112\), died \(40\)"),
        ({"time": "weight"}, "go together"),
        ({"time": "<b>crp</b> $x$", "horizon": 1.0, "positive": "died"}, "Every patient needs a follow-up time"),
        ({"drop": ["ward"], "keep": ["ward"]}, "two roles"),
        ({"group": "ward"}, "Only 3 separate patients or groups"),
        ({"by": "wards"}, "Did you mean 'ward'"),
    ],
)
def test_a_mistake_is_named(load, options, message):
    with pytest.raises(InputError, match=message):
        load(hospital_export(), **options)


def test_too_few_events_are_refused_with_their_count(load):
    with pytest.raises(InputError, match="Only 7 patients are with the outcome"):
        load(hospital_export(28))


@pytest.mark.parametrize("censored", ["", "0"])
def test_follow_up(load, censored):
    ended = np.resize(["heart", "cancer", censored, censored], 160)
    table = hospital_export().assign(status=ended, days=np.arange(160) % 7 * 10, dead=ended != censored)
    cohort = load(table, positive="heart", time="days", horizon=35).cohort
    assert not {"days", "dead"} & set(cohort.X) and cohort.follow_up["event"][:4].tolist() == [1, 2, 0, 0]
    np.testing.assert_array_equal(cohort.y[:6], [1, np.nan, np.nan, np.nan, 0, 0])


def test_with_nobody_censored_a_flag_is_still_a_feature(load):
    table = hospital_export().assign(
        status=np.resize(["heart", "cancer"], 160), days=np.arange(160) % 7, male=np.arange(160) % 3 == 0
    )
    assert "male" in load(table, positive="heart", time="days", horizon=3).cohort.X


@pytest.mark.parametrize("options", [{}, {"drop": ["Patient ID"]}, {"group": "Patient ID"}])
def test_a_patients_rows_and_copies_never_straddle_a_split(load, options):
    table = hospital_export().assign(**{"Patient ID": np.arange(160) // 2 + 500})
    table = pd.concat([table, table[:30].assign(**{"Patient ID": np.arange(30)})], ignore_index=True)
    own = load(table, **options)
    assert any("same 'Patient ID'" in note for note in own.notes)
    person = (
        pd.Series(np.r_[np.arange(160) // 2, np.arange(30) // 2], index=own.cohort.X["weight"]).groupby(level=0).first()
    )
    task = Task(own.cohort, 0)
    parts = [(fold.X, fold.held_out) for fold in folds(own.cohort)] + [
        (task.pretraining, task.rows.iloc[task.split.test])
    ]
    parts += [
        (own.cohort.X.iloc[train], own.cohort.X.iloc[test]) for train, test in Patients.of(own.cohort).folds(5, 0)
    ]
    assert all(set(person[train["weight"]]).isdisjoint(person[test["weight"]]) for train, test in parts)


@given(st.lists(st.tuples(st.integers(-1, 5), st.integers(-1, 5)), min_size=1, max_size=12))
def test_rows_that_share_any_code_share_a_group(codes):
    keys = list(np.array(codes).T)
    groups = np.arange(len(codes)) if (tied := tie_rows(keys)) is None else tied
    assert all(len(set(groups[key == code])) == 1 for key in keys for code in set(key) - {-1})
    assert all((groups == groups[row]).sum() == 1 for row, pair in enumerate(codes) if pair == (-1, -1))


@pytest.mark.slow
def test_the_sample_files(real_data):
    samples = real_data / "samples"
    with pytest.raises(InputError, match="'LET_IS' gives the outcome away"):
        load_own(FileOptions(str(samples / "mi_complications.csv"), "RAZRIV"))
    assert "ID" not in load_own(FileOptions(str(samples / "mi_complications.csv"), "RAZRIV", drop=["LET_IS"])).cohort.X
    own = load_own(FileOptions(str(samples / "flchain.csv"), "chapter", "Circulatory", time="futime", horizon=2922))
    np.testing.assert_array_equal(own.cohort.y, load_dataset("flchain").y)
    assert not {"futime", "death"} & set(own.cohort.X)
