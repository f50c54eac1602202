"""Draws on a matplotlib Axes, and never shows the figure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from epca._formulas import State
from epca._library import lib
from epca.errors import InputError
from epca.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Past so many points, a curve is a line in a band. Past so many entries, no legend would help.
MOST_MARKERS, MOST_LEGENDS = 40, 20
MARKERS = "os^Dv"


def _axes(ax: "Axes | None") -> "Axes":
    import matplotlib.pyplot as plt

    return ax or plt.subplots(layout="constrained")[1]


def _plain(label: object) -> str:
    return str(label).replace("$", r"\$")


def _legend(ax: "Axes", handles: list[Any], labels: Sequence[object]) -> None:
    if 1 < len(labels) <= MOST_LEGENDS:
        texts = list(map(_plain, labels))
        ax.legend(handles, texts, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def draw(
    cells: npt.ArrayLike,
    states: Sequence[State] = (),
    ax: "Axes | None" = None,
    *,
    corner: Sequence[int] = (0, 0),
) -> "Axes":
    """Shows positions in `states` in the command's colours: a 2-D sample, or 1-D ones as rows."""
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    grid = np.atleast_2d(np.asarray(cells))
    if grid.ndim != 2:
        raise InputError(f"a picture needs two axes, so choose a slice of the shape {grid.shape}")
    count = len(states) or lib.EPCA_MAX_STATES
    colors = [f"#{lib.epca_state_color(letter, count):06x}" for letter in range(count + 1)]
    ax = _axes(ax)
    top, left = corner[0] - 0.5, corner[1] - 0.5
    extent = left, left + grid.shape[1], top + grid.shape[0], top
    palette = ListedColormap(colors)
    ax.imshow(grid, palette, vmin=-0.5, vmax=count + 0.5, extent=extent, interpolation_stage="rgba")
    names = [*states, "?"] if states and grid.max() == count else list(states)
    _legend(ax, [Patch(facecolor=c, edgecolor="grey") for c in colors[: len(names)]], names)
    return ax


def draw_diagram(
    frames: npt.ArrayLike,
    times: npt.NDArray[np.int64],
    states: Sequence[State],
    first: int,
    ax: "Axes | None",
) -> "Axes":
    ax = draw(frames, states, ax, corner=(0, first))
    labels = {float(row): str(time) for row, time in enumerate(times)}
    ax.yaxis.set_major_formatter(lambda row, _: labels.get(row, ""))
    ax.set(xlabel="cell", ylabel="time")
    return ax


def _count_values(table: Table, name: str) -> int:
    return len(set(table[name].tolist())) if name in table.columns else 0


def _choose_x(table: Table) -> str:
    for name in ("time", "distance"):
        if _count_values(table, name) > 1:
            return name
    return max(table.sweep[::-1], key=lambda name: _count_values(table, name), default="observable")


def _draw_curve(ax: "Axes", index: int, x: Any, y: Any, interval: Any) -> Any:
    color, is_dense = f"#{lib.epca_curve_color(index):06x}", len(x) > MOST_MARKERS
    marker = "" if is_dense else MARKERS[index % len(MARKERS)]
    [line] = ax.plot(x, y, marker + ("" if x.dtype == object else "-"), color=color, markersize=4)
    if interval and is_dense:
        ax.fill_between(x, *interval, color=color, alpha=0.25, linewidth=0)
    elif interval:
        ax.errorbar(x, y, [y - interval[0], interval[1] - y], fmt="none", color=color, capsize=2)
    return line


def draw_curves(table: Table, ax: "Axes | None", x: str | None) -> "Axes":
    x, y = x or _choose_x(table), "value" if "value" in table.columns else "mean"
    if y not in table.columns or x not in table.columns:
        raise InputError(f"the table has no column {x if y in table.columns else y!r} to draw")
    drawn = np.flatnonzero(~np.isnan(table[y]))
    others = ("observable", *table.sweep, "time", "distance", "replica")
    varying = [n for n in others if n != x and n in table.columns and len(set(table[n][drawn])) > 1]
    curves: dict[str, list[int]] = {}
    for row in drawn.tolist():
        parts = (
            table[n][row] if n == "observable" else f"{n} = {table[n][row]:.12g}" for n in varying
        )
        curves.setdefault(", ".join(parts), []).append(row)
    ax, lines = _axes(ax), []
    for index, rows in enumerate(curves.values()):
        rows.sort(key=lambda row: 0 if x == "observable" else table[x][row])
        across = table[x][rows]
        across = np.array(list(map(_plain, across)), object) if x == "observable" else across
        interval = [table[end][rows] for end in ("low", "high") if end in table.columns]
        lines.append(_draw_curve(ax, index, across, table[y][rows], interval))
    names = set(table["observable"][drawn])
    label = names.pop() if len(names) == 1 and x != "observable" else y
    label = f"covariance of {label}" if "distance" in table.columns and not names else label
    ax.set(
        xlabel=_plain(x), ylabel=_plain("covariance" if label == y and x == "distance" else label)
    )
    _legend(ax, lines, list(curves))
    return ax
