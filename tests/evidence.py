"""Statistical tests. Each returns a p-value, which is compared with one threshold.

Seeds are fixed, but any change to the sampler redraws every sample. At this threshold a correct
sampler then fails one of the suite's thousand or so comparisons about once in a thousand changes.
So treat a failure as a fault: never loosen the threshold, and never try another seed.
"""

import numpy as np
from scipy import fft, special, stats

THRESHOLD = 1e-6
LEAST_EXPECTED_COUNT = 50  # enough for the chi-square tail to hold out to the threshold


def encode(samples, states):
    """Each sample as its index in the flattened law."""
    cells = samples.reshape(len(samples), -1)
    return np.ravel_multi_index(tuple(cells.T), (states,) * cells.shape[1])


def pool(expected):
    """Gives each outcome a bin, joining the rarest until each bin expects enough samples."""
    bins = np.empty(len(expected), int)
    current, filled = 0, 0.0
    for outcome in np.argsort(expected, kind="stable"):
        bins[outcome] = current
        filled += expected[outcome]
        if filled >= LEAST_EXPECTED_COUNT:
            current, filled = current + 1, 0.0
    return bins.clip(max=max(current - 1, 0))


def fit(samples, law):
    """Pearson's test of the whole law: 0 if an impossible outcome appears, 1 if one is sure."""
    assert samples[0].size == law.ndim
    counts = np.bincount(encode(samples, len(law)), minlength=law.size)
    expected = len(samples) * law.ravel()
    if counts[expected == 0].any():
        return 0.0
    bins = pool(expected)
    counts, expected = np.bincount(bins, counts), np.bincount(bins, expected)
    if len(counts) == 1:
        return 1.0
    return stats.chi2.sf(((counts - expected) ** 2 / expected).sum(), len(counts) - 1)


def fit_everywhere(blocks, law):
    """Tests the law at each place by itself, to find a fault at a few: a seam, an edge.

    `blocks` has the shape (samples, places, cells). Exact binomial tails, with Bonferroni's bound.
    """
    n, places, _ = blocks.shape
    counts = np.zeros((places, law.size), int)
    for sample in blocks:
        counts[np.arange(places), encode(sample, len(law))] += 1
    too_few = stats.binom.cdf(counts.min(axis=0), n, law.ravel())
    too_many = stats.binom.sf(counts.max(axis=0) - 1, n, law.ravel())
    return 2 * counts.size * min(too_few.min(), too_many.min())


def uniformity(p_values):
    """Kolmogorov and Smirnov's test of the p-values of `fit`, leaving out the sure laws."""
    informative = [p for p in p_values if p < 1]
    assert len(informative) > len(p_values) / 2
    return stats.kstest(informative, "uniform").pvalue


def two_sided(z):
    return special.erfc(abs(z) / np.sqrt(2))


def agreement(result, value, deviation, error=0.0):
    """Tests an estimate against `value`, which is itself known up to the standard `error`.

    `deviation` is the standard deviation of one sample of the observable.
    """
    return two_sided(
        (result["mean"] - value) / np.hypot(deviation / result["samples"] ** 0.5, error)
    )


def event_agreement(result, chance, error=0.0):
    return agreement(result, chance, np.sqrt(chance * (1 - chance)), error)


def independence(first, second=None):
    """Tests for correlation at every cyclic shift, along samples and cells at once.

    The entries of each array should be independent and alike. One array alone is compared with
    itself; its sides must be odd, or a shift by half would count each pair twice.
    """

    def spectrum(values):
        return fft.rfftn((values - values.mean()) / values.std())

    other = first if second is None else second
    z = fft.irfftn(spectrum(first) * spectrum(other).conj(), first.shape) / np.sqrt(first.size)
    if second is None:
        assert all(side % 2 for side in first.shape)
        z.flat[0] = 0
    return z.size * two_sided(np.abs(z).max())


def rate_within(count, trials, least, greatest):
    """Tests that the chance of an event, seen `count` times, lies between the two bounds."""
    too_few = stats.binom.cdf(count, trials, least)
    too_many = stats.binom.sf(count - 1, trials, greatest)
    return 2 * min(too_few, too_many)
