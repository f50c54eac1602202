"""The starts that `simulate` reads, the pictures that it draws, and what it refuses."""

import io
import json
import os
import pty
import re
import shlex
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence

from command import BAD_INPUT, COMMAND, HANG_SECONDS, MACHINE_FAILED

GRID = np.array([[0, 1, 1], [1, 0, 0]])
TORUS = "parallel-ising -p beta=0.3 --torus=2x3"
HEADER = ",".join(f'"x[{i},{j}]"' for i in range(2) for j in range(3))
MAGENTA = [220, 38, 127]


def start_of(epca, job, n=1):
    return epca.trajectories(f"{job} --steps=0", n=n)[:, 0]


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("job", "cells"),
    [
        ("majority --ring=5 --start=1 --set=-1=0 --set='x[1]=0'", [1, 0, 1, 1, 0]),
        ("majority --box=-2..2 --start=pattern:011", [1, 1, 0, 1, 1]),
        ("majority --window=-1..2 --start=0 --set=0..n=? -p n=1", [0, 2, 2, 0]),
        ("majority --ring=3 --start=0,1", [1, 1, 1]),
        ("sirs --torus=2x3 --start=pattern:S,I/R,S --set=1,2=I", [[0, 1, 0], [2, 0, 1]]),
        (f"{TORUS} --start=-1 --set=0,1..2=1", [[0, 1, 1], [0, 0, 0]]),
    ],
)
def test_starts(epca, job, cells):
    assert start_of(epca, job, n=11).tolist() == [cells] * 11


