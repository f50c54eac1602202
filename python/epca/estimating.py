"""Means and correlations under the invariant measure."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from epca import _study
from epca._job import Job, SamplingOptions, whole
from epca._library import call, dtype_of, ffi, lib, take_text
from epca._study import Columns, Grid, Observables
from epca.domains import Domain
from epca.errors import InputError
from epca.sampling import Report, warn_of_absorption
from epca.table import Table

INTERVAL = dtype_of("epca_interval", mean=float, low=float, high=float, standard_error=float)
DEFAULT_SAMPLES, DEFAULT_LEVEL = 10_000, 0.95


class EstimateOptions(SamplingOptions, total=False):
    level: float


@dataclass(frozen=True)
class Estimate(Report):
    """A mean over exact samples, with its confidence interval from `low` to `high`."""

    observable: str
    mean: float
    low: float
    high: float
    standard_error: float
    level: float
    samples: int
    seed: int
    record: dict[str, Any] = field(compare=False)

    def __repr__(self) -> str:
        return (
            f"<Estimate of {self.observable}: {self.mean:.6g}, {100 * self.level:.12g}% interval "
            f"{self.low:.6g} to {self.high:.6g}; {self.samples} samples by {self.method}, "
            f"seed {self.seed}>"
        )


def question(job: Job, observables: Sequence[str], level: float) -> dict[str, Any]:
    if not 0 < level < 1:
        raise InputError(f"the level must lie between 0 and 1, such as 0.95; not {level}")
    return {"observables": job.arena.texts(observables), "count": len(observables), "level": level}


def _fields(model: Any) -> list[str]:
    states = range(lib.epca_model_state_count(model))
    if all(lib.epca_model_state_is_number(model, state) for state in states):
        return ["self"]
    return [take_text(lib.epca_state_formula(model, state)) for state in states]


def estimate(
    grid: Grid,
    observe: Observables,
    domain: Domain | None,
    n: float,
    options: EstimateOptions,
    *,
    follow: float = 0,
    distance: int = 0,
    along: Sequence[int] = (),
) -> Table:
    job, given = Job(domain, n, options, EstimateOptions), _study.listed(observe)
    level, steps = options.get("level", DEFAULT_LEVEL), whole(follow, "follow")
    if distance > lib.EPCA_MAX_DISTANCE:
        raise InputError(f"a correlation may reach a distance of {lib.EPCA_MAX_DISTANCE} at most")

    def add(study: Any, model: Any, own_job: Any) -> Callable[[], Columns]:
        if len(along) and (len(along) != lib.epca_model_dimension(model) or not any(along)):
            raise InputError("along needs a whole number for each axis, not all 0")
        names = given or (_fields(model) if distance else _study.frequencies(model, own_job))
        fields = question(job, names, level) | {"distance": distance, "along": list(along)}
        intervals = np.empty(len(names) * (distance + 1), INTERVAL)
        report = job.arena.new("epca_report *")
        asked = job.arena.new("epca_question *", fields)
        outputs = job.arena.keep(ffi.from_buffer("epca_interval[]", intervals)), report
        call(lib.epca_study_add_followed_estimate, study, model, own_job, asked, steps, *outputs)

        def read() -> Columns:
            columns: Columns = {"observable": np.repeat(names, distance + 1)}
            if distance:
                columns["distance"] = np.tile(np.arange(distance + 1), len(names))
            columns |= {name: intervals[name] for name in INTERVAL.names or ()}
            return columns | {"samples": job.samples} | asdict(Report.of(report))

        return read

    if steps:
        job.record["follow"] = steps
    if len(along):
        job.record["along"] = along
    points = _study.run(grid, job, given, add)
    if any(point.columns.get("absorbing") for point in points):
        warn_of_absorption()
    return _study.tabulate(grid, job, points)
