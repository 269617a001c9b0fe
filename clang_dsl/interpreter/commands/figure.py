"""The picture that a state stands for."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from clang_dsl.catalog.commands.looks import PANELS
from clang_dsl.catalog.entries import View, load
from clang_dsl.catalog.views import VIEWS
from clang_dsl.core.arrays import Ints
from clang_dsl.data.expressions.evaluate import condition
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import CdotError, Span, at, counted, listing
from clang_dsl.interpreter.commands.given_tree import require_drawable, with_leaves_as_one
from clang_dsl.interpreter.commands.objects import dataset_of, id_meant, scope_of
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State, nothing_clustered
from clang_dsl.render import graphviz, resolution, tooltips
from clang_dsl.render.emit import emit
from clang_dsl.render.geometry import INCH
from clang_dsl.render.reads import files_named, scene_settings
from clang_dsl.render.scene import Scene
from clang_dsl.syntax.tree import Defaults
from clang_dsl.syntax.written import object_id
from clang_dsl.views.default import default_view
from clang_dsl.views.drawing.panel import GraphPanel, Panel
from clang_dsl.views.finishing import picture_of
from clang_dsl.views.layout.paper import Paper, SettingError, paper_within
from clang_dsl.views.page import page
from clang_dsl.views.style.look import Look, input_graph

if TYPE_CHECKING:
    from clang_dsl.views.sheet.fitting import Part

NARROWEST_PANEL = 235.0  # three of them fill 183 mm


def figure_of(state: State) -> Figure:
    """The figure of a state. It is drawn at most once."""
    return state.cache.setdefault("figure", Figure(state))


def _places_of(state: State, key: str) -> list[Span]:
    """Where the script sets this graph attribute."""
    settings = (it for it in state.statements if isinstance(it, Defaults) and it.kind == "graph")
    return [it.span for setting in settings for it in setting.attributes if it.name == key]


def _restyled(named: State, last: State) -> State:
    """A named view's state, with the looks that were written after it. `data` ends its styles."""
    if named.loaded is last.loaded:
        return replace(named, written=last.written, styles=last.styles)
    return replace(named, written=named.written._replace(attributes=last.written.attributes))


