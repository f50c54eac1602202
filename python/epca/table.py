"""Results in rows: a sweep, a time series, or several observables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import numpy.typing as npt

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Column: TypeAlias = npt.NDArray[Any]
MOST_ROWS_SHOWN = 20
MINOR_COLUMNS = {"standard_error", "scheme", "max_depth", "residual", "recurrent", "message"}


@dataclass(frozen=True, eq=False)
class Table:
    """Tidy columns, each an array: `table["mean"]` or `table.mean`. Iterating gives the rows."""

    columns: Mapping[str, Column]
    sweep: tuple[str, ...]
    """The columns of the swept parameters."""
    seed: int
    record: dict[str, Any]

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def __getattr__(self, name: str) -> Column:
        if name == "columns" or name not in self.columns:
            raise AttributeError(f"the table has no column {name!r}")
        return self.columns[name]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __iter__(self) -> Iterator[SimpleNamespace]:
        for values in zip(*(column.tolist() for column in self.columns.values()), strict=True):
            yield SimpleNamespace(**dict(zip(self.columns, values, strict=True)))

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame(dict(self.columns))
        frame.attrs.update(self.record.items())
        return frame

    def plot(self, ax: "Axes | None" = None, *, x: str | None = None) -> "Axes":
        """Draws the means and their intervals against time, distance or the longest axis."""
        from epca._drawing import draw_curves

        return draw_curves(self, ax, x)

    def __repr__(self) -> str:
        half, is_long = MOST_ROWS_SHOWN // 2, len(self) > MOST_ROWS_SHOWN
        shown = [*range(half), *range(-half, 0)] if is_long else list(range(len(self)))
        texts = [
            [
                name,
                *(f"{v:.6g}" if isinstance(v, float) else str(v) for v in values[shown].tolist()),
            ]
            for name, values in self.columns.items()
            if name not in MINOR_COLUMNS and not name.endswith("reason")
        ]
        padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in texts]
        lines = list(map("  ".join, zip(*padded, strict=True)))
        if is_long:
            lines.insert(half + 1, "...")
        return "\n".join([*lines, f"[{len(self)} rows, seed {self.seed}]"])


def join(parts: Sequence[Mapping[str, Any]]) -> dict[str, Column]:
    """Stacks the parts. A single value fills its part, and a missing one is NaN or None."""
    arrays = [{name: _as_array(value) for name, value in part.items()} for part in parts]
    sizes = [max((len(a) for a in part.values() if a.ndim), default=1) for part in arrays]
    columns = {}
    for name in dict.fromkeys(name for part in arrays for name in part):
        is_number = all(part[name].dtype.kind in "fiu" for part in arrays if name in part)
        missing = np.array(np.nan if is_number else None)
        pieces = zip((part.get(name, missing) for part in arrays), sizes, strict=True)
        columns[name] = np.concatenate([np.broadcast_to(a, size) for a, size in pieces])
    return columns


def _as_array(value: Any) -> Column:
    array = np.asarray(value)
    return array.astype(object) if array.dtype.kind == "U" else array
