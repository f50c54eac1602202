"""An observable's mean is NumPy's value on the samples of the same seed and window."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from command import BAD_INPUT
from rules import LINE, PLANE, SPACE, table_file, two_step

VALUES = np.array([-1, 2, 5])
SAMPLES = 700


def check(epca, offsets, options, expectations):
    """`expectations` maps each observable to a function from cell values to one value a sample."""
    job = f"{epca.save(table_file(two_step(offsets), VALUES.tolist()))} {options}"
    x = VALUES[epca.sample(job, n=SAMPLES)]
    # An aggregate makes the estimate draw the whole window, and hence the same samples.
    whole = f"sum(x[{','.join('0' * len(offsets[0]))}] * 1)"
    _, *results = epca.estimate(job, whole, *expectations, n=SAMPLES)
    for result, expected in zip(results, expectations.values(), strict=True):
        assert result["mean"] == pytest.approx(expected(x).mean(), rel=1e-9, abs=1e-9), result


@pytest.mark.parametrize("options", ["--box=-3..4", "--window=-3..4", "--box=-9..9 --window=-3..4"])
def test_translates_stay_within_the_window(epca, options):
    i = np.arange(-3, 5)
    expectations = {
        "x[-3] - 2 * x[4]": lambda x: x[:, 0] - 2 * x[:, 7],
        "mean(x[0])": lambda x: x.mean(1),
        "sum(x[0] == x[1])": lambda x: (x[:, :-1] == x[:, 1:]).sum(1),
        "mean(x[-1] * x[0] ^ 2 - x[2])": lambda x: (x[:, :5] * x[:, 1:6] ** 2 - x[:, 3:]).mean(1),
        "any(x[0] == 2 and x[1] == 5)": lambda x: ((x[:, :-1] == 2) & (x[:, 1:] == 5)).any(1),
        "all(x[0] < 5)": lambda x: (x < 5).all(1),
        "sum(i * x[0])": lambda x: x @ i,
        "sum(i * x[i - 1] * x[3 + i - 2])": lambda x: (x[:, :-2] * x[:, 2:]) @ i[1:-1],
        "abs(mean((-1) ^ i * x[0]))": lambda x: abs((x * (-1.0) ** i).mean(1)),
        "mean(x[0] ^ 2) - mean(x[0]) ^ 2": lambda x: x.var(1),
        "sqrt(sum(x[0] > 0)) / (1 + exp(x[0]))": lambda x: (
            (x > 0).sum(1) ** 0.5 / (1 + np.exp(x[:, 3]))
        ),
        "log(2 + x[1]) * tanh(x[2])": lambda x: np.log(2 + x[:, 4]) * np.tanh(x[:, 5]),
    }
    check(epca, LINE, options, expectations)


@pytest.mark.parametrize("index", ["if(i == 5, 0, i + 1)", "i * (i == 5)", "i + i", "3 - i"])
def test_an_index_that_is_not_a_shift_is_refused(epca, index):
    job = f"estimate majority --box=0..6 --observe 'mean(x[{index}])'"
    assert "index of a cell" in epca.run(job, exits=[BAD_INPUT]).stderr


@pytest.mark.parametrize("cells", [2, 7, 9000])
def test_translates_wrap_on_a_ring(epca, cells):
    expectations = {
        "sum(x[0] < x[1])": lambda x: (x < np.roll(x, -1, 1)).sum(1),
        "mean(i * x[0] * x[-1])": lambda x: (np.arange(cells) * x * np.roll(x, 1, 1)).mean(1),
    }
    check(epca, LINE, f"--ring={cells}", expectations)


def test_translates_wrap_on_a_torus(epca):
    i, j = np.ogrid[:3, :5]
    expectations = {
        "x[2,1] * x[0,4]": lambda x: x[:, 2, 1] * x[:, 0, 4],
        "mean(x[0,0] < x[1,-2])": lambda x: (x < np.roll(x, (-1, 2), (1, 2))).mean((1, 2)),
        "sum((i + 10 * j) * x[0,0])": lambda x: ((i + 10 * j) * x).sum((1, 2)),
    }
    check(epca, PLANE, "--torus=3x5", expectations)


def test_three_coordinates(epca):
    i, j, k = np.ogrid[-1:1, 2:5, 0:4]
    expectations = {
        "sum((i + 10 * j + 100 * k) * x[0,0,0])": lambda x: ((i + 10 * j + 100 * k) * x).sum(
            (1, 2, 3)
        ),
        "mean(x[0,0,0] < x[1,0,2])": lambda x: (x[:, :1, :, :2] < x[:, 1:, :, 2:]).mean((1, 2, 3)),
    }
    check(epca, SPACE, "--box=-1..0,2..4,0..3", expectations)


OPERATIONS = {
    "({} + {})": np.add,
    "({} - {})": np.subtract,
    "({} * {} / 4)": lambda a, b: a * b / 4,
    "min({}, {})": np.minimum,
    "max({}, -abs({}))": lambda a, b: np.maximum(a, -abs(b)),
    "({} <= {})": np.less_equal,
    "({} != {})": np.not_equal,
    "({} > 0 and not {} >= 2)": lambda a, b: (a > 0) & ~(b >= 2),
    "({} < 0 or {} == 2)": lambda a, b: (a < 0) | (b == 2),
    "if({0} > 1, {1}, {0})": lambda a, b: np.where(a > 1, b, a),
}


def apply(template, left, right):
    return (
        template.format(left[0], right[0]),
        lambda x: OPERATIONS[template](left[1](x), right[1](x)).astype(float),
    )


FORMULAS = st.recursive(
    st.integers(0, 3).map(lambda k: (f"x[{k}]", lambda x: x[:, k]))
    | st.integers(0, 9).map(lambda c: (str(c), lambda x: np.full(len(x), c)))
    | st.just(("mean(x[0])", lambda x: x.mean(1))),
    lambda parts: st.builds(apply, st.sampled_from(list(OPERATIONS)), parts, parts),
    max_leaves=8,
)


@settings(
    max_examples=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.lists(FORMULAS, min_size=4, max_size=8))
@pytest.mark.heavy
def test_nested_arithmetic(epca, formulas):
    check(epca, LINE, "--ring=4", dict(formulas))


def test_listed_cells_and_named_states(epca):
    model = epca.save(
        "states: [ill, well]\n"
        "cells:\n"
        '  ann: {neighbors: [], table: {"": [0.3, 0.7]}}\n'
        '  bob: {neighbors: [ann], table: {"ill": [0.9, 0.1], "well": [0.2, 0.8]}}\n'
    )
    ann, bob = epca.sample(model, n=SAMPLES).T
    [result] = epca.estimate(model, "x[ann] == ill and x[bob] == well", n=SAMPLES)
    assert result["mean"] == pytest.approx(((ann == 0) & (bob == 1)).mean())


@pytest.mark.parametrize("command", ["estimate", "simulate --steps 2"])
@pytest.mark.parametrize(
    "formula",
    [
        "sum(exp(-50 * self)) > 0",
        "log(mean(exp(-40 * self)))",
        "mean(self * log(3)) >= log(3) / 3 - 1e-30",
    ],
)
def test_a_value_that_hangs_on_rounding_is_refused(epca, command, formula):
    job = f"{command} majority --ring=3 -n 100 --seed 1 --observe '{formula}'"
    assert "rounding" in epca.run(job, exits=[BAD_INPUT]).stderr


@pytest.mark.parametrize(
    ("rounded", "exact"),
    [
        ("mean(sqrt(2) * self) > 0", "mean(self) > 0"),
        ("abs(mean(sqrt(2) * self))", "sqrt(2) * abs(mean(self))"),
        ("sqrt(sum(exp(-50 * (self + 1))))", "sqrt(sum(self < 0))"),
    ],
)
def test_harmless_rounding_is_let_through(epca, rounded, exact):
    job = f"estimate ising --torus=2x2 -n 200 --seed 1 --observe '{rounded}' --observe '{exact}'"
    found, truth = epca.json(job)["results"]
    assert found["mean"] == pytest.approx(truth["mean"], abs=1e-7)
