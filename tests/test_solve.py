"""`epca solve` against the dense solver, closed forms and values from separate programs."""

import itertools
import json
import math
import signal
import subprocess
import time
from fractions import Fraction
from functools import partial
from random import Random

import numpy as np
import pytest

import random_jobs
from command import BAD_INPUT, COMMAND, DONE, NO_ANSWER
from reference import (
    MAJORITY_BOXES,
    MAJORITY_LARGE_RINGS,
    MAJORITY_RINGS,
    MARKOV,
    bernoulli_law,
    markov_ring_law,
)
from rules import PRODUCT, binary, majority, perturbed, table_file
from solver import NotUniqueError, box, solve, torus, words

AGREE = "x[0] == x[1]"
SOLVERS = ["krylov", "elimination", "rational"]
FAMILIES = {**random_jobs.FAMILIES, "unconstrained": random_jobs.unconstrained_job}
DENSE_ERROR = 1e-12  # of the dense solver, over a whole law
heavy = partial(pytest.param, marks=pytest.mark.heavy)


def fractions(rows):
    return [Fraction(row[-1]) for row in rows]


def agrees(answer, law, slack=DENSE_ERROR):
    """Whether the zeros are the same, and the rest is within the stated bound."""
    document, rows = answer
    found = np.array([Fraction(row[-1]) if "/" in row[-1] else row[-1] for row in rows], float)
    assert document["error_bound"] <= 1e-10
    error = np.abs(found - law.ravel()).sum()
    return error <= document["error_bound"] + slack and np.array_equal(found > 0, law.ravel() > 0)


def mean(epca, job, observable=AGREE):
    return epca.json(f"solve {job} --observe '{observable}'")["results"][0]


def voter(epca, exponent):
    """A cell copies a neighbour, but for rare flips. The density is 1/4 on every ring."""
    up = Fraction(1, 10**exponent)
    rule = binary([-1, 1], lambda x, z: up + (1 - 4 * up) * Fraction(x + z, 2))
    return epca.save(table_file(rule))


# ---- Known values ----


@pytest.mark.parametrize("solver", ["krylov", heavy("auto")])
def test_majority_matches_separate_programs(epca, solver):
    jobs = {f"{alpha} --box=-{n}..{n}": value for (alpha, n), value in MAJORITY_BOXES.items()}
    jobs |= {f"{alpha} --ring={n}": value for (alpha, n), value in MAJORITY_RINGS.items()}
    for job, value in jobs.items():
        result = mean(epca, f"majority --solver={solver} -p alpha={job}")
        assert result["mean"] == pytest.approx(value, abs=1e-12)


@pytest.mark.heavy
@pytest.mark.parametrize(("alpha", "n"), MAJORITY_LARGE_RINGS)
def test_a_large_ring(epca, alpha, n):
    result = mean(epca, f"majority -p alpha={alpha} --ring={n}")
    assert result["mean"] == pytest.approx(MAJORITY_LARGE_RINGS[alpha, n], abs=1e-12)


@pytest.mark.parametrize(
    ("alpha", "n", "fraction"),
    [("0.3", 3, "5/12"), ("0.45", 3, "10/21"), ("0.7", 3, "5/8"), ("0.45", 5, "149909/414844")],
)
def test_known_fractions(epca, alpha, n, fraction):
    result = mean(epca, f"majority -p alpha={alpha} --ring={n} --rational")
    assert result["fraction"] == fraction
    assert result["mean"] == float(Fraction(fraction))


@pytest.mark.heavy
def test_the_fractions_of_nine_cells_are_invariant(epca):
    document, rows = epca.solve("majority --ring=9 --rational", AGREE)
    law, rule = fractions(rows), majority("0.45")
    assert sum(law) == 1
    assert document["results"][0]["mean"] == pytest.approx(MAJORITY_RINGS["0.45", 9], abs=1e-12)
    scale = math.lcm(*(p.denominator for p in law))
    weights, image = [int(p * scale) for p in law], 0
    for weight, x in zip(weights, itertools.product((0, 1), repeat=9), strict=True):
        row = np.ones(1, object)
        for k in range(9):
            local = rule.law(None, (x[k - 1], x[k], x[(k + 1) % 9]))
            row = np.outer(row, [int(20 * p) for p in local]).ravel()
        image = image + weight * row
    assert list(image) == [20**9 * weight for weight in weights]


