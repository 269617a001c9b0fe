"""Views of centred points in which stretched clusters are easier to find."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats


def sphered(centred: Floats) -> Floats:
    """The points on their principal axes, each with the same spread."""
    variances, axes = np.linalg.eigh(centred.T @ centred)
    real = variances >= 1e-9 * variances[-1]
    return centred @ (axes[:, real] / np.sqrt(np.where(variances > 0, variances, 1)[real]))


def least_peaked_axis(centred: Floats) -> Floats:
    """n × 1 places in the direction of least kurtosis, which runs across parallel clusters."""
    white = sphered(centred) * np.sqrt(len(centred))
    weighted = white * np.einsum("ij,ij->i", white, white)[:, None]
    axis = np.linalg.eigh(weighted.T @ white)[1][:, 0]
    for _ in range(10):  # Newton's steps, as in FastICA (Hyvärinen 1999)
        axis = (white @ axis) ** 3 @ white / len(white) - 3 * axis
        axis /= np.linalg.norm(axis) or 1
    return white @ axis[:, None]
