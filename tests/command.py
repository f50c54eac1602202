"""Runs the epca command in a scratch folder."""

import csv
import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
COMMAND = Path(os.environ.get("EPCA_COMMAND", ROOT / "build" / "epca")).resolve()
HANG_SECONDS = 300

DONE, MACHINE_FAILED, BAD_INPUT, NO_ANSWER = 0, 1, 2, 3
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n"]


def observe(observables):
    return " ".join(f"--observe={shlex.quote(formula)}" for formula in observables)


@dataclass(frozen=True)
class Epca:
    """Arguments are written as in a shell. A failed test shows the files and commands it used."""

    folder: Path

    def save(self, text, name="model.yaml"):
        print(f"# {name}\n{text}")
        (self.folder / name).write_text(text)
        return name

    def start(self, arguments, *, isa=None, ranks=None, **options):
        setting = {"EPCA_ISA": isa} if isa else {}
        launcher = [*MPIRUN, str(ranks)] if ranks else []
        print(*(f"{name}={value}" for name, value in setting.items()), *launcher, "epca", arguments)
        return subprocess.Popen(
            [*launcher, COMMAND, *shlex.split(arguments)],
            cwd=self.folder,
            env=os.environ | setting | options.pop("env", {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def run(self, arguments, *, exits=(DONE,), **how):
        with self.start(arguments, **how) as process:
            try:
                output, errors = process.communicate(timeout=HANG_SECONDS)
            finally:
                process.kill()
        assert process.returncode in exits, errors
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)

    def json(self, arguments, **how):
        return json.loads(self.run(f"{arguments} --json", **how).stdout)

    def record(self, job, *, n, seed=1, **how):
        """Draws samples and returns the JSON about them; None after an exit other than 0."""
        done = self.run(f"sample {job} -n {n} --seed {seed} --json -o samples.npy", **how)
        return json.loads(done.stdout) if done.returncode == DONE else None

    def sample(self, job, *, n, scheme=None, **how):
        """Positions in `states`, shaped (n, window...); None after an exit other than 0.

        A test that is meant for one scheme names it, and fails if the job takes the other.
        """
        record = self.record(job, n=n, **how)
        if record is None:
            return None
        assert scheme in (None, record["scheme"])
        path = self.folder / "samples.npy"
        samples = np.load(path)
        path.unlink()
        assert len(samples) == n
        return samples

    def trajectories(self, job, *, n=1, seed=1, **how):
        """Positions in `states`, shaped (n, times, window...)."""
        self.run(f"simulate {job} -n {n} --seed {seed} -o run.npy", **how)
        return np.load(self.folder / "run.npy")

    def series(self, job, *observables, n=1, seed=1, **how):
        """The JSON results of forward runs."""
        arguments = f"simulate {job} {observe(observables)} -n {n} --seed {seed}"
        return self.json(arguments, **how)["results"]

    def solve(self, job, *observables, **how):
        """The JSON document, and the rows of the CSV file below its header."""
        done = self.run(f"solve {job} {observe(observables)} --json -o law.csv", **how)
        with (self.folder / "law.csv").open() as file:
            return json.loads(done.stdout), list(csv.reader(file))[1:]

    def estimate(self, job, *observables, n, seed=1, **how):
        """The JSON results, one for each observable."""
        done = self.run(f"estimate {job} {observe(observables)} -n {n} --seed {seed} --json", **how)
        results = json.loads(done.stdout)["results"]
        assert [result["observable"] for result in results] == list(observables)
        return results
