"""Rough positions for the nodes of a small graph, as complex numbers, on numpy alone."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints

ROUNDS = 20
GOLDEN_ANGLE = 2.39996


def embed(n: int, sources: Ints, targets: Ints, downwards: bool = False) -> Floats:
    """Stress majorisation on hop counts (Gansner, Koren and North 2004).

    With `downwards`, heights are fixed so that most edges point down.
    """
    if n == 1:
        return np.zeros(1, complex)
    hops = _hops(n, sources, targets)
    squares = hops**2 - (hops**2).mean(axis=0)
    values, axes = np.linalg.eigh(squares.mean(axis=1, keepdims=True) - squares)
    second, first = (axes[:, -2:] * np.sqrt(np.abs(values[-2:]) / 2)).T
    # Nodes with the same neighbours would start, and stay, on one spot.
    z = (first + 1j * second).round(6) + 0.05 * np.exp(1j * GOLDEN_ANGLE * np.arange(n))
    if downwards:
        z = z.real - 1j * _levels(n, sources, targets)
    weights = np.divide(1, hops**2, out=np.zeros((n, n)), where=hops > 0)
    weights /= weights.sum(axis=1, keepdims=True)
    pushes = weights * hops
    for _ in range(ROUNDS):
        x, y = z.real, z.imag
        shares = pushes / np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 + 1e-9)
        step = (weights - shares) @ z + (shares.sum(axis=1) - 1) * z
        z = z + 0.9 * (step.real if downwards else step)
    return (z - z.mean()).round(6)


def turned(z: Floats, pulls: Floats, upright: bool) -> Floats:
    """`z` mirrored, and rotated unless `upright`, so that each node lies towards its pull."""
    mirrors = [z, -z.conj()]
    fits = [complex(np.vdot(each, pulls)) for each in mirrors]
    if upright:
        return mirrors[fits[1].real > fits[0].real + 1e-9]
    best = int(abs(fits[1]) > abs(fits[0]) + 1e-9)
    return (mirrors[best] * np.exp(1j * np.angle(fits[best]))).round(6)


def _hops(n: int, sources: Ints, targets: Ints) -> Floats:
    """Shortest path lengths. Nodes that no path joins get one more than the longest."""
    hops = np.full((n, n), n, np.int16)
    hops[sources, targets] = hops[targets, sources] = 1
    np.fill_diagonal(hops, 0)
    for via in hops:
        np.minimum(hops, via[:, None] + via, out=hops)
    return np.minimum(hops, hops[hops < n].max() + 1).astype(float)


def _levels(n: int, sources: Ints, targets: Ints) -> Floats:
    """Trophic levels: each edge goes about one level on (MacKay, Johnson and Sansom 2020)."""
    flow = np.bincount(sources * n + targets, minlength=n * n).reshape(n, n)
    both = flow + flow.T
    laplacian = np.diag(both.sum(axis=1) + 1e-6) - both
    return np.linalg.solve(laplacian, flow.sum(axis=0) - flow.sum(axis=1))
