"""Checkpoints and MPI never change a byte of the results."""

import os
import re
import resource
import signal
import time
from pathlib import Path
from random import Random

import pytest

from command import BAD_INPUT, HANG_SECONDS, MACHINE_FAILED, NO_ANSWER

SAVED = "--checkpoint saved"
SMALL = "estimate majority --box=-8..8 --observe 'x[0] == x[1]' --seed 1 --json"
# Each takes a second or so, and writes the file that it names last.
LONG = {
    "estimate": "estimate majority --box=-n..n -p n=2,20,60 -p alpha=0.45,0.7 -n 40000 -o out.csv",
    "sample": "sample majority -p alpha=0.3 --box=-50..50 -n 30000 -o out.npy",
    "series": "simulate majority --ring=20000 -n 5 --steps=3e5 --every=999 --given=x[0] -o out.csv",
    "frames": "simulate majority --ring=9000 -n 6 --steps=1e5 --per-decade=9 --each -o out.npy",
}
ENDLESS = "estimate majority --box=-64..64 -n 1e12 --seed 1"


def results(epca, job, **how):
    printed = epca.run(job, **how).stdout
    path = epca.folder / re.search(r"out\.\w+", job)[0]
    written = path.read_bytes()
    path.unlink()
    return printed, written


def saved(epca):
    path = epca.folder / "saved"
    return path.read_bytes() if path.exists() else b""


def samples_saved(epca):
    return sum(map(int, re.findall(rb"point \d+: (\d+) ", saved(epca))))


def work_saved(epca):
    return sum(map(int, re.findall(rb"(\d+) (?:samples|steps in all)", saved(epca))))


def await_progress(epca, process):
    before, deadline = work_saved(epca), time.monotonic() + HANG_SECONDS
    while work_saved(epca) == before and process.poll() is None:
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.mark.heavy
@pytest.mark.parametrize("job", LONG.values(), ids=LONG)
def test_twenty_kills(epca, job):
    """Every third run lives until it has saved something, so that the kills fall all along."""
    job, random, progress = f"{job} --seed 1", Random(job), set()
    for kill in range(20):
        with epca.start(f"{job} {SAVED} --threads={1 + kill % 2}") as process:
            if kill % 3 == 0:
                await_progress(epca, process)
            time.sleep(random.uniform(0, 0.06))
            process.kill()
        progress.add(work_saved(epca))
    assert len(progress) > 2
    assert results(epca, f"{job} {SAVED}") == results(epca, job)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_stops(epca, number):
    def heed():
        signal.signal(number, signal.SIG_DFL)

    with epca.start(f"{ENDLESS} {SAVED}", preexec_fn=heed) as process:
        await_progress(epca, process)
        process.send_signal(number)
        assert process.wait(HANG_SECONDS) == -number
    job = f"{ENDLESS.replace('1e12', str(samples_saved(epca) + 1))} --json"
    assert epca.run(f"{job} {SAVED}").stdout == epca.run(job).stdout


@pytest.mark.parametrize(
    "job",
    [
        f"{SMALL} -o out.csv",
        "sample majority --box=-8..8 --seed 1 -o out.csv",
        "simulate majority --ring=9 --steps=3 --observe='mean(self)' --seed 1 -o out.csv",
        "simulate majority --ring=9 --steps=3 --observe='mean(self)' --seed 1 -o out.npy",
    ],
)
def test_a_larger_n_extends(epca, job):
    for n in (1, 777, 777, 40_001):
        assert results(epca, f"{job} -n {n} {SAVED}") == results(epca, f"{job} -n {n}")
        assert samples_saved(epca) == n
    assert "more than -n" in epca.run(f"{job} -n 5 {SAVED}", exits=(BAD_INPUT,)).stderr


def test_a_larger_limit_extends(epca):
    job = f"{SMALL} --method=envelope"
    epca.run(f"{job} --max-depth=200 {SAVED}", exits=(NO_ANSWER,))
    for limit in ("--max-depth=1000", "--max-depth=100000", ""):
        assert epca.run(f"{job} {limit} {SAVED}").stdout == epca.run(f"{job} {limit}").stdout


@pytest.mark.parametrize("command", ["estimate --seed 1", "solve", "check --seed 1"])
def test_a_sweep_may_gain_points(epca, command):
    job = f"{command} majority --box=-2..2 --json -p alpha="
    for values in ("0.3,0.4", "0.30,4e-1", "0.2:0.5:0.1"):
        assert epca.run(f"{job}{values} {SAVED}").stdout == epca.run(job + values).stdout


def test_a_drawn_seed_is_kept(epca):
    job = f"{SMALL.replace('--seed 1', '')} {SAVED}"
    assert epca.run(job).stdout == epca.run(job).stdout


def test_the_heading(epca):
    epca.run(f"{SMALL} {SAVED}")
    assert re.match(
        rb"epca checkpoint\nformat 1\nstream \d+\nseed 1\nbytes .*\nversion .*\n"
        rb"point 1: 10000 samples, method envelope, read-once, block length \d+\n",
        saved(epca),
    )


