"""What `simulate` measures on the bit planes, against NumPy on the trajectory of the same seed."""

import csv

import numpy as np
import pytest
from scipy import stats

from command import NO_ANSWER

REPLICAS = 150  # several batches, of several widths


def cells(values):
    return values.reshape(*values.shape[:2], -1)


def shifted(x, *by):
    return np.roll(x, [-each for each in by], axis=tuple(range(2, x.ndim)))


# Each observable has its value on an array of positions, shaped (replicas, times, window...).
ON_A_RING = {
    "x[3]": lambda x: x[..., 3],
    "x[-1] == x[0]": lambda x: x[..., -1] == x[..., 0],
    "mean(x[0] != x[2])": lambda x: (x != shifted(x, 2)).mean(-1),
    "sum((-1)^i * x[i] / 3)": lambda x: x @ (-1) ** np.arange(x.shape[-1]) / 3,
    "sum(i * x[i])": lambda x: x @ np.arange(x.shape[-1]),
    "exp(mean(self)) - all(self or x[1])": lambda x: (
        np.exp(x.mean(-1)) - (x | shifted(x, 1)).all(-1)
    ),
}
ON_A_SEGMENT = {
    "x[3] - 2 * x[4]": lambda x: x[..., 3] - 2 * x[..., 4],
    "mean(x[0] * x[3])": lambda x: (x[..., :-3] * x[..., 3:]).mean(-1),
}
ON_A_TORUS = {
    "x[1,2] == 2": lambda x: x[..., 1, 2] == 2,
    "mean(x[0,0] == x[1,-1])": lambda x: cells(x == shifted(x, 1, -1)).mean(-1),
    "sum(self)": lambda x: cells(x).sum(-1),
}
ON_A_PLANE = {
    "mean(x[0,0] != x[1,1])": lambda x: cells(x[..., :-1, :-1] != x[..., 1:, 1:]).mean(-1)
}
ON_AN_ENVELOPE = {
    "mean(unknown(self))": lambda x: (x == 2).mean(-1),
    "sum(self == 1)": lambda x: (x == 1).sum(-1),
    "x[0] != 0": lambda x: x[..., 0] != 0,
}
CASES = {
    "ring": ("majority --ring=70", ON_A_RING, REPLICAS),
    "tiny ring": ("majority --ring=4", ON_A_RING, 170),
    "long ring": ("majority --ring=9001", ON_A_RING, 2),
    "several tiles": ("majority --box=0..600000", ON_A_SEGMENT, 1),
    "box": ("majority --box=0..99", ON_A_SEGMENT, REPLICAS),
    "Z": ("stavskaya -p alpha=0.9 --window=0..40", ON_A_SEGMENT, REPLICAS),
    "torus": ("sirs --torus=6x7", ON_A_TORUS, REPLICAS),
    "large torus": ("sirs --torus=95x101", ON_A_TORUS, 2),
    "plane": ("toom --window=0..6,0..70", ON_A_PLANE, 20),
    "envelope": ("noisy-xor -p epsilon=0.2 --ring=50 --start=unknown", ON_AN_ENVELOPE, REPLICAS),
}


def column(rows, key, *shape):
    return np.array([row[key] for row in rows], float).reshape(shape)


@pytest.mark.parametrize(("job", "observables", "n"), CASES.values(), ids=CASES)
def test_observables(epca, job, observables, n):
    rows = epca.series(f"{job} --steps=4 --each -o run.npy", *observables, n=n)
    x = np.load(epca.folder / "run.npy").astype(int)
    values = column(rows, "value", n, 5, len(observables))
    for i, (formula, value) in enumerate(observables.items()):
        assert values[..., i] == pytest.approx(value(x).astype(float), abs=1e-9), formula


DYING = "stavskaya -p alpha=0.65 --ring=12 --start=1 --steps=60"


@pytest.fixture
def density(epca):
    return epca.trajectories(DYING, n=REPLICAS).mean(-1)


