"""Force-directed layout, which keeps neighbours close and communities apart.

Edges pull, and all nodes push one another in proportion to their degrees (Noack 2007). Positions
are complex numbers, which makes the push from z to w just 1 / conj(w − z).
"""

from __future__ import annotations

from collections.abc import Callable
from math import pi, sqrt

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.progress import track

ROUNDS = 200
MOMENTUM = 0.85
PIVOTS = 30
LONG = 5.0  # in mean edge lengths
FAINTEST = 0.05  # an edge's pull, against the median edge's
EXACT_NODES = 200  # above this, pushes are summed on a grid
GRID = 96
ROOM = 2.5  # a component's radius, in units of √n; nodes keep about 1 apart
SPREADING_ROUNDS = 12
GAP = 3.0  # between components


def force_layout(graph: Graph, rng: np.random.Generator) -> Floats:
    """Positions, n × 2, in units of about a node's width. Components are packed largest first."""
    component = graph.components()
    sizes = np.bincount(component)
    order = np.argsort(component, kind="stable")
    parts = [
        _component_layout(part, rng)
        for part in track("laying out", _parts(_with_even_weights(graph), component, order))
    ]
    positions = np.zeros(graph.n, complex)
    if graph.n:
        positions[order] = np.concatenate(_packed(parts, np.argsort(-sizes, kind="stable")))
    return np.column_stack([positions.real, positions.imag])


def _with_even_weights(graph: Graph) -> Graph:
    """Compress the range of weights, or a weak edge would leave its node far from the rest."""
    if not len(graph.weights):
        return graph
    roots = np.sqrt(graph.rescaled().weights)
    return graph._replace(weights=np.clip(roots / np.median(roots), FAINTEST, 1 / FAINTEST))


def _parts(graph: Graph, component: Ints, order: Ints) -> list[Graph]:
    """A graph for each component. `order` sorts the nodes by component."""
    sizes = np.bincount(component)
    place = np.argsort(order) - (np.cumsum(sizes) - sizes)[component]
    owner = component[graph.low]
    ends = np.cumsum(np.bincount(owner, minlength=len(sizes)))
    by_owner = np.split(np.argsort(owner, kind="stable"), ends)
    return [
        Graph(size, place[graph.low[edges]], place[graph.high[edges]], graph.weights[edges])
        for size, edges in zip(sizes.tolist(), by_owner, strict=False)
    ]


def _component_layout(graph: Graph, rng: np.random.Generator) -> Floats:
    if graph.n <= 3:
        return np.exp(2j * pi * np.arange(graph.n) / graph.n)
    z = _relaxed(graph, _pivot_mds(graph, rng))
    z -= z.mean()
    z *= np.exp(-0.5j * np.angle((z**2).sum()))  # the long axis lies flat
    return _spread(z * ROOM * sqrt(graph.n / 2) / z.std(), rng)


def _pivot_mds(graph: Graph, rng: np.random.Generator) -> Floats:
    """Pivot MDS (Brandes and Pich 2007): a start from the hop counts to a few nodes."""
    from scipy.sparse.csgraph import dijkstra

    pivots = rng.choice(graph.n, min(PIVOTS, graph.n), replace=False)
    squares = dijkstra(graph.matrix(), indices=pivots, unweighted=True) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    axes = np.linalg.eigh(np.einsum("in,jn->ij", squares, squares))[1]
    z = np.einsum("i,in->n", axes[:, -1] + 1j * axes[:, -2], squares)
    return z / z.std() + _jitter(graph.n, rng) / sqrt(graph.n)


