"""What a view returns: a figure that has no caption or page yet."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box
from clang_dsl.render.items import Item
from clang_dsl.render.scene import PLAIN, Scene
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.style.appearance import Key
from clang_dsl.views.style.colormaps import ColourMap


class Legend(NamedTuple):
    """Keys or a colour bar that a view leaves to the page. Keys with no title are the clusters'."""

    title: str
    keys: Sequence[Key] = ()
    ramp: ColourMap | None = None
    is_column: bool = False  # whether it is best beside the plot
    letters: str = ""  # of the panels that share it


class Panel(NamedTuple):
    """A figure in which the view has placed everything."""

    items: Sequence[Item]
    bounds: Box
    description: str  # one sentence, for alt text
    notes: Sequence[str] = ()  # the sentences of the caption
    directed: bool = False
    settings: Attributes = PLAIN  # graph attributes that it needs, such as `splines`
    legends: Sequence[Legend] = ()
    plot: Box | None = None  # the area between its axes, by which panels are aligned


class GraphPanel(NamedTuple):
    """A figure that Graphviz will lay out, so that nothing has a place yet."""

    graph: Scene
    description: str
    notes: Sequence[str] = ()
    keys: Sequence[Key] = ()  # of its legend


def caption_notes(clustering: Clustering, notes: Sequence[str]) -> list[str]:
    """The notes that are not empty, and those that count the objects which are not shown."""

    def not_shown(count: int, noun: str, which: str = "") -> str:
        return f"{counted(count, noun)}{which} {'is' if count == 1 else 'are'} not shown."

    empty = clustering.whole.hidden
    notes = [*notes, not_shown(empty, "object", " with no values") if empty else ""]
    if others := clustering.hidden - empty:  # by `view … where`
        notes.append(f"{not_shown(others, 'other object')} Counts are of those shown.")
    return list(filter(None, notes))