def test_a_mean_series(epca, density):
    rows = epca.series(f"{DYING} --from=1 --every=5", "mean(self)", n=REPLICAS)
    assert [row["time"] for row in rows] == list(range(1, 61, 5))
    for row in rows:
        values = density[:, row["time"]]
        low, high = stats.t.interval(0.95, REPLICAS - 1, values.mean(), stats.sem(values))
        assert (row["mean"], row["standard_error"]) == pytest.approx(
            (values.mean(), stats.sem(values))
        )
        assert row["low"] <= low + 1e-9
        assert high - 1e-9 <= row["high"]


def test_survivors(epca, density):
    """The observable has no value in the others."""
    for row in epca.series(f"{DYING} --given='any(self)'", "1 / mean(self)", n=REPLICAS):
        alive = density[density[:, row["time"]] > 0, row["time"]]
        assert (row["samples"], row["mean"]) == (len(alive), pytest.approx((1 / alive).mean()))


def test_no_survivor_gives_no_mean(epca):
    rows = epca.series("stavskaya --ring=5 --start=0 --given='any(self)' --steps=1", "x[0]", n=3)
    assert [(row["samples"], row["mean"]) for row in rows] == [(0, None)] * 2


def test_time_averages(epca, density):
    job, late = f"{DYING} --burn-in=10", density[:, 10:]
    (row,) = epca.series(job, "mean(self)", n=REPLICAS)
    assert (row["mean"], row["standard_error"]) == pytest.approx(
        (late.mean(), stats.sem(late.mean(1)))
    )
    assert row["exact"] is False
    (row,) = epca.series(f"{job} --given='any(self)'", "mean(self)", n=REPLICAS)
    assert row["mean"] == pytest.approx(late[late > 0].mean())
    assert "Not exact" in epca.run(f"simulate {job}").stdout


def test_stopping_times(epca, density):
    rows = epca.series(f"{DYING} --until='sum(self) <= 1'", "mean(self)", n=REPLICAS)
    assert {row["censored"] for row in rows} == {False, True}
    for row, run in zip(rows, density, strict=True):
        stops = np.flatnonzero(run <= 1 / 12)
        assert (row["time"], row["censored"]) == ((stops[0], False) if len(stops) else (60, True))
        assert row["value"] == pytest.approx(run[row["time"]])


@pytest.mark.heavy
def test_accounts_last_from_leg_to_leg(epca):
    job = "majority --ring=4000 --steps=1e5 --every=1000"
    counts = epca.trajectories(job, n=3).sum(-1)
    (row,) = epca.series(f"{job} --burn-in=0", "sum(self)", n=3)
    assert row["mean"] == pytest.approx(counts.mean())
    record = counts[:, :90].max()
    rows = epca.series(f"{job} --until='sum(self) >= {record}'", n=3)
    assert [row["time"] for row in rows] == [
        1000 * np.argmax(np.append(run[:-1] >= record, True)) for run in counts
    ]


def test_a_sweep_as_csv(epca):
    job = "simulate stavskaya --ring=L --start=1 --observe='-mean(self)' --steps=3 -n 4 --seed=7"
    epca.run(f"{job} -p L=5,9 -o series.csv")
    with (epca.folder / "series.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["L"] == "9"]
    alone = epca.json(f"{job} -p L=9")["results"]
    assert [float(row["mean"]) for row in rows] == [row["mean"] for row in alone]
    facts = {"observable": "'-mean(self)", "domain": "ring 9", "seed": "7", "start": "1"}
    assert facts.items() <= rows[0].items()


@pytest.mark.parametrize("job", ["stavskaya -p alpha=1 --ring=9", "majority --method=envelope"])
def test_a_failed_estimate_points_here(epca, job):
    assert "simulate --burn-in" in epca.run(f"estimate {job}", exits=(NO_ANSWER,)).stderr
