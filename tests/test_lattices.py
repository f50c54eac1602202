"""Windows of the infinite lattice, under rules that tell each axis from its mirror image."""

import numpy as np
import pytest

from evidence import THRESHOLD, fit
from rules import (
    LINE,
    LOPSIDED,
    PLANE,
    SPACE,
    lopsided_law,
    region_text,
    table_file,
    transformed,
    two_step,
    two_step_law,
)

DIRECTIONS = [(1,), (-1,), (3,), (1, 0), (0, 1), (1, 1), (1, -1), (1, 0, 0), (0, 1, 0), (0, 0, 1)]


def sample_window(epca, rule, sides, n):
    window = region_text(range(-7, -7 + side) for side in sides)
    samples = epca.sample(f"{epca.save(table_file(rule))} --window={window}", n=n)
    assert samples.shape == (n, *sides)
    return samples


@pytest.mark.heavy
@pytest.mark.parametrize("direction", DIRECTIONS, ids=str)
def test_a_lopsided_rule_along_a_line(epca, direction):
    line = np.outer(range(4), direction)
    line -= line.min(axis=0)
    samples = sample_window(epca, transformed(LOPSIDED, [direction]), line.max(axis=0) + 1, 200_000)
    on_the_line = samples[(slice(None), *line.T)]
    assert fit(on_the_line, lopsided_law()) > THRESHOLD
    assert fit(on_the_line[:, ::-1], lopsided_law()) < THRESHOLD


@pytest.mark.parametrize(
    ("offsets", "sides"),
    [
        (LINE, (4,)),
        ([(2,), (3,), (5,)], (4,)),
        (PLANE, (2, 2)),
        (SPACE, (2, 2, 1)),
        (SPACE, (2, 1, 2)),
        (SPACE, (1, 2, 2)),
    ],
    ids=str,
)
def test_a_two_step_rule(epca, offsets, sides):
    rule = two_step(offsets)
    assert fit(sample_window(epca, rule, sides, 200_000), two_step_law(rule, sides)) > THRESHOLD


@pytest.mark.parametrize(
    "mistake",
    [[[-1, 0], [0, 1]], [[1, 0], [0, -1]], [[-1, 0], [0, -1]], [[0, 1], [1, 0]]],
    ids=["first axis mirrored", "second mirrored", "both mirrored", "axes swapped"],
)
def test_a_planted_mirror_image_is_caught(epca, mistake):
    samples = sample_window(epca, transformed(two_step(PLANE), mistake), (2, 2), 200_000)
    assert fit(samples, two_step_law(two_step(PLANE), (2, 2))) < THRESHOLD
