"""The options that jobs share, and the library's structure for them."""

import operator
import os
import secrets
from collections.abc import Hashable, Mapping
from typing import Any, Literal, TypedDict

from epca._definition import cell_names
from epca._formulas import State
from epca._library import Arena, call, ffi, lib, text
from epca._progress import Watch
from epca.domains import Domain, Place, Window, spell_assignments
from epca.errors import InputError
from epca.graph import Graph


class CommonOptions(TypedDict, total=False):
    pin: Mapping[Any, State] | None
    threads: int | None
    progress: bool | None
    checkpoint: str | os.PathLike[str] | None


class Options(CommonOptions, total=False):
    window: "Window | None"
    seed: int | None


class SamplingOptions(Options, total=False):
    method: Literal["auto", "envelope", "pairs", "triples", "quadruples", "sets"]
    max_depth: int | None
    max_time: float | None


def whole(value: float, name: str, least: int = 0) -> int:
    """Takes 1e6 too."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, float) or not least <= operator.index(value) < 2**64:
        raise InputError(f"{name} must be a whole number from {least} to 2^64 - 1, not {value}")
    return operator.index(value)


def choice(value: str, name: str, names: list[str]) -> int:
    if value not in names:
        raise InputError(f"{name} must be one of {', '.join(names)}; not {value!r}")
    return names.index(value)


def list_names(function: Any) -> list[str]:
    """From one of the library's functions that give NULL past the last."""
    names: list[str] = []
    while name := text(function(len(names))):
        names.append(name)
    return names


METHODS = list_names(lib.epca_method_name)


class Job:
    """Everything but the model, so that it serves each point of a sweep."""

    def __init__(self, domain: Domain | None, n: float, given: Any, allowed: Any) -> None:
        if unknown := given.keys() - allowed.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
        self.options = options = {name: value for name, value in given.items() if value is not None}
        self.arena, self.watch = Arena(), Watch(options.get("progress"))
        self.domain, self.place = domain, Place.of(domain, options.get("window"))
        self.pins = spell_assignments(options.get("pin", {}), domain)
        self.samples = whole(n, "n", least=1)
        checkpoint = self.arena.text(options.get("checkpoint"))
        # Many readers of JSON hold every number in a double.
        seed = ffi.new("uint64_t *", whole(options.get("seed", secrets.randbits(53)), "seed"))
        if checkpoint and "seed" not in options:
            call(lib.epca_checkpoint_seed, checkpoint, seed)
        self.seed: int = seed[0]
        if not options.get("max_time", 1) > 0:
            raise InputError("max_time must be a positive number of seconds")
        counts = {n: whole(options[n], n, 1) for n in ("threads", "max_depth") if n in options}
        self.record = {"domain": domain, "n": self.samples} | options | {"seed": self.seed}
        self._fields = counts | {
            "samples": self.samples,
            "seed": self.seed,
            "method": choice(options.get("method", "auto"), "method", METHODS),
            "max_seconds": options.get("max_time", 0),
            "checkpoint": checkpoint,
            "progress": self.watch.callback("epca_progress_callback", self.watch.report),
        }

    def without_place(self) -> Any:
        return self.arena.new("epca_job *", self._fields)

    def at(self, model: Any) -> Any:
        job, place, spell = self.without_place(), self.place, self.arena.text
        region = ffi.addressof(job.domain, "region")
        job.domain.pins, job.domain.pin_count = self.arena.texts(self.pins), len(self.pins)
        if isinstance(self.domain, Graph):
            job.domain.kind, job.domain.graph = lib.EPCA_GRAPH, self.domain._graph
        if place.sides is not None:
            job.domain.kind = lib.EPCA_TORUS
            call(lib.epca_region_parse_sides, model, spell(place.sides), region)
        if place.box is not None:
            job.domain.kind, job.domain.boundary = lib.EPCA_BOX, spell(place.boundary)
            call(lib.epca_region_parse, model, spell(place.box), region)
        if place.window is not None:
            call(lib.epca_region_parse, model, spell(place.window), ffi.addressof(job, "window"))
        return job

    def leaves_to_nodes(self, parameter: str) -> bool:
        """Whether each node of the graph has its own value for it."""
        return isinstance(self.domain, Graph) and bool(
            lib.epca_graph_has_values(self.domain._graph, self.arena.text(parameter))
        )

    def cells(self, model: Any, window: Any) -> tuple[Hashable, ...]:
        """The nodes or listed cells in a window; a lattice has none."""
        names = self.domain.nodes if isinstance(self.domain, Graph) else cell_names(model)
        return names[window.low[0] : window.high[0] + 1]


def shape_of(region: Any) -> tuple[int, ...]:
    return tuple(region.high[axis] - region.low[axis] + 1 for axis in range(region.dimension))
