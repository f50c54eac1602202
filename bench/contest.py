"""Runs epca and a scalar rival on one job, each for long enough to time."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass

from bench.measure import AGREEMENT_SIGMAS, HERE, Bench, MeasurementError, Run
from bench.systems import System

RIVALS = HERE / "rivals"
FORWARD_TOLERANCE = 0.03


@dataclass(frozen=True)
class Timing:
    """Of so many samples or steps."""

    count: int
    run: Run

    @property
    def rate(self) -> float:
        return self.count / self.run.seconds

    @property
    def mean(self) -> float:
        document = json.loads(self.run.output)
        return float(document.get("results", [document])[0]["mean"])


def lasting(seconds: float, run: Callable[[int], Run], count: int = 1) -> Timing:
    """Raises the count until the run takes that long."""
    while (done := run(count)).seconds < seconds:
        count = math.ceil(count * min(1.3 * seconds / done.seconds, 30))
    return Timing(count, done)


@dataclass(frozen=True)
class Contest:
    """The job is "sample", "forward" or "measure", which looks at the density at every step."""

    bench: Bench
    system: System
    job: str

    def by_epca(
        self, count: int, output: str = "", threads: int = 1, isa: str | None = None
    ) -> Run:
        system = self.system
        if self.job != "sample":
            every = 1 if self.job == "measure" else count
            job = ["simulate", f"--steps={count}", f"--every={every}", f"--burn-in={every}"]
            job += ["--observe=mean(self == 1)"]
        elif output:
            job = ["sample", f"-n{count}", f"-o{output}"]
        else:  # without its window, epca would sample only the one cell
            job = ["estimate", f"-n{count}", f"--observe={system.first_cell} == 1"]
            job += [] if " of Z" in system.domain else [f"--window={self.whole_window()}"]
        shared = [*system.arguments, "--json", "--seed=1", f"--threads={threads}"]
        return self.bench.run_once(*self.bench.launch(isa), *job, *shared)

    def whole_window(self) -> str:
        axes = self.system.first_cell.count(",") + 1
        return ",".join([f"0..{round(self.system.cells ** (1 / axes)) - 1}"] * axes)

    def compile_rival(self) -> None:
        folder = self.bench.scratch
        (folder / "job.h").write_text("\n".join([*self.system.header, ""]))
        flags = ("-O3", "-march=native", "-fno-tree-vectorize", f"-I{folder}")
        self.bench.run_once("cc", *flags, RIVALS / f"{self.system.rival}.c", "-o", "rival", "-lm")

    def by_rival(self, count: int, output: str = "") -> Run:
        mode = "sample" if self.job == "sample" else "forward"
        extra = "measure" if self.job == "measure" else output
        return self.bench.run_once("./rival", mode, str(count), *extra.split())

    def require_agreement(self, ours: Timing, theirs: Timing) -> None:
        """Forward runs are compared only where both are long enough to have settled."""
        if self.job == "sample":
            tolerance = AGREEMENT_SIGMAS / 2 * math.sqrt(1 / ours.count + 1 / theirs.count)
        else:
            noise = AGREEMENT_SIGMAS / math.sqrt(self.system.cells)
            tolerance = FORWARD_TOLERANCE + noise if theirs.count > 100 else 1
        if abs(ours.mean - theirs.mean) > tolerance:
            raise MeasurementError(f"{self.system.name}: {ours.mean} and {theirs.mean} disagree")
