"""A model as JSON. Reading one builds only the types that are listed here, and runs no code."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from clang_dsl.catalog.distances import DISTANCES
from clang_dsl.core import placing
from clang_dsl.core.arrays import is_sparse
from clang_dsl.core.matching.placing import NearestMatch
from clang_dsl.core.matching.words import Frequencies
from clang_dsl.data.dataset import Derivation
from clang_dsl.data.embedding.fitted import Embedding, Smoothing
from clang_dsl.data.embedding.latent import LatentWords
from clang_dsl.data.geometry import Learnt
from clang_dsl.data.models.fingerprints import BY_ID, Pins
from clang_dsl.data.models.model import KeptRows, Metric, Model
from clang_dsl.data.models.recipe import INHERITED, Recipe
from clang_dsl.data.transforms import fitted
from clang_dsl.errors import CdotError
from clang_dsl.messages import CautionKind

FORMAT = 1
CONTENT = "cdot model"
#: Stored models use these words and the types' field names. A new field needs a default.
TYPES: dict[str, Any] = {
    "recipe": Recipe,
    "derivation": Derivation,
    "scaling": fitted.Scaling,
    "shift": fitted.Shift,
    "row shift": fitted.RowShift,
    "logarithm": fitted.Logarithm,
    "tfidf": fitted.TfIdf,
    "projection": fitted.Projection,
    "gap fill": fitted.GapFill,
    "category codes": fitted.CategoryCodes,
    "metric": Metric,
    "learnt": Learnt,
    "nearest centre": placing.NearestCentre,
    "relational centre": placing.RelationalCentre,
    "likeliest component": placing.LikeliestComponent,
    "nearest members": placing.NearestMembers,
    "nearest match": NearestMatch,
    "frequencies": Frequencies,
    "kept rows": KeptRows,
    "pins": Pins,
    "embedding": Embedding,
    "latent words": LatentWords,
    "smoothing": Smoothing,
}
#: These stand in for the aliases of arrays, which do not tell one kind from the other.
Floats, Ints = np.floating, np.integer
WORDS = {type_: word for word, type_ in TYPES.items()}
#: The fields that name a function, with the names that they may hold.
FUNCTIONS = {"logarithm": ("log", "log2", "log10"), "row shift": ("zscore", "minmax")}


def to_json(model: Model) -> bytes:
    body = {name: _plain(value) for name, value in model._asdict().items() if name != "names"}
    head = {"format": FORMAT, "content": CONTENT, "names": model.names, "sha256": _checksum(body)}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in (head | body).items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def from_json(content: bytes, name: str) -> Model:
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError):
        if CONTENT.encode() in content[:100]:
            raise _damaged(name) from None
        stored = None
    if not isinstance(stored, dict) or stored.pop("content", None) != CONTENT:
        raise CdotError(f"{name} is not a model", hints=['make one with: save "segments.model"'])
    version = stored.pop("format", None)
    if isinstance(version, int) and version > FORMAT:
        raise _newer(name, f"format {version}, and this one reads up to {FORMAT}")
    try:
        names = {int(number): text for number, text in stored.pop("names").items()}
        if version != FORMAT or stored.pop("sha256") != _checksum(stored):
            raise ValueError
        model = Model(names=names, **{key: _built(value, name) for key, value in stored.items()})
        _check(model, name)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise _damaged(name) from None
    return model


def _checksum(body: Mapping[str, Any]) -> str:
    """Of all but the clusters' names, which people may edit. The layout of the text is free."""
    return sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _plain(value: Any) -> Any:
    if type(value) in WORDS:
        return {"type": WORDS[type(value)]} | {k: _plain(v) for k, v in value._asdict().items()}
    if is_sparse(value):
        parts = {name: getattr(value, name).tolist() for name in ("data", "indices", "indptr")}
        return {"type": "sparse", "shape": list(map(int, value.shape)), **parts}
    if isinstance(value, np.ndarray):
        flat, word = value.ravel(), "integers" if value.dtype.kind == "i" else "numbers"
        cells = flat.tolist() if np.isfinite(flat).all() else _plain(flat.tolist())
        return {"type": word, "shape": list(value.shape), "values": cells}
    if isinstance(value, Mapping):
        return {"type": "pairs", "values": [[key, _plain(item)] for key, item in value.items()]}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        raise CdotError(f"a model cannot hold a {type(value).__name__} yet")
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return None if isinstance(value, float) and not np.isfinite(value) else value


