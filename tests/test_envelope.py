"""`epca envelope` against Definition 4.3, the paper's examples, and a coupling built here."""

import itertools
import math
import re
from fractions import Fraction
from random import Random

import pytest

import random_jobs
from command import BAD_INPUT
from random_rules import random_rule
from rules import asynchronous, majority, table_file
from solver import Rule

HALF = Fraction(1, 2)


def read(text, states):
    """The table of a model file, from words of sets of positions to their laws, without zeros."""
    names = [str(state) for state in states]

    def members(name):
        return frozenset(range(len(names)) if name == "?" else map(names.index, name.split("|")))

    listed = re.search(r"^states: \[(.*)\]$", text, re.MULTILINE)[1].replace('"', "").split(", ")
    table = {}
    for key, row in re.findall(r'^ +"(.*)": +\[(.*)\]$', text, re.MULTILINE):
        law = zip(map(members, listed), map(Fraction, row.split(",")), strict=True)
        table[tuple(map(members, key.split()))] = {letter: p for letter, p in law if p}
    assert len(table) == len(listed) ** len(key.split())
    return table


def envelope(epca, job, states=(0, 1)):
    return read(epca.run(f"envelope {job}").stdout, states)


def laws_in(rule, word):
    return [rule.law(None, x) for x in itertools.product(*word)]


def binary_law(zero, one):
    law = {frozenset([0]): zero, frozenset([1]): one, frozenset([0, 1]): 1 - zero - one}
    return {letter: p for letter, p in law.items() if p}


def follows_definition_4_3(table, rule):
    return all(
        law == binary_law(*map(min, zip(*laws_in(rule, word), strict=True)))
        for word, law in table.items()
    )


def ordered_image(rule, word):
    """Each law lays the mass that all share, then its remainder, both in the order of states."""
    every_law = laws_in(rule, [range(rule.states)] * len(word))
    shared = [min(column) for column in zip(*every_law, strict=True)]
    layouts = {
        tuple(itertools.accumulate(shared + [p - q for p, q in zip(law, shared, strict=True)]))
        for law in laws_in(rule, word)
    }
    image = {}
    for start, end in itertools.pairwise(sorted({0, *itertools.chain(*layouts)})):
        letter = frozenset(sum(cut <= start for cut in cuts) % rule.states for cuts in layouts)
        image[letter] = image.get(letter, 0) + end - start
    return image


def small_rule(seed):
    rng = Random(f"envelope {seed}")
    while True:
        rule = random_rule(
            rng, rng.choice([3, 3, 4]), rng.randint(1, 2), floor=Fraction(seed % 2, 4)
        )
        if len(rule.offsets) <= 2:
            return rule


# ---- Two states ----


def test_random_rules_follow_definition_4_3(epca):
    for seed in range(20):
        rule = random_rule(Random(f"envelope {seed}"), 2, 1 + seed % 3, Fraction(seed % 2, 4))
        assert follows_definition_4_3(envelope(epca, epca.save(table_file(rule))), rule)


def test_a_planted_fault_is_seen(epca):
    table = envelope(epca, "majority -p alpha=0.45+1e-40")
    assert follows_definition_4_3(table, majority(Fraction("0.45") + Fraction("1e-40")))
    assert not follows_definition_4_3(table, majority("0.45"))


def test_example_4_8(epca):
    unknown = frozenset([0, 1])
    assert envelope(epca, "majority")[unknown, unknown, unknown] == {unknown: 1}


def test_example_4_9(epca):
    noise = Fraction(1, 7)
    for word, law in envelope(epca, "noisy-xor -p epsilon=1/7").items():
        x, z = word
        if len(x) == len(z) == 1:
            assert law == (binary_law(1 - noise, noise) if x == z else binary_law(noise, 1 - noise))
        else:
            assert law == binary_law(noise, noise)


def test_a_rule_that_reads_its_own_cell_lists_it_last(epca):
    rule = random_rule(Random("own cell"), 2, 1, 0)
    rule = Rule(2, [(k + 1,) for k in range(len(rule.offsets))], rule.law)
    text = epca.run(f"envelope {epca.save(table_file(rule))} --update-probability=1/3").stdout
    assert f"neighbors: {[*range(1, len(rule.offsets) + 1), 0]}\n" in text
    lazy = asynchronous(rule, Fraction(1, 3))
    with_own = Rule(2, [], lambda _own, word: lazy.law(word[-1], word[:-1]))
    assert follows_definition_4_3(read(text, (0, 1)), with_own)


@pytest.mark.parametrize("beta", [0.3, 10])
def test_an_irrational_rule_keeps_its_leading_digits(epca, beta):
    for word, law in envelope(epca, f"parallel-ising -p beta={beta}", (-1, 1)).items():
        assert sum(law.values()) == 1
        for state, sign in enumerate((-1, 1)):
            field = sum(min(sign * (2 * s - 1) for s in letter) for letter in word)
            least = 1 / (1 + math.exp(-2 * beta * field))
            assert float(law[frozenset([state])]) == pytest.approx(least, rel=1e-13, abs=0)


