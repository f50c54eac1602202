"""Domains too large for the solver, and small windows of them, under rules whose law is known."""

import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from evidence import THRESHOLD, fit, fit_everywhere
from random_rules import random_distribution, random_rule
from rules import (
    LINE,
    LOPSIDED,
    PLANE,
    TWO_STEP_BOUNDARY,
    commas,
    lopsided_law,
    region_text,
    table_file,
    transformed,
    two_step,
    two_step_law,
)
from solver import box, marginal, solve, torus

LARGE = 8192  # cells


def blocks(samples, sides, wrap):
    """Every block of cells with these sides, shaped (samples, places, cells)."""
    if wrap:
        samples = np.pad(samples, [(0, 0), *((0, side - 1) for side in sides)], mode="wrap")
    views = sliding_window_view(samples, sides, axis=range(1, samples.ndim))
    return views.reshape(len(samples), -1, math.prod(sides))


def box_option(sides, boundary):
    return (
        f"--box={region_text(range(-3, side - 3) for side in sides)} --boundary={commas(boundary)}"
    )


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(k, marks=pytest.mark.heavy) for k in range(4, 60))]
)
@pytest.mark.parametrize("length", ["medium", "large"])
def test_a_domain_made_of_independent_small_ones(epca, length, seed):
    """The rule acts along the short axes only, so each place on the long axis is a copy."""
    rng = Random(f"{length} {seed}")
    states, sides = rng.choice([(2, [7]), (2, [2, 3]), (3, [1]), (3, [4]), (3, [2, 1]), (4, [3])])
    rule = random_rule(rng, states, len(sides), floor=Fraction(2, 5))
    long_axis = rng.randint(0, len(sides))
    embedded = transformed(rule, np.insert(np.eye(len(sides), dtype=int), long_axis, 0, axis=1))
    count = LARGE + rng.randrange(600) if length == "large" else round(2 ** rng.uniform(2, 13))
    all_sides = np.insert(sides, long_axis, count)

    boundary = random_distribution(rng, states)
    option, system = (
        box_option(all_sides, boundary),
        box(rule, *map(range, sides), boundary=boundary),
    )
    if seed % 2 or system.cost > 2**22:
        option, system = f"--torus={commas(all_sides)}", torus(rule, *sides)

    job = f"{epca.save(table_file(embedded))} {option}"
    scheme = "backward" if length == "large" else None
    samples = epca.sample(job, n=100_000 // count, seed=seed, scheme=scheme)
    copies = np.moveaxis(samples, long_axis + 1, 1).reshape(-1, math.prod(sides))
    assert fit(copies, solve(system)) > THRESHOLD


@pytest.mark.heavy
@pytest.mark.parametrize("wrap", [True, False], ids=["torus", "box"])
@pytest.mark.parametrize(
    ("offsets", "sides", "block"),
    [
        (LINE, (8201,), (2,)),
        ([(0, 0), (1, 0), (-1, 1)], (91, 97), (2, 2)),
        ([(0, -1), (0, 0), (1, 0)], (17, 512), (2, 2)),
        ([(1, 0, 0), (0, -1, 0), (0, 0, 1)], (20, 21, 22), (2, 1, 2)),
    ],
    ids=["line", "square", "strip", "cube"],
)
def test_every_place_of_a_large_domain_has_the_right_law(epca, offsets, sides, block, wrap):
    rule = two_step(offsets)
    domain = f"--torus={commas(sides)}" if wrap else box_option(sides, TWO_STEP_BOUNDARY)
    samples = epca.sample(f"{epca.save(table_file(rule))} {domain}", n=5000)
    assert fit_everywhere(blocks(samples, block, wrap), two_step_law(rule, block)) > THRESHOLD


@pytest.mark.heavy
def test_a_planted_seam_is_caught(epca):
    rule = two_step(LINE)
    open_ends = epca.sample(f"{epca.save(table_file(rule))} --box=1..{LARGE}", n=5000)
    assert fit_everywhere(blocks(open_ends, (2,), True), two_step_law(rule, (2,))) < THRESHOLD


def test_a_lopsided_rule_on_a_long_ring(epca):
    job = f"{epca.save(table_file(LOPSIDED))} --ring=8201"
    samples = epca.sample(job, n=600, scheme="backward")
    far_apart = blocks(samples, (4,), wrap=False)[:, ::24].reshape(-1, 4)
    assert fit(far_apart, lopsided_law()) > THRESHOLD
    assert fit(far_apart[:, ::-1], lopsided_law()) < THRESHOLD


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("window", "cells"),
    [("-1000..-998", [0, 1, 2]), ("998..1000", [6, 7, 8])],
    ids=["left", "right"],
)
def test_a_small_window_at_the_edge_of_a_large_box(epca, window, cells):
    job = f"{epca.save(table_file(LOPSIDED))} --box=-1000..1000 --boundary=0 --window={window}"
    law = marginal(solve(box(LOPSIDED, range(9), boundary=[1, 0])), cells)
    assert fit(epca.sample(job, n=100_000), law) > THRESHOLD


@pytest.mark.parametrize("domain", ["--box=-1000..1000", "--ring=2001", "--ring=300"])
def test_a_small_window_of_a_large_domain(epca, domain):
    """On the ring of 300 the slowest samples outgrow their cone, and need the whole domain."""
    job = f"{epca.save(table_file(LOPSIDED))} {domain} --window=0..3"
    assert fit(epca.sample(job, n=100_000, scheme="backward"), lopsided_law()) > THRESHOLD


@pytest.mark.parametrize("domain", ["--box=-200..200,-100..300", "--torus=300x400"])
def test_a_small_window_of_a_large_plane(epca, domain):
    rule = two_step(PLANE)
    job = f"{epca.save(table_file(rule))} {domain} --window=0..1,0..1"
    assert (
        fit(epca.sample(job, n=100_000, scheme="backward"), two_step_law(rule, (2, 2))) > THRESHOLD
    )
