"""A sweep gives at each point what that job gives alone."""

import csv
import itertools

import numpy as np
import pytest

from command import BAD_INPUT, DONE, NO_ANSWER
from evidence import THRESHOLD, event_agreement, independence
from reference import MAJORITY_BOXES

BOXES = "majority --box=-n..n --observe 'x[0] == x[1]'"
GRID = "-p alpha=0.3,0.45,0.7 -p n=1:4:*2"


def point(result):
    return result["exact_parameters"]["alpha"], int(result["parameters"]["n"])


def values(epca, settings, name="k"):
    job = f"solve hard-core --ring=2 --observe '{name} + 0 * x[0]' {settings}"
    return [result["parameters"][name] for result in epca.json(job)["results"]]


def test_estimates_over_a_grid(epca):
    document = epca.json(f"estimate {BOXES} {GRID} -n 20000 --seed 1")
    assert document["sweep"] == ["alpha", "n"]
    assert document["domain"] == "box -n..n"
    assert list(map(point, document["results"])) == list(MAJORITY_BOXES)
    for result in document["results"]:
        assert event_agreement(result, MAJORITY_BOXES[point(result)]) > THRESHOLD
        alpha, n = point(result)
        [alone] = epca.json(f"estimate {BOXES} -p alpha={alpha} -p n={n} -n 20000 --seed 1")[
            "results"
        ]
        assert alone.items() <= result.items()
        assert result["domain"] == f"box -{n}..{n}"


@pytest.mark.heavy
def test_solutions_over_a_grid(epca):
    results = epca.json(f"solve {BOXES} {GRID}")["results"]
    assert {point(r): r["mean"] for r in results} == pytest.approx(MAJORITY_BOXES, abs=1e-10)


def test_verdicts_over_sizes(epca):
    results = epca.json("check majority --ring=n -p n=3:8:1")["results"]
    assert [r["pca"]["verdict"] for r in results] == ["ergodic", "not ergodic"] * 3
    assert "not ergodic" in epca.run("check majority --ring=n -p n=3:8:1").stdout


def test_each_point_has_its_own_step_of_correlation(epca):
    job = "estimate hard-core --ring=9 --correlation=1 --along=k -n 500 --seed 1"
    swept = epca.json(f"{job} -p k=1,3")["results"]
    alone = [row for k in (1, 3) for row in epca.json(f"{job} -p k={k}")["results"]]
    assert [row["mean"] for row in swept] == [row["mean"] for row in alone]
    assert swept[1]["mean"] != swept[3]["mean"]


def test_the_points_are_independent(epca):
    """Nearly equal parameters on one random stream would give nearly equal errors."""
    job = "estimate noisy-xor --ring=4 -p epsilon=0.4:0.41:0.00001 --observe x[0] -n 200 --seed 1"
    means = np.array([result["mean"] for result in epca.json(job)["results"]])
    assert len(means) == 1001
    assert independence(means) > THRESHOLD
    assert independence(np.repeat(means, 3)[:1001]) < THRESHOLD


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("-p k=0.1:0.3:0.1", [0.1, 0.2, 0.3]),
        ("-p k=3:1:-1", [3, 2, 1]),
        ("-p k=2:16:*2", [2, 4, 8, 16]),
        ("-p 'k=1/4, 1:2:1, max(5, 7)'", [0.25, 1, 2, 7]),
        ("-p k=1:6:1 --where 'k % 3 == 0'", [3, 6]),
        ("-p k=10*p -p p=0.1,0.2", [1, 2]),
    ],
)
def test_the_values_of_an_axis(epca, settings, expected):
    assert values(epca, settings) == expected


@pytest.mark.parametrize(
    "settings",
    [
        "-p alpha=0.1:0.5:0",
        "-p alpha=0.5:0.1:0.1",
        "-p alpha=0.1:0.5",
        "-p alpha=0.1,,0.2",
        "-p alpha=0:1:1e-12",
        "-p alpha=0.1,0.2 --where 'alpha > 1'",
        "-p alhpa=0.1,0.2",
    ],
)
def test_a_bad_sweep_is_refused(epca, settings):
    assert not epca.run(f"estimate majority --box=0..1 {settings}", exits=(BAD_INPUT,)).stdout


def test_sample_takes_one_point(epca):
    done = epca.run("sample majority --box=0..1 -p alpha=0,45", exits=(BAD_INPUT,))
    assert "decimal" in done.stderr


@pytest.mark.parametrize("command", ["estimate --seed 1 --max-depth=200", "solve"])
def test_a_failed_point_loses_no_other(epca, command):
    job = f"{command} noisy-xor --ring=6 --observe x[0] -p epsilon=0.3,0,1.5,0.4 -o table.csv"
    results = epca.json(job, exits=(NO_ANSWER,))["results"]
    assert [r["status"] for r in results] == [DONE, NO_ANSWER, BAD_INPUT, DONE]
    assert [r["mean"] is None for r in results] == [False, True, True, False]
    assert "out of the range" in results[2]["message"]
    with (epca.folder / "table.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["epsilon"] for row in rows] == ["0.3", "0", "1.5", "0.4"]
    assert [float(row["mean"]) for row in rows[::3]] == [r["mean"] for r in results[::3]]
    assert {(row["model"], row["domain"]) for row in rows} == {("noisy-xor", "ring 6")}


def test_a_domain_that_cannot_be_read_is_recorded_as_typed(epca):
    job = "solve majority --ring=n --window=0..n-2 -p n=2.5,3 --observe x[0]"
    document = epca.json(job, exits=(BAD_INPUT,))
    places = [(each["domain"], each["window"]) for each in (document, *document["results"])]
    assert places == [("ring n", "0..n-2"), ("ring n", "0..n-2"), ("ring 3", "0..1")]


def test_a_sweep_does_not_depend_on_the_machine(epca):
    job = f"estimate {BOXES} -p alpha=0.3,0.7 -p n=1,5,20 -n 3000 --seed 1 --json"
    machines = itertools.product(["portable", "avx512"], [1, 2, 5])
    assert len({epca.run(f"{job} --threads={t}", isa=isa).stdout for isa, t in machines}) == 1
