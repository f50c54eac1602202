"""Forward runs against exact laws, and the noise that they share."""

import itertools
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from scipy import stats

from evidence import (
    THRESHOLD,
    fit,
    fit_everywhere,
    independence,
    rate_within,
    two_sided,
    uniformity,
)
from random_jobs import FAMILIES, listed_job
from reference import MAJORITY_BOXES, MAJORITY_RINGS, hard_core_density, parallel_ising_diagonal
from rules import LINE, LOPSIDED, PLANE, majority, perturbed, table_file, two_step, two_step_law
from solver import marginal, torus, transition_matrix

REPLICAS = 100_000
STAVSKAYA_THRESHOLD, PERCOLATION_DELTA = "0.705485", 0.15946
DOMAINS = {
    "ring": "lopsided.yaml --ring=37",
    "long ring": "lopsided.yaml --ring=9001",
    "box": "lopsided.yaml --box=-20..20 --boundary=0.3,0.7",
    "Z": "lopsided.yaml --window=-5..40",
    "torus": "three-states.yaml --torus=5x7",
    "plane": "three-states.yaml --window=0..9,-3..80",
    "listed": "listed.yaml",
}


@pytest.fixture(autouse=True)
def _model_files(epca):
    epca.save(table_file(LOPSIDED), "lopsided.yaml")
    epca.save(table_file(two_step(PLANE)), "three-states.yaml")
    epca.save(listed_job(Random("seeds")).model, "listed.yaml")


def law_after(system, steps, cell_law):
    """From independent cells with this law."""
    law = np.ones(1)
    for _ in system.cells:
        law = np.kron(law, cell_law)
    matrix = transition_matrix(system)
    for _ in range(steps):
        law = law @ matrix
    return law.reshape((system.states,) * len(system.cells))


def path_law(system):
    """Of the times 0, 1 and 2 together, from a uniform start."""
    matrix = transition_matrix(system)
    law = matrix[:, :, None] * matrix / len(matrix)
    return law.reshape((system.states,) * 3 * len(system.cells))


