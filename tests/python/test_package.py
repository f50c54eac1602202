"""The package gives what the command gives, to the last bit."""

import csv
from fractions import Fraction
from random import Random

import numpy as np
import pytest

import epca as package
from epca import Box, Lattice, Ring, Torus, load
from random_jobs import listed_job

EQUAL = "x[0] == x[1]"
FIELDS = ("mean", "low", "high", "standard_error")


def assert_same_rows(table, results, *fields):
    for field in fields:
        ours = [None if value != value else value for value in table[field].tolist()]
        assert ours == [result[field] for result in results], field


@pytest.mark.parametrize(
    ("job", "model", "domain", "options"),
    [
        ("majority -p alpha=0.45 --box=-8..8", load("majority", alpha=0.45), Box(-8, 8), {}),
        ("majority -p alpha=1/3 --ring=5", load("majority", alpha=Fraction(1, 3)), Ring(5), {}),
        ("hard-core -p p=0.1", load("hard-core", p=np.float32(0.1)), None, {}),
        (
            "hard-core --window=-2..3 --method=pairs",
            load("hard-core"),
            Lattice(-2, 3),
            {"method": "pairs"},
        ),
        (
            "sirs --torus=4x5 --window=1..2,0..3",
            load("sirs"),
            Torus(4, 5),
            {"window": ((1, 0), (2, 3))},
        ),
        ("sirs --box=0..2,0..3 --boundary=I", load("sirs"), Box((0, 0), np.array([2, 3]), "I"), {}),
        (
            "majority --box=0..5 --boundary=0.2,0.8 --update-probability=0.5",
            load("majority").asynchronous(0.5),
            Box(0, 5, boundary=[0.2, 0.8]),
            {},
        ),
    ],
)
def test_samples(epca, job, model, domain, options):
    samples, expected = model.sample(domain, n=1000, seed=1, **options), epca.sample(job, n=1000)
    assert (samples.dtype, samples.shape) == (expected.dtype, expected.shape)
    assert samples.tobytes() == expected.tobytes()


def test_listed_cells_from_a_path(epca):
    name = epca.save(listed_job(Random("seeds")).model, "majority")
    model = load(epca.folder / name)
    assert list(model.cells) == epca.record(f"./{name}", n=1)["cells"]
    assert np.array_equal(model.sample(n=99, seed=1), epca.sample(f"./{name}", n=99))


def test_batches_join_to_the_samples():
    model = load("majority")
    batches = model.batches(Box(0, 9), n=1e4, size=3000)
    parts = list(batches)
    assert list(map(len, parts)) == [3000, 3000, 3000, 1000]
    assert np.array_equal(np.concatenate(parts), model.sample(Box(0, 9), 10_000, seed=batches.seed))
    assert batches.report.method == "envelope"
    assert next(model.batches(Box(0, 9), n=2**50)).nbytes <= 2**24


@pytest.mark.parametrize("follow", [0, 50])
def test_an_estimate(epca, follow):
    ours = load("majority").estimate(EQUAL, Box(-8, 8), seed=1, level=0.9, follow=follow)
    [theirs] = epca.estimate(f"majority --box=-8..8 --level=0.9 --follow={follow}", EQUAL, n=10_000)
    assert all(getattr(ours, field) == theirs[field] for field in (*FIELDS, "method", "samples"))
    assert f"{ours.mean:.6g}, 90% interval" in repr(ours)


def test_default_observables_and_correlations(epca):
    sirs, job = load("sirs"), "estimate sirs --torus=5x6 --seed=1"
    results = epca.json(job)["results"]
    assert_same_rows(sirs.estimate(None, Torus(5, 6), seed=1), results, "observable", *FIELDS)
    results = epca.json(f"{job} --correlation=2 --along=1,-1")["results"]
    table = sirs.correlation(2, Torus(5, 6), along=(1, -1), seed=1)
    assert_same_rows(table, results, "observable", "distance", *FIELDS)


def test_sweeps(epca):
    sweep = load("majority").sweep(alpha=np.array([0.3, 0.5]), n="1:4:*2", where="n > 1")
    job = "majority --box=-n..n -p alpha=0.3,0.5 -p n=2,4"
    table = sweep.estimate(EQUAL, Box("-n", "n"), seed=1)
    assert_same_rows(
        table, epca.json(f"estimate {job} --observe '{EQUAL}' --seed=1")["results"], *FIELDS
    )
    frame = table.to_pandas()
    assert frame[["alpha", "n"]].to_numpy().tolist() == [[0.3, 2], [0.3, 4], [0.5, 2], [0.5, 4]]
    assert [row.mean for row in table] == frame["mean"].tolist()
    assert_same_rows(sweep.solve(Box("-n", "n")), epca.json(f"solve {job}")["results"], "mean")
    series = sweep.simulate(Box("-n", "n"), 3, n=9, seed=1)
    results = epca.json(f"simulate {job} --steps=3 -n 9 --seed=1")["results"]
    assert_same_rows(series, results, "time", "observable", *FIELDS)
    verdicts = load("majority").sweep(n=range(3, 6)).check(Ring("n")).pca_verdict
    assert verdicts.tolist() == ["ergodic", "not ergodic", "ergodic"]


