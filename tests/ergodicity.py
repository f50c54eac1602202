"""Plain twins of what `epca check` decides, and random systems with many zeros to try them on."""

import itertools
import math
from fractions import Fraction
from functools import cache

import numpy as np
from scipy.sparse.csgraph import connected_components, shortest_path

from random_jobs import MOST_CELLS, Job, random_box, random_dimension, random_states, random_torus
from random_rules import random_distribution, random_names, random_offsets
from rules import listing, model_file, table_file, table_lines
from solver import Cell, Rule, System, transition_matrix

UNKNOWN = 2
MOST_ENVELOPE_COST = 3**12


def closed_classes(system):
    """The size and the period of each closed class."""
    moves = transition_matrix(system) > 0
    count, labels = connected_components(moves, connection="strong")
    found = []
    for members in (labels == label for label in range(count)):
        if moves[members][:, ~members].any():
            continue
        inner = np.ascontiguousarray(moves[members][:, members])
        levels = shortest_path(inner, unweighted=True, indices=0).astype(int)
        sources, targets = inner.nonzero()
        found.append((len(inner), int(np.gcd.reduce(levels[sources] + 1 - levels[targets]))))
    return found


def verdict_of(classes):
    return "ergodic" if [period for _, period in classes] == [1] else "not ergodic"


def envelope_law(law, neighbors):
    """Definition 4.3. Equal entries of `neighbors` are one cell, and so hold one state."""

    @cache
    def enveloped(_own, word):
        letters = dict(zip(neighbors, word, strict=True))
        choices = [(0, 1) if letter == UNKNOWN else (letter,) for letter in letters.values()]
        fillings = (dict(zip(letters, each, strict=True)) for each in itertools.product(*choices))
        laws = [law(None, tuple(states[k] for k in neighbors)) for states in fillings]
        zero, one = (min(chances) for chances in zip(*laws, strict=True))
        return [zero, one, 1 - zero - one]

    return enveloped


def envelope_of(system):
    """For two states, and laws that do not read `own`."""
    cells = [Cell(cell.neighbors, envelope_law(cell.law, cell.neighbors)) for cell in system.cells]
    return System(3, cells, [*(system.boundary or [1, 0]), 0])


def unknown_chance(rule, depth):
    """p(t), for a two-state rule whose offsets are consecutive, from the law of each whole row."""
    degree = len(rule.offsets)
    law = envelope_law(rule.law, range(degree))
    words = itertools.product(range(3), repeat=degree)
    table = np.array([law(None, word) for word in words], float).reshape((3,) * (degree + 1))
    width = (degree - 1) * (depth - 1) + 1
    row = math.prod(np.ix_(*[table[(UNKNOWN,) * degree]] * width))
    while width > 1:
        for k in range(width - degree + 1):
            # Cell k is read for the last time, and its new state takes its place.
            read, after = range(k, k + degree), [*range(k), width, *range(k + 1, width)]
            row = np.einsum(row, range(width), table, [*read, width], after)
        row = row.sum(axis=tuple(range(width - degree + 1, width)))
        width -= degree - 1
    return row[UNKNOWN]


def sparse_table(rng, states, degree):
    """Many of its rows are certain, so that periods and several closed classes are common."""
    certainty = rng.choice([0.3, 0.6, 0.9, 1])

    def row():
        if rng.random() >= certainty:
            return random_distribution(rng, states)
        sure = rng.randrange(states)
        return [Fraction(state == sure) for state in range(states)]

    table = {word: row() for word in itertools.product(range(states), repeat=degree)}
    return lambda _own, word: table[word]


def sparse_lattice_job(rng, domain, written_as):
    states, dimension = random_states(rng), random_dimension(rng)
    degree, names = rng.randint(1, 3), random_names(rng, states)
    offsets = random_offsets(rng, dimension, degree)
    if rng.random() < 0.7:
        offsets = sorted({(0,) * dimension, *offsets[1:]})
    rule = Rule(states, offsets, sparse_table(rng, states, len(offsets)))
    options, _, system = domain(rng, rule, names)
    written = Rule(states, offsets, written_as(rule.law))
    return Job(table_file(written, names), options, system, [])


def sparse_listed_job(rng, written_as):
    states = random_states(rng)
    names, count = random_names(rng, states), rng.randint(1, min(MOST_CELLS[states], 6))
    cells, lines = [], ["cells:"]
    for k in range(count):
        neighbors = rng.sample(range(count), min(rng.choice([0, 1, 2, 2, 3, 3]), count))
        cells.append(Cell(neighbors, sparse_table(rng, states, len(neighbors))))
        table = table_lines(written_as(cells[k].law), names, len(neighbors))
        body = [f"neighbors: {listing(f'c{j}' for j in neighbors)}", *table]
        lines += [f"  c{k}:", *(f"    {line}" for line in body)]
    return Job(model_file(names, lines), "", System(states, cells), [])


def sparse_job(rng, domain, written_as=lambda law: law):
    """`written_as` may plant a difference between the model file and the solver's system."""
    if domain == "cells":
        return sparse_listed_job(rng, written_as)
    return sparse_lattice_job(rng, {"torus": random_torus, "box": random_box}[domain], written_as)
