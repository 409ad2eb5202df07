"""Structure learning, from a table of categories to a graph, against pyAgrum, bnlearn and pgmpy."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyagrum
from pgmpy.causal_discovery import HillClimbSearch

from benchmarks.record import SEED, Line, race, timed
from riga_mieo import learn_network, load_dataset
from riga_mieo.data.networks import known_network
from riga_mieo.data.parsers import NETWORKS
from riga_mieo.riga.bic import family_bic
from riga_mieo.riga.discretise import Discretiser

PARENTS = 4
Timing = tuple[float, list[tuple[str, str]]]
BNLEARN = f"""
suppressMessages(library(bnlearn)); table <- read.csv(file("stdin"), colClasses = "factor")
cat(system.time(graph <- tabu(table, score = "bic", maxp = {PARENTS}))[["elapsed"]], t(arcs(graph)))
"""


def simulated(rows: int, nodes: int) -> pd.DataFrame:
    "Three-level columns, each with up to three parents."
    rng, states = np.random.default_rng(SEED), np.zeros((rows, nodes), dtype=int)
    for node in range(nodes):
        logits = rng.gumbel(size=(rows, 3)) + rng.normal(0, 0.5, 3)
        for parent in rng.permutation(node)[: rng.integers(4)]:
            logits += rng.normal(size=(3, 3))[states[:, parent]]
        states[:, node] = logits.argmax(axis=1)
    return pd.DataFrame(states[:, rng.permutation(nodes)])


def with_pyagrum(table: pd.DataFrame, repeats: int) -> Timing:
    def learn() -> list[tuple[str, str]]:
        learner = pyagrum.BNLearner(table)
        learner.useScoreBIC()
        learner.useNoPrior()
        learner.setMaxIndegree(PARENTS)
        learner.useGreedyHillClimbing()
        learner.setNumberOfThreads(os.cpu_count())
        return [(table.columns[tail], table.columns[head]) for tail, head in learner.learnDAG().arcs()]

    return timed(learn, repeats)


def with_bnlearn(table: pd.DataFrame, repeats: int) -> Timing:
    "Timed inside R, so that starting R and reading the table do not count."
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "tabu.R")).write_text(BNLEARN)
        csv = table.to_csv(index=False)
        runs = [subprocess.check_output(["Rscript", script], input=csv, text=True).split() for _ in range(repeats)]
    return min(float(run[0]) for run in runs), list(zip(runs[0][1::2], runs[0][2::2], strict=True))


def with_pgmpy(table: pd.DataFrame, repeats: int) -> Timing:
    search = HillClimbSearch(scoring_method="bic-d", max_indegree=PARENTS, return_type="dag", show_progress=False)
    return timed(lambda: list(search.fit(table).causal_graph_.edges))


def compare(title: str, table: pd.DataFrame, targets: dict[str, float | None]) -> Iterator[Line]:
    states = Discretiser().fit_transform(table)
    states = states[:, states.max(axis=0) > 0]  # the peers refuse a constant column
    table = pd.DataFrame(states).add_prefix("v").astype(str).astype("category")
    sizes, repeats = states.max(axis=0).astype(int) + 1, 3 if table.size < 10**6 else 1

    def bic(edges: list[tuple[str, str]]) -> float:
        families = [[int(tail[1:]) for tail, head in edges if head == name] for name in table]
        return sum(family_bic(states, sizes, node, parents) for node, parents in enumerate(families))

    ours, network = timed(partial(learn_network, table, PARENTS, SEED), repeats)
    peers = {"pyAgrum": with_pyagrum, "bnlearn": with_bnlearn, "pgmpy": with_pgmpy}
    for peer, target in targets.items():
        if peer == "bnlearn" and not shutil.which("Rscript"):
            print("Rscript is not on the PATH, so bnlearn is left out.")
            continue
        theirs, edges = peers[peer](table, repeats)
        score, to_beat = bic(list(network.edges)), bic(edges)
        job = f"tabu search, {title}, {len(table)} × {table.shape[1]}"
        yield race(job, ours, peer, theirs, target, f"BIC {score:.0f} / {to_beat:.0f}", score >= to_beat - 1e-3)


def measure() -> Iterator[Line]:
    learn_network(simulated(50, 3))  # import and compile
    small: dict[str, float | None] = {"pyAgrum": 2, "bnlearn": None}
    infarction = load_dataset("mi")
    yield from compare("simulated", simulated(8703, 360), {"pyAgrum": 20, "bnlearn": 20})
    yield from compare("simulated", simulated(1074, 95), small | {"pgmpy": 300})
    yield from compare("mi", infarction.X.assign(outcome=infarction.y), small | {"pgmpy": 300})
    for name in NETWORKS:
        yield from compare(
            name, known_network(name, 5000, SEED)[0], small | ({} if name == "andes" else {"pgmpy": 300})
        )
