"""`cluster like`, the `data` that comes before it, and the saving of a model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from clang_dsl.catalog.commands.loading import DATA
from clang_dsl.catalog.entries import Method, Output
from clang_dsl.catalog.methods import METHODS
from clang_dsl.core.arrays import Ints
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.fit import Fit
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.models import file as model_file
from clang_dsl.data.models.building import model_of
from clang_dsl.data.models.model import Model, Placement
from clang_dsl.data.models.reading import read_new, with_roles
from clang_dsl.data.readers.request import Request
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import CdotError, at, counted
from clang_dsl.host import Host, locate
from clang_dsl.interpreter.commands.clustering.cluster import adopt, cautioned
from clang_dsl.interpreter.commands.clustering.constraints import in_force
from clang_dsl.interpreter.commands.clustering.fitting import fitted, known
from clang_dsl.interpreter.commands.clustering.inputs import space_options
from clang_dsl.interpreter.commands.loading import loaded_state, origin_of
from clang_dsl.interpreter.commands.objects import with_objects
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State
from clang_dsl.limits import require_memory
from clang_dsl.messages import Caution, CautionKind

TREE = "average"
BYTES_PER_BYTE = 8  # of a model's file, once it is parsed


def data(state: State, step: Step) -> State:
    """A `data` statement that `cluster like` follows. `values` holds that statement too."""
    model = model_named(step.values["like"], state.host)
    with applying(step.values["like"]):
        dataset = read_new(model.recipe, request_of(step, state.host))
    step = step._replace(command=DATA, values={**step.values, "model": model})
    return loaded_state(state, step, dataset)


def like(state: State, step: Step) -> State:
    state, geometry = with_objects(state)
    in_force(state, step.entry, geometry.dataset)
    foreseen = state.loaded.values if state.loaded else {}
    model = foreseen["model"] if foreseen.get("like") is step else model_named(step, state.host)
    with applying(step):
        state = _placed(state, geometry, step, model, is_read=foreseen.get("like") is step)
    return with_tree_for_view(cautioned(state, *cautions_of(model)))


@contextmanager
def applying(step: Step) -> Iterator[None]:
    """A model's checksum shows accidents, but not a file that another program has rewritten."""
    try:
        yield
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        AssertionError,
    ) as error:
        if isinstance(source := step.values["path"], Model):
            raise
        hints = ["if more than its names was edited, save the model again"]
        raise CdotError(f"cannot apply the model {source}: {error}", hints=hints) from error


def _placed(state: State, geometry: Geometry, step: Step, model: Model, *, is_read: bool) -> State:
    """With `is_read`, the data was loaded with the model's roles."""
    dataset = geometry.dataset
    if (dataset.scalings or geometry.distance) and not state.labelings:
        state.host.say("the model's own scalings and distance take the place of those above")
    replaced = {it.name for it in dataset.derivations} & {
        it.name for it in model.recipe.derivations
    }
    if not is_read or replaced:
        dataset = _read_again(state, model, dataset, replaced)
    placed = model.place(dataset)
    rows = placed.rows if len(placed.rows) else np.arange(dataset.n)
    # What follows may scale the data again, so only the clustering keeps what the model learnt.
    measured = model.metric.on(placed.dataset)
    categories = list(measured.category_codes) or None
    own = Geometry(placed.dataset, state.host.say, measured.distance, categories, measured.weights)
    clustering = _clustering(model, placed, rows, step)
    state = adopt(replace(state, geometry=own), step, clustering, rows)
    for note in placed.tally.notes(model):
        state.host.say(note)
    return state


def with_tree_for_view(state: State) -> State:
    """A model has no tree of new objects. One is built while the view needs it."""
    old = state.current
    clustering, needs = old.clustering, state.view.entry.needs if state.view else frozenset()
    method, linkage = clustering.method, None
    assert isinstance(method, Method)
    if Output.LINKAGE in needs and clustering.fit.linkage is None:
        tree = METHODS[TREE]
        linkage = fitted(tree, clustering.geometry, tree.defaults() | {"c": 1}).fit.linkage
        method = replace(method, gives=method.gives | {Output.LINKAGE})
        state.host.say(
            f"the tree joins these objects by {TREE} linkage; the model gives the colours"
        )
    elif Output.LINKAGE not in needs and clustering.fit.linkage is not None:
        method = replace(method, gives=method.gives - {Output.LINKAGE})
    else:
        return state
    fit = clustering.fit._replace(linkage=linkage)
    options = {**clustering.options, "tree": None if linkage is None else TREE}
    new = old._replace(clustering=replace(clustering, method=method, fit=fit, options=options))
    return replace(state, labelings={k: new if v is old else v for k, v in state.labelings.items()})


