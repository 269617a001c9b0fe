"""How the fitted data became features, so that new rows can take the same way."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.distances.gaps import has_gaps
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import NO_FEATURES, Column, Dataset, Derivation, is_text, texts
from clang_dsl.data.embedding.fitted import Embedding
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.payloads import Features, LinkTypes, Records, Strings
from clang_dsl.data.transforms.fitted import Logarithm, Scaling, Shift
from clang_dsl.data.transforms.scaling import applied
from clang_dsl.errors import CdotError, closest, listing

NUMBER, TEXT, EITHER = "number", "text", "either"
#: The options of `data` that say what the values mean. The others describe one file.
INHERITED = ("na", "missing", "transpose", "pivot", "value")


class Recipe(NamedTuple):
    kind: str  # table, counts, documents or strings
    options: Mapping[str, Any]
    id_column: str | None
    truth: str | None
    text_column: str | None  # holds the strings or the documents
    needs: Mapping[str, str]  # the columns that new data must have, each with its type
    width: int  # how many columns there were
    categories: Sequence[str]
    outcomes: Sequence[str]
    strict: Sequence[str]  # the categories in which `missing=drop` allows no gap
    fill: Mapping[str, float]  # by `missing=mean`
    derivations: Sequence[Derivation]
    scalings: Sequence[Scaling]
    features: Sequence[str]
    record_columns: Sequence[str] = ()
    embedding: Embedding | None = None  # for a distance between texts

    @property
    def first_features(self) -> Sequence[str]:
        """Those before `keep` dropped any."""
        return self.scalings[0].features if self.scalings else self.features

    @property
    def has_columns(self) -> bool:
        """Whether the features are a table's columns, and not words or a sparse matrix."""
        return bool(self.needs)


def can_be_modelled(dataset: Dataset) -> bool:
    return dataset.holds(Strings) or (dataset.holds(Features) and not dataset.holds(LinkTypes))


def recipe_of(geometry: Geometry, options: Mapping[str, Any]) -> Recipe:
    """`options` are those of the `data` statement."""
    dataset = geometry.dataset
    if not can_be_modelled(dataset):
        raise CdotError(
            f"{dataset.name} ({dataset.kind}) has no features by which to place a new object",
            hints=["a model is for tables, strings and documents; save the labels as .csv"],
        )
    scalings = dataset.require(Features).scalings if dataset.holds(Features) else ()
    derivations: list[Derivation] = []
    needs: dict[str, str] = {}
    if dataset.kind in ("table", "counts") and set(dataset.features) <= set(dataset.columns):
        wanted = [*_features_that_count(dataset, scalings), *geometry.category_codes]
        needs, derivations = _traced(dataset, wanted)
    return Recipe(
        kind=dataset.kind,
        options={name: options[name] for name in INHERITED if options.get(name)},
        id_column=dataset.id_column,
        truth=dataset.truth,
        text_column=_text_column(dataset),
        needs=needs,
        width=len(dataset.columns.keys() - {it.name for it in dataset.derivations} | set(needs)),
        categories=list(dataset.categories),
        outcomes=list(dataset.outcomes),
        strict=list(dataset.chosen_categories),
        fill=_fill(dataset, needs, derivations) if options.get("missing") == "mean" else {},
        derivations=derivations,
        scalings=scalings,
        features=list(dataset.features),
        record_columns=list(dataset.payload.names) if isinstance(dataset.payload, Records) else (),
        embedding=dataset.prose.embedding if dataset.prose else None,
    )


def matched(names: Iterable[str], present: Collection[str]) -> dict[str, str]:
    """For each of `names` that is present, in any letter case, how it is spelled there."""
    names = list(names)
    folded = {it.casefold(): it for it in set(present).difference(names)}
    found = {name: name if name in present else folded.get(name.casefold()) for name in names}
    return {name: spelled for name, spelled in found.items() if spelled is not None}