SAVED = {
    "bytes.npy": npy(GRID.astype(np.uint8)),
    "booleans.npy": npy(GRID[None].astype(bool)),
    "big-endian.npy": npy(GRID.astype(">i4")),
    "fortran.npy": npy(np.asfortranarray([[1 - GRID, GRID]], float)),
    "floats.npy": npy(GRID.astype(">f4")),
    "header.csv": f"{HEADER}\n-1,1,1,1,-1,-1\n".encode(),
    "excel.csv": f"\ufeff{HEADER}\r\n-1,1,1,1,-1,-1\r\n\r\n".encode(),
    "semicolons.csv": f"{HEADER.replace(chr(34) + ',', chr(34) + ';')}\n-1;1;1;1;-1;-1".encode(),
    "grid.csv": b"-1.0, 1.0e+00, 1\n1, -1, -1",
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(epca, name):
    (epca.folder / name).write_bytes(SAVED[name])
    assert np.array_equal(start_of(epca, f"{TORUS} --start={name}", n=2), [GRID, GRID])


@pytest.mark.parametrize("name", ["saved.npy", "saved.csv"])
def test_a_run_starts_from_samples_or_from_another_run(epca, name):
    job = "majority --box=-4..4"
    epca.run(f"sample {job} -n 200 --seed=1 -o {name}")
    samples = epca.sample(job, n=200)
    assert np.array_equal(start_of(epca, f"{job} --start={name}", n=150), samples[:150])
    epca.run(f"simulate {job} --steps=5 -n 20 --seed=1 -o {name}")
    last = epca.trajectories(f"{job} --steps=5", n=20)[:, -1]
    assert np.array_equal(start_of(epca, f"{job} --start={name}", n=20), last)


BAD_FILES = {
    "states.npy": (npy(2 * GRID - 1), "holds -1, but a .npy start holds positions"),
    "from-one.npy": (npy(GRID + 1), "holds 2"),
    "nan.npy": (npy(GRID * np.nan), "nan"),
    "turned.npy": (npy(GRID.T), "shape (3, 2)"),
    "text.npy": (npy(GRID.astype(str)), "must hold"),
    "short.npy": (npy(GRID)[:-1], "cut short"),
    "none.npy": (npy(GRID[None][:0]), "empty"),
    "other.npy": (b"0 1 1\n1 0 0\n", "not a .npy"),
    "two.npy": (npy([GRID, GRID]), "2 configurations for 3 replicas"),
    "positions.csv": (b"1,1,1\n1,0,1\n", "positions.csv:2: '0' in column 2"),
    "spaces.csv": (b"1 1 1\n1 1 1\n", "commas"),
    "turned.csv": (b"1,1\n1,1\n1,1\n", "2 columns"),
    "short.csv": (b"1,1,1\n", "holds 3 states"),
    "empty.csv": (b"", "holds 0 states"),
    "ring.csv": (b"x[0],x[1]\n1,1\n", "another domain"),
    "wide.csv": ("1,1,1\n1,1,1\n".encode("utf-16"), "UTF-8"),
    "endless.csv": (b"1" * 100_000, "limit"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_files(epca, name):
    content, cause = BAD_FILES[name]
    (epca.folder / name).write_bytes(content)
    assert cause in epca.run(f"simulate {TORUS} --start={name} -n 3", exits=(BAD_INPUT,)).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--ring=9 --start=2", "a start is random"),
        ("--ring=9 --start=0.5,0.6", "the start"),
        ("--ring=9 --start=pattern:", "a state is missing"),
        ("--ring=9 --start=missing.npy", "cannot read"),
        ("--box=0..8 --set=9=1", "outside"),
        ("--ring=9 --set=3", "CELL=STATE"),
        ("--ring=9 --every=2 --per-decade=2", "conflict"),
        ("--ring=9 --burn-in=20 --steps=10", "ends at step 10"),
        ("--ring=9 --start=unknown --observe='mean(self)'", "has no value"),
        ("--ring=9 --observe='x[0]' --steps=1e12", "rows, past the limit"),
        ("--ring=9 --steps=1e12 -o out.png", "pixels, past the limit"),
        ("--ring=9 -o out.gif", "two dimensions"),
        ("--ring=9 -o out.txt", ".gif"),
        ("--ring=9 --until='x[0]' -o out.npy", ".csv"),
        ("--ring=n -p n=3,4 -o out.npy", ".csv"),
        ("--window=0..9 --steps=1e13 --every=1e13", "cone"),
    ],
)
def test_bad_options(epca, options, cause):
    done = epca.run(f"simulate majority {options}", exits=(BAD_INPUT,))
    assert cause in done.stderr
    assert not done.stdout
    assert not list(epca.folder.iterdir())


def test_a_full_disk(epca):
    done = epca.run(
        "simulate majority --ring=999 --steps=1e9 -o /dev/full", exits=(MACHINE_FAILED,)
    )
    assert "cannot write" in done.stderr


def test_another_scenario_is_another_job(epca):
    job = "simulate majority --ring=9 --seed=1 --checkpoint=saved"
    epca.run(job)
    for other in ("--steps=9", "--start=0", "--set=0=1", "--every=2", "--each", "--until='x[0]'"):
        assert "another job" in epca.run(f"{job} {other}", exits=(BAD_INPUT,)).stderr


# ---- Pictures ----


def test_a_diagram(epca):
    job = "majority --box=-50..50 --start=unknown --from=1 --every=2 --steps=900"
    run = epca.trajectories(job, n=2)
    epca.run(f"simulate {job} -n 2 --seed=1 -o run.png")
    with Image.open(epca.folder / "run.png") as picture:
        pixels = np.array(picture)
        assert picture.getpalette()[6:9] == MAGENTA
        assert {"seed": "1", "start": "unknown", "every": "2"}.items() <= picture.text.items()
    assert np.array_equal(pixels[:, :101], run[0])
    assert np.array_equal(pixels[:, -101:], run[1])


def test_a_film(epca):
    job = "sirs --torus=20x64 --steps=4"
    epca.run(f"simulate {job} --seed=1 -o run.gif")
    with Image.open(epca.folder / "run.gif") as film:
        colors = np.reshape(film.getpalette(), (-1, 3))
        frames = [
            np.array(frame.convert("RGB"))[::8, ::8] for frame in ImageSequence.Iterator(film)
        ]
    assert np.array_equal(frames, colors[epca.trajectories(job)[0]])
    blocks, comment = (epca.folder / "run.gif").read_bytes().rpartition(b"\x21\xfe")[2], b""
    while blocks[0]:
        comment, blocks = comment + blocks[1 : 1 + blocks[0]], blocks[1 + blocks[0] :]
    assert json.loads(comment)["domain"] == "torus 20x64"


def on_a_terminal(arguments, **settings):
    screen, terminal = pty.openpty()
    subprocess.run(
        [COMMAND, *shlex.split(arguments)],
        stdout=terminal,
        env=os.environ | {"TERM": "xterm", "COLORTERM": "", "NO_COLOR": ""} | settings,
        timeout=HANG_SECONDS,
        check=True,
    )
    os.write(terminal, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(screen, 4096)
    os.close(terminal), os.close(screen)
    return shown[:-1].decode().replace("\r", "")


def test_text_and_colours(epca):
    job = "majority --ring=9 --steps=3"
    run, command = epca.trajectories(job)[0], f"simulate {job} --seed=1"
    assert np.array_equal(np.loadtxt(io.StringIO(epca.run(command).stdout)), run)
    assert on_a_terminal(command, NO_COLOR="1") == epca.run(command).stdout
    legend, _, diagram = on_a_terminal(command).partition("\n\n")
    states = {code: state for state, code in enumerate(re.findall(r"48;5;(\d+)m", legend))}
    colors, halves = {}, []
    for layer, code in re.findall(r"([34]8);5;(\d+)m|▀", diagram):
        if layer:
            colors[layer] = states[code]
        else:
            halves.append([colors["38"], colors["48"]])
    assert np.array_equal(np.reshape(halves, (2, 9, 2)).swapaxes(1, 2).reshape(4, 9), run)


def test_a_saved_run_may_be_in_any_order(epca):
    epca.run("simulate majority --ring=40 --steps=11 -n 12 --seed=1 -o run.csv")
    header, *rows = (epca.folder / "run.csv").read_text().splitlines(keepends=True)
    job = "simulate majority --ring=40 --steps=0 -n 12 --seed=1 --start=run.csv"
    expected = epca.run(job).stdout
    for order in (sorted(rows), rows[::-1], sorted(rows, key=lambda row: int(row.split(",")[1]))):
        epca.save("".join([header, *order]), "run.csv")
        assert epca.run(job).stdout == expected
    for extra, cause in ((rows[-1], "two rows"), (rows[0][1:], "whole number")):
        epca.save("".join([header, *rows, extra]), "run.csv")
        assert cause in epca.run(job, exits=[BAD_INPUT]).stderr


@pytest.mark.parametrize(
    "text",
    [
        "0\t1\t1\n1\t0\t0\n",
        "0,\t1,\t1\n1\t,0\t,0\n",
        "\t0 \t,1,1\t\n1,0,0\n",
        "0,1,1,,\n1,0,0,,\n",
        ";;\n0;1;1\n;;\n1;0;0\n;;\n",
        "x[0,0]\tx[0,1]\tx[0,2]\tx[1,0]\tx[1,1]\tx[1,2]\n0\t1\t1\t1\t0\t0\n",
    ],
)
def test_a_start_from_a_spreadsheet(epca, text):
    run = epca.trajectories(f"toom --torus=2x3 --steps=0 --start={epca.save(text, 'start.csv')}")
    assert run[0, 0].tolist() == [[0, 1, 1], [1, 0, 0]]


NAMES = [f'"x[{i},{j}]"' for i in range(2) for j in range(3)]
EDITED = {
    "capitals": f"Replica,TIME,{HEADER.upper()}\n0,0,0,1,1,1,0,0\n",
    "another order": ",".join(NAMES[::-1]) + "\n0,0,1,1,1,0\n",
    "an index and notes": f",{HEADER},notes\n7,0,1,1,1,0,0,\n8,1,1,1,1,1,1,full\n",
    "times alone": f"{HEADER},time\n1,1,1,1,1,1,0\n0,1,1,1,0,0,5\n",
    "titles": f"Start, second try\nseed;1\n\n{';'.join(NAMES)}\n0;1;1;1;0;0\n",
    "a title above a grid": "My start;;\n# made in May, by hand\n0;1;1\n1;0;0\n",
    "a hint": "\ufeffsep=|\r\n0|1|1\r\n1|0|0\r\n",
    "savetxt": "# x[1,2];x[1,1];x[1,0];x[0,2];x[0,1];x[0,0]\n0;0;1;1;1;0\n",
    "pandas": ",0,1,2\n0,0,1,1\n1,1,0,0\n",
    "pandas without an index": "0,1,2\n0,1,1\n1,0,0\n",
    "R": '"","V1","V2","V3"\n"1",0,1,1\n"2",1,0,0\n',
}


@pytest.mark.parametrize("name", EDITED)
def test_a_start_that_another_program_has_saved(epca, name):
    job = f"toom --torus=2x3 --start={epca.save(EDITED[name], 'start.csv')}"
    assert np.array_equal(start_of(epca, job), [GRID])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{HEADER},{NAMES[0]}\n", ":1: 'x[0,0]' in column 7 repeats"),
        (f'{HEADER},"x[0,3]"\n', "another domain"),
        (",".join(NAMES[1:]) + "\n", "names 5 of the start's 6 cells"),
        (HEADER.replace('"', "") + "\n", "needs quotes"),
        (f"{HEADER},probability\n0,1,1,1,0,0,1\n", "shows a law"),
        (f"{HEADER},sum\r\n\r\n0,1,1,1,0,1\r\n", ":3: the row has 6 columns"),
        ("a,b,c\n0,1,1\n1,0,0\n", ":1: 'a' in column 1"),
        ("Title\nl,1,1,1,0,0\n0,1,1,1,0,0\n", ":2: 'l' in column 1"),
        ("0 1 1 1 0 0\n0,1,1,1,0,0\n", ":1: '0 1 1 1 0 0'"),
        (",0,1\n,1,0\n", ":2: '' in column 1"),
        (",,\n0,,1\n1,0,0\n", ":2: '' in column 2"),
        ("0,1,1\n1,0,\n", ":2: the row has 2 columns"),
        ("0,1,1\n,,\n", "holds 3 states"),
    ],
)
def test_a_doubtful_start_is_refused(epca, text, cause):
    job = f"simulate toom --torus=2x3 --steps=0 --start={epca.save(text, 'start.csv')}"
    assert cause in epca.run(job, exits=[BAD_INPUT]).stderr


@pytest.mark.parametrize(
    ("nodes", "text"),
    [
        ("mood sleep worry", "WORRY,id,Mood,sleep\n0,4,1,0\n"),
        ("a A b", "b,A,a\n0,0,1\n"),
        ("replica time b", "replica,time,replica,time,b\n0,0,0,0,0\n0,1,1,0,0\n"),
        ("2 0 1", "0,1,2\n0,0,1\n"),
        ("1 0 2", "1,0,0\n"),
    ],
)
def test_a_start_names_the_nodes_of_a_graph(epca, nodes, text):
    graph = epca.save(nodes.replace(" ", "\n"), "nodes.txt")
    job = f"lattice-gas --graph={graph} --start={epca.save(text, 'start.csv')}"
    assert start_of(epca, job).tolist() == [[1, 0, 0]]
