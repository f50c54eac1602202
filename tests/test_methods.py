"""The methods that reach past the envelope, and the default's choice among them."""

from random import Random

import numpy as np
import pytest

import random_jobs
import reference
from command import BAD_INPUT, DONE, NO_ANSWER
from evidence import THRESHOLD, event_agreement, fit, uniformity
from random_rules import random_floor, random_rule
from rules import PRODUCT, majority, table_file
from solver import solve, torus

SAMPLES = 30_000
BLOCKS = ["pairs", "triples", "quadruples"]
FEW_AND_MANY = [
    pytest.param(range(4), id="few"),
    pytest.param(range(4, 50), id="many", marks=pytest.mark.heavy),
]


def line_job(rng, method):
    states = 2 if method == "quadruples" else rng.choice([2, 2, 3])
    rule = random_rule(rng, states, 1, random_floor(rng))
    return random_jobs.lattice_job(rng, table_file(rule), rule, range(states))


def any_job(rng, method):
    if method in BLOCKS:
        return line_job(rng, method)
    return rng.choice([random_jobs.mixture_job, random_jobs.listed_job])(rng)


@pytest.mark.parametrize("seeds", FEW_AND_MANY)
@pytest.mark.parametrize("method", [*BLOCKS, "sets"])
def test_the_whole_law_of_random_models(epca, method, seeds):
    """Odd seeds have a limit on depth that calls for the backward scheme."""
    p_values = []
    for seed in seeds:
        job = any_job(Random(f"{method} {seed}"), method)
        options = f"{epca.save(job.model)} {job.options} --method={method}"
        done = epca.run(f"sample {options} --seed 1", exits=(DONE, BAD_INPUT))
        if done.returncode == BAD_INPUT:
            assert "this method" in done.stderr
            continue
        n = SAMPLES
        if seed % 2:
            n //= 10
            options += f" --max-depth={3 * epca.record(options, n=n, seed=999)['depth']['max']}"
        p_values.append(fit(epca.sample(options, n=n, seed=seed), job.law()))
        assert p_values[-1] > THRESHOLD
    assert len(p_values) >= len(seeds) / 2
    assert uniformity(p_values) > THRESHOLD


@pytest.mark.parametrize("method", [*BLOCKS, "sets"])
def test_the_product_measure_on_the_line(epca, method):
    job = f"{epca.save(table_file(PRODUCT))} --window=-2..2 --method={method}"
    assert fit(epca.sample(job, n=5_000), reference.bernoulli_law(1 / 3, 5)) > THRESHOLD


@pytest.mark.heavy
def test_sets_on_the_plane(epca):
    job = "parallel-ising -p beta=0.15 --method=sets"
    [result] = epca.estimate(job, "x[0,0] == x[1,1]", n=10_000)
    assert event_agreement(result, (1 + reference.parallel_ising_diagonal(0.15)) / 2) > THRESHOLD


@pytest.mark.parametrize("method", [*BLOCKS, "sets"])
@pytest.mark.parametrize("domain", ["--ring=40000", "--box=0..40000", "--window=0..9000"])
def test_one_random_field_gives_one_sample(epca, method, domain):
    """This rule's envelope is exact, so all methods make one plan and draw one field."""
    job = f"hard-core -p p=0.4 {domain}"
    first, second = (epca.sample(f"{job} --method={name}", n=1) for name in ("envelope", method))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("method", ["auto", *BLOCKS, "sets"])
@pytest.mark.parametrize("domain", ["--ring=12", "--window=0..3"])
def test_a_nilpotent_rule_whose_envelope_never_forgets(epca, method, domain):
    assert not epca.sample(f"eca -p rule=8 {domain} --method={method}", n=20).any()
    epca.run(f"sample eca -p rule=8 {domain} --method=envelope", exits=[NO_ANSWER])


@pytest.mark.parametrize("cells", [3, 5, 9])
@pytest.mark.parametrize("alpha", ["0.3", "0.7"])
def test_majority_on_an_odd_ring(epca, alpha, cells):
    job = f"majority -p alpha={alpha} --ring={cells}"
    assert epca.record(job, n=1)["method"] == "sets"
    assert fit(epca.sample(job, n=SAMPLES), solve(torus(majority(alpha), cells))) > THRESHOLD


def test_a_planted_bias_fails_the_fit(epca):
    samples = epca.sample("majority -p alpha=0.33 --ring=9", n=SAMPLES)
    assert fit(samples, solve(torus(majority("0.3"), 9))) < THRESHOLD


@pytest.mark.heavy
def test_majority_on_a_ring_of_fifteen(epca):
    [result] = epca.estimate("majority --ring=15", "x[0] == x[1]", n=10_000)
    assert event_agreement(result, 0.221547445135) > THRESHOLD


@pytest.mark.heavy
def test_majority_past_the_reach_of_the_envelope(epca):
    [result] = epca.estimate("majority -p alpha=0.7 --box=-64..64", "x[0] == x[1]", n=100_000)
    assert result["method"] in BLOCKS
    assert event_agreement(result, 0.4775, 0.0003) > THRESHOLD


def test_the_default_keeps_the_envelope_where_that_is_quickest(epca):
    assert epca.record("majority -p alpha=0.3 --box=-32..32", n=1)["method"] == "envelope"


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        ("parallel-ising --method=pairs", "one-dimensional"),
        ("majority --ring=1 --method=triples", "at least 2 cells"),
        ("majority --ring=101 --method=sets", "2^101 configurations"),
        ("far.yaml --method=pairs", "past the limit"),
    ],
)
def test_a_method_that_does_not_apply_is_refused(epca, job, cause):
    rule = "rule: [{probability: 0.5, next: x and y}, {next: 1}]"
    epca.save(f"states: [0, 1]\nneighbors: {{x: -50, y: 50}}\n{rule}", "far.yaml")
    assert cause in epca.run(f"sample {job}", exits=[BAD_INPUT]).stderr
