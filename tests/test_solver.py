"""The tests' own solver, against values from elsewhere."""

from fractions import Fraction

import numpy as np
import pytest

import reference
from rules import LINE, PRODUCT, binary, lopsided_law, majority, two_step, two_step_law
from solver import NotUniqueError, box, marginal, solve, torus


@pytest.mark.parametrize(("alpha", "n"), reference.MAJORITY_BOXES)
def test_majority_on_a_box(alpha, n):
    law = solve(box(majority(alpha), range(-n, n + 1)))
    expected = reference.MAJORITY_BOXES[alpha, n]
    assert marginal(law, [n, n + 1]).trace() == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize(("alpha", "n"), reference.MAJORITY_RINGS)
def test_majority_on_a_ring(alpha, n):
    law = solve(torus(majority(alpha), n))
    expected = reference.MAJORITY_RINGS[alpha, n]
    assert marginal(law, [0, 1]).trace() == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("cells", [1, 2, 3, 7])
def test_markov_measure(cells):
    law = solve(torus(reference.MARKOV, cells))
    np.testing.assert_allclose(law, reference.markov_ring_law(cells), atol=1e-12)


def test_product_measure_behind_a_matching_boundary():
    law = solve(box(PRODUCT, range(5), boundary=[Fraction(2, 3), Fraction(1, 3)]))
    np.testing.assert_allclose(law, reference.bernoulli_law(1 / 3, 5), atol=1e-12)


def test_cell_k_reads_cell_k_plus_v():
    negation = binary([(0, 1)], lambda right: 1 - right)
    law = solve(box(negation, range(2), range(2), boundary=[1, 0]))
    assert np.argwhere(law).tolist() == [[0, 1, 0, 1]]


def test_a_ring_of_ten_stands_for_the_line_under_the_lopsided_rule():
    np.testing.assert_allclose(lopsided_law(10), lopsided_law(11), atol=1e-5)


def test_a_two_step_rule_has_the_same_law_on_a_ring():
    rule = two_step(LINE)
    on_a_ring = marginal(solve(torus(rule, 6)), range(4))
    np.testing.assert_allclose(two_step_law(rule, [4]), on_a_ring, atol=1e-12)


def test_several_invariant_measures_are_refused():
    with pytest.raises(NotUniqueError):
        solve(torus(binary([0, 1], lambda x, y: Fraction(x + y, 2)), 3))


def test_closed_forms_match_their_published_digits():
    assert reference.hard_core_density(0.3) == pytest.approx(0.196511510667, abs=1e-12)
    assert reference.parallel_ising_diagonal(0.3) == pytest.approx(0.207106705, abs=1e-9)
    assert reference.parallel_ising_diagonal(0.4) == pytest.approx(0.436080727, abs=1e-9)
