"""Cuts the runs in work/ down to the small tables in tables/."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from transition import Reals

TIMES_IN_A_BIN = 8  # a fifth of a decade


def of_boxes(run: pd.DataFrame) -> pd.DataFrame:
    if run["status"].any():
        raise SystemExit(run["message"].dropna().iloc[0])
    columns = ["alpha", "n", "mean", "low", "high", "standard_error", "samples", "method"]
    return run[[*columns, "depth_mean"]]


def of_series(run: pd.DataFrame) -> pd.DataFrame:
    return run[["alpha", "time", "mean", "standard_error"]]


def of_replicas(run: pd.DataFrame) -> pd.DataFrame:
    """A row for each replica, and a column for each bin of times.

    Both the times and the densities take geometric means, which leave a power law as it is.
    """
    wide = run.pivot(index=["alpha", "replica"], columns="time", values="value")
    extra = len(wide.columns) % TIMES_IN_A_BIN

    def binned(values: Reals) -> Reals:
        groups = np.log(values[..., extra:]).reshape(*values.shape[:-1], -1, TIMES_IN_A_BIN)
        return np.asarray(np.exp(groups.mean(axis=-1)))

    times = binned(wide.columns.to_numpy(float))
    return pd.DataFrame(binned(wide.to_numpy()), wide.index, times.round(3)).reset_index()


CUTS: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "coarse-decay": of_series,
    "decay": of_replicas,
}


def main() -> None:
    Path("tables").mkdir(exist_ok=True)
    for path in Path("work").glob("*.csv"):
        table = CUTS.get(path.stem, of_boxes)(pd.read_csv(path))
        table.to_csv(Path("tables", path.name), index=False, float_format="%.6g")


if __name__ == "__main__":
    main()
