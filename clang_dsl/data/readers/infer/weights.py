"""Which column of a graph's edges holds their weights. A weight is larger for closer nodes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.dataset import Column, Dataset, find_column, is_text
from clang_dsl.data.readers import vocabulary
from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError, counted, listing

OWN = "weight"  # the attribute that a graph's format reads by itself
NONE = "none"


def weighed(graph: Dataset, request: Request) -> Dataset:
    """The graph with the weights that `weight=` asks for."""
    asked, edges = request.option("weight"), graph.edges
    # DOT and networkx have a rule of their own: only `weight` counts.
    is_open = edges.dot is None and request.origin.form in ("path", "block")
    if asked is None and is_open and (edges.weights == 1).all():
        asked = _evident(edges.columns, request)
    if asked is None:
        name = OWN
    elif asks_for_none(request):
        return replace(graph, payload=replace(edges, weights=np.ones(len(edges.weights))))
    elif (name := find_column(asked, dict.fromkeys([*edges.columns, OWN]))) in edges.columns:
        weights = edges.columns[name]
        if is_text(weights) or not np.isfinite(weights).all():
            problem = "holds text" if is_text(weights) else "is missing or infinite for some edges"
            raise CdotError(f"{graph.name}: {name} {problem}, so it cannot be the weight")
        if vocabulary.names_length(name):
            return replace(
                graph, payload=replace(edges, weights=from_lengths(weights, name, request))
            )
        graph = replace(graph, payload=replace(edges, weights=weights))
    if asked is not None or (edges.weights != 1).any():
        request.notes.append(note(name))
    return graph


def _evident(columns: Mapping[str, Column], request: Request) -> str | None:
    """The one attribute with a weight's name, such as the `value` of D3 and of GML."""
    numeric = [name for name, it in columns.items() if not is_text(it) and np.isfinite(it).all()]
    alike = [name for name in numeric if vocabulary.squeezed(name) in vocabulary.WEIGHTS]
    if len(alike) == 1:
        return alike[0]
    if others := [name for name in numeric if name not in ("id", "key")]:
        request.notes.append(unweighted_note(others))
    return None


def unweighted_note(names: Sequence[str]) -> str:
    return f"every edge weighs 1 (weight= can name {listing(names, 4)})"


def from_lengths(lengths: Floats, name: str, request: Request) -> Floats:
    """Reciprocals, so that a path is as long as its edges together."""
    if (lengths < 0).any():
        raise CdotError(f"{request.name}: {name} is a length, and cannot be {lengths.min():g}")
    positive = lengths[lengths > 0]
    zeros = "; a length of 0 counts as the shortest" if len(positive) < len(lengths) else ""
    request.notes.append(f"{name} is a length, so weight = 1 / {name}{zeros}")
    return 1 / np.maximum(lengths, positive.min() if len(positive) else 1)


def asks_for_none(request: Request) -> bool:
    return bool((request.option("weight") or "").lower() == NONE)


def note(name: str) -> str:
    is_plain = vocabulary.squeezed(name) in vocabulary.WEIGHTS
    return f"weights from {name}" + ("" if is_plain else " (larger means closer)")


def note_negative(graph: Dataset, request: Request) -> None:
    if count := int(np.count_nonzero(graph.edges.weights < 0)):
        request.notes.append(counted(count, "negative edge"))
