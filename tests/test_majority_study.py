"""The study in examples/majority: a miniature of it, its tables, and its fit on a known answer."""

import os
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import analyse
import make_tables
import transition
from command import COMMAND, HANG_SECONDS, ROOT
from evidence import THRESHOLD, event_agreement, two_sided
from reference import MAJORITY_BOXES

pytestmark = pytest.mark.heavy

STUDY = ROOT / "examples" / "majority"


def least_agreement(rows, shift=0.0):
    """Of the rows for the boxes whose c_n is known exactly."""
    known = [
        (row, MAJORITY_BOXES[key] + shift)
        for row in rows.to_dict("records")
        if (key := (str(row["alpha"]), row["n"])) in MAJORITY_BOXES
    ]
    assert known
    return min(two_sided((row["mean"] - c) / row["standard_error"]) for row, c in known)


def check_small_boxes():
    for name, planted in (("figure6", 0.04), ("few-kinks", 0.01), ("many-kinks", 0.02)):
        assert least_agreement(analyse.table(name)) > THRESHOLD
        assert least_agreement(analyse.table(name), planted) < THRESHOLD


def test_a_miniature_runs_from_end_to_end(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(COMMAND.parent), prepend=os.pathsep)
    monkeypatch.setenv("MINIATURE", "1")
    subprocess.run([STUDY / "run"], check=True, capture_output=True, timeout=HANG_SECONDS)
    make_tables.main()
    analyse.main(redraws=2)
    check_small_boxes()
    assert np.isfinite(analyse.table("fits")["alpha_c"]).all()
    for pattern in ("*.svg", "tables/*.csv"):
        made, kept = ({path.name for path in root.glob(pattern)} for root in (tmp_path, STUDY))
        assert made == kept


def test_the_tables_agree_with_exact_values_and_each_other(monkeypatch):
    monkeypatch.chdir(STUDY)
    check_small_boxes()
    followed = analyse.table("few-kinks", "many-kinks")
    both = pd.merge(analyse.table("figure6"), followed, on=["alpha", "n"], suffixes=("", "_"))
    assert len(both) == 50
    for row in both.to_dict("records"):
        assert event_agreement(row, row["mean_"], row["standard_error_"]) > THRESHOLD


@pytest.mark.parametrize("method", ["scaling", "decay"])
def test_the_account_follows_from_the_tables(monkeypatch, method):
    monkeypatch.chdir(STUDY)
    curves = getattr(analyse, f"read_{method}")()
    kept = analyse.table("fits").set_index("method").loc[method]
    found = analyse.all_fits(method, curves, redraws=2)
    assert list(found["alpha_c"]) == pytest.approx(list(kept["alpha_c"]), abs=2e-5)
    quoted = "{alpha_c:.4f} ± {margin:.4f}".format(**analyse.summarise(kept))
    assert quoted in (STUDY / "README.md").read_text()


PLANTED = 0.4083
ALPHAS, SCALES = np.linspace(0.405, 0.415, 5), np.geomspace(6, 512, 12)
SCALING = SCALES**-0.5 * (1 + np.outer(ALPHAS - PLANTED, SCALES**0.55))
SPREAD = 1e-4 * SCALES**0.6


def measure(rng, truth, has_replicas=False):
    if not has_replicas:
        errors = SPREAD * truth
        return transition.from_means(ALPHAS, SCALES, rng.normal(truth, errors), errors)
    walks = rng.normal(0, SPREAD, (len(ALPHAS), 16, len(SCALES))).cumsum(axis=-1)
    return transition.from_replicas(ALPHAS, SCALES, truth[:, None] * np.exp(walks))


@pytest.mark.parametrize("has_replicas", [False, True])
def test_the_standard_error_matches_the_scatter_about_a_planted_point(has_replicas):
    rng, form, trials = np.random.default_rng(1), transition.Form(0, analyse.CORRECTIONS[0]), 60
    runs = [measure(rng, SCALING / np.sqrt(1 + 1 / SCALES), has_replicas) for _ in range(trials)]
    found = np.array([transition.fit(run, form, run.logs).alpha_c for run in runs])
    error = transition.standard_errors(runs[0], form, 100)[0]

    def agreement(point, deviation):
        tail = stats.chi2.sf((((found - point) / deviation) ** 2).sum(), trials)
        return 2 * min(tail, 1 - tail)

    assert agreement(PLANTED, error) > THRESHOLD
    assert agreement(PLANTED + 0.001, error) < THRESHOLD
    assert agreement(PLANTED, error / 2) < THRESHOLD


def test_the_margin_allows_for_a_correction_of_another_form():
    curves = measure(np.random.default_rng(1), SCALING / (1 + SCALES**-0.8))
    estimate = analyse.summarise(analyse.all_fits("planted", curves, redraws=10))
    assert abs(estimate["alpha_c"] - PLANTED) < estimate["margin"]
