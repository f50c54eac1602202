"""The paper's experiment: P(x[0] == x[1]) for Majority on the box -n..n."""

import itertools
import math
from dataclasses import dataclass
from fractions import Fraction

from bench.measure import AGREEMENT_SIGMAS, Bench, Estimate, MeasurementError

BATCH = 512  # multispin.c draws whole batches


@dataclass(frozen=True)
class Majority:
    alpha: str
    n: int
    full_samples: int

    def samples(self, bench: Bench) -> int:
        return math.ceil(bench.scaled(self.full_samples) / BATCH) * BATCH

    def table(self) -> str:
        """The rule as a bare table, which leaves epca to find its structure."""
        alpha = Fraction(self.alpha)
        lines = ["states: [0, 1]", "neighbors: [-1, 0, 1]", "table:"]
        for x, y, z in itertools.product((0, 1), repeat=3):
            one = alpha * (x + y + z >= 2) + (1 - alpha) * (1 - y)
            lines.append(f'  "{x} {y} {z}": [{1 - one}, {one}]')
        return "\n".join(lines) + "\n"

    def by_epca(self, bench: Bench, threads: int = 1, isa: str | None = None) -> Estimate:
        (bench.scratch / "table.yaml").write_text(self.table())
        job = ("table.yaml", f"--box=-{self.n}..{self.n}", "--observe", "x[0] == x[1]")
        return bench.estimate(*job, samples=self.samples(bench), threads=threads, isa=isa)

    def by_multispin(self, bench: Bench) -> Estimate:
        return bench.yardstick("multispin", self.alpha, str(self.n), samples=self.samples(bench))

    def require_agreement(self, first: Estimate, second: Estimate) -> None:
        variance = sum(e.mean * (1 - e.mean) / e.samples for e in (first, second))
        if abs(first.mean - second.mean) > AGREEMENT_SIGMAS * math.sqrt(variance):
            raise MeasurementError(f"{self}: the means {first.mean} and {second.mean} disagree")
