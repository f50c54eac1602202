"""`epca check`: the paper's examples, each criterion at its edge, and plain twins."""

import itertools
import math
import random
import re
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from command import BAD_INPUT
from ergodicity import (
    MOST_ENVELOPE_COST,
    closed_classes,
    envelope_of,
    sparse_job,
    unknown_chance,
    verdict_of,
)
from rules import PRODUCT, binary, majority, model_file, table_file, tabulated
from solver import Rule

YES, NO, UNKNOWN = "ergodic", "not ergodic", "unknown"
BRIEFLY = "--effort 0.01"


def check(epca, job, **how):
    (result,) = epca.json(f"check {job} --seed 1", **how)["results"]
    for side in result["pca"], result["envelope"]:
        assert side["reason"]
        assert (side["verdict"] == UNKNOWN) == (side["basis"] is None)
    return result


def check_rule(epca, rule, options=BRIEFLY):
    return check(epca, f"{epca.save(table_file(rule))} {options}")


def verdicts(result):
    return result["pca"]["verdict"], result["envelope"]["verdict"]


def criteria(result):
    return {result["pca"]["criterion"], result["envelope"]["criterion"]}


def deterministic(states, offsets, function):
    def law(_own, word):
        return [int(state == function(*word)) for state in range(states)]

    return Rule(states, [(v,) for v in offsets], law)


# ---- Built-in models ----


@pytest.mark.parametrize(
    ("job", "pca", "envelope", "criterion"),
    [
        ("majority --ring 9", YES, NO, "majority"),  # Example 4.8
        ("majority --ring 1001", YES, NO, "majority"),
        ("majority --ring 1000", NO, NO, "majority"),
        ("majority --box=-1000000..1000000", YES, YES, "invasion"),
        ("majority", NO, NO, "orbits"),
        ("majority -p alpha=0.995", NO, NO, "orbits"),
        ("majority -p alpha=0.996", NO, NO, "majority"),
        ("chassaing-mairesse", NO, NO, "orbits"),
        ("noisy-xor -p epsilon=0.005", YES, NO, "percolation"),  # Example 4.9
        ("noisy-xor -p epsilon=0.005 --ring 1000", YES, YES, "shared mass"),
        ("noisy-xor -p epsilon=1/108", YES, UNKNOWN, "affine"),  # 1 - 2 epsilon = 53/54
        ("noisy-xor -p epsilon=0", NO, NO, "orbits"),
        ("eca -p rule=105 -p epsilon=0.001", YES, NO, "affine"),
        pytest.param(
            "eca -p rule=30 -p epsilon=0.001", UNKNOWN, UNKNOWN, None, marks=pytest.mark.heavy
        ),  # (8) needs two neighbours
        ("stavskaya -p alpha=0.499", YES, YES, "percolation"),
        ("stavskaya -p alpha=0.5", YES, YES, "exact test"),
        pytest.param("stavskaya -p alpha=53/54", UNKNOWN, UNKNOWN, None, marks=pytest.mark.heavy),
        ("stavskaya -p alpha=0.982", NO, NO, "percolation"),  # Example 2.8
        ("parallel-ising -p beta=0.13", YES, YES, "influences"),
        ("toom -p epsilon=0.05", UNKNOWN, UNKNOWN, None),
        ("noisy-life -p epsilon=0 --torus 64x64", NO, NO, "shared mass"),
        ("eca -p rule=204 --box=0..999", NO, NO, "trap"),
        ("eca -p rule=184 --ring 5 --pin 0=1", YES, NO, "envelope search"),
        ("eca -p rule=8 --ring 1009", YES, NO, "nilpotency"),
        ("sirs --torus 16x16", YES, YES, "coalescence"),
        # In doubles, and in the sampler's weights, these probabilities are 0 and 1.
        ("noisy-xor -p epsilon=1e-60 --ring 4", YES, YES, "shared mass"),
        ("parallel-ising -p beta=20 --torus 3x3", YES, YES, "shared mass"),
        # Here even the enclosures cannot tell.
        ("parallel-ising -p beta=500 --torus 3x3", YES, YES, "implication"),
        ("parallel-ising -p beta=500", UNKNOWN, UNKNOWN, None),
    ],
)
def test_proofs_about_built_in_models(epca, job, pca, envelope, criterion):
    result = check(epca, f"{job} {BRIEFLY if UNKNOWN in (pca, envelope) else ''}")
    assert verdicts(result) == (pca, envelope)
    assert criterion in criteria(result)
    assert "statistical" not in (result["pca"]["basis"], result["envelope"]["basis"])


