"""A job that cannot be finished exactly says so, and one that is only slow goes on."""

import pytest

from command import NO_ANSWER
from reference import MAJORITY_BOXES

HOPELESS = "noisy-xor -p epsilon=0.02 --window=0..3"
HOPELESS_RING = "noisy-xor -p epsilon=0.001 --ring=60"


def stopped(epca, arguments):
    return epca.run(f"{arguments} --seed 1", exits=[NO_ANSWER])


@pytest.mark.parametrize(
    "job",
    [
        pytest.param(HOPELESS, marks=pytest.mark.heavy),
        HOPELESS_RING,
        "noisy-xor -p epsilon=0.02 --ring=9000",
    ],
)
@pytest.mark.parametrize("limit", ["--max-depth=50", "--max-time=0.2"])
def test_a_limit_stops_the_search(epca, job, limit):
    done = stopped(epca, f"sample {job} {limit}")
    assert done.stdout == ""
    assert limit.split("=")[0] in done.stderr


def test_an_envelope_that_can_never_coalesce_needs_no_limit(epca):
    assert "never coalesce" in stopped(epca, "sample majority --ring=6 --method=envelope").stderr


def test_two_absorbing_states_need_no_limit(epca):
    assert "several invariant" in stopped(epca, "sample eca -p rule=232 --ring=6").stderr


@pytest.mark.parametrize("name", ["out.csv", "out.npy", "out.png"])
def test_no_file_is_written_and_none_is_lost(epca, name):
    job = f"sample {HOPELESS_RING} --max-depth=50 -o {name}"
    stopped(epca, job)
    assert list(epca.folder.iterdir()) == []

    epca.save("earlier work", name)
    stopped(epca, job)
    assert [path.read_text() for path in epca.folder.iterdir()] == ["earlier work"]


def test_the_quick_samples_are_not_kept_when_some_are_slow(epca):
    job = "majority --box=-4..4 --max-depth=40 --method=envelope"
    [result] = epca.estimate(job, "mean(x[0])", n=20_000, exits=[NO_ANSWER])
    assert 0 < result["unresolved"] < 20_000
    stopped(epca, f"sample {job} -n 20000 -o out.csv")
    assert list(epca.folder.iterdir()) == []


def test_an_estimate_without_samples_gives_the_whole_range(epca):
    ranges = {"x[0] == x[1]": (0, 1), "3 * x[0] - x[1]": (-1, 3), "sum(x[0])": (0, 60)}
    for result in epca.estimate(
        f"{HOPELESS_RING} --max-depth=50", *ranges, n=100, exits=[NO_ANSWER]
    ):
        assert result["mean"] is None
        assert result["unresolved"] == 100
        assert (result["low"], result["high"]) == pytest.approx(ranges[result["observable"]])


@pytest.mark.parametrize("depth", [pytest.param(16, marks=pytest.mark.heavy), 32, 64])
def test_bounds_allow_for_every_unresolved_sample(epca, depth):
    job, n = f"majority --box=-4..4 --max-depth={depth} --level=0.999999", 100_000
    [result] = epca.estimate(job, "x[0] == x[1]", n=n, exits=[NO_ANSWER])
    assert result["mean"] is None
    assert result["low"] <= MAJORITY_BOXES["0.45", 4] <= result["high"]
    assert result["high"] - result["low"] >= result["unresolved"] / n > 0


@pytest.mark.heavy
def test_a_hopeless_job_stops_by_itself_and_says_what_to_try(epca):
    assert "--max-" in stopped(epca, f"sample {HOPELESS}").stderr


@pytest.mark.heavy
def test_a_slow_job_that_advances_goes_on(epca):
    assert epca.sample("majority -p alpha=0.3 --box=-1024..1024", n=1).shape == (1, 2049)


@pytest.mark.parametrize("command", ["sample", "estimate --observe 'x[0]'"])
@pytest.mark.parametrize(
    ("job", "absorbing"),
    [
        ("stavskaya -p alpha=0.5 --ring=20", True),
        ("stavskaya -p alpha=0.5 --window=0..5", True),
        ("stavskaya -p alpha=0.5 --box=0..5 --boundary=0", True),
        ("stavskaya -p alpha=0.5 --box=0..5", False),
        ("hard-core -p p=1/1000000000 --ring=5", False),
    ],
)
def test_an_absorbing_configuration_is_pointed_out(epca, command, job, absorbing):
    verb, _, options = command.partition(" ")
    assert ("absorbing" in epca.run(f"{verb} {job} {options} -n 50 --seed 1").stderr) == absorbing
