"""Runs one job at each point of a sweep. A plain job is a sweep of one point."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import astuple, dataclass, field
from typing import Any, TypeAlias

from epca._definition import Definition, parameters_of
from epca._job import Job
from epca._library import call, exception, ffi, lib, take_text, text
from epca.errors import Error, FailedPointWarning, InputError, NoAnswerError, warn
from epca.table import Table, join

Columns: TypeAlias = dict[str, Any]
Observables: TypeAlias = str | Sequence[str] | None
# Adds the job of a model to a study, and returns what will read its results.
Adder: TypeAlias = Callable[[Any, Any, Any], Callable[[], Columns]]


@dataclass(frozen=True)
class Grid:
    definition: Definition
    axes: Mapping[str, str] = field(default_factory=dict)
    where: str | None = None

    def record(self, job: Job, *points: Mapping[str, float]) -> dict[str, Any]:
        """What it takes to repeat a job, given the parameters at each of its points.

        Those that were set are as they were written. A default counts only if it holds throughout.
        """
        made = self.definition
        defaults = {
            name: value
            for name, value in points[0].items()
            if all(point.get(name) == value for point in points) and not job.leaves_to_nodes(name)
        }
        extras = {"update_probability": made.update_probability, "where": self.where}
        return {
            "version": text(lib.epca_version()),
            "model": made.source,
            "parameters": {**defaults, **made.settings, **self.axes},
            **{name: value for name, value in extras.items() if value is not None},
            **job.record,
        }


@dataclass
class Point:
    parameters: dict[str, float]
    columns: Columns = field(default_factory=dict)
    failure: Error | None = None


def listed(observables: Observables) -> list[str]:
    return [observables] if isinstance(observables, str) else list(observables or ())


def frequencies(model: Any, job: Any) -> list[str]:
    states = range(lib.epca_model_state_count(model))
    return [take_text(lib.epca_frequency_formula(model, job, state)) for state in states]


def _models(grid: Grid, job: Job, formulas: Iterable[str | None], stack: ExitStack) -> list[Any]:
    uses = [*formulas, *astuple(job.place), *job.pins, *grid.axes.values(), grid.where]
    model, spell = job.arena.keep(grid.definition.build(grid.axes, uses)), job.arena.text
    settings = ffi.new("epca_setting[]", [list(map(spell, axis)) for axis in grid.axes.items()])
    made = ffi.new("epca_sweep **")
    call(lib.epca_sweep_new, model, settings, len(settings), spell(grid.where), made)
    stack.callback(lib.epca_sweep_free, made[0])
    return [lib.epca_sweep_point(made[0], i) for i in range(lib.epca_sweep_point_count(made[0]))]


def run(grid: Grid, job: Job, formulas: Iterable[str | None], add: Adder) -> list[Point]:
    """`formulas` are those of the job's own that may use a parameter."""
    with ExitStack() as stack:
        models, study = _models(grid, job, formulas, stack), ffi.new("epca_study **")
        call(lib.epca_study_new, job.without_place(), study)
        stack.callback(lib.epca_study_free, study[0])
        points, added = [Point(parameters_of(model)) for model in models], []
        for point, model in zip(points, models, strict=True):
            try:
                added.append((point, add(study[0], model, job.at(model))))
            except InputError as error:
                point.failure = error
        if added:
            job.watch.run(lib.epca_study_run, study[0])
        cause = ffi.new("epca_error *")
        for index, (point, read) in enumerate(added):
            if status := lib.epca_study_outcome(study[0], index, cause):
                point.failure = exception(status, text(cause.message))
            if status in (lib.EPCA_OK, lib.EPCA_NO_ANSWER):
                point.columns = read()
    return points


def calculation(job: Job, label: Any, calculate: Callable[[Any, Any], Columns]) -> Adder:
    """`calculate` takes a model and a job, on any thread. Its columns must suit JSON."""

    def perform(model: Any, own_job: Any, result: Any, error: Any) -> int:
        try:
            result[0] = lib.strdup(json.dumps(calculate(model, own_job)).encode())
        except Error as failure:
            error.message = str(failure).encode()[: len(error.message) - 1]
            return failure.status
        return int(lib.EPCA_OK)

    function = job.watch.callback("epca_calculation", perform, lib.EPCA_SYSTEM_ERROR)

    def add(study: Any, model: Any, own_job: Any) -> Callable[[], Columns]:
        result = job.arena.keep(ffi.gc(ffi.new("char **"), lambda held: lib.free(held[0])))
        name = job.arena.text(json.dumps(label))
        context = ffi.cast("void *", model)
        call(lib.epca_study_add_calculation, study, model, own_job, name, function, context, result)
        return lambda: json.loads(text(result[0]) or "{}")

    return add


def tabulate(grid: Grid, job: Job, points: Sequence[Point]) -> Table:
    """A plain job raises its failure. A sweep does so only if it has nothing to show."""
    failures = [point.failure for point in points if point.failure]
    if len(failures) == len(points) and not any(point.columns for point in points):
        raise failures[0]
    taken = {"status", "message", *(name for point in points for name in point.columns)}
    names = {axis: f"parameters_{axis}" if axis in taken else axis for axis in grid.axes}
    parts = [
        {name: point.parameters.get(axis) for axis, name in names.items()} | point.columns
        for point in points
    ]
    if grid.axes:
        for part, point in zip(parts, points, strict=True):
            failure = point.failure
            part.update(status=failure.status if failure else 0, message=str(failure or ""))
    record = grid.record(job, *(point.parameters for point in points))
    table = Table(join(parts), tuple(names.values()), job.seed, record)
    if failures and not grid.axes:
        if isinstance(failures[0], NoAnswerError):
            failures[0].result = table
        raise failures[0]
    if failures:
        count = f"{len(failures)} of the {len(points)} points failed"
        warn(f"{count}; the first: {failures[0]}", FailedPointWarning)
    return table
