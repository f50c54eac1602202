"""Random local laws: tables, and mixtures whose formulas each come with a twin in Python."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from solver import LocalLaw, Rule

NEIGHBOR_NAMES = ["u", "v", "w", "z"]
PARAMETER = Fraction(7, 10)
PARAMETER_LINE = "parameters: {rate: 0.7}"


def random_distribution(rng, states):
    """Often with zeros, and with denominators both dyadic and not."""
    weights = [0 if rng.random() < 0.25 else rng.randint(1, 9) for _ in range(states)]
    weights[rng.randrange(states)] += 1
    return [Fraction(weight, sum(weights)) for weight in weights]


def random_names(rng, states):
    return rng.choice([[0, 1, 2, 3], [1, -1, 5, 0], ["S", "I", "R", "E"]])[:states]


def random_offsets(rng, dimension, degree):
    reach = range(-2, 3) if dimension < 3 else range(-1, 2)
    return rng.sample(list(itertools.product(reach, repeat=dimension)), degree)


def random_degree(rng, states):
    return rng.randint(1, 4 if states == 2 else 3)


def random_floor(rng):
    """A probability that one state has in every row. It makes a finite system coalesce."""
    return rng.choice([Fraction(1, 4), Fraction(3, 10), Fraction(1, 3), Fraction(1, 2)])


def random_table(rng, states, degree, floor) -> LocalLaw:
    favorite = rng.randrange(states)
    every_word = list(itertools.product(range(states), repeat=degree))
    # Few distinct rows give the compiler structure to find; many deny it any.
    rows = [random_distribution(rng, states) for _ in range(rng.choice([3, 4 * len(every_word)]))]
    table = {
        word: [(1 - floor) * p + floor * (s == favorite) for s, p in enumerate(rng.choice(rows))]
        for word in every_word
    }
    return lambda _own, word: table[word]


def random_rule(rng, states, dimension, floor):
    degree = random_degree(rng, states)
    offsets = random_offsets(rng, dimension, degree)
    return Rule(states, offsets, random_table(rng, states, degree, floor))


@dataclass(frozen=True)
class Formula:
    """`value` takes the cell's own state followed by its neighbours', all as positions."""

    text: str
    value: Callable


def number(value):
    return Formula(str(value), lambda _cells: value)


def combine(template, function, *parts):
    text = template.format(*(part.text for part in parts))
    return Formula(text, lambda cells: function(*(part.value(cells) for part in parts)))


class Formulas:
    """Draws formulas of three kinds: states, conditions, and numbers from 0 to 1."""

    def __init__(self, rng, names, degree, may_let):
        self.rng, self.names, self.degree, self.may_let = rng, names, degree, may_let
        self.lets = []

    def let(self, formula):
        if not self.may_let or self.rng.random() < 0.6:
            return formula
        name = f"part{len(self.lets)}"
        self.lets.append(f"  {name}: {formula.text}")
        return Formula(name, formula.value)

    def pick(self, *makers):
        return self.let(self.rng.choice(makers)())

    def named(self, state):
        return Formula(str(self.names[state]), lambda _cells: state)

    def constant(self):
        return self.named(self.rng.randrange(len(self.names)))

    def cell(self):
        k = self.rng.randint(0, self.degree)
        return Formula(["self", *NEIGHBOR_NAMES][k], lambda cells: cells[k])

    def count(self):
        state = self.constant()
        return Formula(f"count({state.text})", lambda cells: cells[1:].count(state.value(cells)))

    def comparison(self):
        least = self.rng.randint(1, self.degree)
        return self.pick(
            lambda: combine("{} == {}", lambda a, b: a == b, self.cell(), self.constant()),
            lambda: combine("{} != {}", lambda a, b: a != b, self.cell(), self.cell()),
            lambda: combine(f"{{}} >= {least}", lambda n: n >= least, self.count()),
            lambda: combine("{} % 2 == 0", lambda n: n % 2 == 0, self.count()),
        )

    def condition(self):
        def joined(template, function):
            return lambda: combine(template, function, self.comparison(), self.comparison())

        return self.pick(
            self.comparison,
            joined("{} and {}", lambda a, b: a and b),
            joined("not ({}) or {}", lambda a, b: not a or b),
        )

    def choice(self, first, second):
        return combine(
            "if({}, {}, {})", lambda c, a, b: a if c else b, self.condition(), first, second
        )

    def greater(self):
        def greater(*states):
            return max(states, key=self.names.__getitem__)

        return combine("max({}, {})", greater, self.cell(), self.cell())

    def state(self):
        makers = [self.constant, self.cell, lambda: self.choice(self.constant(), self.cell())]
        if isinstance(self.names[0], int):
            makers.append(self.greater)
        return self.pick(*makers)

    def share(self):
        rate = Formula("rate", lambda _cells: PARAMETER)
        return self.pick(
            lambda: rate,
            self.condition,
            lambda: self.choice(rate, number(Fraction(1, 3))),
            lambda: combine("{} / degree", lambda n: Fraction(n, self.degree), self.count()),
            lambda: combine("1 - rate^{}", lambda n: 1 - PARAMETER**n, self.count()),
            lambda: combine("exp(-{})", lambda n: Fraction(math.exp(-n)), self.count()),
        )


@dataclass(frozen=True)
class Entry:
    probability: Formula
    next: Formula
    source: int | None = None


def random_mixture(rng, names, degree, floor, may_let=True) -> tuple[list[str], LocalLaw]:
    """The `let` and `rule` of a model file, and the law that they should mean."""
    draw = Formulas(rng, names, degree, may_let)
    # Noise towards a second state keeps the first from absorbing every sample.
    sure = zip([floor, Fraction(1, 20)], rng.sample(range(len(names)), 2), strict=True)
    entries = [Entry(number(probability), draw.named(state)) for probability, state in sure]
    count = rng.randint(1, 4)
    weight = (Fraction(19, 20) - floor) / count
    for _ in range(count):
        probability = combine(f"{weight} * ({{}})", lambda share: weight * share, draw.share())
        entries.append(
            Entry(probability, draw.state(), rng.choice([None, rng.randrange(len(names))]))
        )
    rng.shuffle(entries)
    otherwise = draw.state()

    lines = ["let:", *draw.lets, "rule:"] if draw.lets else ["rule:"]
    for entry in entries:
        lines += [f"  - probability: {entry.probability.text}", f"    next: {entry.next.text}"]
        if entry.source is not None:
            lines.append(f"    from: {names[entry.source]}")
    lines += ["  - probability: rest", f"    next: {otherwise.text}"]

    def law(own, word):
        cells, masses = (own, *word), [Fraction(0)] * len(names)
        for entry in entries:
            if entry.source in (None, own):
                masses[entry.next.value(cells)] += entry.probability.value(cells)
        masses[otherwise.value(cells)] += 1 - sum(masses)
        return masses

    return lines, law
