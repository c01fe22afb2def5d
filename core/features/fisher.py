"""Improved Fisher vectors (Perronnin, Sánchez and Mensink 2010) over a mixture of diagonal Gaussians."""

from dataclasses import dataclass

import numba
import numpy as np

from ..arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats
    """(Gaussians,)."""
    means: Floats
    """(dimensions, Gaussians)."""
    deviations: Floats

    def fisher_vectors(self, descriptors: Floats, groups: Ints, count: int) -> Floats:
        """Pool (n, dimensions) descriptors by ascending group into (count, 2 × dimensions × Gaussians).

        A row holds the gradients by the means and then by the deviations, after the signed square root and at
        a length of 1. It is zero for an empty group.
        """
        precisions = self.deviations**-2
        constants = np.log(self.weights) - (np.log(self.deviations) + self.means**2 * precisions / 2).sum(
            axis=0
        )
        log_density = np.vstack([self.means * precisions, -precisions / 2, constants])
        bounds = np.searchsorted(groups, np.arange(count + 1))
        arrays = (descriptors, log_density, self.means, 1 / self.deviations, self.weights**-0.5)
        return _pool(bounds, *(np.ascontiguousarray(array, np.float32) for array in arrays))


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _pool(
    bounds: Ints, descriptors: Floats, log_density: Floats, means: Floats, sharpness: Floats, gains: Floats
) -> Floats:
    dimensions, gaussians = means.shape
    vectors = np.zeros((len(bounds) - 1, 2, dimensions, gaussians), np.float32)
    for group in range(len(vectors)):
        members = descriptors[bounds[group] : bounds[group + 1]]
        if not len(members):
            continue
        # Densities are linear in x, x² and 1, and the same powers give the sufficient statistics.
        powers = np.ones((2 * dimensions + 1, len(members)), np.float32)
        for k in range(dimensions):
            for member in range(len(members)):
                value = members[member, k]
                powers[k, member], powers[dimensions + k, member] = value, value * value
        posteriors = log_density.T @ powers
        _softmax_columns(posteriors)
        moments = powers @ posteriors.T

        counts, total = moments[2 * dimensions], np.float32(1e-30)
        for k in range(dimensions):
            firsts, seconds = moments[k], moments[dimensions + k]
            by_mean, by_deviation = vectors[group, 0, k], vectors[group, 1, k]
            for gaussian in range(gaussians):
                mean, sharp, count = means[k, gaussian], sharpness[k, gaussian], counts[gaussian]
                first = firsts[gaussian] - mean * count
                second = (seconds[gaussian] - mean * (firsts[gaussian] + first)) * sharp * sharp - count
                first, second = (
                    first * sharp * gains[gaussian],
                    second * gains[gaussian] * np.float32(0.5**0.5),
                )
                by_mean[gaussian], by_deviation[gaussian] = first, second
                total += abs(first) + abs(second)
        vector = vectors[group].reshape(-1)
        for k in range(len(vector)):
            vector[k] = np.copysign(np.sqrt(abs(vector[k]) / total), vector[k])
    return vectors.reshape(len(vectors), 2 * dimensions * gaussians)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _softmax_columns(values: Floats) -> None:
    """exp(x) is taken as (1 + x / 1024)^1024, which unlike the library's runs on many numbers at once."""
    peaks, sums = values[0].copy(), np.zeros(values.shape[1], np.float32)
    for index in range(len(values)):
        row = values[index]
        for column in range(len(row)):
            peaks[column] = max(peaks[column], row[column])
    for index in range(len(values)):
        row = values[index]
        for column in range(len(row)):
            # The floor keeps the powers clear of subnormal numbers, which are slow.
            value = np.float32(1) + max(row[column] - peaks[column], np.float32(-30)) * np.float32(1 / 1024)
            for _ in range(10):
                value *= value
            row[column] = value
            sums[column] += value
    for index in range(len(values)):
        row = values[index]
        for column in range(len(row)):
            row[column] /= sums[column]