def cautions_of(model: Model) -> list[Caution]:
    return [Caution(CautionKind(kind), f"when fitted, {text}") for kind, text in model.cautions]


def model_named(step: Step, host: Host) -> Model:
    source = step.values["path"]
    if isinstance(source, Model):  # from Python
        return source
    with at(step.span):
        path = host.admit(locate(step.folder, source))
        require_memory(BYTES_PER_BYTE * path.stat().st_size, f"reading {source}")
        return model_file.from_json(host.read_bytes(path), source)


def request_of(step: Step, host: Host) -> Request:
    return Request(origin_of(step.values["source"]), step.options, host, step.folder, [])


def model_in(state: State) -> Model:
    """The model of the current clustering."""
    if "model" not in state.cache:
        clustering = state.current.clustering
        options: Mapping[str, Any] = state.loaded.options if state.loaded else {}
        asked = space_options(clustering.method, clustering.options)
        state.cache["model"] = model_of(clustering, options, **asked)
    return state.cache["model"]


def write_model(state: State, file: BinaryIO, **part: Any) -> None:
    if part:
        raise CdotError(f"{next(iter(part))}= is for tables, not for a model")
    model = model_in(state)
    file.write(model_file.to_json(model))
    if model.members:
        state.host.say(Disclosure(model.members.n, model.method))
    if (embedding := model.recipe.embedding) and embedding.smoothing:
        state.host.say(Disclosure(len(embedding.smoothing.anchors), "neighbors="))


class Disclosure(NamedTuple):
    """That a model holds data. It is printed even with -q, as the file may be handed on."""

    rows: int
    method: str

    @property
    def is_essential(self) -> bool:
        return True

    def __str__(self) -> str:
        return (
            f"the model holds {counted(self.rows, 'row')} of the data, without ids, as"
            f" {self.method} places a new object by its members; share it as you would the data"
        )


def _clustering(model: Model, placed: Placement, rows: Ints, step: Step) -> Clustering:
    dataset = placed.dataset if len(rows) == placed.dataset.n else placed.dataset.take(rows)
    geometry = model.metric.on(dataset)
    memberships = None if placed.memberships is None else placed.memberships[rows]
    fit = Fit(placed.labels[rows], memberships=memberships)
    fit = fit._replace(column_labels=model.column_labels, paired=model.paired)
    has = {Output.MEMBERSHIPS: model.is_soft, Output.COLUMNS: model.column_labels is not None}
    gives = frozenset(output for output in has if has[output])
    method = Method(step.entry.name, step.entry.summary, gives=gives, fuzzifier="m" * model.is_soft)
    options = {**step.options, **({"m": model.fuzziness or 1} if model.is_soft else {})}
    space = partial(geometry.space, whole=model.metric.fills_gaps)
    return replace(
        known(method, geometry, options, fit),
        # If no object has a value, none is nearer to another.
        measure=space if len(placed.rows) else partial(PointSpace, np.zeros((dataset.n, 1))),
        names=model.names,
        model=model,
        unusual=placed.unusual[rows],
    )


def _read_again(state: State, model: Model, current: Dataset, replaced: set[str]) -> Dataset:
    """The current objects as the model reads them, with what `join` and `derive` have added.

    At the REPL, `data` ran before the model was known. The model derives `replaced` itself.
    """
    if state.loaded is None:
        raise CdotError(
            "a model cannot place the nodes of a graph", hints=["load the objects with `data`"]
        )
    request = request_of(state.loaded, Host(root=state.host.root))
    if state.shaped:
        request = request.with_options(id=current.id_column or request.option("id"))
    fresh = read_new(model.recipe, request)
    if not state.shaped and (fresh.n == current.n or not state.labelings):
        return fresh
    if fresh.n != current.n:
        if current.id_column is None and fresh.id_column:
            fresh = replace(fresh, given_ids=None, id_column=None)
        fresh = fresh.take(np.array(list(map(fresh.row_of, current.ids.tolist())), np.intp))
    changed = {it.name for it in current.derivations}.difference(replaced)
    added = {k: v for k, v in current.columns.items() if k not in fresh.columns or k in changed}
    added.pop(fresh.id_column or "", None)
    fresh = replace(fresh, columns={**fresh.columns, **added}, truth=current.truth)
    return with_roles(model.recipe, fresh)
