"""A cdot script as a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from clang_dsl.api import Result, assign, run
from clang_dsl.data.models.recipe import can_be_modelled
from clang_dsl.errors import CdotError, missing_extra
from clang_dsl.interpreter.commands.clustering.like import model_in
from clang_dsl.interpreter.commands.objects import dataset_of

try:
    from sklearn.base import BaseEstimator, ClusterMixin
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError:
    raise ImportError(str(missing_extra("clang_dsl.sklearn", "sklearn"))) from None

DATA = "X"


class Clusterer(ClusterMixin, BaseEstimator):
    """Clusters by `script`, which reads the data as `$X` or has no `data` statement.

    `parameters` holds the script's other `$parameters`. Labels are cdot's: from 1, with 0 for
    "in no cluster".
    """

    def __init__(
        self, script: str = "cluster auto", parameters: Mapping[str, object] | None = None
    ) -> None:
        self.script = script
        self.parameters = parameters

    def fit(self, X: Any, y: Any = None) -> Self:
        validate_data(self, X, skip_check_array=True)
        given = {**(self.parameters or {}), DATA: _as_data(X)}
        script = self.script if f"${DATA}" in self.script else f"{_data_for(X)}; {self.script}"
        result = run(script, **given)
        # A graph or a matrix of distances can be clustered, but gives no model.
        self.model_ = model_in(result.state) if can_be_modelled(dataset_of(result.state)) else None
        self._columns = list(map(str, getattr(X, "columns", ())))
        # `sample=` or `keep` may have left rows out of the fit.
        is_whole = len(result.labels) == (X.shape[0] if hasattr(X, "shape") else len(X))
        self.labels_ = result.labels if is_whole or self.model_ is None else self.predict(X)
        self.n_clusters_ = int(result.labels.max())
        self.cautions_ = result.cautions
        return self

    def assign(self, X: Any) -> Result:
        """The new objects in the fitted clusters, with their table, scores and figure."""
        check_is_fitted(self)
        if self.model_ is None:
            raise CdotError("the fitted data has no features by which to place a new object")
        # Where one side has no names, columns go by their places.
        if isinstance(X, np.ndarray) and X.shape[1:] == (len(self._columns),):
            X = dict(zip(self._columns, X.T, strict=True))
        elif not self._columns and hasattr(X, "columns") and self.model_.recipe.has_columns:
            X = X.to_numpy()
        return assign(self.model_, _as_data(X))

    def predict(self, X: Any) -> np.ndarray:
        return self.assign(X).labels

    @available_if(lambda self: getattr(self, "model_", None) is None or self.model_.is_soft)
    def predict_proba(self, X: Any) -> np.ndarray:
        """The memberships: column k is for cluster k + 1."""
        return self.assign(X).memberships

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


def _as_data(X: Any) -> Any:
    is_words = getattr(X, "ndim", 0) == 1 and all(isinstance(item, str) for item in X)
    return list(X) if is_words else X


def _data_for(X: Any) -> str:
    """To scikit-learn, rows are objects: a square table is no matrix, and two columns no edges."""
    is_table = len(getattr(X, "shape", ())) == 2 or (
        isinstance(X, list) and bool(X) and not isinstance(X[0], str)
    )
    return f"data ${DATA}" + " kind=table" * is_table
