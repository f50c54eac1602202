"""Files from a released version keep opening. Those in released/ have format 1."""

import shutil
from pathlib import Path

import pytest

from command import BAD_INPUT

RELEASED = Path(__file__).parent / "released"
GRAPH = "ising --graph graph.txt"
JOBS = {
    "stream-2/sample": "sample majority --box=-2..2 -n 5 --seed 1",
    "stream-2/estimate": "estimate listed.yaml -n 1000 --seed 1",
    "stream-2/sweep": "estimate majority --box=-n..n -p n=1,2 --observe x[0] -n 1000 --seed 1",
    "stream-2/simulate": "simulate listed.yaml --steps 3 --observe x[a] -n 100 --seed 1",
    "stream-2/frames": "simulate majority --ring 7 --steps 3 --seed 1",
    "stream-2/solve": "solve majority --ring 3 -p alpha=0.3,0.4",
    "stream-3/sample": f"sample {GRAPH} --pin a=1 -n 5 --seed 1",
    "stream-3/estimate": f"estimate {GRAPH} -n 1000 --seed 1",
    "stream-3/simulate": f"simulate {GRAPH} --steps 3 --observe x[a] -n 100 --seed 1",
}


def restore(epca, name):
    """Copies the job's folder, and returns the job with its checkpoint."""
    shutil.copytree((RELEASED / name).parent, epca.folder, dirs_exist_ok=True)
    return f"{JOBS[name]} --checkpoint {Path(name).name}.checkpoint"


@pytest.mark.parametrize("name", JOBS)
def test_finished_results_open(epca, name):
    job = restore(epca, name)
    for _ in range(2):
        assert epca.run(job).stdout == (RELEASED / f"{name}.txt").read_text()


@pytest.mark.parametrize("name", [name for name in JOBS if name.endswith("ate")])
def test_work_is_never_continued_on_another_stream(epca, name):
    job = restore(epca, name)
    epca.run(job)
    assert "stream" in epca.run(job.replace("-n 100", "-n 200"), exits=[BAD_INPUT]).stderr
    saved = RELEASED / f"{name}.checkpoint"
    assert (epca.folder / saved.name).read_bytes() == saved.read_bytes()
