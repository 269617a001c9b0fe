"""`keep top … axis=columns`: what the features can be ranked by."""

from __future__ import annotations

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.expressions.scopes import Scope, object_scope
from clang_dsl.data.payloads import Features
from clang_dsl.data.transforms.components import require_unprojected
from clang_dsl.data.transforms.fitted import Shift
from clang_dsl.errors import CdotError
from clang_dsl.syntax.values import Expression, names_in


def feature_scope(dataset: Dataset, measure: Expression) -> Scope:
    """Each feature's `id` and `variance`, and its annotations."""
    if not dataset.features:
        raise CdotError(f"{dataset.name} ({dataset.kind}) has no numeric features to keep")
    require_unprojected(dataset)
    last = dataset.require(Features).scalings[-1:]
    are_level = any(
        it.name == "zscore" and isinstance(it.transform, Shift) and it.columns is None
        for it in last
    )
    if are_level and any(name.text == "variance" for name in names_in(measure.term)):
        raise CdotError(
            "after `scale zscore` every column has the same variance",
            hints=["move this statement above `scale zscore`"],
        )
    return object_scope(dataset.transposed(), {})
