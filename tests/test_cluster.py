"""Real processes: a Dask cluster on loopback, a run killed outright, and two runs on one store."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from riga_mieo import MIEO, load_dataset
from riga_mieo.mieo.classify import ANNClassifier
from riga_mieo.mieo.tasks import Task
from riga_mieo.study.runner import Runner
from riga_mieo.study.store import Store

pytestmark = pytest.mark.slow


def study():
    tasks = [Task(load_dataset("breast-cancer"), seed) for seed in range(8)]
    heads = {t: (ANNClassifier(epochs=3, random_state=0), t.encoder(MIEO(epochs=8, random_state=0))) for t in tasks}
    return {task.seed: task.head(*parts) for task, parts in heads.items()}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return Runner(1, store=Store(tmp_path_factory.mktemp("serial")), progress=False).run(study())


def assert_same(results, expected):
    for seed, result in expected.items():
        np.testing.assert_array_equal(results[seed]["score"], result["score"])


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stored():
    return len(list(Store().folder.glob("*.npz")))


@pytest.fixture
def start():
    "Starts Python processes, each in a group of its own, and kills the groups afterwards."
    started = []

    def start(*arguments, **options):
        started.append(subprocess.Popen([sys.executable, *arguments], start_new_session=True, **options))
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def local_run(start, jobs):
    code = f"from test_cluster import *; Runner({jobs}, progress=False).run(study())"
    return start("-c", code, cwd=Path(__file__).parent)


def test_a_cluster_with_no_shared_disk_survives_losing_a_worker(start, tmp_path, expected):
    from distributed import Client, LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, processes=True) as cluster:
        (elsewhere := tmp_path / "worker").mkdir()
        options = [cluster.scheduler_address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        environment = os.environ | {"RIGA_MIEO_CACHE": str(elsewhere / "cache")}
        workers = [
            start("-m", "distributed.cli.dask_worker", *options, cwd=elsewhere, env=environment) for _ in range(2)
        ]
        with Client(cluster) as client:
            client.wait_for_workers(2, timeout=120)
        killed_at = []

        def kill_midway():
            wait_until(lambda: stored() >= 4)
            workers[0].kill()
            killed_at.append(stored())

        threading.Thread(target=kill_midway, daemon=True).start()
        results = Runner(scheduler=cluster.scheduler_address, progress=False).run(study())
    assert killed_at[0] < stored() == 16 and not (elsewhere / "cache").exists()
    assert_same(results, expected)


def test_a_run_killed_outright_resumes(start, expected):
    process = local_run(start, jobs=2)
    wait_until(lambda: stored() >= 3)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    finished, runner = stored(), Runner(1, progress=False)
    assert_same(runner.run(study()), expected)
    assert 0 < runner.computed == 16 - finished


def test_two_runs_share_one_store(start, expected):
    assert [process.wait(300) for process in [local_run(start, jobs=1), local_run(start, jobs=1)]] == [0, 0]
    runner = Runner(1, progress=False)
    assert_same(runner.run(study()), expected)
    assert runner.computed == 0 and len(list(Store().folder.iterdir())) == 16