def require_columns(recipe: Recipe, present: Collection[str], source: str) -> dict[str, str]:
    found = matched(recipe.needs, present)
    if absent := [name for name in recipe.needs if name not in found]:
        others = [name for name in present if name not in found.values()]
        guess = closest(absent[0], others)
        raise CdotError(
            f"{source} lacks {listing(absent, 12)}, which the model needs",
            hints=[
                f"is {absent[0]} called {guess} there? Columns are matched by name"
                if guess
                else f"columns are matched by name, and it has {listing(list(present), 12)}"
            ],
        )
    return found


def shaped(recipe: Recipe, dataset: Dataset) -> Dataset:
    """New objects with the model's features, made from their columns as loaded."""
    if recipe.kind == "strings":
        width = len(dataset.payload.names) if isinstance(dataset.payload, Records) else 1
        if dataset.require(Strings) and width != (len(recipe.record_columns) or 1):
            wanted = listing(recipe.record_columns, 12) or "one column of names"
            raise CdotError(f"the model matches on {wanted}, and {dataset.name} does not")
        return dataset
    dataset = _from_columns(recipe, dataset) if recipe.has_columns else _from_words(recipe, dataset)
    for scaling in recipe.scalings:
        try:
            dataset = applied(_narrowed(dataset, scaling.features), scaling)
        except CdotError as error:
            hint = f"the model has `scale {scaling.name}`; correct it, or make it a gap with na="
            raise CdotError(error.message, hints=[hint]) from None
    return _narrowed(dataset, recipe.features)


def _features_that_count(dataset: Dataset, scalings: Sequence[Scaling]) -> list[str]:
    """A feature that was dropped still counts if a scaling mixed it into the others."""
    names = dict.fromkeys(dataset.features)
    for scaling in scalings:
        if not isinstance(scaling.transform, Shift | Logarithm):
            names |= dict.fromkeys(scaling.columns or scaling.features)
    return list(names)


def _traced(dataset: Dataset, wanted: Sequence[str]) -> tuple[dict[str, str], list[Derivation]]:
    """The loaded columns and the derivations that lead to the `wanted` columns."""
    needs = {name: _type_of(dataset.columns[name]) for name in wanted}
    known = [*dataset.columns, *filter(None, [dataset.id_column])]
    derived = {it.name for it in dataset.derivations}
    used: list[Derivation] = []
    for derivation in reversed(dataset.derivations):
        if needs.pop(derivation.name, None) is None:
            continue
        used.insert(0, derivation)
        columns = matched(derivation.reads, known)
        if others := [name for name in derivation.reads if name not in (*columns, "id")]:
            raise CdotError(
                f"{derivation.name} is derived from {listing(others)}, which new objects lack",
                hints=["for a model, derive features only from columns"],
            )
        for name in columns.values():
            if name != dataset.id_column:
                needs[name] = EITHER if name in derived else _type_of(dataset.columns[name])
    return needs, used


def _type_of(column: Column) -> str:
    return TEXT if is_text(column) else NUMBER


def _text_column(dataset: Dataset) -> str | None:
    if dataset.holds(Strings):
        cells = [cell or None for cell in dataset.strings.tolist()]
        holding = (name for name, it in dataset.columns.items() if it.tolist() == cells)
        return next(holding, dataset.id_column if dataset.ids.tolist() == cells else None)
    return dataset.prose.column if dataset.prose else None


def _fill(
    dataset: Dataset, needs: Mapping[str, str], derivations: Sequence[Derivation]
) -> dict[str, float]:
    """What stood in for each feature's gaps. `keep` may have changed the mean since."""
    filled = dict(zip(dataset.features, dataset.loaded_values.T, strict=True))
    fill = {}
    for name in needs.keys() - {it.name for it in derivations}:
        column = dataset.columns[name]
        if not is_text(column) and (known := ~np.isnan(column)).any():
            stand_ins = filled.get(name, column)[~known]
            fill[name] = float(np.fmin.reduce(stand_ins, initial=np.nan))
            fill[name] = float(column[known].mean()) if np.isnan(fill[name]) else fill[name]
    return dict(sorted(fill.items()))


