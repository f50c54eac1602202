"""Fits the transition to the tables in tables/, and draws the figures.

Writes tables/fits.csv, figure6.svg, beyond.svg and transition.svg.
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from transition import Curves, Form, fit, from_means, from_replicas, standard_errors

REDRAWS = 200

# The first fit is the estimate. Its corrections are those of a shift in the origin of the scale.
# The others allow a slower correction, drop one, drop the smallest scales, or raise the degree.
CORRECTIONS = [(1, 2), (0.5, 1), (1,)]
SHARES_DROPPED = [0, 0.15, 0.3]


def table(*names: str) -> pd.DataFrame:
    return pd.concat([pd.read_csv(Path("tables", f"{name}.csv")) for name in names])


def read_scaling() -> Curves:
    rows = table("scaling", "scaling-between")
    means = rows.pivot(index="alpha", columns="n", values="mean")
    errors = rows.pivot(index="alpha", columns="n", values="standard_error")
    alphas, sizes = means.index.to_numpy(float), means.columns.to_numpy(float)
    return from_means(alphas, sizes, means.to_numpy(), errors.to_numpy())


def read_decay() -> Curves:
    rows = table("decay").set_index(["alpha", "replica"])
    alphas, times = rows.index.unique("alpha").to_numpy(float), rows.columns.to_numpy(float)
    return from_replicas(alphas, times, rows.to_numpy().reshape(len(alphas), -1, len(times)))


def all_fits(method: str, curves: Curves, redraws: int) -> pd.DataFrame:
    least_scales = [curves.scales[round(share * len(curves.scales))] for share in SHARES_DROPPED]
    forms = [Form(least, powers) for powers in CORRECTIONS for least in least_scales]
    forms += [Form(least_scales[0], (0.5, 1, 2)), Form(least_scales[0], CORRECTIONS[0], degree=3)]
    rows = []
    for form in forms:
        found = fit(curves, form, curves.logs)
        errors = standard_errors(curves, form, redraws)
        rows.append(
            {"method": method, **vars(form), "corrections": " ".join(map(str, form.corrections))}
            | vars(found)
            | dict(zip(["alpha_c_error", "p_error", "q_error"], errors, strict=True))
        )
    return pd.DataFrame(rows)


def summarise(fits: pd.DataFrame) -> dict[str, float]:
    """The margin joins two standard errors with the typical shift under another form."""
    first, others = fits.iloc[0], fits.iloc[1:]
    shift = float(np.sqrt(((others["alpha_c"] - first["alpha_c"]) ** 2).mean()))
    margin = float(np.hypot(2 * first["alpha_c_error"], shift))
    return {"alpha_c": first["alpha_c"], "p": first["p"], "shift": shift, "margin": margin}


def draw_boxes(ax: Axes, rows: pd.DataFrame) -> None:
    for alpha, own in reversed(list(rows.groupby("alpha"))):
        reach = [own["mean"] - own["low"], own["high"] - own["mean"]]
        ax.errorbar(own["n"], own["mean"], reach, fmt=".-", capsize=2, label=str(alpha))
    ax.set(xlabel="$n$", ylabel="$c_n$", yscale="log")
    ax.set_xscale("log", base=2)
    ax.legend(title=r"$\alpha$", loc="center left", bbox_to_anchor=(1, 0.5))


def draw_compensated(ax: Axes, curves: Curves, power: float, density: str, scale: str) -> None:
    for alpha, logs, covariance in zip(curves.alphas, curves.logs, curves.covariance, strict=True):
        values = np.exp(logs) * curves.scales**power
        reach = 2 * values * np.sqrt(covariance.diagonal())
        ax.errorbar(curves.scales, values, reach, fmt=".-", label=str(alpha))
    ax.set(xlabel=f"${scale}$", ylabel=rf"${density}\,{scale}^{{{power:.3f}}}$", xscale="log")
    ax.legend(title=r"$\alpha$", reverse=True)


def save(figure: Figure, name: str) -> None:
    with plt.rc_context({"svg.hashsalt": name, "svg.fonttype": "none"}):
        figure.savefig(f"{name}.svg", metadata={"Date": None})


def main(redraws: int = REDRAWS) -> None:
    methods = {"scaling": read_scaling(), "decay": read_decay()}
    fits = pd.concat([all_fits(*each, redraws) for each in methods.items()], ignore_index=True)
    fits.to_csv("tables/fits.csv", index=False, float_format="%.5g")
    estimates = pd.DataFrame({method: summarise(own) for method, own in fits.groupby("method")}).T
    print(estimates)

    for name, runs in {"figure6": ["figure6"], "beyond": ["few-kinks", "many-kinks"]}.items():
        figure = Figure((6, 4), layout="constrained")
        draw_boxes(figure.add_subplot(), table(*runs))
        save(figure, name)
    figure = Figure((9, 3.6), layout="constrained")
    powers = estimates["p"]
    draw_compensated(figure.add_subplot(121), methods["scaling"], powers["scaling"], "c_n", "n")
    draw_compensated(figure.add_subplot(122), methods["decay"], powers["decay"], r"\rho(t)", "t")
    save(figure, "transition")


if __name__ == "__main__":
    main()
