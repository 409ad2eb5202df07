import gzip
import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pgmpy.inference import VariableElimination
from pgmpy.structure_score import BIC

from riga_mieo import learn_network
from riga_mieo.riga.bic import family_bic
from riga_mieo.riga.discretise import MAX_STATES, Discretiser
from riga_mieo.riga.network import NetworkLearner
from riga_mieo.riga.search import tabu_search


def random_states(seed, rows, nodes):
    "Each column copies an earlier one, the sum of two, or noise, from row to row."
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 5, nodes)
    states = rng.integers(sizes, size=(rows, nodes))
    for node in range(1, nodes):
        causes = states[:, rng.integers(node, size=2)].sum(axis=1) % sizes[node]
        states[:, node] = np.where(rng.random(rows) < rng.random(), causes, states[:, node])
    return states.astype(np.uint8), sizes


def total_bic(states, sizes, parents):
    return sum(family_bic(states, sizes, node, family) for node, family in enumerate(parents))


def acyclic(parents):
    return nx.is_directed_acyclic_graph(nx.DiGraph([(p, c) for c, family in enumerate(parents) for p in family]))


@pytest.fixture
def chain():
    rng = np.random.default_rng(0)
    smoker, old = rng.random((2, 3000)) < 0.4
    ill = rng.random(3000) < 0.05 + 0.4 * smoker + 0.4 * old
    marker = rng.normal(size=3000) + 2 * ill
    return pd.DataFrame(
        {"smoker": smoker, "old": old, "ill": ill, "marker": marker, "noise": rng.choice([*"abc"], 3000)}
    )


@given(st.integers(0, 999), st.integers(5, 700), st.integers(1, 70), st.sampled_from([None, 0, 1, 2]))
def test_the_running_score_is_the_true_score_of_a_legal_graph(seed, rows, nodes, limit):
    states, sizes = random_states(seed, rows, nodes)
    parents, trace = tabu_search(states, sizes, limit, patience=15, seed=seed)
    assert acyclic(parents) and (limit is None or max(map(len, parents)) <= limit)
    gain = total_bic(states, sizes, parents) - total_bic(states, sizes, [[]] * nodes)
    assert gain == pytest.approx(trace.max(), abs=1e-4)


@settings(max_examples=20)
@given(st.integers(0, 999))
def test_no_single_move_improves_the_result(seed):
    states, sizes = random_states(seed, 400, 7)
    parents, _ = tabu_search(states, sizes, patience=5, seed=seed)
    best = total_bic(states, sizes, parents)
    for a, b in itertools.permutations(range(7), 2):
        toggled = [set(family) ^ {a} if node == b else set(family) for node, family in enumerate(parents)]
        reversed_ = [family | {b} if node == a else family for node, family in enumerate(toggled)]
        for moved in [toggled, reversed_] if a in parents[b] else [toggled]:
            assert not acyclic(moved) or total_bic(states, sizes, [sorted(f) for f in moved]) <= best + 1e-4


def test_tabu_search_leaves_the_optimum_where_climbing_stops():
    coins = np.array(list(itertools.product([0, 1], repeat=2)) * 100, dtype=np.uint8)
    states, sizes = np.column_stack([coins, coins[:, 0] ^ coins[:, 1]]), np.array([2, 2, 2])
    assert tabu_search(states, sizes, patience=0)[0] == [[], [], []]
    assert sorted(map(len, tabu_search(states, sizes)[0])) == [0, 0, 2]


def test_the_score_is_pgmpys():
    table = pd.DataFrame(random_states(3, 900, 9)[0]).add_prefix("v")
    network = learn_network(table)
    assert network.check_model() and len(network.edges) > 3
    assert network.graph["learner"].bic(table) == pytest.approx(BIC(table).score(network))


