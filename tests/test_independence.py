"""Samples are independent across lanes, batches and seeds."""

import numpy as np
import pytest

from evidence import THRESHOLD, independence
from rules import PRODUCT, table_file

# Under the product measure all cells of all samples are independent and alike, so one test
# covers every lag between samples, the powers of two included, at every shift between cells.
MATCHING = "--boundary=2/3,1/3"
JOBS = {
    "small box": (f"--box=1..9 {MATCHING}", 50_625),
    "medium box": (f"--box=1..225 {MATCHING}", 2_025),
    "large box": (f"--box=1..8505 {MATCHING}", 75),
    "small cone": ("--window=1..9", 50_625),
    "large cone": ("--window=1..8505", 75),
}


def product_samples(epca, job, seed=1):
    options, n = JOBS[job]
    return epca.sample(f"{epca.save(table_file(PRODUCT))} {options}", n=n, seed=seed)


@pytest.mark.parametrize("job", JOBS)
def test_samples_of_one_seed(epca, job):
    assert independence(product_samples(epca, job)) > THRESHOLD


@pytest.mark.heavy
@pytest.mark.parametrize("other", [0, 2, 2**32 + 1])
@pytest.mark.parametrize("job", JOBS)
def test_samples_of_two_seeds(epca, job, other):
    assert independence(product_samples(epca, job), product_samples(epca, job, other)) > THRESHOLD


@pytest.mark.heavy
@pytest.mark.parametrize(
    "job", ["majority --box=-4..4", "eca -p rule=232 -p alpha=0.1 -p epsilon=0.02 --ring=3"]
)
def test_a_slow_chain_leaves_no_memory_between_samples(epca, job):
    samples = epca.sample(job, n=759_375)
    assert independence(samples[:, 1]) > THRESHOLD
    assert independence(samples[:, 1] == samples[:, 2]) > THRESHOLD


def test_no_sample_comes_twice(epca):
    job = "noisy-xor -p epsilon=0.4 --ring=64"
    samples = np.concatenate([epca.sample(job, n=100_000, seed=seed) for seed in (1, 2)])
    assert len(np.unique(np.packbits(samples, axis=1).view(np.uint64))) == len(samples)


@pytest.mark.parametrize("lag", [1, 64, 512, 16_384])
def test_a_planted_echo_is_caught(epca, lag):
    samples = product_samples(epca, "small box")
    echoes = np.arange(lag, len(samples), 37)
    samples[echoes] = samples[echoes - lag]
    assert independence(samples) < THRESHOLD


def test_a_planted_overlap_of_two_seeds_is_caught(epca):
    first, second = (product_samples(epca, "small box", seed) for seed in (1, 2))
    second[:1024] = first[-1024:]
    assert independence(first, second) < THRESHOLD
