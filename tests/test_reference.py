"""Estimates and sampled laws against closed forms and the results of separate programs."""

import numpy as np
import pytest

import reference
from evidence import THRESHOLD, agreement, event_agreement, fit
from rules import PRODUCT, table_file


def majority_c(epca, alpha, n, samples):
    job = f"majority -p alpha={alpha} --box=-{n}..{n}"
    return epca.estimate(job, "x[0] == x[1]", n=samples)[0]


@pytest.mark.parametrize("n", [1, 2, 4])
@pytest.mark.parametrize("alpha", ["0.3", "0.45"])
@pytest.mark.parametrize("samples", [20_000, pytest.param(5_000_000, marks=pytest.mark.heavy)])
def test_majority_on_a_small_box(epca, alpha, n, samples):
    result = majority_c(epca, alpha, n, samples)
    assert event_agreement(result, reference.MAJORITY_BOXES[alpha, n]) > THRESHOLD


@pytest.mark.heavy
@pytest.mark.parametrize(("alpha", "n"), reference.MAJORITY_LARGE_BOXES)
def test_majority_on_a_large_box(epca, alpha, n):
    result = majority_c(epca, alpha, n, 100_000)
    assert event_agreement(result, *reference.MAJORITY_LARGE_BOXES[alpha, n]) > THRESHOLD


@pytest.mark.heavy
def test_a_planted_error_in_alpha_is_caught(epca):
    result = majority_c(epca, "0.447", 4, 5_000_000)
    assert event_agreement(result, reference.MAJORITY_BOXES["0.45", 4]) < THRESHOLD


def test_the_product_measure_on_the_line(epca):
    samples = epca.sample(f"{epca.save(table_file(PRODUCT))} --window=-3..3", n=100_000)
    assert fit(samples, reference.bernoulli_law(1 / 3, 7)) > THRESHOLD


def test_noisy_xor_is_uniform_on_the_line(epca):
    samples = epca.sample("noisy-xor -p epsilon=0.25 --window=0..7", n=50_000)
    assert fit(samples, reference.bernoulli_law(1 / 2, 8)) > THRESHOLD


@pytest.mark.parametrize("cells", [1, 2, 3, 8, 12])
def test_the_markov_measure_on_a_ring(epca, cells):
    samples = epca.sample(f"{epca.save(table_file(reference.MARKOV))} --ring={cells}", n=200_000)
    assert fit(samples, reference.markov_ring_law(cells)) > THRESHOLD


@pytest.mark.parametrize("p", [0.3, pytest.param(0.6, marks=pytest.mark.heavy)])
def test_hard_core_on_the_line(epca, p):
    [result] = epca.estimate(f"hard-core -p p={p}", "x[0]", n=200_000)
    assert event_agreement(result, reference.hard_core_density(p)) > THRESHOLD


@pytest.mark.parametrize(
    ("beta", "samples"), [(0.15, 2_000), pytest.param(0.3, 20_000, marks=pytest.mark.heavy)]
)
def test_parallel_ising_on_the_plane(epca, beta, samples):
    diagonal = reference.parallel_ising_diagonal(beta)
    means = {"x[0,0]": 0, "x[0,0] * x[1,0]": 0, "x[0,0] * x[1,1]": diagonal}
    for result in epca.estimate(f"parallel-ising -p beta={beta}", *means, n=samples):
        mean = means[result["observable"]]
        assert agreement(result, mean, np.sqrt(1 - mean**2)) > THRESHOLD
