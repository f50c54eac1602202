"""The rest of the matrix: jobs by their size and their output, `check`, and the kernel's parts."""

import itertools
import json
import sys
from collections.abc import Iterator
from functools import partial

from bench import rules
from bench.contest import Contest, lasting
from bench.measure import HERE, Bench
from bench.rules import BLOCK, line, random_table
from bench.systems import boolean_network, on_graph, on_lattice
from bench.table import Row, table


@table(
    "Small jobs: milliseconds for the whole command, writing .npy on one thread",
    *("model", "domain", "1 sample", "100", "scalar, 100", "10^6", "scalar, 10^6"),
)
def small(bench: Bench) -> Iterator[Row]:
    """The last two columns are for the domains of a few cells."""
    folder = bench.scratch
    for make in (
        partial(on_lattice, folder, rules.xor(0.22), 9),
        partial(on_lattice, folder, rules.vote(0.3), 3),
        partial(on_lattice, folder, rules.xor(0.2), 10, is_cone=True),
        partial(on_lattice, folder, rules.parallel_ising(0.27), 4, is_cone=True),
        partial(on_lattice, folder, rules.life(0.4), 32),
        partial(on_lattice, folder, rules.cyclic(8, 0.85), 10),
        partial(on_lattice, folder, random_table(2, BLOCK, "0.17"), 10),
        partial(on_lattice, folder, random_table(8, line(0, 1), "0.55"), 100),
        partial(boolean_network, folder, 150),
        partial(on_graph, folder, 300),
        partial(on_graph, folder, 100, is_weighted=True),
    ):
        contest = Contest(bench, make(), "sample")
        contest.compile_rival()
        times: list[float | str] = []
        for count in (1, 100, bench.scaled(10**6))[: 3 if contest.system.cells <= 10 else 2]:
            times.append(1e3 * min(contest.by_epca(count, "x.npy").seconds for _ in range(3)))
            times += [1e3 * contest.by_rival(count, "x.bytes").seconds] if count > 1 else []
        yield contest.system.name, contest.system.domain, *times, *["-"] * (5 - len(times))


@table(
    "Ten times the cells or samples, on one thread: the factors in time, memory and depth",
    *("job", "from", "to", "seconds", "time", "memory", "depth"),
)
def scaling(bench: Bench) -> Iterator[Row]:
    for name, size, template in (
        ("samples of a ring of 9", 10**7, "sample noisy-xor -pepsilon=0.22 --ring=9 -n{}"),
        ("samples of 100x100", 1000, "sample ising -pbeta=0.2 --torus=100x100 -n{}"),
        ("samples of a window of Z", 10**6, "sample noisy-xor -pepsilon=0.25 --window=0..9 -n{}"),
        ("cells of a ring", 10**7, "sample noisy-xor -pepsilon=0.22 --ring={}"),
        ("rows of a torus", 1000, "sample parallel-ising -pbeta=0.27 --torus={}x4096"),
        ("cells of a window of Z", 10**7, "sample noisy-xor -pepsilon=0.22 --window=1..{}"),
        ("cells of a forward run", 10**7, "simulate majority --ring={} --steps=200 --every=200"),
    ):
        sizes = [bench.scaled(size) * factor for factor in (1, 10)]
        runs = [bench.epca(*template.format(n).split(), "--json", "-ox.npy") for n in sizes]
        depths = [json.loads(run.output).get("depth", {"mean": 1})["mean"] for run in runs]
        factors = runs[1].seconds / runs[0].seconds, runs[1].megabytes / runs[0].megabytes
        yield name, *sizes, runs[1].seconds, *factors, depths[1] / depths[0]


@table(
    "Writing each format: 10^6 cells a second on one thread, with the making of them",
    *("job", "format", "epca", "scalar", "ratio"),
)
def writing(bench: Bench) -> Iterator[Row]:
    seconds = 0.1 if bench.quick else 1
    contest = Contest(bench, on_lattice(bench.scratch, rules.xor(0.22), 1000), "sample")
    contest.compile_rival()
    for kind in ("npy", "csv"):
        ours = lasting(seconds, partial(contest.by_epca, output=f"x.{kind}"))
        theirs = lasting(seconds, partial(contest.by_rival, output=f"x.{kind}"))
        yield "samples of a ring", kind, ours.rate / 1e3, theirs.rate / 1e3, ours.rate / theirs.rate
    steps = bench.scaled(400)
    for kind in ("npy", "csv", "gif"):
        run = bench.epca("simulate", "toom", "--torus=500x500", f"--steps={steps}", f"-ox.{kind}")
        yield "a run on a torus", kind, steps / 4 / run.seconds, "-", "-"
    run = bench.epca("simulate", "majority", "--ring=10000", f"--steps={25 * steps}", "-ox.png")
    yield "a run on a ring", "png", steps / 4 / run.seconds, "-", "-"


@table(
    "Forward Majority at alpha = 0.37 on a ring: 10^6 updates a second, beside NumPy and Numba",
    *("cells", "epca", "NumPy", "ratio", "Numba", "ratio"),
)
def arrays(bench: Bench) -> Iterator[Row]:
    """The rivals are timed without start-up and compiling, and epca with them."""
    rule = rules.majority(0.37)
    chances = [str(rule.law(word)[1]) for word in itertools.product((0, 1), repeat=3)]
    for cells in (1000, 1_000_000):
        contest = Contest(bench, on_lattice(bench.scratch, rule, cells), "forward")
        ours = lasting(0.1 if bench.quick else 1, contest.by_epca).rate * cells / 1e6
        job = (str(bench.scaled(10**8) // cells), str(cells), *chances)
        row: list[float] = [cells, ours]
        for way in ("numpy", "numba"):
            rate = float(bench.run_once(sys.executable, HERE / "arrays.py", way, *job).output) / 1e6
            row += [rate, ours / rate]
        yield row


@table("Verdicts on ergodicity, on one thread", "job", "PCA", "criterion", "seconds")
def checking(bench: Bench) -> Iterator[Row]:
    for job in (
        "noisy-xor -pepsilon=0.3",
        "noisy-xor -pepsilon=0.19",
        "eca -prule=110",
        "majority --ring=15",
        "sirs",
        "ising --torus=256x256",
    ):
        run = bench.epca("check", *job.split(), "--json", f"--effort={0.05 if bench.quick else 1}")
        (result,) = json.loads(run.output)["results"]
        criteria = (result[part]["criterion"] for part in ("pca", "envelope"))
        criterion = next((name for name in criteria if name != "implication"), None)
        yield job.replace("-p", ""), result["pca"]["verdict"], criterion or "-", run.seconds


@table(
    "The envelope's kernel: nanoseconds for 512 cells, beside its random bits alone",
    *("model", "first bits a cell", "those bits", "whole throw", "whole step", "step to bits"),
)
def kernel(bench: Bench) -> Iterator[Row]:
    program = bench.linked("kernel")
    for model in ("majority", "noisy-xor", "parallel-ising", "noisy-life", "sirs"):
        count, *times = bench.run_once(program, model).output.split()
        bits, throw, step = map(float, times)
        yield model, count, bits, throw, step, step / bits