@pytest.mark.parametrize(
    "change",
    [
        ("--seed 1", "--seed 2"),
        ("-8..8", "-8..9"),
        ("majority", "minority"),
        ("majority", "majority -p alpha=0.46"),
        ("x[1]", "x[2]"),
        ("--json", "--method=pairs"),
        ("--json", "--boundary=0"),
        ("--json", "--update-probability=0.5"),
        ("--json", "--correlation=2"),
        ("estimate majority --box=-8..8 --observe 'x[0] == x[1]'", "sample majority --box=-8..8"),
    ],
)
def test_another_jobs_checkpoint_is_refused(epca, change):
    epca.run(f"{SMALL} {SAVED}")
    before = saved(epca)
    done = epca.run(f"{SMALL.replace(*change)} {SAVED}", exits=(BAD_INPUT,))
    assert "another job" in done.stderr
    assert saved(epca) == before


def test_an_edited_model_is_another_job(epca):
    text = epca.run("models majority").stdout
    job = f"{SMALL.replace('majority', epca.save(text))} {SAVED}"
    epca.run(job)
    epca.save(text.replace(">= 2", ">= 1"))
    assert "another job" in epca.run(job, exits=(BAD_INPUT,)).stderr


def test_a_damaged_checkpoint_is_refused(epca):
    epca.run(f"{SMALL} {SAVED}")
    whole, random = saved(epca), Random(1)
    damaged = [b"", b"notes\n", whole + b"\n", whole.replace(b"\n", b"\r\n")]
    for at in random.sample(range(len(whole)), 20):
        damaged += [whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]]
    for content in damaged:
        (epca.folder / "saved").write_bytes(content)
        assert "left as it was" in epca.run(f"{SMALL} {SAVED}", exits=(BAD_INPUT,)).stderr
        assert saved(epca) == content


@pytest.mark.parametrize("job", [SMALL, "sample majority --box=-8..8 --seed 1"])
def test_a_full_disk_keeps_the_last_checkpoint(epca, job):
    """A limit on the size of files fails each write as a full disk does."""
    epca.run(f"{job} -n 100 {SAVED}")
    before = saved(epca)

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) - 1,) * 2)

    done = epca.run(f"{job} -n 5000 {SAVED}", preexec_fn=fill, exits=(MACHINE_FAILED,))
    assert "checkpoint" in done.stderr
    assert saved(epca) == before
    assert [path.name for path in epca.folder.iterdir()] == ["saved"]
    assert epca.run(f"{job} -n 5000 {SAVED}").stdout == epca.run(f"{job} -n 5000").stdout


# ---- MPI, which the sanitizers cannot follow ----


@pytest.mark.heavy
@pytest.mark.parametrize(
    "job",
    [
        "estimate majority --box=-n..n -p n=1,30 -p alpha=0.45,0.7 --seed 1 --json -o out.csv",
        "sample majority --box=-20..20 -n 50001 --seed 1 --json -o out.npy",
        "simulate majority --ring=n -p n=99,20000 -n 99 --burn-in=50 --seed 1 -o out.csv",
        "simulate majority --ring=300 -n 999 --steps=9 --seed 1 -o out.npy",
        "solve majority --ring=n -p n=3:9:1 -o out.csv",
    ],
)
def test_ranks_give_the_same_bytes(epca, job):
    alone = results(epca, job)
    for ranks in (1, 2, 4):
        assert results(epca, job, ranks=ranks) == alone


@pytest.mark.heavy
@pytest.mark.parametrize("ranks", [1, 2])
def test_a_launcher_is_not_taken_for_a_terminal(epca, ranks):
    job, terminal = "simulate majority --ring=30 --steps=9 --seed 1", {"TERM": "xterm"}
    assert epca.run(job, ranks=ranks, env=terminal).stdout == epca.run(job, env=terminal).stdout


@pytest.mark.heavy
def test_ranks_share_a_drawn_seed_and_speak_once(epca):
    job = "estimate majority --box=-30..30 -n 1e5"
    document = epca.json(job, ranks=2)
    assert epca.json(f"{job} --seed {document['seed']}") == document
    done = epca.run(f"{job} -p alpha=2", ranks=2, exits=(BAD_INPUT,))
    assert done.stderr.count("out of the range") == 1


@pytest.mark.heavy
@pytest.mark.parametrize("victim", [0, 1])
def test_a_job_whose_rank_was_killed_resumes(epca, victim):
    with epca.start(f"{ENDLESS} {SAVED}", ranks=2) as launcher:
        await_progress(epca, launcher)
        ranks = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
        os.kill(int(ranks[victim]), signal.SIGKILL)
        launcher.communicate(timeout=HANG_SECONDS)
    assert launcher.returncode != 0
    job = f"{ENDLESS.replace('1e12', str(samples_saved(epca) + 20_000))} --json"
    assert epca.run(f"{job} {SAVED}", ranks=3).stdout == epca.run(job).stdout
