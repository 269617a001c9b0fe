"""Square matrices as dissimilarities or similarities, with the checks that each must pass."""

from __future__ import annotations

from itertools import combinations_with_replacement

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Sparse
from clang_dsl.core.threads import slices
from clang_dsl.data.dataset import Dataset, texts
from clang_dsl.data.payloads import Dissimilarities, Edges, Similarities
from clang_dsl.data.readers.infer.squares import Square
from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError, counted

NOISE = 1e-6  # of the largest entry: what single precision or a matrix product leaves behind
#: Of the largest entry: the coarsest last digit in which the two halves may differ.
COARSEST_DECIMAL, COARSEST_UNIT = 0.02, 0.002
DIAGONAL_SPREAD = 0.01  # a genome's identity to itself may come out as 99.99
LEAST_IDENTITY = 70  # percent; programs report none below it
BINARY, SPARSE = "all 0 and 1", "mostly 0"
TILE = 256
AS_TABLE = "if its columns are features, add kind=table"


def from_square(square: Square, request: Request) -> Dataset | None:
    """None for a table of features that merely has as many columns as rows."""
    kind = request.option("kind")
    if kind is None:
        _refuse_adjacency(square, request.name)
        if not square.certain and not _resembles_matrix(square.values):
            return None
    return as_kind(square, request, presumed=kind is None)


def as_kind(square: Square, request: Request, presumed: bool = False) -> Dataset:
    """`presumed`: the square may be a table of features after all."""
    kind = request.option("kind")
    n, ids = len(square.values), None if square.ids is None else texts(square.ids)
    if kind == "similarity" and (similarities := _similarities(square.values, request)):
        return Dataset(request.name, similarities, n, ids)
    if kind in ("similarity", "edges"):
        return Dataset(request.name, _adjacency(square.values, request), n, ids)
    if kind is None:
        _refuse_identities(square.values, request.name)
    matrix = _dissimilarities(square, request, [AS_TABLE] if presumed else [])
    return Dataset(request.name, Dissimilarities(matrix), n, ids)


def may_be_adjacency(name: str, reason: str, otherwise: str) -> CdotError:
    return CdotError(
        f"{name} is square and {reason}, so it may be the adjacency matrix of a graph",
        hints=["for a graph, add kind=similarity", otherwise],
    )


def _refuse_adjacency(square: Square, name: str) -> None:
    if len(square.values) > 1 and (reason := _like_adjacency(square.values)):
        raise may_be_adjacency(name, reason, f"for distances, add kind=dissimilarity; {AS_TABLE}")


def _like_adjacency(values: Floats) -> str:
    """How the matrix is like that of a graph, if it is."""
    zeros = given = 0
    binary, room = True, values.size - len(values)
    for rows in slices(len(values), TILE):
        part, diagonal = values[rows], values.diagonal()[rows]
        zero, known = part == 0, part == part
        binary = binary and np.array_equal(zero | (part == 1), known)
        zeros += int(np.count_nonzero(zero) - np.count_nonzero(diagonal == 0))
        given += int(np.count_nonzero(known) - np.count_nonzero(diagonal == diagonal))
        if not binary and 2 * (given - zeros) >= room:
            break  # most of it is not 0
    return BINARY if binary else SPARSE if 2 * zeros > given else ""


def _resembles_matrix(values: Floats) -> bool:
    """Whether it has a zero diagonal, or is symmetric, or comes close."""
    n, diagonal = len(values), values.diagonal()
    if n < 3:
        return n == 2 and not diagonal.any() and values[0, 1] == values[1, 0]
    blank = np.count_nonzero((diagonal == 0) | np.isnan(diagonal))
    if blank == n or (n > 4 and blank >= 0.8 * n):
        return True
    corner = values[:500, :500]
    if (corner == corner[0, 0]).all():
        return False
    tolerance = COARSEST_DECIMAL * (np.nanmax(corner, initial=-np.inf) - np.nanmedian(corner))
    agree = np.isclose(corner, corner.T, rtol=0, atol=min(tolerance, np.nanstd(corner) / 100))
    return bool(agree[np.triu_indices(len(corner), 1)].mean() >= 0.8)


def _dissimilarities(square: Square, request: Request, hints: list[str]) -> Floats:
    is_symmetric, name = _is_symmetric(square.values), request.name
    values = square.values if is_symmetric else _mirrored(square.values)
    low, high = (extreme.reduce(values, None, initial=0) for extreme in (np.fmin, np.fmax))
    noise = NOISE * max(high, -low)

    def refuse(wrong: Bools, problem: str, cure: str) -> None:
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            a, b = square.id_of(row), square.id_of(column)
            there, back = (f"{value:.10g}" for value in values[[row, column], [column, row]])
            cause = problem.format(a=a, b=b, there=there, back=back)
            raise CdotError(f"{name} is not a dissimilarity matrix: {cause}", hints=[cure, *hints])

    refuse(
        np.diag(np.abs(values.diagonal()) > noise),
        "its diagonal is not 0 ({a} to itself is {there})",
        "if larger numbers mean more alike, add kind=similarity",
    )
    np.fill_diagonal(values, 0)
    if low < 0:
        refuse(
            values < -noise,
            "{a} to {b} is negative ({there})",
            "a distance is 0 or more; if larger numbers mean more alike, add kind=similarity",
        )
        np.maximum(values, 0, out=values)
    if not (is_symmetric or _is_symmetric(values)):
        refuse(
            np.isnan(values),
            "nothing is given from {a} to {b}",
            "every pair needs a distance; if only some are linked, add kind=edges",
        )
        difference = np.abs(values - values.T)
        refuse(
            difference > noise + _last_digit(values),
            "it is not symmetric ({a} to {b} is {there}, but {b} to {a} is {back})",
            "make the two halves agree, or give only one; for flows, add kind=similarity",
        )
        if difference.max() > noise:
            request.notes.append(f"averaged halves that differ by up to {difference.max():.3g}")
        values = values / 2 + values.T / 2
    return values


