"""`view` and `style`."""

from __future__ import annotations

from dataclasses import replace

from clang_dsl.catalog.commands.looks import PANELS
from clang_dsl.data.expressions.styles import Style
from clang_dsl.errors import CdotError, NotClusteredError, unknown
from clang_dsl.interpreter.commands.clustering.cluster import cautioned_by_view
from clang_dsl.interpreter.commands.given_tree import require_drawable, with_leaves_as_one
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State


def view(state: State, step: Step) -> State:
    if step.variant is PANELS:
        _check_panels(state, step)
    state = cautioned_by_view(with_leaves_as_one(replace(state, view=step)))
    if state.is_clustered and state.current.clustering.model:
        from clang_dsl.interpreter.commands.clustering.like import with_tree_for_view

        state = with_tree_for_view(state)
    if not step.alias:
        return state
    if not state.labelings:
        hints = ["a named view keeps the current clustering, so put it after `cluster`"]
        raise NotClusteredError("nothing is clustered yet", hints=hints)
    require_drawable(state, step)
    named = replace(state, named_views={})
    return replace(state, named_views={**state.named_views, step.alias: named})


def _check_panels(state: State, step: Step) -> None:
    from clang_dsl.views.sheet.grid import LETTERS, MOST_CELLS, cells_of

    names, span = step.values["views"], step.given["views"]
    if step.alias:
        raise CdotError(
            "panels cannot be a panel", hints=["list all the views in one `view panels`"]
        )
    if step.values["where"]:
        hints = ["give it to one view: `view scatter where (…) as a`"]
        raise CdotError("panels take no `where`", step.given["where"], hints)
    if not 0 < len(set(names)) <= len(LETTERS) or len(names) > MOST_CELLS:
        raise CdotError(
            f"a figure has 1 to {len(LETTERS)} panels, in up to {MOST_CELLS} cells", span
        )
    for name in names:
        if not state.named_views:
            raise CdotError(
                f"no view is named {name}", span, [f"name one: `view scatter as {name}`"]
            )
        if name not in state.named_views:
            raise unknown("view name", name, list(state.named_views), span)
    if across := step.options["across"]:
        cells_of(names, across)


def style(state: State, step: Step) -> State:
    added = Style(step.entry.name, step.values["where"], step.values["attributes"], step.span)
    return replace(state, styles=(*state.styles, added))
