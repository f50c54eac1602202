"""Locates a critical point from curves that are pure powers only there.

Near it, a density at scale s (a box's size, or a time) is s^-p F((alpha - alpha_c) s^q). The fit
takes log F to be a polynomial, and leaves both exponents free.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

Reals = NDArray[np.float64]


@dataclass(frozen=True)
class Curves:
    """A row for each alpha, and a column for each scale."""

    alphas: Reals
    scales: Reals
    logs: Reals
    covariance: Reals
    """Of the logarithms along each row. Rows are independent."""
    redraw: Callable[[np.random.Generator], Reals]
    """Logarithms as another run might have given them."""
    covariance_freedom: float = np.inf
    """Finite if the covariance is itself an estimate, which inflates a chi-square."""


@dataclass(frozen=True)
class Form:
    least_scale: float
    corrections: tuple[float, ...]
    """Each adds a multiple of s^-w, for what small scales do beside scaling."""
    degree: int = 2


@dataclass(frozen=True)
class Fit:
    alpha_c: float
    p: float
    q: float
    chi_square: float
    freedom: int


def from_means(alphas: Reals, scales: Reals, means: Reals, errors: Reals) -> Curves:
    """For points that are independent, each with its standard error."""
    logs, spread = np.log(means), errors / means
    covariance = np.array([np.diag(row**2) for row in spread])
    return Curves(alphas, scales, logs, covariance, lambda rng: rng.normal(logs, spread))


def from_replicas(alphas: Reals, scales: Reals, values: Reals) -> Curves:
    """For values by alpha, replica and scale. The alphas are close, so they share a covariance."""
    logs = np.log(values)
    means, count = logs.mean(axis=1), values.shape[1]
    deviations = (logs - means[:, None]).reshape(-1, len(scales))
    freedom = len(alphas) * (count - 1)
    covariance = deviations.T @ deviations / freedom / count

    def redraw(rng: np.random.Generator) -> Reals:
        # One replica fewer gives the spread of a mean, where the full number would understate it.
        return np.array([rng.choice(row, count - 1).mean(axis=0) for row in logs])

    return Curves(alphas, scales, means, np.array([covariance] * len(alphas)), redraw, freedom)


def fit(curves: Curves, form: Form, logs: Reals) -> Fit:
    """Weighted least squares. All but alpha_c and q enter linearly, and are solved for."""
    kept = curves.scales >= form.least_scale
    whiten = np.linalg.inv(np.linalg.cholesky(curves.covariance[:, kept][:, :, kept]))
    alphas, scales = np.meshgrid(curves.alphas, curves.scales[kept], indexing="ij")
    scales = scales / scales.max()
    wanted = (whiten @ logs[:, kept, None]).ravel()

    def solve(guess: Reals) -> tuple[Reals, Reals]:
        distance = (alphas - guess[0]) / np.ptp(alphas)
        terms = [-np.log(scales), np.ones_like(scales), distance]
        terms += [(distance * scales ** guess[1]) ** (k + 1) for k in range(form.degree)]
        terms += [(scales / scales.min()) ** -w for w in form.corrections]
        design = (whiten @ np.stack(terms, axis=-1)).reshape(len(wanted), -1)
        coefficients = np.linalg.lstsq(design, wanted)[0]
        return coefficients, design @ coefficients - wanted

    best = least_squares(
        lambda guess: solve(guess)[1],
        [alphas.mean(), 0.5],
        bounds=([0, 0.05], [1, 2]),
        x_scale=[np.ptp(alphas), 1],
    )
    coefficients, misses = solve(best.x)
    freedom = len(wanted) - len(coefficients) - 2
    chi_square = float(misses @ misses) * (1 - (kept.sum() + 1) / curves.covariance_freedom)
    return Fit(best.x[0], coefficients[0], best.x[1], chi_square, freedom)


def standard_errors(curves: Curves, form: Form, redraws: int) -> Sequence[float]:
    """Of alpha_c, p and q, by the bootstrap."""
    generator = np.random.default_rng(1)
    fits = [fit(curves, form, curves.redraw(generator)) for _ in range(redraws)]
    return list(np.std([(each.alpha_c, each.p, each.q) for each in fits], axis=0, ddof=1))