@pytest.mark.parametrize("job", ["estimate", "solve"])
def test_a_failed_point_loses_no_other(job):
    sweep = load("noisy-xor").sweep(epsilon=[0.3, 0, 1.5])
    limit = {"max_depth": 99} if job == "estimate" else {}
    with pytest.warns(package.FailedPointWarning, match="2 of the 3"):
        table = getattr(sweep, job)(domain=Ring(6), observe="x[0]", **limit)
    assert table.status.tolist() == [0, 3, 2]
    assert np.isnan(table.mean).tolist() == [False, True, True]
    assert "out of the range" in table.message[2]


def test_solutions(epca):
    model = load("majority")
    document, rows = epca.solve("majority --box=-2..2 --window=0..2", EQUAL)
    solution = model.solve(Box(-2, 2), EQUAL, window=Box(0, 2))
    assert solution.means == {EQUAL: document["results"][0]["mean"]}
    assert all(solution.law[tuple(map(int, row[:-1]))] == float(row[-1]) for row in rows)
    exact = model.solve(Ring(5), EQUAL, solver="rational")
    assert (exact.means[EQUAL], exact.law.sum()) == (Fraction(149909, 414844), 1)


@pytest.mark.parametrize(("job", "domain"), [("hard-core", None), ("majority --ring=4", Ring(4))])
def test_verdicts(epca, job, domain):
    ours = load(job.split()[0]).check(domain, seed=1)
    [theirs] = epca.json(f"check {job} --seed=1")["results"]
    assert (vars(ours.pca), vars(ours.envelope)) == (theirs["pca"], theirs["envelope"])
    assert (ours.decay, ours.classes) == (theirs["decay"], theirs["classes"])
    assert (ours.invariant_measure or {}).items() <= (theirs["invariant_measure"] or {}).items()
    with pytest.raises(TypeError, match="three values"):
        bool(ours.pca)


def test_the_envelope(epca):
    envelope = load("stavskaya", alpha=0.6).envelope()
    assert envelope.states == (0, 1, "?")
    assert envelope.text == epca.run("envelope stavskaya -p alpha=0.6").stdout


