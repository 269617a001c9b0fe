"""A computed column, added to a dataset or put in place of one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from clang_dsl.data.columns import as_text, cells_at
from clang_dsl.data.dataset import Column, Dataset, Derivation, find_column, is_text
from clang_dsl.data.expressions.evaluate import evaluate
from clang_dsl.data.expressions.operands import each
from clang_dsl.data.expressions.scopes import object_scope
from clang_dsl.data.payloads import Features, Records, Strings
from clang_dsl.data.readers.infer.categories import most_categories
from clang_dsl.data.transforms.fitted import Logarithm, RowShift, Shift
from clang_dsl.data.transforms.scaling import applied
from clang_dsl.errors import CdotError, counted, listing
from clang_dsl.syntax.parsing.parser import parse_value
from clang_dsl.syntax.values import Expression


def replayed(dataset: Dataset, derivation: Derivation) -> Dataset:
    """New rows, with a column that was derived for others."""
    expression = parse_value(f"({derivation.formula})")
    assert isinstance(expression, Expression)
    values = evaluate(expression.term, object_scope(dataset, {}))
    return with_column(dataset, derivation, values, lambda _: None)


def with_column(
    dataset: Dataset, derivation: Derivation, values: Column, say: Callable[[str], None]
) -> Dataset:
    """In a table, a numeric column is a feature, unless it holds the known classes."""
    name = derivation.name
    if name.casefold() == (dataset.id_column or "").casefold():
        raise CdotError(f"{name} holds the ids", hints=["give the new column another name"])
    if name.casefold() in map(str.casefold, dataset.columns):
        name = find_column(name, dataset.columns)
        if dataset.kind == "counts" and name in dataset.features:
            hints = ["give the new column another name, or load the data with kind=table"]
            raise CdotError(f"{name} holds counts, which derive cannot change", hints=hints)
        if _is_compared(dataset, name):
            hints = ['derive another name, save "FILE.csv", and name that column in its `data`']
            raise CdotError(f"the texts of {name} are compared as they were loaded", hints=hints)
    values = each(as_text, values) if values.dtype == bool else values.copy()
    if not is_text(values) and (infinite := np.isinf(values)).any():
        values[infinite] = np.nan
        count, rows = counted(int(infinite.sum()), "row"), listing(dataset.ids[infinite].tolist())
        say(f"{name} would be infinite in {count}, and is a gap there: {rows}")
    is_category = is_text(values) and len(set(values.tolist())) <= min(
        dataset.n - 1, most_categories(dataset.n)
    )
    others = [it for it in dataset.categories if it != name]
    dataset = replace(
        dataset,
        columns={**dataset.columns, name: values},
        categories=[*others, name] if is_category else others,
        chosen_categories=[it for it in dataset.chosen_categories if it != name or is_category],
        derivations=(*dataset.derivations, derivation._replace(name=name)),
    )
    is_table = dataset.holds(Features) and dataset.kind == "table"
    is_feature = is_table and not is_text(values) and name != dataset.truth
    if is_feature or (is_table and name in dataset.features):
        dataset = _with_feature(dataset, name, values if is_feature else None, say)
    say(f"derived {name}, {'a feature' if is_feature else 'which is not a feature'}")
    return dataset


def _is_compared(dataset: Dataset, name: str) -> bool:
    """Whether the column is where the strings, records or documents came from."""
    if isinstance(dataset.payload, Records):
        return name in dataset.payload.names
    if dataset.holds(Strings):
        return [it or "" for it in dataset.columns[name].tolist()] == dataset.strings.tolist()
    return dataset.prose is not None and name == dataset.prose.column


def _with_feature(
    dataset: Dataset, name: str, values: Column | None, say: Callable[[str], None]
) -> Dataset:
    """The feature added, replaced or (with no values) removed, and then scaled like the others."""
    features = dataset.require(Features)
    columns = dict(zip(features.names, dataset.loaded_values.T, strict=True)) | {name: values}
    kept = {key: column for key, column in columns.items() if column is not None}
    block = np.column_stack(list(kept.values())) if kept else np.empty((dataset.n, 0))
    places = [features.names.index(it) if it in features.names else -1 for it in kept]
    annotations = {key: cells_at(column, places) for key, column in features.annotations.items()}
    dataset = dataset.with_features(
        names=list(kept), values=block, unscaled=None, scalings=(), annotations=annotations
    )
    for scaling in features.scalings:
        names = scaling.columns and [it for it in scaling.columns if it in kept]
        scaling = scaling._replace(columns=names)
        if isinstance(scaling.transform, Shift):
            part = (
                dataset.take_features([*map(dataset.features.index, names)]) if names else dataset
            )
            scaling = scaling._replace(transform=getattr(Shift, scaling.name)(part.values))
        elif not isinstance(scaling.transform, Logarithm | RowShift):
            raise CdotError(
                f"`scale {scaling.name}` cannot take in the feature {name}",
                hints=["move `derive` above `scale`"],
            )
        dataset = dataset if names == [] else applied(dataset, scaling)
    if features.scalings:
        say(f"scaled again with {name}: {', '.join(dataset.scalings)}")
    return dataset
