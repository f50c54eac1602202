"""Confidence intervals cover the truth at their stated rate."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from evidence import THRESHOLD, rate_within
from rules import table_file
from solver import Rule

CELLS, RUNS = 200, 40
LEVELS = [0.8, 0.95, 0.99]
# Counts are whole, so no interval misses at exactly the nominal rate. These bound the ratio.
COMMON_MISS_RATIOS = (0.9, 1.1)
RARE_MISS_RATIOS = (0, 2)


def independent_cells(epca, values, probabilities):
    """A job whose cells are independent, so that one run gives many independent intervals."""
    law = [Fraction(p) for p in probabilities.split()]
    model = epca.save(table_file(Rule(len(law), [(0,)], lambda _own, _word: law), values))
    return f"{model} --ring={CELLS}", np.array(law, float)


def intervals(epca, job, observable, n, level):
    """The arrays of means, lows, highs and standard errors."""
    observables = [observable.format(cell) for cell in range(CELLS)]
    results = [
        result
        for seed in range(RUNS)
        for result in epca.estimate(f"{job} --level={level}", *observables, n=n, seed=seed)
    ]
    return np.array(
        [[r[key] for r in results] for key in ("mean", "low", "high", "standard_error")]
    )


def coverage(low, high, truth, level, ratios):
    misses = np.count_nonzero((truth < low) | (high < truth))
    return rate_within(misses, len(low), *np.multiply(ratios, 1 - level))


@pytest.mark.heavy
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("observable", "by_state"),
    [("x[{}] == 1", [0, 1, 0]), ("x[{}]", [-2, 1, 7])],
    ids=["event", "number"],
)
def test_coverage(epca, observable, by_state, level):
    job, law = independent_cells(epca, [-2, 1, 7], "0.5 0.3 0.2")
    mean, low, high, _ = intervals(epca, job, observable, 2000, level)
    assert coverage(low, high, law @ by_state, level, COMMON_MISS_RATIOS) > THRESHOLD

    planted = mean + 0.8 * (low - mean), mean + 0.8 * (high - mean)
    assert coverage(*planted, law @ by_state, level, COMMON_MISS_RATIOS) < THRESHOLD


@pytest.mark.heavy
@pytest.mark.parametrize("level", [0.95, 0.99])
@pytest.mark.parametrize(
    "probabilities", ["0.996 0 0.004", "0.5 0.496 0.004"], ids=["alone", "among others"]
)
def test_coverage_when_a_rare_value_carries_the_mean(epca, probabilities, level):
    """One run in seven never meets the value 1000, which is what defeats the normal interval."""
    job, law = independent_cells(epca, [0, 1, 1000], probabilities)
    truth = law @ [0, 1, 1000]
    mean, low, high, error = intervals(epca, job, "x[{}]", 500, level)
    assert coverage(low, high, truth, level, RARE_MISS_RATIOS) > THRESHOLD

    half = stats.norm.isf((1 - level) / 2) * error
    assert coverage(mean - half, mean + half, truth, level, RARE_MISS_RATIOS) < THRESHOLD


@pytest.mark.parametrize("n", [1, 10, 5000])
@pytest.mark.parametrize("level", [None, 0.5, 0.999])
def test_an_event_gets_wilsons_interval(epca, level, n):
    job = "majority --box=-2..2" + (f" --level={level}" if level else "")
    for result in epca.estimate(job, "x[0] == x[1]", "x[0] and x[1] and x[2]", n=n):
        successes = round(result["mean"] * n)
        wilson = stats.binomtest(successes, n).proportion_ci(level or 0.95, method="wilson")
        assert (result["low"], result["high"]) == pytest.approx(wilson, abs=1e-9)


def test_a_number_gets_the_normal_interval_in_the_long_run(epca):
    job, law = independent_cells(epca, [-2, 1, 7], "0.5 0.3 0.2")
    n, values = 100_000, np.array([-2, 1, 7])
    [result] = epca.estimate(job, "x[0]", n=n)
    error = np.sqrt((law @ values**2 - (law @ values) ** 2) / n)
    assert result["standard_error"] == pytest.approx(error, rel=0.02)
    for half in (result["high"] - result["mean"], result["mean"] - result["low"]):
        assert half == pytest.approx(stats.norm.isf(0.025) * error, rel=0.03)


@pytest.mark.parametrize("n", [1, 1000])
def test_equal_samples_do_not_give_an_interval_of_zero_width(epca, n):
    job, _ = independent_cells(epca, [0, 1, 1000], "0.000000001 0.999999998 0.000000001")
    [result] = epca.estimate(job, "x[0]", n=n)
    assert 0 <= result["low"] < result["mean"] == 1 < result["high"] <= 1000
