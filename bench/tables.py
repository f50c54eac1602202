"""The tables that stand beside the yardsticks, and those of threads, ranks and memory."""

import json
import sys
import time
from collections.abc import Iterator
from dataclasses import replace

from bench.graphs import random_edges, write_graph
from bench.majority import Majority
from bench.measure import HERE, Bench, MeasurementError
from bench.table import Row, table


@table(
    "Majority on the box -n..n: samples a second on one thread, beside multispin.c",
    *("alpha", "n", "samples", "epca", "multispin", "ratio", "epca's mean", "multispin's mean"),
)
def speed(bench: Bench) -> Iterator[Row]:
    for job in (
        Majority("0.47", 4, 50_000_000),
        Majority("0.47", 64, 100_000),
        Majority("0.47", 256, 10_000),
        Majority("0.38", 4, 50_000_000),
        Majority("0.38", 64, 50_000),
        Majority("0.38", 256, 4_000),
    ):
        fewer = replace(job, full_samples=job.full_samples // 10)
        ours, theirs = job.by_epca(bench), fewer.by_multispin(bench)
        job.require_agreement(ours, theirs)
        rates = ours.rate, theirs.rate, ours.rate / theirs.rate
        yield job.alpha, job.n, ours.samples, *rates, f"{ours.mean:.5f}", f"{theirs.mean:.5f}"


@table(
    "Majority at alpha = 0.45: samples a second, by number of threads",
    *("n", "samples", "one", "two", "ratio"),
)
def threads(bench: Bench) -> Iterator[Row]:
    for job in (
        Majority("0.45", 4, 200_000_000),
        Majority("0.45", 64, 400_000),
        Majority("0.45", 256, 20_000),
    ):
        one, two = job.by_epca(bench), job.by_epca(bench, threads=2)
        yield job.n, one.samples, one.rate, two.rate, two.rate / one.rate


@table(
    "Majority: peak memory as the search deepens (with falling alpha) and samples multiply",
    *("alpha", "n", "samples", "seconds", "MB"),
)
def memory(bench: Bench) -> Iterator[Row]:
    deeper = [Majority(alpha, 64, 20_000) for alpha in ("0.45", "0.3", "0.1")]
    longer = [Majority("0.45", 4, samples) for samples in (10**6, 10**7, 10**8)]
    for job in deeper + longer:
        result = job.by_epca(bench)
        yield job.alpha, job.n, result.samples, result.run.seconds, result.run.megabytes


@table(
    "One sample of parallel-ising at beta = 0.3 on a torus, written as a picture",
    *("side", "threads", "seconds", "MB"),
)
def large(bench: Bench) -> Iterator[Row]:
    side = 1024 if bench.quick else 4096
    job = ("sample", "parallel-ising", "-p", "beta=0.3", f"--torus={side}x{side}")
    for count in (1, 2):
        run = bench.epca(*job, "-o", "sample.png", threads=count)
        yield side, count, run.seconds, run.megabytes


@table(
    "ising at beta = 0.3 on a torus: samples a second on one thread, beside ising.c",
    *("side", "samples", "epca", "ising.c", "ratio", "epca's mean", "ising.c's mean"),
)
def ising(bench: Bench) -> Iterator[Row]:
    """Both draw whole tori, and average a bond over each."""
    for side, samples in ((32, 200_000), (256, 2_000)):
        job = ("ising", "-pbeta=0.3", f"--torus={side}x{side}", "--observe=mean(x[0,0] * x[1,0])")
        ours = bench.estimate(*job, samples=bench.scaled(samples))
        theirs = bench.yardstick("ising", "0.3", str(side), samples=bench.scaled(samples // 20))
        rates = ours.rate, theirs.rate, ours.rate / theirs.rate
        yield side, ours.samples, *rates, f"{ours.mean:.4f}", f"{theirs.mean:.4f}"


@table(
    "One sample of majority-vote at q = 0.35 on a random graph of mean degree 4, on one thread",
    *("nodes", "seconds", "microseconds a node", "MB"),
)
def graphs(bench: Bench) -> Iterator[Row]:
    for nodes in map(bench.scaled, (100_000, 300_000, 1_000_000)):
        path = write_graph(bench.scratch, nodes, random_edges(nodes))
        run = bench.epca("sample", "majority-vote", "-pq=0.35", f"--graph={path}", "-osample.npy")
        yield nodes, run.seconds, 1e6 * run.seconds / nodes, run.megabytes


@table(
    "Majority by each method: samples a second on one thread, beside textbook.c's envelope",
    *("alpha", "domain", "method", "samples", "epca", "textbook", "mean"),
)
def methods(bench: Bench) -> Iterator[Row]:
    for alpha, domain, samples, names in (
        ("0.45", "--box=-64..64", 50_000, ("envelope", "pairs", "triples", "quadruples")),
        ("0.7", "--box=-64..64", 50_000, ("pairs", "triples", "quadruples", "auto")),
        ("0.45", "--ring=9", 1_000_000, ("sets",)),
        ("0.45", "--ring=15", 10_000, ("sets",)),
    ):
        job = ("majority", "-p", f"alpha={alpha}", domain, "--observe", "x[0] == x[1]")
        rival: str | float = "-"
        if "envelope" in names:
            rival = bench.yardstick("textbook", alpha, "64", samples=bench.scaled(2_000)).rate
        for name in names:
            ours = bench.estimate(*job, f"--method={name}", samples=bench.scaled(samples))
            yield alpha, domain[2:], name, ours.samples, ours.rate, rival, f"{ours.mean:.4f}"


@table(
    "Elementary rules with noise on a ring of 96: how many give a sample at --max-depth 1000",
    *("method", "epsilon = 0.1", "epsilon = 0.05", "seconds"),
)
def reach(bench: Bench) -> Iterator[Row]:
    rules = range(0, 256, 17 if bench.quick else 1)
    for name in ("envelope", "pairs", "triples", "quadruples", "auto"):
        job = ("sample", "eca", "--ring=96", "--max-depth=1000", f"--method={name}")
        start = time.perf_counter()
        counts = [
            sum(bench.answers(*job, f"-prule={rule}", f"-pepsilon={noise}") for rule in rules)
            for noise in ("0.1", "0.05")
        ]
        yield name, *(f"{count} of {len(rules)}" for count in counts), time.perf_counter() - start


@table(
    "Majority at alpha = 0.45, forward on a ring: 10^9 updates a second, beside multispin.c",
    *("cells", "one thread", "multispin", "ratio", "two threads", "ratio to one", "measuring"),
)
def forward(bench: Bench) -> Iterator[Row]:
    """The last column is one thread's rate with an observable measured at every step."""
    rival = Majority("0.45", 64, 50_000).by_multispin(bench)
    theirs = json.loads(rival.run.output)["updates_per_s"] / 1e9
    for cells in (2**14, 2**20, 2**24):
        steps = bench.scaled(2**35) // cells
        job = ("simulate", "majority", f"--ring={cells}", f"--steps={steps}", "--burn-in=0")
        one, two, measuring = (
            cells
            * steps
            / 1e9
            / bench.epca(
                *job, "--observe=mean(x[0] == x[1])", f"--every={every}", threads=count
            ).seconds
            for every, count in ((steps, 1), (steps, 2), (1, 1))
        )
        yield cells, one, theirs, one / theirs, two, two / one, measuring


@table(
    "Solving Majority at alpha = 0.45 on a ring: seconds, beside power.c on one thread",
    *("cells", "one thread", "two threads", "MB", "power", "ratio", "mean", "error bound"),
)
def solve(bench: Bench) -> Iterator[Row]:
    for cells in (13, 15) if bench.quick else (15, 19, 21):
        job = ("solve", "majority", f"--ring={cells}", "--observe=x[0] == x[1]", "--json")
        one, two = (bench.measure(bench.command, *job, f"--threads={count}") for count in (1, 2))
        ours = json.loads(one.output)["results"][0]
        power = bench.measure(bench.compiled("power"), "0.45", str(cells))
        theirs = json.loads(power.output)["mean"]
        if abs(ours["mean"] - theirs) > 1e-10:
            raise MeasurementError(f"the means {ours['mean']} and {theirs} disagree")
        costs = one.seconds, two.seconds, two.megabytes, power.seconds, power.seconds / one.seconds
        yield cells, *costs, f"{ours['mean']:.12f}", ours["error_bound"]


@table(
    "Majority at alpha = 0.45: seconds under mpirun, start-up included, with one thread a rank",
    *("n", "samples", "one rank", "two ranks", "ratio"),
)
def ranks(bench: Bench) -> Iterator[Row]:
    for sizes, samples in (("64", 1_000_000), ("4:256:*4", 30_000)):
        job = ("estimate", "majority", "--box=-n..n", f"-pn={sizes}", "--observe=x[0] == x[1]")
        options = (f"-n{bench.scaled(samples)}", "--seed=1", "--threads=1")
        one, two = (
            bench.measure("mpirun", "--allow-run-as-root", "-n", k, bench.command, *job, *options)
            for k in "12"
        )
        if one.output != two.output:
            raise MeasurementError("one rank and two disagree")
        yield sizes, bench.scaled(samples), one.seconds, two.seconds, one.seconds / two.seconds


@table(
    "Samples of Majority on the box -n..n, on one thread: seconds a call, by front end",
    *("n", "samples", "calls", "C", "Python", "ratio", "command"),
)
def python(bench: Bench) -> Iterator[Row]:
    program = bench.linked("calls")
    script = ("env", f"PYTHONPATH={bench.command.parent}/python", sys.executable, HERE / "calls.py")
    for job in ((4, 50_000_000, 1), (64, 200_000, 1), (8, 1, 2000), (8, 100, 2000)):
        size, samples, calls = job[0], max(bench.scaled(job[1]), 1), job[2]
        words = str(size), str(samples), str(calls)
        runs = [
            [float(bench.run_once(*way, *words).output) for way in ((program,), script)]
            for _ in range(1 if bench.quick else 5)
        ]
        in_c, in_python = map(min, zip(*runs, strict=True))
        box = f"--box=-{size}..{size}"
        command = bench.epca("sample", "majority", box, f"-n{samples}", "-osamples.npy")
        yield size, samples, calls, in_c, in_python, in_python / in_c, command.seconds