def _from_columns(recipe: Recipe, dataset: Dataset) -> Dataset:
    spelled = require_columns(recipe, dataset.columns, dataset.name)
    renamed = {there: name for name, there in spelled.items()}
    columns = {renamed.get(name, name): column for name, column in dataset.columns.items()}
    for name, type_ in recipe.needs.items():
        columns[name] = _as_type(columns[name], type_, name, dataset)
    dataset = replace(dataset, payload=Strings(texts([])), columns=columns)
    if recipe.derivations:
        from clang_dsl.data.derive import replayed

        for derivation in recipe.derivations:
            dataset = replayed(dataset, derivation)
    names = recipe.first_features
    dataset = replace(dataset, payload=Features(names, _values(recipe, dataset)))
    if recipe.kind != "counts":
        return dataset
    from clang_dsl.data.readers.infer.counts import from_table

    return from_table(dataset)


def _values(recipe: Recipe, dataset: Dataset) -> Floats:
    """Column by column in memory: that makes it quick to fill and to scale."""
    names, made = recipe.first_features, {*recipe.needs, *(it.name for it in recipe.derivations)}
    values = np.empty((len(names), dataset.n))
    for row, name in zip(values, names, strict=True):
        # A feature that was dropped need not be there. 1 suits counts and logarithms alike.
        row[:] = _as_type(dataset.columns[name], NUMBER, name, dataset) if name in made else 1
    if recipe.fill and has_gaps(values):
        gaps = np.isnan(values)
        has_any = ~gaps[[name in made for name in names]].all(axis=0)
        for row, holes, name in zip(values, gaps, names, strict=True):
            row[holes & has_any] = recipe.fill.get(name, np.nan)
    return values.T


def _as_type(column: Column, type_: str, name: str, dataset: Dataset) -> Column:
    if type_ in (EITHER, _type_of(column)):
        return column
    if type_ == TEXT:
        return texts([as_text(cell, exact=True) or None for cell in column.tolist()])
    numbers = np.full(len(column), np.nan)
    for row, cell in enumerate(column.tolist()):
        try:
            numbers[row] = np.nan if cell is None else float(cell)
        except ValueError:
            place = f"{dataset.name}, row {dataset.ids[row]}, column {name}"
            hints = [f'the model has numbers there; if it marks a gap, add na=["{cell}"]']
            raise CdotError(f'{place}: "{cell}" is not a number', hints=hints) from None
    return numbers


def _from_words(recipe: Recipe, dataset: Dataset) -> Dataset:
    """Counts by the model's words or columns. One that the new data lacks was counted 0 times."""
    from scipy.sparse import csr_array

    names, found = recipe.first_features, dataset.features
    if dataset.payload is NO_FEATURES or not dataset.holds(Features):
        raise CdotError(f"the model is for {recipe.kind}, and {dataset.name} holds {dataset.kind}")
    numbered = list(names) == list(map(str, range(1, len(names) + 1)))
    if numbered and len(found) != len(names):
        raise CdotError(f"{dataset.name} has {len(found):,} columns, and the model {len(names):,}")
    place = {name: column for column, name in enumerate(names)}
    if numbered and found[0] == "column1":
        found = names
    shared = [column for column, name in enumerate(found) if name in place]
    if not shared and recipe.kind != "documents":
        raise CdotError(f"{dataset.name} has none of the model's columns: {listing(names)}")
    ends = shared, [place[found[column]] for column in shared]
    moving = csr_array((np.ones(len(shared)), ends), shape=(len(found), len(names)))
    counts = csr_array(dataset.loaded_values) @ moving
    counts.sort_indices()
    return replace(dataset, payload=Features(names, counts, recipe.kind))


def _narrowed(dataset: Dataset, names: Sequence[str]) -> Dataset:
    if list(names) == list(dataset.features):
        return dataset
    place = {name: column for column, name in enumerate(dataset.features)}
    return dataset.take_features([place[name] for name in names])