@pytest.mark.heavy
def test_every_elementary_rule_is_decided_by_proof(epca):
    for rule in range(256):
        result = check(epca, f"eca -p rule={rule}")
        is_nilpotent = rule in (0, 8, 64, 239, 253, 255)
        assert verdicts(result) == (YES if is_nilpotent else NO, YES if rule in (0, 255) else NO)
        assert result["pca"]["basis"] == "proof"


@pytest.mark.heavy
@pytest.mark.parametrize("job", ["noisy-xor -p epsilon=0.17", "stavskaya -p alpha=0.68"])
def test_certificates_near_the_threshold(epca, job):
    result = check(epca, job)
    assert verdicts(result) == (YES, YES)
    assert result["envelope"]["basis"] == result["decay"]["basis"] == "statistical"


@pytest.mark.heavy
def test_a_certificate_on_blocks_says_nothing_of_the_envelope(epca):
    result = check(epca, "eca -p rule=27 -p epsilon=0.1 --effort 0.02")
    assert verdicts(result) == (YES, UNKNOWN)
    assert "The finite test on " in result["pca"]["reason"]


@pytest.mark.heavy
def test_no_certificate_past_the_threshold(epca):
    result = check(epca, "stavskaya -p alpha=0.72")
    assert verdicts(result) == (UNKNOWN, UNKNOWN)
    assert result["decay"] is None


# ---- Rules given by their tables ----


def test_majority_is_known_by_its_table(epca):
    rule = majority("0.999")
    shuffled = Rule(2, [(1,), (-1,), (0,)], lambda _, w: rule.law(None, (w[1], w[2], w[0])))
    model = epca.save(table_file(shuffled, ["up", "down"]))
    assert "Proposition 5.3" in check(epca, model)["pca"]["reason"]
    assert verdicts(check(epca, f"{model} --ring 101")) == (YES, NO)
    uneven = tabulated([-1, 0, 1], "0.001 0.002 0 0.999 0.001 1 0.999 0.999")
    assert "Proposition 5.3" not in check_rule(epca, uneven)["pca"]["reason"]


def test_offsets_on_both_sides_let_no_state_invade_a_box(epca):
    either = deterministic(2, [-1, 1], max)
    assert verdicts(check_rule(epca, either, "--box=1..100 --boundary=1")) == (YES, YES)
    assert verdicts(check_rule(epca, either, "--box=1..100 --boundary=0")) == (NO, NO)


@pytest.mark.heavy
def test_uneven_noise_is_not_flip_noise(epca):
    assert verdicts(check_rule(epca, tabulated([0, 1], "0.001 0.998 0.998 0.001"))) == (UNKNOWN, NO)


def test_the_upper_bound_on_the_threshold_needs_two_neighbors(epca):
    assert verdicts(check_rule(epca, tabulated([1], "0 0.999"))) == (YES, YES)


def test_three_states_can_coalesce_without_shared_mass(epca):
    countdown = deterministic(3, [0], lambda x: max(x - 1, 0))
    for domain in "", "--ring 1000", "--box=1..1000":
        result = check_rule(epca, countdown, domain)
        assert verdicts(result) == (YES, YES)
        assert "coupling" in result["envelope"]["reason"]


def test_influences_beyond_two_states_say_nothing_of_the_envelope(epca):
    half = Fraction(1, 2)
    laws = [[half, half, 0], [0, half, half], [half, 0, half]]
    result = check_rule(epca, Rule(3, [(1,)], lambda _own, word: laws[word[0]]))
    assert result["pca"]["criterion"] == "influences"
    assert result["envelope"]["basis"] != "proof"
    assert result["decay"] == {"basis": "proof", "factor": 0.5, "steps": 1, "distance": 1}


def test_influences_of_many_counted_neighbors(epca):
    entries = "{probability: 0.001 + 0.038 * count(1), next: 1}, {probability: rest, next: 0}"
    model = model_file([0, 1], ["dimension: 3", "neighbors: moore", f"rule: [{entries}]"])
    assert check(epca, epca.save(model))["decay"]["factor"] == 0.988  # 26 times 0.038


@pytest.mark.parametrize(("rule", "verdict"), [(204, NO), (51, NO), (60, UNKNOWN)])
def test_only_a_monotone_rule_shares_its_envelopes_verdict(epca, rule, verdict):
    """The identity increases, the flip decreases, and a sum modulo 2 does neither."""
    assert verdicts(check(epca, f"eca -p rule={rule} --box=0..99")) == (verdict, NO)


