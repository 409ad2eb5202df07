from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from riga_mieo.mieo import studies, tables
from riga_mieo.mieo.search import search
from riga_mieo.mieo.settings import PRESETS
from riga_mieo.mieo.tasks import Task
from riga_mieo.study.runner import Runner

TINY = replace(PRESETS["demo"], rows=900, repeats=1, epochs=3, classifier_epochs=1, grid={"latent_size": [4, 8, 16]})


@pytest.fixture(scope="module")
def cohort():
    return studies.load(["simulated-cardiac"], TINY)[0]


def test_no_step_is_fitted_on_a_test_row_or_told_its_label(cohort):
    plan = studies.plan([cohort], TINY)
    assert len({label.study for label in plan}) == 6
    for label, head in plan.items():
        split, (encoder,) = label.task.split, head.needs
        assert not np.isin(split.test, [*head.arguments["train"], *head.arguments["validation"]]).any()
        assert not encoder.arguments["X"].index.isin(label.task.rows.index[[*split.test, *split.validation]]).any()


def test_test_rows_change_nothing_that_the_search_chooses(cohort):
    task = Task(cohort, 0)
    spoilt = cohort.X.copy()
    spoilt.loc[task.rows.index[task.split.test[1:]]] *= -3
    clean, changed = (
        search(Task(replace(cohort, X=X), 0), TINY, Runner(1, progress=False)) for X in (cohort.X, spoilt)
    )
    assert tables.trials([clean]).equals(tables.trials([changed]))
    assert clean.chosen.validation == max(trial.validation for trial in clean.trials)
    for model, (point, result) in clean.best.items():
        same = result["score"] == changed.best[model][1]["score"]
        assert point == changed.best[model][0] and np.delete(same, task.split.test[1:]).all() and not same.all()

    test = tables.table1([clean]).query("split == 'test' and model == 'ANN'").set_index("row")
    called, truth = clean.best["ANN"][1]["score"][task.split.test] > 0.5, task.y[task.split.test] == 1
    assert test.loc["macro avg", "recall"] == pytest.approx((called[truth].mean() + 1 - called[~truth].mean()) / 2)
    assert test.loc["class 1", ["support", "paper_recall"]].tolist() == [truth.sum(), 0.47]


def test_every_method_has_as_many_candidates_and_budgets_include_validation(cohort):
    plan = studies.plan([cohort], TINY)
    assert set(Counter(label.method for label in plan if label.study == "comparison").values()) == {4}
    for label, head in plan.items():
        if label.study == "labels":
            assert len(head.arguments["y"]) + len(head.arguments["answers"]) == label.amount


def test_the_candidate_is_chosen_on_validation_rows(cohort):
    task = Task(cohort, 0)
    results = {
        studies.Label(task, "comparison", "ANN", 0, 0): {"validation": 0.6, "score": task.y.astype(float)},
        studies.Label(task, "comparison", "ANN", 0, 1): {"validation": 0.7, "score": 1.0 - task.y},
    }
    assert tables.test_scores(results)["AUC"].tolist() == [0]