# ---- More states ----


@pytest.mark.parametrize("seed", range(8))
def test_the_ordered_coupling(epca, seed):
    rule = small_rule(seed)
    text = epca.run(f"envelope {epca.save(table_file(rule))} --coupling=ordered").stdout
    assert "ordered coupling" in text
    table = read(text, range(rule.states))
    assert all(law == ordered_image(rule, word) for word, law in table.items())

    reached = {frozenset(range(rule.states)), *(frozenset([s]) for s in range(rule.states))}
    known = 0
    while known < len(reached):
        known = len(reached)
        for word in itertools.product(list(reached), repeat=len(rule.offsets)):
            reached |= set(table[word])
    assert reached == set(itertools.chain(*table))


@pytest.mark.parametrize("seed", range(8))
def test_the_gathered_coupling_bounds_every_word_and_is_exact_on_known_ones(epca, seed):
    """An image inside a set puts every word's state there, and one that misses it puts none."""
    rule = small_rule(seed)
    subsets = [{s for s in range(rule.states) if k >> s & 1} for k in range(1, 2**rule.states)]
    for word, law in envelope(epca, epca.save(table_file(rule)), range(rule.states)).items():
        assert sum(law.values()) == 1
        assert min(law.values()) > 0
        assert max(map(len, law)) <= math.prod(map(len, word))
        for subset in subsets:
            inside = sum(p for letter, p in law.items() if letter <= subset)
            assert inside <= min(sum(f[s] for s in subset) for f in laws_in(rule, word))


def test_laws_for_which_section_4_5_is_negative(epca):
    laws = [[HALF, HALF, 0], [0, HALF, HALF], [HALF, 0, HALF]]
    model = epca.save(table_file(Rule(3, [(1,)], lambda _own, word: laws[word[0]])))
    law = envelope(epca, model, range(3))[frozenset(range(3)),]
    assert sum(law.values()) == 1
    assert all(p > 0 and len(letter) > 1 for letter, p in law.items())


# ---- The file is a model ----


def possible_rows(rows):
    return {tuple(row[:-1]): float(row[-1]) for row in rows if float(row[-1]) > 0}


def assert_same_measure(epca, model, domain=""):
    """Where the envelope forgets `?`, Proposition 4.4 gives it the PCA's invariant measure."""
    epca.run(f"envelope {model} -o env.yaml")
    assert (epca.folder / "env.yaml").read_text() == epca.run(f"envelope {model}").stdout
    ours, theirs = (
        possible_rows(epca.solve(f"{name} {domain}")[1]) for name in ("env.yaml", model)
    )
    assert ours == pytest.approx(theirs, abs=1e-12)


def test_listed_cells(epca):
    jobs = (random_jobs.listed_job(Random(f"listed envelope {seed}")) for seed in itertools.count())
    small = (job for job in jobs if job.system.states ** len(job.system.cells) <= 27)
    for job in itertools.islice(small, 12):
        assert_same_measure(epca, epca.save(job.model))


@pytest.mark.parametrize(
    "states", ["1, 2", "2, 0", "-1, 1/2", "1, 2, 3", "6, 7, '?'", "'a\"b', 'c,d', 'é\\'"]
)
def test_any_states(epca, states):
    first, second = (name.strip() for name in states.split(", ")[:2])
    model = epca.save(
        f"states: [{states}]\nneighbors: [1]\nrule:\n"
        f"  - {{probability: exp(-1 - count(self)), next: {first}}}\n"
        f"  - {{probability: 1/2, next: {second}}}\n"
        "  - next: self\n"
    )
    assert_same_measure(epca, model, "--ring=2")


def test_a_plain_table(epca):
    lines = epca.run("envelope stavskaya -p alpha=1/3 --table").stdout.splitlines()
    assert lines[:6] == [
        "Envelope of stavskaya, alpha = 1/3 (Definition 4.3)",
        "neighbors: [0, 1]",
        "",
        "       0    1    ?",
        "0 0    1    0    0",
        "0 1  2/3  1/3    0",
    ]


@pytest.mark.parametrize(
    ("states", "neighbors", "rule", "cause"),
    [
        (2, list(range(11)), "next: count(1) % 2", "entries"),
        (3, "moore", "next: count(1) % 3", "entries"),
        (64, "{u: 1}", "next: u", "64 states"),
        (9, "{u: 1}", "{probability: 1/2, next: (u + 1) % 9}, next: u * (u > 1)", "64 states"),
        (3, "{u: 1}", "{probability: 1e-40, next: 0}, next: 1", "below 1e-30"),
    ],
)
def test_limits(epca, states, neighbors, rule, cause):
    epca.save(f"states: {list(range(states))}\nneighbors: {neighbors}\nrule: [{rule}]\n")
    done = epca.run("envelope model.yaml -o env.yaml", exits=[BAD_INPUT])
    assert cause in done.stderr
    assert not (epca.folder / "env.yaml").exists()
