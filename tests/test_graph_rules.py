"""Rules at nodes that have too many cases to list: hubs, huge weights, and faults."""

from random import Random

import pytest

from command import BAD_INPUT
from evidence import THRESHOLD, event_agreement
from gibbs import Network, random_network


def star(leaves):
    return Network(leaves + 1, [(0, leaf, 1) for leaf in range(1, leaves + 1)])


def dense_network(fields):
    rng = Random(1)
    return Network(100, random_network(rng, 100, 0.2, rng.random).edges, fields)


@pytest.mark.parametrize("command", ["sample", "check", "simulate --steps 1"])
@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{probability: h + weight(1) / 1e6, next: 1}", "probability"),
        ("{probability: exp(h + weight(1) / 1e6 - 1), next: 1}", "probability"),
        ("{probability: 1/2, next: h + (weight(1) > 1e6)}", "not a state"),
    ],
)
def test_a_fault_at_one_late_node(epca, command, entry, cause):
    model = epca.save(f"states: [0, 1]\nparameters: {{h: 0}}\nrule: [{entry}, {{next: 0}}]")
    graph = dense_network([7 * (node == 90) for node in range(100)]).save(epca)
    message = epca.run(f"{command} {model} {graph} --seed 1", exits=[BAD_INPUT]).stderr
    assert cause in message
    assert "'n90'" in message


@pytest.mark.heavy
@pytest.mark.parametrize("leaves", [5000, 20_000])
def test_a_counting_rule_at_a_hub(epca, leaves):
    """A leaf hardly feels the hub, and spends 100, 2 and 5 steps in its three states."""
    (result,) = epca.estimate(
        f"sirs -p infection=0.0001 {star(leaves).save(epca)}", "x[n1] == I", n=4000
    )
    assert event_agreement(result, 2 / 107) > THRESHOLD


@pytest.mark.heavy
def test_a_vote_at_a_hub(epca):
    """The leaves see only the hub, and each disagrees with its last state with chance q."""
    samples = epca.sample(f"majority-vote -p q=0.3 {star(3000).save(epca)}", n=2000)
    agreeing = samples[:, 1::2] == samples[:, 2::2]
    assert event_agreement({"mean": agreeing.mean(), "samples": agreeing.size}, 0.58) > THRESHOLD


def test_a_field_too_large_to_write_out(epca):
    graph = Network(3, [(0, 1, 30_000), (1, 2, 0.5)]).save(epca)
    first, second = epca.estimate(
        f"ising -p beta=1 {graph} --pin n0=1", "x[n1]", "x[n2] == 1", n=20_000
    )
    assert first["mean"] == 1
    assert event_agreement(second, 0.7310585786) > THRESHOLD


def test_close_points_of_a_sweep_have_their_own_streams(epca):
    job = f"estimate ising {dense_network([]).save(epca)} -p beta=0.01,0.0100000001 -n 50 --seed 1"
    first, _, second, _ = epca.json(job)["results"]
    assert first["mean"] != second["mean"]


def test_a_parameter_that_the_nodes_override(epca):
    graph = dense_network([0.5] * 100).save(epca)
    (result, _) = epca.json(f"estimate ising -p beta=0.01 {graph} -n 1")["results"]
    assert result["parameters"] == {"beta": 0.01}
    for misuse in ("-p h=1", "--observe h"):
        assert "'h'" in epca.run(f"estimate ising {graph} {misuse}", exits=[BAD_INPUT]).stderr


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        ("majority --graph g.txt", "apart"),
        ("ising --graph loop.txt", "self-loop"),
        ("m.yaml", "--graph"),
    ],
)
def test_a_model_that_does_not_fit(epca, job, cause):
    epca.save("a b", "g.txt"), epca.save("a b\nb b", "loop.txt")
    epca.save("states: [0, 1]\nrule: [{next: count(1) > 0}]", "m.yaml")
    assert cause in epca.run(f"sample {job}", exits=[BAD_INPUT]).stderr