@pytest.mark.parametrize("n", [3, 4, 5, 6, 7, 8, heavy(13), heavy(16)])
def test_proposition_5_1(epca, n):
    document, rows = epca.solve(f"majority --ring={n}")
    support = {"".join(row[:-1]): float(row[-1]) for row in rows if float(row[-1]) > 0}
    if n % 2:
        assert (len(support), document["recurrent"], document["period"]) == (2**n, 2**n, 1)
    else:
        assert support == {"01" * (n // 2): 0.5, "10" * (n // 2): 0.5}
        assert (document["recurrent"], document["period"]) == (2, 2)


@pytest.mark.parametrize("n", [11, heavy(15)])
def test_whole_laws_in_closed_form(epca, n):
    ring = epca.solve(f"{epca.save(table_file(MARKOV))} --ring={n}")
    assert agrees(ring, markov_ring_law(n), slack=1e-14)
    line = epca.solve(f"{epca.save(table_file(PRODUCT))} --box=1..{n} --boundary=2/3,1/3")
    assert agrees(line, bernoulli_law(1 / 3, n), slack=1e-14)


# ---- Random models ----


@pytest.mark.parametrize(
    "seeds", [pytest.param(range(4), id="few"), heavy(range(4, 30), id="many")]
)
@pytest.mark.parametrize("family", FAMILIES)
def test_random_models(epca, family, seeds):
    for seed in seeds:
        job = FAMILIES[family](Random(f"solve {family} {seed}"))
        arguments = f"{epca.save(job.model)} {job.options}"
        try:
            law = job.law()
        except NotUniqueError:
            assert "closed classes" in epca.run(f"solve {arguments}", exits=[NO_ANSWER]).stderr
            continue
        is_rational = "exp(" not in job.model and len(job.system.cells) * job.system.states <= 12
        for solver in SOLVERS if is_rational else SOLVERS[:2]:
            assert agrees(epca.solve(f"{arguments} --solver={solver}"), law)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_planted_fault_is_seen(epca, solver):
    verdicts = []
    for noise in (0, Fraction(1, 10**10)):
        for seed in range(3):
            job = FAMILIES["boxes"](Random(seed), written_as=partial(perturbed, noise=noise))
            answer = epca.solve(f"{epca.save(job.model)} {job.options} --solver={solver}")
            verdicts.append(agrees(answer, job.law()))
    assert verdicts == 3 * [True] + 3 * [False]


# ---- Hard chains ----


@pytest.mark.parametrize(("n", "exponent"), [(7, 12), (7, 400), heavy(10, 40)])
def test_a_stiff_voter_ring(epca, n, exponent):
    model = voter(epca, exponent)
    result = mean(epca, f"{model} --ring={n} --update-probability=1/2", "x[0]")
    assert abs(result["mean"] - 1 / 4) <= result["error_bound"] <= 1e-10


@pytest.mark.parametrize("exponent", [3, 6, 9, 12, 15, 20])
def test_the_krylov_method_is_right_or_silent(epca, exponent):
    job = f"solve {voter(epca, exponent)} --ring=7 --observe 'x[0]' --solver=krylov --json"
    done = epca.run(job, exits=[DONE] if exponent <= 9 else [DONE, NO_ANSWER])
    for result in json.loads(done.stdout)["results"] if done.returncode == DONE else []:
        assert abs(result["mean"] - 1 / 4) <= result["error_bound"] <= 1e-10


@pytest.mark.heavy
def test_a_stiff_chain_that_is_too_large_to_eliminate(epca):
    done = epca.run(f"solve {voter(epca, 40)} --ring=13", exits=[NO_ANSWER])
    assert "mixes too slowly" in done.stderr
    assert done.stdout == ""


def test_elimination_keeps_the_digits_of_rare_configurations(epca):
    job = f"{voter(epca, 30)} --ring=5"
    exact, rounded = (fractions(epca.solve(f"{job} {how}")[1]) for how in ("--rational", ""))
    assert min(exact) < 1e-29
    assert all(abs(a / b - 1) < 1e-15 for a, b in zip(rounded, exact, strict=True))


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_periodic_chain_with_transient_states(epca, solver):
    model = epca.save(
        "states: [0, 1, 2]\n"
        "cells:\n"
        "  clock: {neighbors: [], rule: [next: (self + 1) % 3]}\n"
        "  hand:\n"
        "    neighbors: [clock]\n"
        "    rule: [{probability: (clock + 1) / 5, next: 1}, next: self == 1 and clock > 0]\n"
    )
    document, rows = epca.solve(f"{model} --solver={solver}")
    assert (document["configurations"], document["recurrent"], document["period"]) == (9, 6, 3)
    ones = [1 - (4 / 5) * (3 / 5) * (2 / 5), 1 / 5, 1 - (4 / 5) * (3 / 5)]
    assert agrees((document, rows), np.array([[1 - p, p, 0] for p in ones]) / 3)


def test_several_closed_classes_are_described(epca):
    done = epca.run("solve eca -p rule=170 --ring=3 -o law.csv", exits=[NO_ANSWER])
    assert "4 closed classes" in done.stderr
    assert done.stderr.splitlines()[1:] == [
        "  0 0 0, which is absorbing",
        "  0 0 1, in a class of 3 with period 3",
        "  0 1 1, in a class of 3 with period 3",
        "  1 1 1, which is absorbing",
    ]
    assert list(epca.folder.iterdir()) == []


# ---- Windows, observables and outputs ----


@pytest.mark.parametrize("solver", SOLVERS)
def test_windows_wrap_and_hold_boundary_cells(epca, solver):
    model = f"{epca.save(table_file(PRODUCT))} --solver={solver}"
    wrapped = solve(torus(PRODUCT, 4)).sum(axis=2).transpose(2, 0, 1)
    assert agrees(epca.solve(f"{model} --ring=4 --window=3..5"), wrapped)
    inside = solve(box(PRODUCT, range(3), boundary=[1 / 4, 3 / 4])).sum(axis=0)
    answer = epca.solve(f"{model} --box=0..2 --boundary=1/4,3/4 --window=1..3", "x[3]")
    assert agrees(answer, inside[..., None] * [1 / 4, 3 / 4])
    assert answer[0]["results"][0]["mean"] == pytest.approx(3 / 4, abs=1e-14)
    assert fractions([p] for p in map(str, answer[0]["law"])) == fractions(answer[1])


@pytest.mark.parametrize("solver", SOLVERS)
def test_observables(epca, solver):
    x, law = words(2, 5).astype(float), solve(box(PRODUCT, range(5))).ravel()
    values = {
        "mean(self)": x[:, 1:4].mean(axis=1),
        "x[4] - 3 * x[0]": x[:, 4] - 3 * x[:, 0],
        "sum(i * x[i] * x[i+1])^2 / 7": (x[:, 1] * x[:, 2] + 2 * x[:, 2] * x[:, 3]) ** 2 / 7,
    }
    job = f"{epca.save(table_file(PRODUCT))} --box=0..4 --window=1..3 --solver={solver}"
    document, _ = epca.solve(job, *values)
    means = [result["mean"] for result in document["results"]]
    assert means == pytest.approx([law @ value for value in values.values()], abs=1e-13)


@pytest.mark.parametrize(
    ("rounded", "exact", "most"),
    [
        ("log(mean(exp(-40 * self)))", "log(1 - mean(self) * (1 - exp(-40)))", 1),
        ("mean(self * log(3)) >= log(3) / 3 - 1e-30", "any(self)", 1.001),
        ("sum(exp(-50 * self)) > 0", "1", 1.001),
        ("sqrt(mean(self * log(2)))", "sqrt(mean(self) * log(2))", 1e-14),
        ("mean(self * log(2)) > 0", "any(self)", 1e-14),
    ],
)
def test_the_error_bound_covers_the_rounding_of_sums(epca, rounded, exact, most):
    found, truth = epca.solve("majority --ring=3", rounded, exact)[0]["results"]
    assert abs(found["mean"] - truth["mean"]) <= found["error_bound"] <= most


def test_an_observable_needs_no_value_on_transient_states(epca):
    assert mean(epca, "majority --ring=4", "1 / sum(self)")["mean"] == 1 / 2


def test_the_defaults_and_the_columns_are_those_of_the_other_commands(epca):
    job = "sirs --torus=1x2"
    estimated = epca.json(f"estimate {job} -n 1")["results"]
    for ours, theirs in zip(epca.solve(job)[0]["results"], estimated, strict=True):
        assert all(ours[key] == theirs[key] for key in ("observable", "parameters"))
    assert (epca.folder / "law.csv").read_text().startswith('"x[0,0]","x[0,1]",probability\nS,S,')


def test_readable_text(epca):
    text = epca.run(f"solve majority --ring=3 --window=0..1 --observe '{AGREE}' --rational").stdout
    assert f"{AGREE}  0.476190476190  10/21\n" in text
    assert "0 1            0.261904761905  11/42\n" in text


@pytest.mark.heavy
def test_threads_and_instruction_sets_change_nothing(epca):
    job = "solve majority --box=0..14 --window=3..9 --json"
    assert (
        epca.run(f"{job} --threads=1", isa="portable").stdout
        == epca.run(f"{job} --threads=3").stdout
    )


# ---- Refusals ----


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        ("majority", "finite domain"),
        ("majority --ring=64", "GiB"),
        ("majority --ring=1e6", "GiB"),
        ("noisy-life --torus=5x6", "GiB"),
        ("majority --ring=13 --rational", "limit of 4096"),
        ("parallel-ising --torus=2x2 --rational", "irrational"),
        ("majority --ring=3 --rational --observe 'exp(x[0])'", "irrational"),
        ("majority --ring=3 --rational --observe 'sqrt(sum(self))'", "irrational"),
        ("majority --ring=3 --observe 'sqrt(sum(exp(-50 * self)))'", "no bound"),
        ("majority --ring=3 --solver=guess", "krylov"),
        ("majority --ring=3 -o law.npy", ".csv"),
    ],
)
def test_refusals(epca, job, cause):
    assert cause in epca.run(f"solve {job}", exits=[BAD_INPUT]).stderr


@pytest.mark.heavy
def test_an_interruption_leaves_no_file(epca):
    command = [COMMAND, "solve", "majority", "--ring=21", "-o", "law.csv"]
    with subprocess.Popen(command, cwd=epca.folder, stdout=subprocess.PIPE) as process:
        while not list(epca.folder.iterdir()) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.communicate()[0] == b""
    assert process.returncode == -signal.SIGINT
    assert list(epca.folder.iterdir()) == []


def test_a_cold_magnet_keeps_its_rare_flips(epca):
    document, _ = epca.solve("parallel-ising -p beta=40 --torus=2x2", "x[0,0] == 1")
    assert document["results"][0]["mean"] == pytest.approx(0.5, abs=1e-10)
