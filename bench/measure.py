"""Runs whole commands and measures their time and memory."""

import json
import os
import platform
import re
import shlex
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
YARDSTICKS = HERE / "yardsticks"
AGREEMENT_SIGMAS = 5
NO_ANSWER = 3
QUICK_SHARE = 20
REPEATS = 3
REPEAT_WITHIN_SECONDS = 10


class MeasurementError(Exception):
    """A command failed, or gave a wrong answer."""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


@dataclass(frozen=True)
class Estimate:
    run: Run
    samples: int
    mean: float

    @property
    def rate(self) -> float:
        return self.samples / self.run.seconds


@dataclass(frozen=True)
class Bench:
    command: Path
    scratch: Path
    quick: bool
    brief: bool
    rows: str

    def wants(self, *labels: str) -> bool:
        return re.search(self.rows, " ".join(labels)) is not None

    def scaled(self, size: int) -> int:
        return size // QUICK_SHARE if self.quick else size

    def measure(self, *command: str | Path) -> Run:
        """The quickest of a few runs. Long commands are steady enough to run once."""
        runs = [self.run_once(*command)]
        while not self.quick and len(runs) < REPEATS and runs[0].seconds < REPEAT_WITHIN_SECONDS:
            runs.append(self.run_once(*command))
        return min(runs, key=lambda run: run.seconds)

    def run_once(self, *command: str | Path) -> Run:
        # A child's peak memory starts from its parent's, so the parent is GNU time, not Python.
        kibibytes = self.scratch / "memory"
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "--format=%M", f"--output={kibibytes}", *command],
            capture_output=True,
            text=True,
            cwd=self.scratch,
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise MeasurementError(f"{shlex.join(map(str, command))} failed:\n{done.stderr}")
        return Run(seconds, int(kibibytes.read_text()) * 1024 / 1e6, done.stdout)

    def launch(self, isa: str | None) -> list[str | Path]:
        return ["env", f"EPCA_ISA={isa}", self.command] if isa else [self.command]

    def epca(self, *arguments: str, threads: int = 1, isa: str | None = None) -> Run:
        return self.measure(*self.launch(isa), *arguments, "--seed=1", f"--threads={threads}")

    def answers(self, *arguments: str) -> bool:
        """Whether the command gives an exact answer."""
        command = [str(self.command), *arguments, "--seed=1"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode not in (0, NO_ANSWER):
            raise MeasurementError(f"{shlex.join(command)} failed:\n{done.stderr}")
        return done.returncode == 0

    def estimate(
        self, *arguments: str, samples: int, threads: int = 1, isa: str | None = None
    ) -> Estimate:
        run = self.epca(
            "estimate", *arguments, "-n", str(samples), "--json", threads=threads, isa=isa
        )
        return Estimate(run, samples, json.loads(run.output)["results"][0]["mean"])

    def compiled(self, name: str) -> Path:
        program = self.scratch / name
        if not program.exists():
            self.run_once(
                "cc", "-O3", "-march=native", YARDSTICKS / f"{name}.c", "-o", program, "-lm"
            )
        return program

    def linked(self, name: str) -> Path:
        """A program in this folder, with the static library of the command's build."""
        source, program = HERE / f"{name}.c", self.scratch / name
        folders = [f"-I{source.parent.parent / folder}" for folder in ("include", "src")]
        libraries = (self.command.parent / "src" / "libepca.a", "-lmpfr", "-lgmp", "-lyaml", "-lm")
        self.run_once("cc", "-O2", *folders, source, *libraries, "-pthread", "-o", program)
        return program

    def yardstick(self, name: str, *arguments: str, samples: int) -> Estimate:
        run = self.measure(self.compiled(name), *arguments, str(samples))
        return Estimate(run, samples, json.loads(run.output)["mean"])


def processor_field(name: str) -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        key, _, value = line.partition(":")
        if key.strip() == name:
            return value.strip()
    return ""


def instruction_sets() -> list[str]:
    """The values of EPCA_ISA that this processor tells apart."""
    flags = processor_field("flags").split()
    needs = {"avx2": "avx2", "avx512": "avx512f"}
    return ["portable", *(isa for isa, flag in needs.items() if flag in flags)]


def machine() -> str:
    processor = processor_field("model name") or platform.machine()
    return f"{processor}, {len(os.sched_getaffinity(0))} cores, {instruction_sets()[-1]}."
