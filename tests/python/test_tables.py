"""Models from arrays and functions."""

from fractions import Fraction

import numpy as np
import pytest

from epca import Box, InputError, Model, Ring, Torus, load
from solver import Rule, solve, torus

CHANCES = [0.2, 0.6, 0.45, 0.1]
FILE = """
states: [0, 1]
neighbors: [0, 1]
table: {"0 0": [0.8, 0.2], "0 1": [2/5, 3/5], "1 0": [0.55, 0.45], "1 1": [0.9, 0.1]}
"""
ROWS = np.array([[0.8, 0.2], [0.4, 0.6], [0.55, 0.45], [0.9, 0.1]])


@pytest.mark.parametrize(
    "model",
    [
        Model.from_table(ROWS, [0, 1]),
        Model.from_table(np.asfortranarray(ROWS.reshape(2, 2, 2)), np.arange(2)),
        Model.from_table(ROWS.astype(np.float32), [0, 1], states=["off", "on"]),
        Model.from_table(CHANCES, [0, 1]),
        Model.from_table(np.reshape(CHANCES, (2, 2)), [(0,), (1,)]),
        Model.from_function(lambda x, y: CHANCES[2 * x + y], [0, 1]),
        Model.from_function(lambda x, y: CHANCES[(2 * x + y + 3) // 2], [0, 1], states=(-1, 1)),
        Model.from_function(lambda x, y: ROWS[2 * x + y], [0, 1]),
        Model.from_function(lambda x, y: dict(enumerate(ROWS[2 * x + y])), [0, 1]),
    ],
)
def test_each_form_gives_the_files_samples(model):
    expected = Model.from_text(FILE).sample(Box(0, 9), n=500, seed=1)
    assert np.array_equal(model.sample(Box(0, 9), n=500, seed=1), expected)


@pytest.mark.parametrize("seed", range(10))
def test_random_float_tables(seed):
    random = np.random.default_rng(seed)
    table = random.random((3, 3, 3)) * (random.random((3, 3, 3)) < 0.7) + [0.01, 0, 0]
    table /= table.sum(axis=-1, keepdims=True)
    offsets = [(0, 1), (-1, 0)]
    expected = solve(torus(Rule(3, offsets, lambda _own, word: table[word]), 2, 2))
    law = Model.from_table(table, offsets).solve(Torus(2, 2)).law
    assert law == pytest.approx(expected, abs=1e-12)


def test_zeros_stay_zero_and_tiny_chances_stay_positive():
    def law(*row):
        model = Model.from_function(lambda _: row, [0], states="abc")
        return model.solve(Ring(1), solver="rational").law.tolist()

    assert law(0.1 + 0.2, 0, 0.7)[1] == 0
    assert law(1 - 0.9 - 0.1, 0.9, 0.1) == [0, Fraction(9, 10), Fraction(1, 10)]
    assert law(1e-40, 0, 1.0) == [Fraction(1, 10**40), 0, 1 - Fraction(1, 10**40)]
    assert law(1 / 3, 1 / 3, 1 / 3) == pytest.approx([1 / 3] * 3)


def test_a_function_is_called_once_a_word_and_may_give_the_next_state():
    calls = []

    def rule_90(left, right):
        calls.append((left, right))
        return left != right

    run = Model.from_function(rule_90, [-1, 1]).simulate(Ring(31), seed=1)
    assert len(calls) == 4
    expected = load("eca", rule=90).simulate(Ring(31), start=run.frames[0, 0])
    assert np.array_equal(run.frames, expected.frames)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Model.from_table([[0.33, 0.33, 0.33]] * 3, [0]), r"after \(0,\).*sum to 1"),
        (lambda: Model.from_table([[0.5, 0.5], [1.5, -0.5]], [0]), r"after \(1,\).*at least 0"),
        (lambda: Model.from_table([0.5, 1.5], [0]), "at least 0"),
        (lambda: Model.from_table([0.5, np.nan], [0]), "finite"),
        (lambda: Model.from_table(np.ones((3, 2)), [0]), "shape"),
        (lambda: Model.from_table(ROWS, [0, 1], states="abc"), "2 states"),
        (lambda: Model.from_function(lambda x: 0.3, [0], states=(1, 2)), "neither"),
        (lambda: Model.from_function(lambda x: 0, [0], states=(-1, 1)), "neither"),
        (lambda: Model.from_function(lambda x: x, [0], states=("a", "b c")), "one word"),
        (lambda: Model.from_function(lambda x: None, [0]), "neither"),
        (lambda: Model.from_function(lambda x: {2: 1}, [0]), "neither"),
        (lambda: Model.from_function(lambda *x: 0, range(40)), "limit"),
    ],
)
def test_bad_tables(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