def _relaxed(graph: Graph, z: Floats) -> Floats:
    """Simulate the forces. Edges pull by √length, so communities part and meshes stay even."""
    n, low, high, weights = graph
    masses = graph.degrees() + 1
    masses /= masses.sum()
    push = _exact_push if n <= EXACT_NODES else _grid_push()
    velocity = np.zeros(n, complex)
    rounds = min(ROUNDS, 4 * n)
    for done in track("forces", range(rounds)):
        along = z[high] - z[low]
        lengths = np.abs(along)
        usual = lengths.mean()
        stiffness = weights / np.sqrt(lengths + 0.1 * usual)
        # The few longest edges pull harder, or they would take up the whole picture.
        stiffness *= 1 + (lengths / (LONG * usual)) ** 2
        pull = stiffness * along
        # This strength balances the pulls, so the picture as a whole keeps its size.
        strength = 2 * (stiffness * lengths**2).sum()
        force = _gather(low, pull, n) - _gather(high, pull, n) + strength * masses * push(z, masses)
        step = force / graph._replace(weights=stiffness).degrees()
        step /= np.maximum(np.abs(step) / usual, 1)
        cooling = min(3 * (1 - done / rounds), 1)
        velocity = cooling * (MOMENTUM * velocity + 0.7 * step)
        z = z + velocity
    return z


def _exact_push(z: Floats, masses: Floats) -> Floats:
    apart = z[:, None] - z
    return (apart * (masses / (apart.real**2 + apart.imag**2 + 1e-6))).sum(axis=1)


def _grid_push() -> Callable[[Floats, Floats], Floats]:
    """Approximate repulsion by FFT: bin the masses on a grid and convolve with one mass's force."""
    from scipy.fft import fft2, fftfreq, ifft2

    side = 2 * GRID  # padded, so that nothing wraps around
    offsets = fftfreq(side, 1 / side)
    apart = offsets[:, None] + 1j * offsets
    kernel = fft2(apart / (np.abs(apart) ** 2 + 0.25)).astype(np.complex64)

    def push(z: Floats, masses: Floats) -> Floats:
        cell = max(np.ptp(z.real), np.ptp(z.imag)) / (GRID - 2)
        x, row = np.modf((z.real - z.real.min()) / cell)
        y, column = np.modf((z.imag - z.imag.min()) / cell)
        corners = (row * side + column).astype(int) + np.array([[0], [1], [side], [side + 1]])
        shares = np.array([(1 - x) * (1 - y), (1 - x) * y, x * (1 - y), x * y])
        density = np.bincount(corners.ravel(), (shares * masses).ravel(), side**2)
        candidates = ifft2(fft2(density.reshape(side, side).astype(np.float32)) * kernel).ravel()
        return (candidates[corners] * shares).sum(axis=0) / cell

    return push


def _spread(z: Floats, rng: np.random.Generator) -> Floats:
    """Moves apart the nodes that would cover one another."""
    from scipy.spatial import KDTree

    z = z + 0.1 * _jitter(len(z), rng)
    for _ in range(SPREADING_ROUNDS):
        points = np.column_stack([z.real, z.imag])
        distances, nearest = KDTree(points).query(points, [2, 3, 4], distance_upper_bound=1)
        nodes, rank = np.nonzero(distances < 1)
        if not len(nodes):
            break
        away = z[nodes] - z[nearest[nodes, rank]]
        z = z + _gather(nodes, 0.6 * (np.exp(1j * np.angle(away)) - away), len(z))
    return z


def _packed(parts: list[Floats], order: Ints) -> list[Floats]:
    """Pack components in columns, as high as the largest one or a 4:3 page, whichever is more."""
    boxes = [(np.ptp(z.real) + GAP, np.ptp(z.imag) + GAP) for z in parts]
    area = sum(width * height for width, height in boxes)
    frame = max(sqrt(0.75 * area), boxes[order[0]][1])
    placed = list(parts)
    left = right = depth = 0.0
    for index in order:
        z, (width, height) = parts[index], boxes[index]
        if depth + height > frame:
            left, depth = right, 0.0
        placed[index] = z + complex(left - z.real.min(), -depth - z.imag.max())
        right, depth = max(right, left + width), depth + height
    return placed


def _gather(nodes: Ints, values: Floats, n: int) -> Floats:
    return np.bincount(nodes, values.real, n) + 1j * np.bincount(nodes, values.imag, n)


def _jitter(n: int, rng: np.random.Generator) -> Floats:
    return rng.uniform(-1, 1, n) + 1j * rng.uniform(-1, 1, n)
