"""Rules with many states or many neighbours, on domains whose law can still be computed."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
from scipy import stats

from evidence import THRESHOLD, fit
from random_rules import random_table
from rules import model_file, table_file
from solver import Rule, box, points, solve, stationary, torus

MOORE = [offset for offset in points([(-1, 0, 1)] * 3) if any(offset)]


@pytest.mark.parametrize(
    ("offsets", "domain", "system"),
    [
        ([(1,)], "--ring=2", lambda rule: torus(rule, 2)),
        pytest.param(
            [(0,), (1,)], "--ring=2", lambda rule: torus(rule, 2), marks=pytest.mark.heavy
        ),
        pytest.param(
            [(-1,), (1,)], "--box=0..1", lambda rule: box(rule, range(2)), marks=pytest.mark.heavy
        ),
    ],
    ids=["one neighbour", "ring", "box"],
)
def test_a_table_with_sixteen_states(epca, offsets, domain, system):
    rule = Rule(16, offsets, random_table(Random(domain), 16, len(offsets), Fraction(1, 3)))
    samples = epca.sample(f"{epca.save(table_file(rule))} {domain}", n=50_000)
    assert fit(samples, solve(system(rule))) > THRESHOLD


CYCLIC = [
    "neighbors: {left: -1, right: 1}",
    "rule:",
    "  - {probability: 1/4, next: 0}",
    "  - {probability: 1/2, next: (self + 1) % 16}",
    "  - probability: rest",
    "    next: (left + 3 * right) % 16",
]


def cyclic_law(own, word):
    law = np.zeros(16)
    np.add.at(law, [0, (own + 1) % 16, (word[0] + 3 * word[1]) % 16], [1 / 4, 1 / 2, 1 / 4])
    return law


@pytest.mark.heavy
def test_a_mixture_with_sixteen_states(epca):
    samples = epca.sample(f"{epca.save(model_file(range(16), CYCLIC))} --box=0..1", n=50_000)
    assert fit(samples, solve(box(Rule(16, [(-1,), (1,)], cyclic_law), range(2)))) > THRESHOLD


def counting_model(epca, chance_of_one):
    """A two-state rule on the 26 cells around each cell of Z^3."""
    lines = ["dimension: 3", "neighbors: moore", "rule:", f"  - probability: {chance_of_one}"]
    lines += ["    next: 1", "  - probability: rest", "    next: 0"]
    return epca.save(model_file([0, 1], lines))


@pytest.mark.parametrize("p", ["0", "1/10", "1/3", "1/2", "4/5", "1"])
def test_one_cell_counts_its_26_boundary_cells(epca, p):
    model = counting_model(epca, "(7 * count(1) % 27 + 1) / 28")
    job = f"{model} --box=0..0,0..0,0..0 --boundary={1 - Fraction(p)},{p}"
    count = np.arange(27)
    one = stats.binom.pmf(count, 26, float(Fraction(p))) @ ((7 * count % 27 + 1) / 28)
    assert fit(epca.sample(job, n=200_000), np.array([1 - one, one])) > THRESHOLD


def test_26_neighbours_that_coincide(epca):
    def law(own, word):
        one = 0.2 + 0.3 * (sum(word) % 3 == own) + sum(word) / 130
        return [1 - one, one]

    model = counting_model(epca, "0.2 + 0.3 * (count(1) % 3 == self) + count(1) / (5 * degree)")
    samples = epca.sample(f"{model} --torus=2x2x2", n=50_000)
    assert fit(samples, solve(torus(Rule(2, MOORE, law), 2, 2, 2))) > THRESHOLD


def law_of_the_total(chance_of_one):
    """On the torus 3x3x3 each cell reads all the others, so the number of ones is a chain."""

    def ones_among(cells, chance):
        return stats.binom.pmf(range(cells + 1), cells, chance)

    return stationary(
        np.array(
            [
                np.convolve(
                    ones_among(m, chance_of_one(m - 1)), ones_among(27 - m, chance_of_one(m))
                )
                for m in range(28)
            ]
        )
    )


@pytest.mark.heavy
def test_26_distinct_neighbours(epca):
    model = counting_model(epca, "0.3 + 0.1 * (count(1) >= 10) + 0.05 * (count(1) == 13)")
    totals = epca.sample(f"{model} --torus=3x3x3", n=50_000).sum(axis=(1, 2, 3), dtype=int)

    def chance_of_one(count):
        return 0.3 + 0.1 * (count >= 10) + 0.05 * (count == 13)

    assert fit(totals, law_of_the_total(chance_of_one)) > THRESHOLD
    assert fit(totals, law_of_the_total(lambda count: chance_of_one(count + 1))) < THRESHOLD