@pytest.mark.parametrize(
    "seeds",
    [
        pytest.param(range(3), id="few"),
        pytest.param(range(3, 16), marks=pytest.mark.heavy, id="many"),
    ],
)
@pytest.mark.parametrize("family", FAMILIES)
def test_random_models(epca, family, seeds):
    p_values = []
    for seed in seeds:
        job = FAMILIES[family](Random(f"forward {family} {seed}"))
        weights = np.arange(1, job.system.states + 1)
        start = ",".join(f"{weight}/{weights.sum()}" for weight in weights)
        options = f"{epca.save(job.model)} {job.options} --start={start} --from=2 --steps=2"
        law = marginal(law_after(job.system, 2, weights / weights.sum()), job.window)
        p_values.append(fit(epca.trajectories(options, n=REPLICAS // 2, seed=seed), law))
        assert p_values[-1] > THRESHOLD
    assert uniformity(p_values) > THRESHOLD


def test_the_law_of_a_whole_path(epca):
    paths = epca.trajectories("lopsided.yaml --ring=3 --steps=2", n=REPLICAS)
    assert fit(paths, path_law(torus(LOPSIDED, 3))) > THRESHOLD
    assert fit(paths, path_law(torus(perturbed(LOPSIDED, Fraction(1, 30)), 3))) < THRESHOLD


def test_a_cone_has_the_law_of_a_wide_ring(epca):
    frames = epca.trajectories("lopsided.yaml --window=0..3 --start=0.1,0.9 --steps=2", n=REPLICAS)
    for time in range(3):
        law = marginal(law_after(torus(LOPSIDED, 8), time, [0.1, 0.9]), range(4))
        assert fit(frames[:, time], law) > THRESHOLD
    biased = law_after(torus(perturbed(LOPSIDED, Fraction(1, 10)), 8), 2, [0.1, 0.9])
    assert fit(frames[:, 2], marginal(biased, range(4))) < THRESHOLD


@pytest.mark.heavy
@pytest.mark.parametrize(
    "domain", ["--ring=9001", "--window=0..9000", "--box=0..9000 --boundary=0.5,0.5,0"]
)
def test_every_cell_of_a_long_line(epca, domain):
    """The rule forgets in two steps, so frames three steps apart are independent samples."""
    rule = two_step(LINE)
    job = f"{epca.save(table_file(rule))} {domain} --from=2 --every=3 --steps=1500"
    blocks = np.lib.stride_tricks.sliding_window_view(epca.trajectories(job)[0], 2, axis=1)
    assert fit_everywhere(blocks, two_step_law(rule, [2])) > THRESHOLD
    blocks = blocks.copy()
    blocks[:, 512, 1] = blocks[:, 512, 0]
    assert fit_everywhere(blocks, two_step_law(rule, [2])) < THRESHOLD


@pytest.mark.heavy
@pytest.mark.parametrize(("cells", "steps", "n"), [(3, 2186, 243), (3**12, 2, 1), (243, 3374, 1)])
def test_no_noise_is_used_twice(epca, cells, steps, n):
    """Between replicas, periods, tiles, or the start and the first step."""
    noise = epca.trajectories(f"noisy-xor -p epsilon=0.5 --ring={cells} --steps={steps}", n=n)
    assert independence(noise.astype(float)) > THRESHOLD
    noise[:, -(steps // 10 + 1) :] = noise[:, : steps // 10 + 1]
    assert independence(noise.astype(float)) < THRESHOLD


@pytest.mark.heavy
@pytest.mark.parametrize("domain", ["--ring=70002", "--window=0..70001"])
def test_a_deterministic_rule_across_several_legs(epca, domain):
    row = np.tile(np.array([0, 1, 1, 0, 1, 0], np.uint8), 70002 // 6)
    row[30000:30003] = 1
    job = f"eca -p rule=30 {domain} --start=pattern:011010 --set=30000..30002=1 --steps=600"
    for frame in epca.trajectories(job)[0]:
        assert np.array_equal(frame, row)
        row = np.roll(row, 1) ^ (row | np.roll(row, -1))


@pytest.mark.parametrize("job", DOMAINS.values(), ids=DOMAINS)
def test_the_envelope_holds_every_run_with_its_seed(epca, job):
    job += " --steps=12"
    envelope = epca.trajectories(f"{job} --start=unknown", n=11)
    unknown = envelope[0, 0].flat[0]
    assert (envelope[:, 0] == unknown).all()
    assert (envelope[:, -1] != unknown).mean() > 0.5
    for seed, holds in ((1, True), (2, False)):
        run = epca.trajectories(job, n=11, seed=seed)
        assert ((run == envelope) | (envelope == unknown)).all() == holds


@pytest.mark.parametrize("job", DOMAINS.values(), ids=DOMAINS)
def test_a_run_does_not_depend_on_how_it_is_seen(epca, job):
    job += " --steps=30"
    whole = epca.trajectories(job, n=20)
    for isa, threads in (("portable", 1), ("avx2", 2), ("avx512", 5)):
        assert np.array_equal(epca.trajectories(f"{job} --threads={threads}", n=20, isa=isa), whole)
    assert np.array_equal(epca.trajectories(f"{job} --from=2 --every=7", n=3), whole[:3, 2::7])
    assert np.array_equal(epca.trajectories(f"{job} --per-decade=2"), whole[:1, [0, 1, 3, 10, 30]])


def test_threads_that_share_one_run(epca):
    job = "majority --ring=1100000 --steps=20"
    outputs = [
        epca.series(f"{job} --threads={threads}", "sum(x[0] == x[1])", isa=isa)
        for isa, threads in (("portable", 1), ("avx2", 2), ("avx512", 5))
    ]
    assert outputs[0] == outputs[1] == outputs[2]


@pytest.mark.heavy
def test_means_over_many_legs_do_not_depend_on_the_threads(epca):
    job = "majority --ring=500 -p alpha=0.3 --steps=70000 --per-decade=3"
    one, five = (epca.series(f"{job} --threads={t}", "mean(self) / 3", n=300) for t in (1, 5))
    assert one == five


def test_the_conjugacy_of_section_5_2(epca):
    """Flipping the even cells at even times, and the odd at odd times, turns one into the other."""
    flips = np.add.outer(np.arange(3), np.arange(4) + 1).astype(np.uint8) % 2
    job = "-p alpha=0.45 --ring=4 --steps=2"
    paths = epca.trajectories(f"flip-if-not-all-equal {job}", n=REPLICAS)
    law = path_law(torus(majority("0.45"), 4))
    assert fit(epca.trajectories(f"majority {job}", n=REPLICAS), law) > THRESHOLD
    assert fit(paths ^ flips, law) > THRESHOLD
    assert fit(paths, law) < THRESHOLD
    assert fit(paths ^ flips, path_law(torus(majority("0.47"), 4))) < THRESHOLD


@pytest.mark.heavy
def test_the_conjugacy_in_the_active_phase(epca):
    job = "--ring=10000 --from=1000 --steps=1000"
    (ours,) = epca.series(f"majority -p alpha=0.5 {job}", "mean(x[0] == x[1])", n=100)
    for alpha, agrees in (("0.5", True), ("0.51", False)):
        other = f"flip-if-not-all-equal -p alpha={alpha} {job}"
        (theirs,) = epca.series(other, "mean(x[0] != x[1])", n=100)
        error = np.hypot(ours["standard_error"], theirs["standard_error"])
        assert (two_sided((ours["mean"] - theirs["mean"]) / error) > THRESHOLD) == agrees


@pytest.mark.heavy
@pytest.mark.parametrize(("alpha", "is_critical"), [(STAVSKAYA_THRESHOLD, True), ("0.7065", False)])
def test_the_exponent_of_stavskaya(epca, alpha, is_critical):
    job = f"stavskaya -p alpha={alpha} --ring=1e6 --start=1 --from=100 --steps=1e4 --per-decade=5"
    rows = epca.series(job, "mean(self)")
    line = stats.linregress(*(np.log([row[key] for row in rows]) for key in ("time", "mean")))
    print("delta", -line.slope)
    assert (abs(-line.slope - PERCOLATION_DELTA) < 0.01) == is_critical


def test_lifetimes_are_geometric(epca):
    job = "stavskaya -p alpha=0.75 --ring=1 --start=1 --until='x[0] == 0' --steps=9"
    times = np.array([[row["time"] - 1 + row["censored"]] for row in epca.series(job, n=20_000)])
    for alpha, fits in ((0.75, True), (0.73, False)):
        law = np.append((1 - alpha) * alpha ** np.arange(9), alpha**9)
        assert (fit(times, law) > THRESHOLD) == fits


# ---- Time averages ----

EQUAL = "x[0] == x[1]"
FOLLOWED = {
    "box": ("majority --box=-4..4", EQUAL, MAJORITY_BOXES["0.45", 4]),
    "ring": ("majority --ring=5", f"mean({EQUAL})", MAJORITY_RINGS["0.45", 5]),
    "Z": ("hard-core -p p=0.3", "x[7]", hard_core_density(0.3)),
    "plane": ("parallel-ising -p beta=0.15", "x[0,0] * x[1,1]", parallel_ising_diagonal(0.15)),
}


@pytest.mark.heavy
@pytest.mark.parametrize(("job", "observable", "mean"), FOLLOWED.values(), ids=FOLLOWED)
def test_following_is_unbiased_where_a_plain_start_is_not(epca, job, observable, mean):
    (plain,) = epca.estimate(job, observable, n=20_000)
    (followed,) = epca.estimate(f"{job} --follow=3", observable, n=20_000)
    (cold,) = epca.series(f"{job} --start=1 --burn-in=0 --steps=3", observable, n=20_000)
    assert followed["standard_error"] < 0.9 * plain["standard_error"]
    assert two_sided((followed["mean"] - mean) / followed["standard_error"]) > THRESHOLD
    assert two_sided((cold["mean"] - mean) / cold["standard_error"]) < THRESHOLD


def test_following_on_a_cone(epca):
    (result,) = epca.estimate("hard-core -p p=0.3 --window=0..3 --follow=9", "mean(self)", n=2000)
    assert (
        two_sided((result["mean"] - hard_core_density(0.3)) / result["standard_error"]) > THRESHOLD
    )


def test_following_does_not_depend_on_the_machine(epca):
    job = "majority --box=-2..2 --follow=3 --threads="
    machines = itertools.product(["portable", "avx512"], [1, 3])
    first, *others = (epca.estimate(f"{job}{t}", EQUAL, n=70_001, isa=isa) for isa, t in machines)
    assert others == [first] * 3


def test_following_keeps_unresolved_samples(epca):
    job = "majority --box=-4..4 --method=envelope --max-depth=30 --follow=9"
    (result,) = epca.estimate(job, EQUAL, n=2000, exits=(3,))
    assert result["mean"] is None
    assert result["low"] < MAJORITY_BOXES["0.45", 4] < result["high"]
    assert result["high"] - result["low"] > result["unresolved"] / 2000


@pytest.mark.heavy
@pytest.mark.parametrize("command", ["estimate --follow=400", "simulate --burn-in=200 --steps=600"])
def test_intervals_of_few_long_replicas_cover(epca, command):
    """They lean wide. Wilson's would always cover, and a third of the width would seldom."""
    job = f"{command} majority --box=-4..4 --observe='{EQUAL}' -n 8 --level=0.8"
    results = [epca.json(f"{job} --seed={seed}")["results"][0] for seed in range(200)]
    mean, low, high = (np.array([row[key] for row in results]) for key in ("mean", "low", "high"))
    for share, covers in ((1, True), (1 / 3, False), (9, False)):
        gap = (MAJORITY_BOXES["0.45", 4] - mean) / share
        covered = ((low - mean <= gap) & (gap <= high - mean)).sum()
        assert (rate_within(covered, len(results), 0.8, 0.9) > THRESHOLD) == covers