class Figure:
    def __init__(self, state: State) -> None:
        self._state = state = with_leaves_as_one(state)
        #: Under `view panels`, all but the picture is as if no view had been chosen.
        self._step = None if state.view and state.view.variant is PANELS else state.view

    @cached_property
    def dot(self) -> str:
        return emit(self.scene)

    def drawn(self, format: str, draw: Callable[[bytes], bytes]) -> bytes:
        """The picture in this format, which `draw` makes from DOT, at its true size."""
        picture, width = picture_of(self.scene, format, draw), self.scene.width
        kind = format.partition(":")[0].lower()
        if kind == "svg" and self._state.labelings:
            objects = {name for it in self.panels.values() for name in it.look.rows}
            return tooltips.only_for(objects, picture)
        return resolution.stamped(picture, width / INCH) if kind == "png" and width else picture

    @cached_property
    def scene(self) -> Scene:
        try:
            return self._scene()
        except SettingError as error:
            spans = _places_of(self._state, error.key) or _places_of(self._state, "size")
            error.span = spans[-1] if spans else error.span
            raise

    def _scene(self) -> Scene:
        state = self._state
        self._check_named_nodes()
        if state.view and state.view.variant is PANELS:
            return self._panelled(state.view)
        if not (state.labelings or state.ended or state.view or state.constraints):
            return self._unclustered()
        self._mention_written_boxes()
        if self.look.paper or "size" in self.look.graph:
            from clang_dsl.views.sheet.sized import cramped_paper, sized_page

            if paper := self.look.paper or cramped_paper(self.panel, self.shown, self.look):
                return sized_page([self.part], paper, state.host.say)
        return page(self.panel, self.shown, self.look, state.host.say)

    @cached_property
    def panel(self) -> Panel | GraphPanel:
        """What the view draws, before it is put on a page."""
        return self._draw()

    @property
    def part(self) -> Part:
        """The view, for a page that will have it drawn to size."""
        from clang_dsl.views.sheet.fitting import Part

        whole = self._state.current.clustering
        return Part(self._draw, self.shown, whole, self.look, self.view.name)

    @cached_property
    def panels(self) -> dict[str, Figure]:
        """The figure of each panel, by its letter. A single view has no letter."""
        state = self._state
        if state.view is None or self._step:
            return {"": self}
        from clang_dsl.views.sheet.grid import LETTERS

        named = [state.named_views[name] for name in dict.fromkeys(state.view.values["views"])]
        return {
            letter: Figure(_restyled(it, state)) for letter, it in zip(LETTERS, named, strict=False)
        }

    def _panelled(self, step: Step) -> Scene:
        from clang_dsl.views.sheet.grid import cells_of, usual_across
        from clang_dsl.views.sheet.sized import sized_page

        names, figures = step.values["views"], self.panels
        paper = figures["a"].look.paper
        if not paper and (size := self._state.written.attributes.get("size")):
            paper = paper_within(size)
        paper = paper or Paper()
        most = (paper.width or math.inf) / paper.scale / NARROWEST_PANEL
        cells = cells_of(names, step.options["across"] or usual_across(len(names), most))
        parts = []
        for (letter, figure), own in zip(figures.items(), cells.values(), strict=True):
            with at(figure._step and figure._step.span):
                parts.append(figure.part._replace(cells=own, letter=letter))
        return sized_page(parts, paper, self._state.host.say)

    def _draw(self) -> Panel | GraphPanel:
        with at(self._step and self._step.span):
            return load(self.view.run)(self.shown, self.look, **self.options)

    def _lay_out(self, scene: Scene) -> bytes:
        host, home = self._state.host, self._state.home
        for name in set(files_named(scene_settings(scene))) if host.root else ():
            host.admit(home / name)
        return graphviz.render(emit(scene).encode(), "json0", folder=home, warn=host.say)

    def _mention_written_boxes(self) -> None:
        state = self._state
        written = [state.written, input_graph(self.shown.dataset)][: 2 if state.loaded else 1]
        if boxes := [it.name or "" for g in written for it in g.subgraphs if it.is_box]:
            state.host.say(f"the clusters replace the written boxes: {listing(boxes)}")

    @cached_property
    def look(self) -> Look:
        state = self._state
        return Look(
            self.shown,
            state.written,
            state.styles,
            scope_of(state).take(self._rows),
            script_is_data=state.loaded is None,
            labelings=list(state.labelings),
            lay_out=self._lay_out,
        )

    @cached_property
    def view(self) -> View:
        step = self._step
        if step is None:
            return VIEWS[default_view(self._state.current.clustering)]
        assert isinstance(step.variant, View)
        require_drawable(self._state, step)
        return step.variant

    @cached_property
    def places(self) -> np.ndarray:
        """Each object's place in the picture, from 1; NaN if it is not there."""
        shown = self.shown
        order = load(self.view.order)(shown, **self.options) if self.view.order else shown.order
        places = np.full(len(self._state.current.rows), np.nan)
        places[self._rows[order]] = np.arange(1, len(order) + 1)
        return places

    @property
    def options(self) -> dict[str, Any]:
        state = self._state
        options = dict(self._step.options) if self._step else self.view.defaults()
        for name in (it.name for it in self.view.options if it.names == "id"):
            options[name] = options[name] and [id_meant(state, it) for it in options[name]]
        return options

    @cached_property
    def _rows(self) -> Ints:
        """The objects in the picture."""
        step, clustered = self._step, self._state.current.rows >= 0
        if step is None or step.values["where"] is None:
            return np.flatnonzero(clustered)
        chosen = clustered & condition(step.values["where"].term, scope_of(self._state))
        if not chosen.any():
            message = f"this shows none of the {counted(len(chosen), 'object')}"
            raise CdotError(message, step.given["where"])
        return np.flatnonzero(chosen)

    @cached_property
    def shown(self) -> Clustering:
        clustering, rows = self._state.current
        if len(self._rows) == clustering.dataset.n:
            return clustering
        from clang_dsl.data.results.selection import Selection

        return Selection(clustering, rows[self._rows])

    def _unclustered(self) -> Scene:
        """A graph can be kept and styled without clustering it."""
        state = self._state
        dataset = dataset_of(state)
        if not dataset.holds(Edges):
            raise nothing_clustered()
        from clang_dsl.views.plain import draw

        is_data, objects = state.loaded is None, scope_of(state)
        return draw(dataset, state.written, state.styles, objects, is_data, state.host.say)

    def _check_named_nodes(self) -> None:
        """Beside `data`, a written node styles the object of that id, so there must be one."""
        state = self._state
        if not (state.loaded and state.geometry):
            return
        dataset, loaded = state.geometry.dataset, (state.all_ids or state.geometry).dataset
        for place, (name, node) in enumerate(state.written.nodes.items()):
            identity = object_id(name)
            try:
                with at(node.span):
                    (dataset if identity in dataset.rows_by_id else loaded).row_of(identity)
            except CdotError as error:
                if place >= state.earlier_nodes:
                    raise
                state.host.say(f"a node written before `data` is not drawn: {error.message}")