@pytest.mark.parametrize(
    ("job", "options"),
    [
        ("", {}),
        ("--start=unknown --from=1 --every=2", {"start": "unknown", "first_time": 1, "every": 2}),
        ("--start=0.2,0.8 --per-decade=3", {"start": [0.2, 0.8], "per_decade": 3}),
        ("--start=0 --set=2=1 --set=-4..-3=1", {"start": 0, "changes": {2: 1, "-4..-3": 1}}),
        ("--start=start.npy", {"start": np.arange(66).reshape(11, 6).T[:3] % 4 // 3}),
    ],
)
def test_frames(epca, job, options):
    np.save(epca.folder / "start.npy", options.get("start", 0))
    epca.run(f"simulate majority --box=-5..5 --steps=20 -n 3 --seed=1 {job} -o run.csv")
    with (epca.folder / "run.csv").open() as file:
        rows = np.char.replace(list(csv.reader(file))[1:], "?", "2").astype(int)
    run = load("majority").simulate(Box(-5, 5), 20, n=3, seed=1, **options)
    assert np.array_equal(run.frames.reshape(-1, 11), rows[:, 2:])
    assert np.array_equal(np.tile(run.times, 3), rows[:, 1])


@pytest.mark.parametrize(
    ("job", "options", "fields"),
    [
        ("", {}, ("time", "samples", *FIELDS)),
        ("--each", {"each": True}, ("replica", "time", "value")),
        ("--given=x[0]", {"given": "x[0]"}, ("samples", *FIELDS)),
        ("--burn-in=5", {"burn_in": 5}, ("exact", *FIELDS)),
        ("--until='sum(self) < 3'", {"until": "sum(self) < 3"}, ("time", "censored", "value")),
    ],
)
def test_series(epca, job, options, fields):
    job = f"simulate majority --ring=11 --steps=20 -n 9 --seed=1 --observe='mean(self)' {job}"
    run = load("majority").simulate(Ring(11), 20, n=9, seed=1, observe="mean(self)", **options)
    assert run.frames is None
    assert_same_rows(run.series, epca.json(job)["results"], *fields)


@pytest.mark.parametrize(("name", "value"), [("burn_in", 200), ("until", "sum(self) == 0")])
def test_the_default_length_is_the_commands(epca, name, value):
    job = f"simulate majority --ring=30 -n 3 --seed=1 --{name.replace('_', '-')}='{value}'"
    run, document = (
        load("majority").simulate(Ring(30), n=3, seed=1, **{name: value}),
        epca.json(job),
    )
    assert run.record["steps"] == document["steps"] > 100
    assert_same_rows(run.series, document["results"], "time" if name == "until" else "mean")


def test_starts_as_a_notebook_has_them():
    sirs = load("sirs")
    run, exact = (
        sirs.simulate(Torus(3, 4), 5, 2, start=law, seed=1) for law in ([1 / 3] * 3, "random")
    )
    assert run.frames.shape == exact.frames.shape
    resumed = sirs.simulate(Torus(3, 4), 0, 2, start=run.frames)
    assert np.array_equal(resumed.frames[:, 0], run.frames[:, -1])
    sweep = load("majority").sweep(r=[0, 1], k=[2])
    table = sweep.simulate(Ring(8), 0, start=["1-r", "r"], changes={"k": 1}, observe="sum(self)")
    assert table.mean.tolist() == [1, 8]


def test_results_record_their_job():
    model = load("eca", rule=30, epsilon=0.4)
    results = model.estimate("x[0]", Ring(3)), model.solve(Ring(3)), model.check(Ring(3))
    frame = model.sweep(alpha=[0.5, 1]).solve(Ring(3)).to_pandas()
    for record in (*(r.record for r in results), model.simulate(Ring(3)).record, frame.attrs):
        assert (record["version"], record["model"]) == (package.__version__, "eca")
        assert (record["parameters"]["rule"], record["domain"]) == ("30", Ring(3))


def test_the_record_leaves_out_a_default_that_follows_an_axis():
    model = package.Model.from_text(
        "states: [0, 1]\nparameters: {a: 0.1, b: 2 * a, c: 1}\nneighbors: []\n"
        "rule: [{probability: b * c, next: 1}, {next: 0}]"
    )
    assert model.sweep(a=[0.1, 0.2]).solve(Ring(1)).record["parameters"] == {"a": "0.1,0.2", "c": 1}


def test_a_checkpoint_is_shared_with_the_command(epca):
    [first] = epca.estimate("majority --box=0..9 --checkpoint=saved", EQUAL, n=500, seed=7)
    model, path = load("majority"), epca.folder / "saved"
    assert model.estimate(EQUAL, Box(0, 9), n=500, checkpoint=path).mean == first["mean"]
    longer = model.estimate(EQUAL, Box(0, 9), n=900, checkpoint=path)
    assert longer == model.estimate(EQUAL, Box(0, 9), n=900, seed=7)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda m: load("majorty"), "majority"),
        (lambda m: m.with_parameters(alhpa=0.3), "alpha"),
        (lambda m: m.sweep(alhpa=[0.3]).solve(Ring(3)), "alpha"),
        (lambda m: m.with_parameters(alpha=2).sample(Ring(3)), "out of the range"),
        (lambda m: m.with_parameters(alpha=float("nan")).sample(Ring(3)), "nan"),
        (lambda m: m.sample(Box(3, -3)), "3"),
        (lambda m: m.sample(Torus(3, 3)), "dimension"),
        (lambda m: m.sample(Ring(2.5)), "whole"),
        (lambda m: m.sample(Ring(3), n=0), "n must"),
        (lambda m: m.sample(Ring(3), seed=-1), "seed must"),
        (lambda m: m.sample(Ring(3), threads=2**40), "too large"),
        (lambda m: m.sample(Ring(3), method="pair"), "pairs"),
        (lambda m: m.estimate("x[0]\0 + 1", Ring(3)), "null"),
        (lambda m: m.estimate("x[0]", Ring(3), level=95), "level"),
        (lambda m: m.simulate(Ring(3), start=np.array([0.5, 0.5])), "as a list"),
        (lambda m: m.simulate(Ring(3), start=np.array([1, -1, 1])), "positions"),
        (lambda m: m.simulate(Ring(3), start=np.array([1, 2, 1])), "from 0 to 1"),
        (lambda m: m.simulate(Ring(3), start=[1, 0, 1]), "as an array"),
        (lambda m: m.simulate(Ring(3), start="saved.npy"), "as an array"),
        (lambda m: m.simulate(Ring(3), until="x[0]", given="x[1]"), "conflict"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(package.InputError, match=message):
        attempt(load("majority"))


def test_a_misspelt_option():
    with pytest.raises(TypeError, match="sede"):
        load("majority").sample(Ring(3), sede=1)


def test_no_answer():
    model, options = load("majority"), {"max_depth": 30, "method": "envelope", "seed": 1}
    with pytest.raises(package.NoAnswerError, match="limit"):
        model.sample(Box(-4, 4), n=1000, **options)
    with pytest.raises(package.NoAnswerError) as raised:
        model.estimate(EQUAL, Box(-4, 4), **options)
    [row] = raised.value.result
    assert np.isnan(row.mean)
    assert 0 < row.low < 0.2757 < row.high < 1


def test_absorption_is_pointed_out():
    with pytest.warns(package.AbsorbingWarning) as caught:
        assert not load("stavskaya", alpha=0.5).sample(Ring(9), n=9).any()
    assert caught[0].filename == __file__
