"""Forward runs: their frames, and their time series."""

import math
import os
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from epca import _study
from epca._drawing import draw, draw_diagram
from epca._formulas import State, as_list
from epca._job import Job, Options, shape_of, whole
from epca._library import call, dtype_of, ffi, lib
from epca._study import Columns, Grid, Observables
from epca._tables import spell_law
from epca.domains import Domain, spell_assignments
from epca.errors import InputError
from epca.estimating import DEFAULT_LEVEL, INTERVAL, question
from epca.sampling import Samples
from epca.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROW = dtype_of(
    "epca_history_row",
    replica=np.int64,
    time=np.int64,
    observable=np.intp,
    count=np.int64,
    is_censored=bool,
    interval=INTERVAL,
)
CONFLICTS = [
    ("every", "per_decade"),
    ("until", "given"),
    *(("burn_in", other) for other in ("per_decade", "first_time", "each", "until")),
]


class SimulateOptions(Options, total=False):
    start: State | Sequence[float] | npt.NDArray[Any]
    changes: Mapping[Any, State]
    first_time: float
    every: float
    per_decade: int
    observe: Observables
    each: bool
    burn_in: float
    until: str
    given: str
    level: float


@dataclass(frozen=True, eq=False)
class Run:
    frames: Samples | None
    """Positions in `states`, shaped (replicas, times, window...); `?` comes after the last."""
    times: npt.NDArray[np.int64]
    series: Table | None
    states: tuple[State, ...]
    corner: tuple[int, ...]
    """The coordinates of a frame's first cell."""
    seed: int
    record: dict[str, Any]
    cells: tuple[Hashable, ...]
    """The nodes or listed cells along a frame; empty on a lattice."""

    def plot(self, ax: "Axes | None" = None, *, replica: int = 0, frame: int = -1) -> "Axes":
        """The series if there is one; else a 1-D run's space-time diagram, or a 2-D run's frame."""
        if self.frames is None or self.series is not None:
            assert self.series is not None
            return self.series.plot(ax)
        own = self.frames[replica]
        if own.ndim == 2:
            return draw_diagram(own, self.times, self.states, self.corner[0], ax)
        return draw(own[frame], self.states, ax, corner=self.corner)

    def __repr__(self) -> str:
        frames = "" if self.frames is None else f", frames of shape {self.frames.shape}"
        series = "" if self.series is None else f"\n{self.series}"
        return f"<Run with seed {self.seed}{frames}>{series}"


def _start(job: Job, start: Any, model: Any, own_job: Any) -> dict[str, Any]:
    if isinstance(start, str | os.PathLike) and os.fspath(start).lower().endswith((".npy", ".csv")):
        raise InputError("give a saved start as an array, such as numpy.load(FILE)")
    count = lib.epca_model_state_count(model)
    if not isinstance(start, np.ndarray):
        if len(as_list(start)) not in (1, count):
            raise InputError(f"a list as start is a law on {count} states; give cells as an array")
        return {"start": job.arena.text(spell_law(start))}
    is_natural = own_job.domain.kind == lib.EPCA_NATURAL_DOMAIN
    region = own_job.window if is_natural else own_job.domain.region
    listed = lib.epca_domain_cell_count(ffi.addressof(own_job, "domain"), model)
    shape = (listed,) if listed else shape_of(region)
    if not shape or start.shape[-len(shape) :] != shape or start.ndim > len(shape) + 2:
        raise InputError(
            f"an array as start needs the shape {shape or 'of a window'}, or one such for each "
            f"replica, not {start.shape}. Give a law as a list."
        )
    cells = start[:, -1] if start.ndim == len(shape) + 2 and start.size else start
    if not np.isin(cells, np.arange(count)).all():
        raise InputError(f"an array as start holds positions in `states`, from 0 to {count - 1}")
    states = job.arena.keep(ffi.from_buffer("uint8_t[]", np.array(cells, np.uint8, order="C")))
    return {
        "configurations": states,
        "configuration_count": cells.size // max(math.prod(shape), 1),
        "configuration_cells": math.prod(shape),
    }


def _changes(job: Job) -> list[str]:
    return spell_assignments(job.options.get("changes", {}), job.domain)