def test_nilpotency_of_random_rules(epca):
    rng, seen = random.Random(1), Counter()
    for _ in range(40):
        table = np.array(rng.choices(range(3), [5, 1, 1], k=9)).reshape(3, 3)
        result = check_rule(epca, deterministic(3, [0, 1], lambda x, y, f=table: f[x, y]), "")
        rows = np.array(list(itertools.product(range(3), repeat=9)))
        while rows.shape[1] > 1:
            rows = table[rows[:, :-1], rows[:, 1:]]
        assert result["pca"]["verdict"] == (YES if len(np.unique(rows)) == 1 else NO)
        seen[result["pca"]["criterion"]] += 1
    assert {"nilpotency", "orbits"} <= set(seen)


# ---- The numbers in a certificate ----


def stated(reason, name):
    return float(re.search(rf"{re.escape(name)} <?= ([\d.e-]+\d|\d)", reason)[1])


@pytest.mark.parametrize(
    "rule",
    [
        tabulated([0, 1], "0 0.52 0.52 0.52"),
        tabulated([0, 1], "0.1 0.75 0.3 0.15"),
        tabulated([-1, 0, 1], "0.45 0.1 0.1 0.45 0.1 0.1 0.1 0.1"),
    ],
)
def test_the_exact_test_against_whole_rows(epca, rule):
    envelope = check_rule(epca, rule, "")["envelope"]
    assert (envelope["criterion"], envelope["basis"]) == ("exact test", "proof")
    depth = int(stated(envelope["reason"], "after t"))
    chance = unknown_chance(rule, depth)
    assert chance <= stated(envelope["reason"], "p(t)") <= 1.002 * chance
    assert stated(envelope["reason"], "has c(t)") == (len(rule.offsets) - 1) * depth + 1


@pytest.mark.parametrize(
    "offsets",
    [
        [(-3,), (1,), (5,)],
        [(0,), (1,), (7,)],
        [(0, 0), (1, 0), (0, 1)],
        [(1, 0), (-1, 0), (0, 1), (0, -1)],
        [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)],
        [(2, 1), (-1, 0), (0, -2), (1, 1), (0, 1)],
        [(0, 0, 1), (0, 1, -1), (1, 0, 0), (-1, -1, 0), (0, 0, 0)],
    ],
)
def test_the_stated_base_holds_the_whole_cone(epca, offsets):
    result = check_rule(epca, binary(offsets, lambda *word: Fraction(9, 10) * min(word)))
    assert verdicts(result) == (YES, YES)
    base = {(0,) * len(offsets[0])}
    for _ in range(result["decay"]["steps"]):
        base = {tuple(map(sum, zip(p, v, strict=True))) for p in base for v in offsets}
    assert len(base) <= stated(result["envelope"]["reason"], "has c(t)")


def test_the_statistical_bound_is_a_binomial_one(epca):
    reason = check(epca, "stavskaya -p alpha=0.6 --effort 0.05")["envelope"]["reason"]
    unknown, cones = map(int, re.search(r"in (\d+) of (\d+)", reason).groups())
    p = stated(reason, "p(t)")
    tail = sum(math.comb(cones, k) * p**k * (1 - p) ** (cones - k) for k in range(unknown + 1))
    assert tail <= 1e-9 / 300  # for each of at most 300 depths


# ---- Invariant measures and correlations ----


def markov_word_law(measure, length):
    steps = np.array([[1 - p, p] for p in measure.get("after", [measure["density"]] * 2)])
    law = np.array([1 - measure["density"], measure["density"]])
    for _ in range(length - 1):
        law = law[..., None] * steps
    return law


@pytest.mark.parametrize(
    ("chances", "kind"),
    [
        ("0.2 0.6 0.45 0.1", "product"),
        ("0.2 0.45 0.6 0.1", "product"),
        ("0.3 0.6 0.2 7/15", "markov"),
        ("0.9 0.5 0.25 1/28", "markov"),
        ("0.3 0 0 0", "markov"),
        ("1 1 0.4 0.7", "markov"),
        ("0.3 0.5 0.9 1", "product"),
        ("0.3 0.6 0.2 0.4666666666666666666666667", None),
    ],
)
def test_a_stated_measure_is_invariant(epca, chances, kind):
    rule = tabulated([0, 1], chances)
    measure = check_rule(epca, rule)["invariant_measure"]
    assert (measure and measure["kind"]) == kind
    if kind:
        f = np.array([[rule.law(None, (x, y)) for y in (0, 1)] for x in (0, 1)], float)
        image = np.einsum("abcde,abw,bcx,cdy,dez->wxyz", markov_word_law(measure, 5), f, f, f, f)
        assert image == pytest.approx(markov_word_law(measure, 4), abs=1e-14)


