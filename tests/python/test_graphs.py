"""Graphs and pins in Python give what the command gives."""

import gc
import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from epca import Graph, InputError, Model, Ring, load

ISING = load("ising", beta=0.2)
FIELDS = [0.5, -0.1, 0, 1e-7]
MATRIX = np.array([[0, 0.1, -1, 0], [0.1, 0, 0, 0.7], [-1, 0, 0, 1], [0, 0.7, 1, 0]])


def test_every_source_gives_the_samples_of_the_command(epca):
    network = nx.from_numpy_array(MATRIX)
    nx.set_node_attributes(network, dict(enumerate(FIELDS)), "h")
    edges, nodes = epca.folder / "edges.txt", epca.folder / "nodes.csv"
    nx.write_edgelist(network, edges)
    pd.DataFrame({"h": FIELDS}).to_csv(nodes)
    expected = epca.sample(f"ising -p beta=0.2 --graph {edges} --nodes {nodes} --pin 2=-1", n=500)
    values = {"h": FIELDS}
    for graph in [
        Graph(network, values="h"),
        Graph(network, values={"h": dict(reversed(list(enumerate(FIELDS))))}),
        Graph(MATRIX, values=values),
        Graph(MATRIX.tolist(), values=values),
        Graph(MATRIX.astype(np.float32), values=values),
        Graph(np.triu(MATRIX), directed=False, values=values),
        Graph(sparse.csc_array(MATRIX), values=values),
        Graph(pd.DataFrame(MATRIX), values=pd.DataFrame(values)),
        Graph(edges, values=nodes),
        Graph(str(edges), values=values),
    ]:
        assert not graph.directed
        for each in graph, pickle.loads(pickle.dumps(graph)):
            assert (ISING.sample(each, n=500, seed=1, pin={2: -1}) == expected).all()


@pytest.mark.parametrize("weight", [0.1, 1 / 3, 2**-44, 0.1 + 0.2, 5e-324, 1e-300, 0.375])
def test_an_entry_is_the_edge_from_its_row_and_means_its_shortest_decimal(weight):
    model = Model.from_text("states: [0, 1]\nrule: [{probability: weight(1), next: 1}, {next: 0}]")
    for graph in (
        Graph(np.array([[0, weight], [0, 0]])),
        Graph(nx.DiGraph([(0, 1, {"weight": weight})])),
    ):
        assert graph.directed
        means = model.solve(graph, "x[1]", pin={0: 1}, solver="rational").means
        assert means == {"x[1]": Fraction(repr(weight))}


def test_results_name_their_cells_by_the_nodes():
    graph, pin = Graph(nx.grid_2d_graph(2, 2)), {(0, 1): 1}
    assert graph.nodes == ((0, 0), (0, 1), (1, 0), (1, 1))
    solution = ISING.solve(graph, pin=pin, window=(1, 2))
    assert solution.cells == graph.nodes[1:3]
    assert solution.law[0].sum() == 0
    run = ISING.simulate(graph, 3, start=np.zeros(4), changes={(1, 1): 1}, pin=pin, seed=1)
    assert run.cells == ISING.simulate(graph, 3, burn_in=1, each=False).cells == graph.nodes
    assert run.frames[0, 0].tolist() == [0, 1, 0, 1]
    assert ISING.estimate("x['(0, 1)']", graph, n=10, pin=pin).mean == 1
    assert ISING.check(graph, pin=pin).pca.verdict == "ergodic"


def test_the_record_leaves_out_what_the_nodes_override():
    graph = Graph(MATRIX, values={"h": FIELDS})
    for result in ISING.solve(graph), ISING.estimate("x[0]", graph, n=9):
        assert result.record["parameters"] == {"beta": "0.2"}


def test_pins_on_a_lattice_and_in_a_sweep():
    table = load("majority").sweep(k=[0, 1]).solve(Ring(5), "x[0]", pin={"k": 1})
    assert table.mean[0] == pytest.approx(1)
    assert table.mean[1] < 0.9


def test_an_envelope_lists_the_nodes():
    envelope = load("majority-vote").envelope(graph=Graph(nx.path_graph("abc")), pin={"a": 1})
    assert envelope.cells == ("a", "b", "c")


def test_batches_keep_their_model_and_graph():
    batches = load("ising", beta=0.2).batches(Graph(MATRIX), n=2000, size=500, seed=1)
    gc.collect()
    assert (np.concatenate(list(batches)) == ISING.sample(Graph(MATRIX), n=2000, seed=1)).all()


def test_a_boolean_network_survives_its_text():
    model = Model.from_text("targets, factors\na, !b\nb, a & signal\n", epsilon=0.1)
    assert model.cells == ("a", "b", "signal")
    twins = model, pickle.loads(pickle.dumps(model)), Model.from_text(model.text, epsilon=0.1)
    assert len({twin.sample(n=100, seed=1, pin={"signal": 1}).tobytes() for twin in twins}) == 1


@pytest.mark.parametrize(
    ("source", "values", "cause"),
    [
        (np.ones((2, 3)), None, "square"),
        (np.array([[0, np.nan], [1, 0]]), None, "finite"),
        (np.eye(2) * 1j, None, "real"),
        (np.empty((0, 0)), None, "no nodes"),
        (MATRIX, {"h": [1, 2]}, "4 nodes"),
        (nx.path_graph(2), "h", "no value of h"),
        (nx.Graph([(1, "1")]), None, "two nodes"),
        (nx.MultiGraph([(0, 1, {"weight": 2}), (0, 1)]), None, "parallel edges"),
        ("absent.txt", None, "absent.txt"),
    ],
)
def test_refusals(source, values, cause):
    with pytest.raises(InputError, match=cause):
        Graph(source, values=values)


def test_only_networkx_takes_a_weight():
    with pytest.raises(InputError, match="keeps its weights"):
        Graph(MATRIX, weight=None)