def test_the_blanket_and_its_predictions_are_pgmpys(chain):
    network = learn_network(chain)
    learner = network.graph["learner"]
    assert set(network.nodes) == set(chain.columns)
    assert set(learner.blanket("ill")) == set(network.get_markov_blanket("ill")) == {"smoker", "old", "marker"}
    states = learner.discretiser_.transform(chain[:1])[0]
    evidence = {name: each.names[s] for name, each, s in zip(chain, learner.discretiser_.states_, states, strict=True)}
    del evidence["ill"]
    exact = VariableElimination(network).query(["ill"], evidence, show_progress=False).values
    np.testing.assert_allclose(learner.target_proba(chain[:1].drop(columns="ill"), "ill")[0], exact)


def test_constraints_hold(chain):
    edges = learn_network(chain, required=[("noise", "ill")], forbidden=[("ill", "marker"), ("marker", "ill")]).edges
    assert ("noise", "ill") in edges and not {("ill", "marker"), ("marker", "ill")} & set(edges)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"required": [("old", "ill"), ("ill", "old")]}, "cycle"),
        ({"required": [("old", "old")]}, "cycle"),
        ({"required": [("old", "ill")], "forbidden": [("old", "ill")]}, "both"),
        ({"required": [("old", "ill"), ("smoker", "ill")], "max_parents": 1}, "too many parents"),
        ({"forbidden": [("age", "ill")]}, "no column called 'age'"),
    ],
)
def test_impossible_constraints_are_refused(chain, options, message):
    with pytest.raises(ValueError, match=message):
        learn_network(chain, **options)


def test_tied_scores_are_settled_by_the_seed():
    table = pd.DataFrame(dict.fromkeys("abcdef", np.arange(200) % 3))
    assert len({tuple(learn_network(table, random_state=4).edges) for _ in range(3)}) == 1
    assert len({tuple(learn_network(table, random_state=seed).edges) for seed in range(5)}) > 1


def test_added_rows_shape_the_structure_but_not_the_states_or_the_risk(chain):
    inflated = pd.concat([chain, *[chain[chain["ill"]]] * 5])
    plain, helped = NetworkLearner().fit(chain), NetworkLearner().fit(chain, structure_rows=inflated)
    assert [s.names for s in plain.discretiser_.states_] == [s.names for s in helped.discretiser_.states_]
    assert helped.target_proba(chain, "ill")[:, 1].mean() == pytest.approx(chain["ill"].mean(), abs=0.01)


def test_every_kind_of_column_and_unseen_values_are_scored(clinic):
    X = clinic[0].assign(empty=np.nan, ident=[f"p{i}" for i in range(241)], mostly_zero=np.r_[np.zeros(221), 1:21])
    network = learn_network(X)
    learner = network.graph["learner"]
    assert network.check_model() and learner.discretiser_.sizes_[-2:].tolist() == [MAX_STATES, 2]
    assert np.isfinite(learner.score(X.assign(ward="B", smoker="pipe", pain=np.nan, empty=3.0)))


def test_the_cuts_are_the_training_rows_own():
    discretiser = Discretiser().fit(np.arange(30.0)[:, None])
    assert discretiser.transform(np.array([[-5.0], [9], [10], [19], [20], [900]])).ravel().tolist() == [
        0,
        0,
        1,
        1,
        2,
        2,
    ]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["asia", "child", "alarm", "hepar2", "andes"])
def test_known_networks_are_recovered(real_data, name):
    from pgmpy.readwrite import BIFReader

    truth = BIFReader(
        string=gzip.decompress((real_data / "networks" / f"{name}.bif.gz").read_bytes()).decode()
    ).get_model()
    table = truth.simulate(10_000, seed=0, show_progress=False)[sorted(truth.nodes)]
    learnt = learn_network(table)
    true, found = ({frozenset(edge) for edge in network.edges} for network in (truth, learnt))
    assert len(true & found) / len(found) >= 0.75 and len(true & found) / len(true) >= 0.55
    assert learnt.graph["learner"].bic(table) >= 1.01 * BIC(table).score(truth)
