"""Rules that several tests share, written from their definitions, and their model files."""

import itertools
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np

from solver import Rule, box, marginal, solve, torus


def binary(offsets, chance_of_one):
    """The two-state rule whose P(1) is this function of the neighbours."""

    def law(_own, word):
        one = Fraction(chance_of_one(*word))
        return [1 - one, one]

    return Rule(2, [(v,) if isinstance(v, int) else v for v in offsets], law)


def majority(alpha):
    alpha = Fraction(alpha)
    return binary([-1, 0, 1], lambda x, y, z: alpha * (x + y + z >= 2) + (1 - alpha) * (1 - y))


def tabulated(offsets, chances_of_one):
    """The two-state rule with this P(1) for each word, in lexicographic order."""
    every_word = itertools.product((0, 1), repeat=len(offsets))
    table = dict(zip(every_word, chances_of_one.split(), strict=True))
    return binary(offsets, lambda *word: table[word])


# Bernoulli(1/3) cells are invariant: on Z, and on a box whose boundary has that law.
PRODUCT = tabulated([0, 1], "0.2 0.6 0.45 0.1")

# Its invariant measure differs from its mirror image, and forgets within a few cells.
LOPSIDED = tabulated([-1, 0, 1], "0.55 0.1 0.1 0.55 0.1 0.1 0.1 0.1")


@cache
def lopsided_law(ring=10):
    """The law of four adjacent cells on Z, which a small ring gives closely enough."""
    return marginal(solve(torus(LOPSIDED, ring)), range(4))


def two_step(offsets):
    """A rule that forgets all in two steps, so that its law is known on any lattice.

    State 0 is drawn with probability 1/2, whatever the past. Otherwise the cell takes state 1
    or 2, by the pattern of zeros among its three neighbours. No symmetry preserves the patterns.
    """
    patterns = itertools.product((False, True), repeat=3)
    eighths = dict(zip(patterns, [0, 1, 0, 0, 4, 4, 0, 3], strict=True))

    def law(_own, word):
        one = Fraction(eighths[tuple(state == 0 for state in word)], 8)
        return [Fraction(1, 2), one, Fraction(1, 2) - one]

    return Rule(3, offsets, law)


# Neighbourhoods for it.
LINE = [(-1,), (0,), (1,)]
PLANE = [(0, 0), (1, 0), (1, 1)]
SPACE = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]

# To a two-step rule, this boundary looks like the rest of the lattice.
TWO_STEP_BOUNDARY = [Fraction(1, 2), Fraction(1, 2), 0]


def two_step_law(rule, sides):
    """The law of a block of cells under a two-step rule."""
    return solve(box(rule, *map(range, sides), boundary=TWO_STEP_BOUNDARY))


def transformed(rule, matrix):
    """The same rule with each offset v moved to v @ matrix, perhaps in more dimensions."""
    return replace(rule, offsets=[tuple(v) for v in (np.array(rule.offsets) @ matrix).tolist()])


def asynchronous(rule, chance):
    def law(own, word):
        moves = enumerate(rule.law(own, word))
        return [chance * p + (1 - chance) * (state == own) for state, p in moves]

    return replace(rule, law=law)


def perturbed(rule, noise):
    """A planted bias: with probability `noise`, the cell takes state 0."""

    def law(own, word):
        return [(1 - noise) * p + noise * (s == 0) for s, p in enumerate(rule.law(own, word))]

    return replace(rule, law=law)


def listing(items):
    return f"[{', '.join(map(str, items))}]"


def offset_text(offset):
    return str(offset[0]) if len(offset) == 1 else listing(offset)


def table_lines(law, names, degree):
    """The `table` of a law that does not read `own`."""
    lines = ["table:"]
    for word in itertools.product(range(len(names)), repeat=degree):
        key = " ".join(str(names[state]) for state in word)
        lines.append(f'  "{key}": {listing(law(None, word))}')
    return lines


def model_file(names, lines):
    return "\n".join([f"states: {listing(names)}", *lines, ""])


def table_file(rule, names=None):
    names = names or range(rule.states)
    neighbors = f"neighbors: {listing(map(offset_text, rule.offsets))}"
    return model_file(names, [neighbors, *table_lines(rule.law, names, len(rule.offsets))])


def region_text(region):
    return ",".join(f"{axis[0]}..{axis[-1]}" for axis in region)


def commas(items):
    return ",".join(map(str, items))