def _built(value: Any, name: str) -> Any:
    if isinstance(value, list):
        return [_built(item, name) for item in value]
    if not isinstance(value, dict):
        return value
    word = value.pop("type")
    if word in ("numbers", "integers"):
        cells = np.array(value["values"], float if word == "numbers" else np.int64)
        return cells.reshape(value["shape"])
    if word == "pairs":
        return {key: _built(item, name) for key, item in value["values"]}
    if word == "sparse":
        from scipy.sparse import csr_array

        parts = np.array(value["data"], float), value["indices"], value["indptr"]
        matrix = csr_array(parts, shape=tuple(value["shape"]))
        # SciPy checks these only if the last is above 0, and its C code trusts them.
        if (np.diff(matrix.indptr) < 0).any():
            raise ValueError
        matrix.check_format(full_check=True)
        return matrix
    if word not in TYPES or value.keys() - set(TYPES[word]._fields):
        raise _newer(name, f'a "{word}" that this one does not know')
    built = TYPES[word](**{key: _built(item, name) for key, item in value.items()})
    if word in FUNCTIONS and built[0] not in FUNCTIONS[word]:
        raise ValueError
    return built


def _check(model: Model, name: str) -> None:
    if not _fits(model, Model):
        raise ValueError
    if model.metric.distance not in DISTANCES:
        raise _newer(name, f"the distance {model.metric.distance}")
    kinds = {kind.value for kind in CautionKind}
    labelled = (getattr(it, "labels", np.zeros(0)) for it in (model.rule, model.pins))
    is_sound = (
        model.limits.shape == (model.c,)
        and all(0 < number <= model.c for number in model.names)
        and all(((labels >= BY_ID) & (labels < model.c)).all() for labels in labelled)
        and (model.column_labels is None or len(model.column_labels) == len(model.recipe.features))
        and len(model.canonical) in (0, model.c)
        and set(model.recipe.options) <= set(INHERITED)
        and all(kind in kinds for kind, _ in model.cautions)
    )
    if not is_sound:
        raise ValueError


def _fits(value: Any, hint: Any) -> bool:
    """Whether the value is of the type that its field declares, all the way down."""
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if kind is Any or (kind is float and value is None):  # as a gap is stored
        return True
    if kind in (Floats, Ints):
        return isinstance(value, np.ndarray) and (kind is Floats or value.dtype.kind == "i")
    if not isinstance(value, int | float if kind is float else kind):
        return False
    if isinstance(value, dict):
        return all(_fits(key, parts[0]) and _fits(item, parts[1]) for key, item in value.items())
    if not parts:
        return not isinstance(value, tuple) or all(map(_fits, value, _field_types(kind)))
    return isinstance(value, list | tuple) and all(_fits(item, parts[0]) for item in value)


@cache
def _field_types(kind: type) -> list[Any]:
    names = {"Floats": Floats, "Ints": Ints, "Frequencies": Frequencies}
    return list(get_type_hints(kind, localns=names).values())


def _damaged(name: str) -> CdotError:
    hints = ["it was cut short or edited; only its names may be changed", "save the model again"]
    return CdotError(f"the model {name} is damaged", hints=hints)


def _newer(name: str, sign: str) -> CdotError:
    return CdotError(f"{name} is from a newer cdot: it has {sign}", hints=["upgrade cdot"])