def test_reference_densities(epca):
    assert check_rule(epca, PRODUCT)["invariant_measure"]["density"] == 1 / 3
    measure = check(epca, "hard-core -p p=0.3")["invariant_measure"]
    assert measure["density"] == pytest.approx(0.196511510667, abs=1e-12)


@pytest.mark.parametrize("p", ["0.3", "0.55", "0.7"])
def test_the_decay_bound_holds_for_a_known_chain(epca, p):
    result = check(epca, f"hard-core -p p={p} --effort 0.1")
    decay, measure = result["decay"], result["invariant_measure"]
    variance = measure["density"] * (1 - measure["density"])
    for distance in range(1, 500):
        covariance = variance * abs(measure["after"][1] - measure["after"][0]) ** distance
        assert covariance <= 2 * decay["factor"] ** ((distance - 1) // decay["distance"])


# ---- Random finite systems against the dense solver ----


def compare_with_the_solver(epca, job, options):
    result = check(epca, f"{epca.save(job.model)} {job.options} {options}")
    classes = closed_classes(job.system)
    pca, envelope = verdicts(result)
    assert pca in (verdict_of(classes), UNKNOWN)
    assert envelope != YES or verdict_of(classes) == YES
    if job.system.states == 2 and envelope_of(job.system).cost <= MOST_ENVELOPE_COST:
        assert envelope in (verdict_of(closed_classes(envelope_of(job.system))), UNKNOWN)
    if result["classes"]:
        sizes, periods = zip(*classes, strict=True)
        found = [result["classes"][field] for field in ("closed", "recurrent", "period")]
        assert found == [len(classes), sum(sizes), max(periods)]
    return result


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("domain", "expected"),
    [
        ("torus", {"shared mass", "state sets", "orbits", "classes", "coalescence"}),
        ("box", {"invasion", "trap", "classes", "envelope search", "coalescence"}),
        ("cells", {"invasion", "trap", "classes", "envelope search", "coalescence"}),
    ],
)
def test_random_systems_against_the_dense_solver(epca, domain, expected):
    seen, used = set(), set()
    for seed in range(120):
        job = sparse_job(random.Random(seed), domain)
        result = compare_with_the_solver(epca, job, "--effort 0.02")
        seen.add(result["pca"]["verdict"])
        used |= criteria(result)
    assert {YES, NO} <= seen
    assert expected <= used


@pytest.mark.parametrize("domain", ["torus", "box", "cells"])
def test_the_comparison_finds_a_planted_fault(epca, domain):
    def with_rounding_errors(law):
        def leaking(own, word):
            chances, leak = law(own, word), Fraction(1, 2**60)
            return [(1 - leak) * p + leak / len(chances) for p in chances]

        return leaking

    def compare_many():
        for seed in range(120):
            job = sparse_job(random.Random(seed), domain, with_rounding_errors)
            compare_with_the_solver(epca, job, BRIEFLY)

    with pytest.raises(AssertionError, match=r"'ergodic' in \('not ergodic'"):
        compare_many()


# ---- The command ----


def test_the_same_seed_gives_the_same_certificate(epca):
    job = "stavskaya --effort 0.05"
    assert check(epca, f"{job} --threads 1", isa="portable") == check(epca, f"{job} --threads 3")
    drawn = epca.run(f"check {job}").stdout
    assert epca.run(f"check {job} --seed {re.search(r'Seed: (.*)', drawn)[1]}").stdout == drawn


def test_readable_text(epca):
    lines = epca.run("check majority --ring 4").stdout.splitlines()
    headings = [line for line in lines if not line.startswith(" ")]
    assert headings == [
        "PCA: not ergodic (proof)",
        "Envelope: not ergodic (proof)",
        "Closed classes: 1",
    ]
    assert lines[-1] == "  Recurrent configurations: 2 of 16. Period: 2."
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--effort 0", "--effort needs"),
        ("--effort much", "--effort needs"),
        ("-n 5", "not an option of 'epca check'"),
        ("--window 0..3", "not an option of 'epca check'"),
        ("-p alpha=2", "out of the range"),
    ],
)
def test_bad_input(epca, options, message):
    assert message in epca.run(f"check majority {options}", exits=(BAD_INPUT,)).stderr


def test_a_probability_too_close_to_zero_to_tell_decides_nothing(epca):
    model = epca.save(
        "states: [-1, 1]\nneighbors: von-neumann\nrule:\n"
        "  - probability: (1 + tanh(500 * (count(1) - count(-1)))) / 2\n    next: 1\n"
        "  - {probability: rest, next: -1}\n"
    )
    assert verdicts(check(epca, f"{model} --torus 3x3 --effort 0.01")) == (UNKNOWN, UNKNOWN)
