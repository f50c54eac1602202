"""One seed gives one result, whatever the instruction set, the threads and the number wanted."""

import itertools
import re
from random import Random

import numpy as np
import pytest

from random_jobs import listed_job
from rules import LOPSIDED, PLANE, table_file, two_step

MACHINES = list(itertools.product(["portable", "avx2", "avx512"], [1, 2, 5]))
FILES = {
    "lopsided.yaml": table_file(LOPSIDED),
    "three-states.yaml": table_file(two_step(PLANE)),
    "listed.yaml": listed_job(Random("seeds")).model,
}
# Threads share the steps of one sample from about five million cells.
HUGE_JOBS = {
    "huge torus": "parallel-ising -p beta=0.05 --torus=2401x2403",
    "huge box": "three-states.yaml --box=1..2401,1..2403",
    "huge pairs": "lopsided.yaml --ring=5500001 --method=pairs",
    "huge list": "majority --ring=19",
    "huge cone": "lopsided.yaml --window=1..5500001",
}
# Each job, with a number of samples that spans several batches and ends inside one.
JOBS = {
    "small box": ("majority --box=-4..4", 40_001),
    "medium ring": ("lopsided.yaml --ring=301", 1_300),
    "large ring": ("lopsided.yaml --ring=9001", 23),
    "large box": ("parallel-ising -p beta=0.2 --box=-50..50,0..90 --boundary=0.3,0.7", 11),
    "small window": ("lopsided.yaml --box=-1000..1000 --window=0..3", 1_300),
    "small cone": ("lopsided.yaml --window=-2..2", 5_001),
    "large cone": ("parallel-ising -p beta=0.15 --window=0..99,0..130", 7),
    "listed cells": ("listed.yaml", 40_001),
    "pairs": ("majority -p alpha=0.7 --box=-10..10", 9_001),
    "triples on a cone": ("lopsided.yaml --window=-2..2 --method=triples", 5_001),
    "sets": ("majority --ring=7", 3_001),
    "sets on a cone": ("lopsided.yaml --window=0..1 --method=sets", 301),
    "three states": ("three-states.yaml --torus=3x4", 20_001),
    "three states, large": ("three-states.yaml --box=0..99,0..100", 11),
}
CASES = [
    *(pytest.param(*job, id=name) for name, job in JOBS.items()),
    *(pytest.param(job, 2, id=name, marks=pytest.mark.heavy) for name, job in HUGE_JOBS.items()),
]


@pytest.fixture(autouse=True)
def _model_files(epca):
    for name, text in FILES.items():
        epca.save(text, name)


@pytest.mark.parametrize(("job", "n"), CASES)
def test_samples_do_not_depend_on_the_machine(epca, job, n):
    first, *others = (epca.sample(f"{job} --threads={t}", n=n, isa=isa) for isa, t in MACHINES)
    for machine, samples in zip(MACHINES[1:], others, strict=True):
        assert np.array_equal(samples, first), machine


def test_threads_that_share_one_sample(epca):
    """Light enough for the thread sanitizer."""
    alone, shared = (epca.sample(f"{HUGE_JOBS['huge torus']} --threads={t}", n=1) for t in (1, 5))
    assert np.array_equal(alone, shared)


@pytest.mark.parametrize(("job", "n"), CASES)
def test_the_first_samples_do_not_depend_on_the_number_wanted(epca, job, n):
    samples = epca.sample(job, n=n)
    for fewer in {1, n // 2, n - 1}:
        assert np.array_equal(epca.sample(job, n=fewer), samples[:fewer])
    assert not np.array_equal(epca.sample(job, n=n, seed=2), samples)


@pytest.mark.parametrize("name", ["small box", "large ring", "small cone"])
def test_estimates_do_not_depend_on_the_machine(epca, name):
    job, n = JOBS[name]
    observe = "--observe 'x[0] == x[1]' --observe 'exp(mean(x[0] * x[1])) / 3'"
    estimate = f"estimate {job} {observe} -n {n} --seed 1 --json"
    outputs = {epca.run(f"{estimate} --threads={t}", isa=isa).stdout for isa, t in MACHINES}
    assert len(outputs) == 1


def test_a_drawn_seed_is_reported_and_repeats_the_run(epca):
    job = "sample noisy-xor -p epsilon=0.4 --ring=64 -n 4"
    first, second = epca.run(job), epca.run(job)
    assert first.stdout != second.stdout
    seed = re.search(r"seed\D*(\d+)", first.stderr, re.IGNORECASE)[1]
    assert epca.run(f"{job} --seed {seed}").stdout == first.stdout
