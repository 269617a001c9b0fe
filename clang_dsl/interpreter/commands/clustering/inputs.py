"""Gives a method the input that it takes, from any data that can soundly be converted."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from clang_dsl.catalog.distances import DISTANCES
from clang_dsl.catalog.entries import Entry, Input, Method
from clang_dsl.catalog.methods import METHODS
from clang_dsl.core.distances.space import Space
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.payloads import Edges, Features, LinkTypes
from clang_dsl.data.transforms.components import projecting
from clang_dsl.errors import CdotError, counted, listing

SIGNED = "leiden"  # the one method that counts negative edges


class Prepared(NamedTuple):
    input: Any
    measure: Callable[[], Space]  # the distances behind it, for silhouettes and pictures


def objects_for(method: Method, geometry: Geometry, options: Mapping[str, Any]) -> Geometry:
    """The objects to cluster. For RDF, `side=` and `alpha=` decide the links and their features."""
    if method.takes is not Input.LINKS:
        return geometry
    if not geometry.dataset.holds(LinkTypes):
        raise CdotError(
            f"{method.title} needs RDF triples, which {geometry.dataset.name} does not hold",
            hints=[f"load a .nt or .ttl file; for counts use {_taking(Input.COUNTS)}"],
        )
    if geometry.dataset.scalings:
        raise CdotError(f"{method.title} weighs the links itself", hints=["remove `scale`"])
    from clang_dsl.data.links import link_dataset

    return geometry.of(link_dataset(geometry.dataset, options["side"], options["alpha"]))


def prepare(method: Method, geometry: Geometry, options: Mapping[str, Any]) -> Prepared:
    if geometry.dataset.holds(Edges) and method.name != SIGNED:
        _require_positive(method, geometry.dataset.edges)
    if method.takes is Input.GRAPH:
        return Prepared(geometry.graph(options["neighbors"]), geometry.space)
    if method.takes in (Input.COUNTS, Input.LINKS):
        return Prepared(_counts(method, geometry), geometry.space)
    if method.takes is Input.VECTORS:
        _require_vectors(method, geometry)
    measure = partial(geometry.space, **space_options(method, options))
    return Prepared(measure(), measure)


def space_options(method: Entry, options: Mapping[str, Any]) -> dict[str, bool]:
    """The arguments of `Geometry.space` that give the distances behind a method's input."""
    takes = method.takes if isinstance(method, Method) else Input.DISTANCES
    return {
        "squared": takes is Input.RELATION and not options.get("square"),
        "whole": takes in (Input.VECTORS, Input.RELATION, Input.EUCLIDEAN),
    }


def _require_positive(method: Method, edges: Edges) -> None:
    if negative := int((edges.weights < 0).sum()):
        raise CdotError(
            f"{method.title} cannot count the graph's {counted(negative, 'negative edge')}",
            hints=[f"use {SIGNED}, or leave them out: keep edges where (weight > 0)"],
        )


def _require_vectors(method: Method, geometry: Geometry) -> None:
    dataset, distance = geometry.dataset, geometry.distance_for()
    hints = ["use nerhcm or kmedoids, which need only distances (nerfcm for memberships)"]
    if not dataset.holds(Features) or distance is None:
        message = f"{method.title} needs features, and {dataset.name} ({dataset.kind}) has none"
        raise CdotError(message, hints=hints)
    if not distance.has_mean:
        able = [name for name, other in DISTANCES.items() if other.has_mean]
        raise CdotError(
            f"{method.title} needs a mean, which the distance {distance.name} does not have",
            hints=[*hints, f"or choose from the distances {listing(able)}"],
        )


def _counts(method: Method, geometry: Geometry) -> Any:
    from clang_dsl.data.readers.infer.counts import as_counts

    dataset = geometry.dataset
    if not dataset.holds(Features):
        raise CdotError(
            f"{method.title} needs counts, and {dataset.name} ({dataset.kind}) has none",
            hints=[f"use {_taking(Input.GRAPH)} or kmedoids, or read it with kind=counts"],
        )
    if geometry.distance and dataset.text_vectors is not None:  # as `cluster auto` leaves it
        geometry.say(f"{method.title} works on the counts, and only its scores use the distance")
    elif geometry.distance:
        raise CdotError(
            f"{method.title} works on the counts, not on the distance {geometry.distance.name}",
            hints=["remove `distance`, or use kmeans or kmedoids"],
        )
    if projecting(dataset):
        hints = ["remove `scale pca`, or use kmeans"]
        raise CdotError(f"{method.title} works on the counts, not on components", hints=hints)
    return as_counts(dataset)


def _taking(wanted: Input) -> str:
    return ", ".join(name for name, method in METHODS.items() if method.takes is wanted)
