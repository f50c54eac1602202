"""The whole sampled law of random small models, against the dense solver."""

from fractions import Fraction
from functools import partial
from random import Random

import pytest

import random_jobs
from command import DONE, NO_ANSWER
from evidence import THRESHOLD, fit, uniformity
from random_jobs import FAMILIES
from rules import majority, perturbed, table_file, tabulated
from solver import box, solve

SAMPLES = 200_000
FEW_AND_MANY = [
    pytest.param(range(6), id="few"),
    pytest.param(range(6, 150), id="many", marks=pytest.mark.heavy),
]


def sample(epca, job, seed, limit="", **how):
    return epca.sample(f"{epca.save(job.model)} {job.options} {limit}", n=SAMPLES, seed=seed, **how)


@pytest.mark.parametrize("seeds", FEW_AND_MANY)
@pytest.mark.parametrize("family", FAMILIES)
def test_models_that_must_coalesce(epca, family, seeds):
    p_values = []
    for seed in seeds:
        job = FAMILIES[family](Random(f"{family} {seed}"))
        p_values.append(fit(sample(epca, job, seed), job.law()))
        assert p_values[-1] > THRESHOLD
    assert uniformity(p_values) > THRESHOLD


@pytest.mark.parametrize("seeds", FEW_AND_MANY)
def test_a_shallow_search_takes_the_backward_scheme(epca, seeds):
    p_values = []
    for seed in seeds:
        job = list(FAMILIES.values())[seed % len(FAMILIES)](Random(f"shallow {seed}"))
        unlimited = f"{epca.save(job.model)} {job.options} --method=envelope"
        # Deep enough for every sample, and nearly always too few blocks for the read-once scheme.
        depth = 2 * epca.record(unlimited, n=SAMPLES, seed=seed + 1000)["depth"]["max"]
        shallow = f"{unlimited} --max-depth={depth}"
        if epca.record(shallow, n=1, seed=seed)["scheme"] == "backward":
            p_values.append(fit(epca.sample(shallow, n=SAMPLES, seed=seed), job.law()))
            assert p_values[-1] > THRESHOLD
    assert len(p_values) >= len(seeds) / 2
    assert uniformity(p_values) > THRESHOLD


@pytest.mark.parametrize("seeds", FEW_AND_MANY)
def test_any_model_gets_the_right_answer_or_none(epca, seeds):
    answered = 0
    for seed in seeds:
        job = random_jobs.unconstrained_job(Random(f"unconstrained {seed}"))
        samples = sample(epca, job, seed, "--max-depth=1000", exits=(DONE, NO_ANSWER))
        if samples is not None:
            assert fit(samples, job.law()) > THRESHOLD
            answered += 1
    assert answered >= len(seeds) / 3


@pytest.mark.heavy
def test_a_slight_planted_bias_shows_in_the_p_values_together(epca):
    slightly_off = partial(perturbed, noise=Fraction(1, 250))
    p_values = []
    for seed in range(150):
        job = FAMILIES["tori"](Random(f"planted {seed}"), written_as=slightly_off)
        p_values.append(fit(sample(epca, job, seed), job.law()))
    assert uniformity([p for p in p_values if p > THRESHOLD]) < THRESHOLD


def test_a_planted_bias_fails_the_fit(epca):
    model = epca.save(table_file(perturbed(majority("0.45"), Fraction(1, 50))))
    samples = epca.sample(f"{model} --box=-1..1", n=SAMPLES)
    assert fit(samples, solve(box(majority("0.45"), range(-1, 2)))) < THRESHOLD


def test_one_impossible_sample_fails_the_fit(epca):
    never_two_ones = tabulated([0, 1], "0 1/2 0 0")
    law = solve(box(never_two_ones, range(3)))
    samples = epca.sample(f"{epca.save(table_file(never_two_ones))} --box=0..2", n=SAMPLES)
    assert fit(samples, law) > THRESHOLD
    samples[0] = [0, 1, 1]
    assert fit(samples, law) < THRESHOLD


def test_a_window_may_hold_boundary_cells(epca):
    """They were drawn at the last step, so they are independent of the cells inside."""
    samples = epca.sample("majority --box=0..2 --boundary=1/4,3/4 --window=0..3", n=SAMPLES)
    inside = solve(box(majority("0.45"), range(3), boundary=[1 / 4, 3 / 4]))
    assert fit(samples, inside[..., None] * [1 / 4, 3 / 4]) > THRESHOLD
