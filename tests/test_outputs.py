"""Every output format holds the same samples, laid out as the manual says."""

import csv
import json

import numpy as np
import pytest
from PIL import Image

from command import BAD_INPUT
from rules import LINE, PLANE, SPACE, commas, region_text, table_file, two_step
from solver import points

NAMES = np.array(["S", "I", "R"])
WINDOWS = {
    "line": (LINE, [range(-2, 9)]),
    "plane": (PLANE, [range(-1, 2), range(3, 8)]),
    "space": (SPACE, [range(2), range(-3, 0), range(4)]),
}


def window_job(epca, offsets, window):
    model = epca.save(table_file(two_step(offsets), NAMES.tolist()))
    return f"{model} --window={region_text(window)}"


def read_csv(path):
    with path.open(newline="") as stream:
        return list(csv.reader(stream))


@pytest.mark.parametrize(("offsets", "window"), WINDOWS.values(), ids=WINDOWS)
def test_npy_csv_json_and_text_agree(epca, offsets, window):
    job, n = window_job(epca, offsets, window), 1000
    samples = epca.sample(job, n=n)
    assert samples.dtype == np.uint8
    assert samples.shape == (n, *map(len, window))
    command = f"sample {job} -n {n} --seed 1"

    assert epca.run(f"{command} -o out.csv").stdout == ""
    header, *rows = read_csv(epca.folder / "out.csv")
    assert header == [f"x[{commas(point)}]" for point in points(window)]
    assert rows == NAMES[samples].reshape(n, -1).tolist()

    assert json.loads(epca.run(f"{command} --json").stdout)["samples"] == samples.tolist()
    assert "".join(epca.run(command).stdout.split()) == "".join(NAMES[samples].flat)


def test_listed_cells_head_their_columns(epca):
    model = epca.save(
        "states: [-1, 1]\n"
        "cells:\n"
        '  west: {neighbors: [], table: {"": [1, 0]}}\n'
        '  east: {neighbors: [west], table: {"-1": [0, 1], "1": [1, 0]}}\n'
    )
    epca.run(f"sample {model} -o out.csv")
    assert read_csv(epca.folder / "out.csv") == [["west", "east"], ["-1", "1"]]


@pytest.mark.parametrize(
    ("offsets", "window", "n"),
    [
        (LINE, [range(30)], 20),
        (PLANE, [range(13), range(21)], 1),
        (PLANE, [range(40), range(901)], 1),
    ],
    ids=["rows of samples", "enlarged", "a pixel a cell"],
)
def test_a_picture_shows_each_cell(epca, offsets, window, n):
    job = window_job(epca, offsets, window)
    cells = epca.sample(job, n=n).reshape(-1, len(window[-1]))
    epca.run(f"sample {job} -n {n} --seed 1 -o out.png")
    with Image.open(epca.folder / "out.png") as picture:
        scale = picture.width // cells.shape[1]
        assert np.array_equal(picture, cells.repeat(scale, axis=0).repeat(scale, axis=1))
        assert len(picture.convert("RGB").getcolors()) == len(NAMES)
        assert picture.info["seed"] == "1"


def test_an_estimate_as_json_csv_and_text(epca):
    command = "estimate majority -p alpha=2/5 --box=-2..2 --observe 'x[0] == x[1]' --seed 7"
    record = json.loads(epca.run(f"{command} --json -o out.csv").stdout)
    assert record["seed"] == 7
    assert record["version"] in epca.run("--version").stdout
    [result] = record["results"]
    fixed = {
        "parameters": {"alpha": 0.4},
        "observable": "x[0] == x[1]",
        "method": "envelope",
        "samples": 10_000,
        "unresolved": 0,
    }
    assert {key: result[key] for key in fixed} == fixed
    assert result["low"] < result["mean"] < result["high"]
    assert 1 <= result["depth"]["mean"] <= result["depth"]["max"]

    row = dict(zip(*read_csv(epca.folder / "out.csv"), strict=True))
    assert [float(row[key]) for key in ("low", "mean", "high")] == [
        result[key] for key in ("low", "mean", "high")
    ]
    assert f"{result['mean']:.4f}" in epca.run(command).stdout


@pytest.mark.parametrize(
    "job",
    [
        "envelope model.yaml -o model.yaml",
        "sample ising --graph edges.csv -o ./edges.csv",
        "simulate majority --ring=9 -o run.png --plot run.png",
        "estimate majority --ring=3 --checkpoint c.gp --plot c.gp",
    ],
)
def test_no_file_of_a_job_replaces_another(epca, job):
    files = {"model.yaml": epca.run("models majority").stdout, "edges.csv": "a,b\n"}
    for name, text in files.items():
        epca.save(text, name)
    assert "a file of its own" in epca.run(job, exits=(BAD_INPUT,)).stderr
    assert {path.name: path.read_text() for path in epca.folder.iterdir()} == files


def test_the_largest_seed_is_kept_whole(epca):
    done = epca.run(f"estimate majority --box=0..1 --json --seed {2**64 - 1}")
    assert json.loads(done.stdout)["seed"] == 2**64 - 1


def test_a_printed_built_in_is_the_same_model(epca):
    copy = epca.save(epca.run("models majority").stdout)
    from_copy, built_in = (epca.sample(f"{m} --box=-4..4", n=1000) for m in (copy, "majority"))
    assert np.array_equal(from_copy, built_in)


def test_no_progress_goes_to_a_pipe(epca):
    assert epca.run("estimate majority --box=-8..8 --seed 1 -n 100000").stderr == ""


@pytest.mark.parametrize("command", ["", "sample", "estimate", "models"])
def test_help_has_examples(epca, command):
    assert f"epca {command}" in epca.run(f"{command} --help").stdout.partition("Examples:")[2]
    assert epca.run(f"help {command}").stdout == epca.run(f"{command} --help").stdout


@pytest.mark.parametrize("command", ["sample --seed 1", "estimate --seed 1", "solve"])
def test_a_reader_who_leaves_does_not_lose_the_file(epca, command):
    job = f"{command} majority --box=0..3 --json -o"
    epca.run(f"{job} whole.csv")
    with epca.start(f"{job} kept.csv") as process:
        process.stdout.close()
    assert (epca.folder / "kept.csv").read_text() == (epca.folder / "whole.csv").read_text()