def _schedule(job: Job, steps: float | None) -> dict[str, Any]:
    options = job.options
    for first, second in CONFLICTS:
        if all(options.get(name, False) is not False for name in (first, second)):
            raise InputError(f"{first} and {second} conflict; give only one")
    recording = lib.EPCA_EACH_SERIES if options.get("each") else lib.EPCA_MEAN_SERIES
    recording = lib.EPCA_TIME_AVERAGES if "burn_in" in options else recording
    recording = lib.EPCA_STOPPING_TIMES if "until" in options else recording
    first_time = whole(options.get("burn_in", options.get("first_time", 0)), "the first time")
    changes = _changes(job)
    return {n: whole(options[n], n, 1) for n in ("every", "per_decade") if n in options} | {
        "steps": lib.epca_usual_steps(recording, first_time)
        if steps is None
        else whole(steps, "steps"),
        "first_time": first_time,
        "recording": recording,
        "condition": job.arena.text(options.get("until", options.get("given"))),
        "changes": job.arena.texts(changes),
        "change_count": len(changes),
    }


def _columns(history: Any, recording: int, names: list[str]) -> Columns:
    size = history.row_count * ROW.itemsize if history.rows else 0
    rows = np.frombuffer(ffi.buffer(history.rows, size), ROW).copy()
    is_mean = recording in (lib.EPCA_MEAN_SERIES, lib.EPCA_TIME_AVERAGES)
    columns: Columns = {} if is_mean else {"replica": rows["replica"]}
    if recording != lib.EPCA_TIME_AVERAGES:
        columns["time"] = rows["time"]
    if recording == lib.EPCA_STOPPING_TIMES:
        columns["censored"] = rows["is_censored"]
    if names:
        columns["observable"] = np.array(names, object)[rows["observable"]]
    if is_mean:
        columns |= {name: rows["interval"][name] for name in INTERVAL.names or ()}
        columns["samples"] = rows["count"]
    elif names:
        columns["value"] = rows["interval"]["mean"]
    return columns | ({"exact": False} if recording == lib.EPCA_TIME_AVERAGES else {})


def simulate(
    grid: Grid,
    states: tuple[State, ...],
    domain: Domain | None,
    steps: float | None,
    n: float,
    keeps_frames: bool | None,
    given: SimulateOptions,
) -> Run:
    job = Job(domain, n, given, SimulateOptions)
    options = job.options
    observables, schedule = _study.listed(options.get("observe")), _schedule(job, steps)
    measures = keeps_frames is False or bool(observables or options.get("each"))
    measures |= bool(options.keys() & {"burn_in", "until", "given"})
    frames, times = None, np.empty(0, np.int64)
    corner: tuple[int, ...] = ()
    cells: tuple[Hashable, ...] = ()

    def keep_frames(store: Any, history: Any) -> None:
        nonlocal frames, times
        frames = np.empty((job.samples, history.time_count, *shape_of(history.window)), np.uint8)
        times = np.empty(history.time_count, np.int64)
        store.states = ffi.from_buffer("uint8_t[]", frames)
        store.times = ffi.from_buffer("uint64_t[]", times)
        store.cell_count = history.cell_count

    def add(study: Any, model: Any, own_job: Any) -> Callable[[], Columns]:
        nonlocal corner, cells
        takes_defaults = measures and not observables and "until" not in options
        names = _study.frequencies(model, own_job) if takes_defaults else observables
        fields = schedule | _start(job, options.get("start", "random"), model, own_job)
        fields["question"] = question(job, names, options.get("level", DEFAULT_LEVEL))
        store = job.arena.new("epca_frame_store *")
        if keeps_frames or not measures:
            fields |= {"frames": lib.epca_store_frame, "frame_context": store}
        scenario = job.arena.new("epca_scenario *", fields)
        history = job.arena.keep(ffi.gc(ffi.new("epca_history *"), lambda h: lib.free(h.rows)))
        call(lib.epca_study_add_simulation, study, model, own_job, scenario, history)
        if scenario.frames:
            keep_frames(store, history)
        if not grid.axes:
            corner = tuple(history.window.low[0 : history.window.dimension])
            cells = job.cells(model, history.window)
        return lambda: _columns(history, scenario.recording, names)

    formulas = [*observables, *(options.get(name) for name in ("until", "given"))]
    formulas += _changes(job)
    if isinstance(options.get("start"), str | list | tuple):
        formulas += [each for each in as_list(options["start"]) if isinstance(each, str)]
    job.record["steps"] = schedule["steps"]
    series = _study.tabulate(grid, job, _study.run(grid, job, formulas, add))
    if frames is None and "time" in series.columns:
        times = np.unique(series["time"])
    return Run(
        frames, times, series if measures else None, states, corner, job.seed, series.record, cells
    )