def _is_symmetric(values: Floats) -> bool:
    """A gap counts against it. Tile by tile, as reading a large matrix downwards is slow."""
    tiles = combinations_with_replacement(slices(len(values), TILE), 2)
    return all(
        np.array_equal(values[down, across], values[across, down].T) for down, across in tiles
    )


def _mirrored(values: Floats) -> Floats:
    """Fill gaps from the other half, and likewise a half that holds only zeros."""
    if np.isnan(values.min()):
        return np.where(np.isnan(values), values.T, values)
    if len(values) > 2 and (values[0, -1] == 0) != (values[-1, 0] == 0):
        lower, upper = np.tril(values, -1), np.triu(values, 1)
        if not (lower.any() and upper.any()):
            return values + (lower + upper).T
    return values


def _last_digit(values: Floats) -> float:
    """The step to which the numbers were rounded, if it is small beside them."""
    sample, largest = values.ravel()[:10_000], values.max()
    if largest < 1e15:
        for places in range(10):
            if np.array_equal(sample, sample.round(places)):
                step = 10.0**-places
                return (
                    step if step <= largest * (COARSEST_DECIMAL if places else COARSEST_UNIT) else 0
                )
    return 0


def _similarities(values: Floats, request: Request) -> Similarities | None:
    """None for a graph: flows, mostly no links, or a diagonal that is not the greatest entry."""
    values = _mirrored(values)
    diagonal, highest = values.diagonal(), np.fmax.reduce(values, None)
    if len(values) < 2 or not highest > 0 or _like_adjacency(values) == BINARY:
        return None
    difference = np.fmax.reduce(np.abs(values - values.T), None)
    noise = NOISE * highest + _last_digit(np.nan_to_num(values))
    if np.fmin.reduce(diagonal) >= (1 - DIAGONAL_SPREAD) * highest:
        top = float(highest)
    elif not (np.nan_to_num(diagonal).any() or _like_adjacency(values) or difference > noise):
        top = next((usual for usual in (1.0, 100.0) if highest <= usual), float(highest))
    else:
        return None
    if abs(top - round(top)) < NOISE * top:
        top = float(round(top))
    request.notes.append(f"distance = {top:.6g} − similarity")
    if difference > NOISE * highest:
        request.notes.append(f"averaged halves that differ by up to {difference:.3g}")
    matrix = np.maximum(top - (values / 2 + values.T / 2), 0)
    np.fill_diagonal(matrix, 0)
    if absent := int(np.isnan(matrix).sum()) // 2:
        request.notes.append(f"similarity 0 for {counted(absent, 'pair')} with a gap")
        matrix[np.isnan(matrix)] = top
    return Similarities(matrix, top=top)


def _refuse_identities(values: Floats, name: str) -> None:
    """fastANI writes percent identities in the format of distances, with no diagonal."""
    if len(values) > 2 and np.isnan(values.diagonal()).all():
        low, high = (extreme.reduce(values, None) for extreme in (np.fmin, np.fmax))
        if low >= LEAST_IDENTITY and high <= 100:
            raise CdotError(
                f"{name} holds numbers from {low:g} to {high:g}, which may be percent identities",
                hints=["add kind=similarity if they are, or kind=dissimilarity for distances"],
            )


def _adjacency(values: Floats, request: Request) -> Edges:
    values = np.where(np.isnan(values), values.T, values)
    np.fill_diagonal(values, 0)
    if absent := int(np.isnan(values).sum()) // 2:
        request.notes.append(f"no link for {counted(absent, 'pair')} with a gap")
        values[np.isnan(values)] = 0
    directed = not np.allclose(
        values, values.T, rtol=0, atol=NOISE * values.max() + _last_digit(values)
    )
    if not directed:
        values = np.triu(values / 2 + values.T / 2)
    sources, targets = np.nonzero(values)
    if (values[sources, targets] != 1).any():
        request.notes.append("weights from the entries")
    return Edges(
        sources, targets, values[sources, targets], directed, {}, kind=request.option("kind")
    )


def sparse_similarities(counts: Dataset, request: Request) -> Dataset:
    matrix: Sparse = counts.values
    if counts.n != len(counts.features):
        raise CdotError(f"{counts.name} is not square, so it does not hold similarities")
    if (matrix.data < 0).any():
        raise CdotError(f"{counts.name} has a negative entry; a similarity is 0 or more")
    directed = abs(matrix - matrix.T).max() > NOISE * matrix.max()
    entries = matrix.tocoo()
    kept = entries.row != entries.col if directed else entries.row < entries.col
    sources, targets = entries.row[kept].astype(np.intp), entries.col[kept].astype(np.intp)
    edges = Edges(
        sources, targets, entries.data[kept], bool(directed), {}, kind=request.option("kind")
    )
    return Dataset(counts.name, edges, counts.n, counts.given_ids)
