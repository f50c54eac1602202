"""The two-point correlation against covariances worked out from an exact law."""

import itertools

import numpy as np
import pytest

from command import BAD_INPUT, NO_ANSWER
from evidence import THRESHOLD, rate_within, two_sided
from reference import parallel_ising_diagonal
from rules import LOPSIDED, table_file, tabulated

SKEW = tabulated([(1, 0), (0, -1)], "0.1 0.7 0.4 0.85")


def correlation(epca, job, distance, *, n, seed=1, **how):
    results = epca.json(f"estimate {job} --correlation={distance} -n {n} --seed {seed}", **how)
    assert [r["distance"] for r in results["results"]] == list(range(distance + 1))
    return results["results"]


def exact_law(epca, job, shape):
    _, rows = epca.solve(job)
    table = np.array(rows, float)
    return table[:, :-1].reshape(-1, *shape), table[:, -1]


def covariance(field, weights, shift, wraps):
    """Averaged over the pairs of cells that are `shift` apart."""
    shape = field.shape[1:]
    centred = np.moveaxis(field - np.tensordot(weights, field, 1), 0, -1)
    products = []
    for cell in itertools.product(*map(range, shape)):
        other = np.add(cell, shift)
        if wraps or all(other == other % shape):
            products.append(weights @ (centred[cell] * centred[tuple(other % shape)]))
    return np.mean(products)


def agreement(result, value):
    return two_sided((result["mean"] - value) / result["standard_error"])


@pytest.mark.parametrize(
    ("rule", "domain", "shape", "along"),
    [
        (LOPSIDED, "--ring=7", (7,), (1,)),
        (LOPSIDED, "--box=0..6 --boundary=1", (7,), (-2,)),
        (SKEW, "--torus=3x4", (3, 4), (1, -1)),
        (SKEW, "--box=0..2,0..2 --boundary=0", (3, 3), (0, 1)),
    ],
)
def test_against_the_exact_law(epca, rule, domain, shape, along):
    job = f"{epca.save(table_file(rule))} {domain}"
    field, weights = exact_law(epca, job, shape)
    step = ",".join(map(str, along))
    for result in correlation(epca, f"{job} --along={step}", 2, n=200_001):
        shift = np.multiply(along, result["distance"])
        assert agreement(result, covariance(field, weights, shift, "box" not in domain)) > THRESHOLD


def test_a_formula_on_a_box_where_each_cell_has_its_own_mean(epca):
    job = "majority --box=0..5 --boundary=1"
    cells, weights = exact_law(epca, job, (6,))
    field = (cells[:, :-1] == cells[:, 1:]) / 3 + cells[:, 1:]
    results = correlation(epca, f"{job} --observe '(x[0] == x[1]) / 3 + x[1]'", 4, n=1_000_000)
    for result in results:
        assert agreement(result, covariance(field, weights, result["distance"], False)) > THRESHOLD

    planted = weights @ (field**2).mean(axis=1) - (weights @ field.mean(axis=1)) ** 2
    assert agreement(results[0], planted) < THRESHOLD


def test_large_samples_are_paired_too(epca):
    job = "parallel-ising -p beta=0.2 --window=0..99,0..99 --along=1,1"
    result = correlation(epca, job, 1, n=41)[1]
    assert result["low"] < result["mean"] < result["high"]
    assert abs(result["mean"] - parallel_ising_diagonal(0.2)) < 0.015  # six standard errors
    assert correlation(epca, f"{job} --threads=5", 1, n=41)[1] == result


@pytest.mark.heavy
def test_coverage(epca):
    """Independent cells have no covariance."""
    job = "estimate noisy-xor -p epsilon=0.5 --ring=401 --correlation=200 -n 20000 --level=0.9"
    results = [r for seed in range(5) for r in epca.json(f"{job} --seed {seed}")["results"][1:]]
    misses = sum(not r["low"] <= 0 <= r["high"] for r in results)
    assert rate_within(misses, len(results), 0.05, 0.1) > THRESHOLD


def test_unresolved_samples_widen_the_interval(epca):
    job = "majority --box=0..5 --max-depth=8 --method=envelope"
    variance, neighbors = correlation(epca, job, 1, n=1000, exits=(NO_ANSWER,))
    assert (variance["mean"], variance["low"], variance["high"]) == (None, 0, 0.5)
    assert (neighbors["low"], neighbors["high"]) == (-0.5, 0.5)


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        ("hard-core --correlation=3", "--window"),
        ("hard-core --window=0..2 --correlation=3", "fit in the window"),
        ("hard-core --ring=9 --correlation=3 -n 1", "two samples"),
        ("hard-core --ring=9 --correlation=3 --along=1,1", "each axis"),
        ("hard-core --ring=9 --correlation=3 --observe 'self) + (1'", "brackets"),
        ("hard-core --ring=9 --correlation=1e9", "--correlation"),
        ("hard-core --ring=9 --along=1", "--correlation"),
    ],
)
def test_refusals(epca, job, cause):
    assert cause in epca.run(f"estimate {job}", exits=(BAD_INPUT,)).stderr


def test_the_help_lists_it_under_statistics(epca):
    sections = epca.run("estimate --help").stdout.split("\n\n")
    [section] = [each for each in sections if "--correlation D" in each]
    assert section.startswith("Statistics:")
