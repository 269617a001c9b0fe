"""A fitted Gaussian mixture, which can place new points."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints


class Mixture(NamedTuple):
    weights: Floats  # c
    means: Floats  # c × s
    covariances: Floats  # c × s × s, or only their diagonals, c × s

    def reordered(self, order: Ints) -> Mixture:
        return Mixture(*(part[order] for part in self))

    def measure(self, points: Floats) -> tuple[Floats, Floats]:
        """Two n × c arrays: log(weight × density), and the squared Mahalanobis distance."""
        shape = len(points), len(self.weights)
        joint, squares = np.empty(shape), np.empty(shape)
        for k, (weight, mean, covariance) in enumerate(zip(*self, strict=True)):
            if covariance.ndim == 1:
                spreads = np.sqrt(covariance)
                white = (points - mean) / spreads
            else:
                factor = np.linalg.cholesky(covariance)
                spreads, white = factor.diagonal(), (points - mean) @ np.linalg.inv(factor).T
            squares[:, k] = np.einsum("ij,ij->i", white, white)
            height = np.log(weight) - np.log(np.sqrt(2 * np.pi) * spreads).sum()
            joint[:, k] = height - squares[:, k] / 2
        return joint, squares
