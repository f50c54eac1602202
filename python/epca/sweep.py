"""A model over a grid of parameters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from epca import checking, estimating, simulating, solving
from epca._job import whole
from epca._study import Grid, Observables
from epca.domains import Domain
from epca.estimating import DEFAULT_SAMPLES
from epca.table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Sweep:
    """Made by `Model.sweep`. Its methods are the model's, and each gives one table for all points.

    The points share the cores. One that fails loses no other: its rows hold a `status` and a
    `message`, and there is a `FailedPointWarning`.
    """

    _grid: Grid

    def estimate(
        self,
        observe: Observables = None,
        domain: Domain | None = None,
        n: float = DEFAULT_SAMPLES,
        *,
        follow: float = 0,
        **options: Unpack[estimating.EstimateOptions],
    ) -> Table:
        return estimating.estimate(self._grid, observe, domain, n, options, follow=follow)

    def correlation(
        self,
        distance: int,
        domain: Domain,
        n: float = DEFAULT_SAMPLES,
        *,
        observe: Observables = None,
        along: Sequence[int] = (),
        **options: Unpack[estimating.EstimateOptions],
    ) -> Table:
        distance = whole(distance, "distance", least=1)
        return estimating.estimate(
            self._grid, observe, domain, n, options, distance=distance, along=along
        )

    def solve(
        self,
        domain: Domain | None = None,
        observe: Observables = None,
        **options: Unpack[solving.SolveOptions],
    ) -> Table:
        return solving.solve_each(self._grid, domain, observe, options)

    def check(
        self, domain: Domain | None = None, **options: Unpack[checking.CheckOptions]
    ) -> Table:
        return checking.check_each(self._grid, domain, options)

    def simulate(
        self,
        domain: Domain | None = None,
        steps: float | None = None,
        n: float = 1,
        **options: Unpack[simulating.SimulateOptions],
    ) -> Table:
        series = simulating.simulate(self._grid, (), domain, steps, n, False, options).series
        assert series is not None
        return series

    def __repr__(self) -> str:
        axes = "; ".join(f"{name} = {values}" for name, values in self._grid.axes.items())
        return f"<Sweep of {self._grid.definition.source} over {axes}>"
