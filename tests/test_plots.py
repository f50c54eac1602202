"""Figures hold the results, and users' text stays text in them."""

import re
import shlex
from xml.etree import ElementTree

import pytest

from command import BAD_INPUT, MACHINE_FAILED

SWEEP = (
    "estimate majority --box=-n..n -p alpha=0.3,0.5 -p n=2:16:*2 --observe 'x[0] == x[1]' -n 500"
)


def script(epca, job):
    document = epca.json(f"{job} --seed 1 --plot figure.gp")
    return document["results"], (epca.folder / "figure.gp").read_text()


def svg_texts(epca, job):
    epca.run(f"{job} --seed 1 --plot figure.svg")
    tree = ElementTree.parse(epca.folder / "figure.svg")
    texts = tree.iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()).strip().replace("\u200b", "") for text in texts]


@pytest.mark.parametrize(("extension", "magic"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_formats(epca, extension, magic):
    assert not epca.run(f"{SWEEP} --plot figure.{extension}").stderr
    assert (epca.folder / f"figure.{extension}").read_bytes().startswith(magic)


def test_the_data_are_the_results(epca):
    results, text = script(epca, SWEEP)
    rows = [list(map(float, line.split())) for line in re.findall(r"^\d.*", text, re.MULTILINE)]
    assert rows == [[r["parameters"]["n"], r["mean"], r["low"], r["high"]] for r in results]


def test_points_are_joined_in_order_and_missing_ones_are_noted(epca):
    _, text = script(epca, SWEEP.replace("2:16:*2", "8,2,4"))
    assert re.findall(r"^\d+", text, re.MULTILINE) == ["2", "4", "8"] * 2
    done = epca.run("estimate majority --box=0..9 --correlation=3 --log=y --plot figure.gp")
    assert "not positive" in done.stderr


def test_labels_legends_and_the_record(epca):
    texts = svg_texts(epca, SWEEP)
    assert {"n", "x[0] == x[1]", "alpha = 0.3", "alpha = 0.5"} <= set(texts)
    assert any(re.match(r"majority; box -n\.\.n.*seed 1; epca \d", text) for text in texts)
    assert {"alpha", "n = 16"} <= set(svg_texts(epca, f"{SWEEP} --plot-x alpha"))
    texts = svg_texts(epca, "estimate hard-core --ring=9 --correlation=3")
    assert {"distance", "covariance of self"} <= set(texts)


@pytest.mark.parametrize(
    ("options", "axes"), [("", "x"), ("--log=none", ""), ("--log=xy", "xy"), ("--plot-x=alpha", "")]
)
def test_logarithmic_axes(epca, options, axes):
    _, text = script(epca, f"{SWEEP.replace('0.3,0.5', '0.6,0.7')} {options}")
    assert "".join(re.findall(r"set logscale (.)", text)) == axes


@pytest.mark.parametrize("sweep", ["", "-p q=1,2"], ids=["side by side", "legend"])
@pytest.mark.parametrize("state", ["it's `touch run` @x", "<b>&#x41;&amp;", "é_1^{2} %s \\"])
def test_names_stay_text(epca, state, sweep):
    quoted = state.replace("'", "''")
    model = epca.save(
        f"states: [a, '{quoted}']\nparameters: {{q: 1}}\n"
        "neighbors: []\ntable: {'': [0.5, 0.5]}\n",
        name="`touch run`'s.yaml",
    )
    texts = svg_texts(epca, f"estimate {shlex.quote(model)} --ring=3 -n 10 {sweep}")
    assert any(state in text for text in texts)
    assert any(model in text for text in texts)
    assert not (epca.folder / "run").exists()


@pytest.mark.parametrize(
    "options",
    ["--plot a.jpg", "--plot no/a.svg", "--plot a.svg --log z", "--plot a.svg --plot-x q"],
)
def test_mistakes_are_found_before_the_run(epca, options):
    assert not epca.run(f"{SWEEP} {options}", exits=(BAD_INPUT,)).stdout


def test_without_gnuplot(epca):
    done = epca.run(
        f"{SWEEP} --plot a.svg", env={"PATH": str(epca.folder)}, exits=(MACHINE_FAILED,)
    )
    assert "gnuplot-nox" in done.stderr
    assert not done.stdout
    assert not list(epca.folder.iterdir())
