"""`distance`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from clang_dsl.catalog.entries import Distance, load
from clang_dsl.catalog.text_distances import TextDistance
from clang_dsl.core.distances.weighted import REPEATED, STRETCH
from clang_dsl.data.columns import find_columns
from clang_dsl.data.dataset import Dataset, find_column
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.payloads import Records
from clang_dsl.errors import CdotError, at, listing
from clang_dsl.host import Host
from clang_dsl.interpreter.commands.objects import ending, with_objects
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State


def distance(state: State, step: Step) -> State:
    assert isinstance(step.variant, Distance)
    state, geometry = with_objects(state)
    dataset, categorical = (
        _embedded(geometry.dataset, step, state.host),
        step.options["categorical"],
    )
    if categorical is not None:
        categorical = find_columns(categorical, dataset.columns)
        if taken := [name for name in categorical if name in (dataset.truth, *dataset.features)]:
            raise CdotError(
                f"{taken[0]} is the truth or a numeric feature, so it cannot be a category here",
                step.given["categorical"],
                ["to read numbers as categories, put categorical= on `data`"],
            )
    geometry = Geometry(dataset, state.host.say, step.variant, categorical)
    if step.options["weights"]:
        with at(step.given["weights"]):
            geometry = _weighted(geometry, step.variant, step.options["weights"])
    return replace(ending(state, step.span), geometry=geometry)


def _embedded(dataset: Dataset, step: Step, host: Host) -> Dataset:
    """The texts have vectors while a distance between texts is in force."""
    if isinstance(chosen := step.variant, TextDistance):
        options = {option.name: step.options[option.name] for option in chosen.options}
        return load(chosen.embed)(dataset, host, step.folder, **options)
    if dataset.prose:
        return replace(dataset, prose=replace(dataset.prose, embedding=None, vectors=None))
    return dataset


def _weighted(plain: Geometry, distance: Distance, given: Mapping[str, float]) -> Geometry:
    """A column of text that is given a weight counts as a category."""
    dataset = plain.dataset
    if isinstance(payload := dataset.payload, Records) and plain.matches_names:
        weights = {find_column(typed, payload.names): it for typed, it in given.items()}
        return Geometry(dataset, plain.say, distance, None, weights)
    if not dataset.features and not dataset.categories:
        raise CdotError(f"weights= is for columns, and {dataset.name} ({dataset.kind}) has none")
    if not (distance.mixed or distance.name in (*STRETCH, *REPEATED)):
        raise CdotError(
            f"a column that is there twice changes nothing in {distance.name}, or has no meaning",
            hints=["remove weights=, or use euclidean, manhattan or gower"],
        )
    known = dict.fromkeys([*dataset.features, *dataset.columns])
    weights = {name: it for typed, it in given.items() for name in find_columns([typed], known)}
    counted = [*dataset.features, *plain.category_codes]
    added = [name for name in weights if name not in counted]
    _require_categories(dataset, added, counted)
    categorical = [*plain.category_codes, *added] if added else plain.categorical
    return Geometry(dataset, plain.say, distance, categorical, weights)


def _require_categories(dataset: Dataset, names: Sequence[str], counted: Sequence[str]) -> None:
    for name in names:
        is_category = name in dataset.categories
        if name == dataset.truth or not is_category or dataset.is_sparse:
            raise CdotError(
                f"{name} does not count in the distance, so it cannot have a weight",
                hints=[f"choose from {listing(counted)}, or name it in categorical="],
            )
