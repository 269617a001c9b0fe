"""The colours, titles and tooltips of clusters and their members: the same in every view."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render import escape
from clang_dsl.render.scene import Node
from clang_dsl.syntax.text import Attributes, Html
from clang_dsl.views.layout.measure import BOXES, SLACK, label_text
from clang_dsl.views.layout.text import SMALL_SIZE, TEXT_SIZE, TITLE_SIZE, elide, text_width, wrap
from clang_dsl.views.style.look import Look
from clang_dsl.views.style.theme import font_of, marker, theme_of

MOST_DETAILED = 20  # a legend of more clusters has no room for what sets them apart
TABLE_MARGINS = 4.0


class Key(NamedTuple):
    """One line of a legend. `shape` is a marker, or `ring`, `centre`, `line` or `dashed`."""

    label: str
    colour: str
    shape: str = "square"
    aside: str = ""  # follows the label, muted: "n = 50"
    detail: str = ""  # smaller, under the label; dropped when room is short


class Title(NamedTuple):
    name: str  # "Cluster 2", a given name, or the label from `style clusters`
    size: str  # "n = 50"; this and `top` are empty under a styled label
    top: str  # what sets the cluster apart


class Appearance:
    """Clusters go by their numbers. `style clusters [color=…, label=…]` is honoured throughout."""

    def __init__(
        self, clustering: Clustering, look: Look, chosen: Mapping[int, str] | None = None
    ) -> None:
        """`chosen` are colours by cluster number, from a view's `colors=`."""
        self.clustering = clustering
        self.look = look
        self.theme = theme_of(look)
        self.font = font_of(look)
        #: The clusters that have members, with cluster 0 last.
        self.numbers = clustering.numbers + ([0] if clustering.sizes[0] else [])
        self._colours = dict(chosen or {})

    def colour(self, number: int) -> str:
        if number not in self._colours:
            if number < len(self.clustering.sizes):
                styled = self.look.cluster(number, {}).get("color")
                slot = self.clustering.colour_slot(number)
            else:  # a cluster that only an earlier round had
                styled, slot = None, number - 1
            self._colours[number] = styled if isinstance(styled, str) else self.theme.colour(slot)
        return self._colours[number]

    def marker(self, number: int) -> str:
        known = number < len(self.clustering.sizes)
        return marker(self.clustering.colour_slot(number) if known else number - 1)

    def title(self, number: int, with_top: bool = True) -> Title:
        styled = self.look.cluster(number, {})
        if "label" in styled:
            return Title(label_text(styled), "", "")
        clustering = self.clustering
        top = self.look.brief(clustering.top(number)) if with_top else ""
        return Title(clustering.name(number), f"n = {clustering.sizes[number]:,}", top)

    def title_label(self, number: int, width: float, lines: int = 2) -> Html:
        """The title as a left-aligned label of at most `width`, with `top` on up to `lines`."""
        name, size, top = self.title(number, lines > 0)
        width = (width - TABLE_MARGINS) / SLACK
        room = width - text_width(f"  {size}", SMALL_SIZE, self.font)
        name = elide(name, room + 1e-6, self.look.room.font_size(TITLE_SIZE), self.font, bold=True)
        name = name.strip() or "…"
        colour = escape.html(self.theme.muted)
        muted = f'<font point-size="{SMALL_SIZE:g}" color="{colour}">'
        rows = [f"<b>{escape.html(name)}</b>" + (f"{muted}  {size}</font>" if size else "")]
        for line in wrap(top, width, SMALL_SIZE, self.font, most=lines) if top else ():
            rows.append(f"{muted}{escape.html(line or ' ')}</font>")
        cells = "".join(f'<tr><td align="left">{row}</td></tr>' for row in rows)
        air = '<tr><td height="3"></td></tr>'
        return Html(f'<table border="0" cellpadding="1" cellspacing="0">{air}{cells}</table>')

    def box(self, number: int, width: float, lines: int = 2) -> Attributes:
        """The styled attributes of a cluster's box. `measure.label_size` gives its title's room."""
        colour, theme = self.colour(number), self.theme
        base: Attributes = {
            "label": self.title_label(number, width, lines),
            "labeljust": "l",
            "labelloc": "t",
            "fontname": self.font,
            "fontsize": TITLE_SIZE,
            "fontcolor": theme.ink,
            "style": "filled,rounded",
            "color": colour,
            "fillcolor": theme.tint(colour, 0.07),
            "tooltip": self.summary(number),
        }
        return self.look.cluster(number, base)

    def member(self, row: int) -> dict[str, str | float]:
        """The base attributes, for `look.node`, of an object drawn as its name in a small box."""
        colour = self.colour(int(self.clustering.labels[row]))
        return {
            "shape": "box",
            "style": "filled,rounded",
            "color": self.theme.tint(colour, 0.55),
            "fillcolor": self.theme.tint(colour, 0.22),
            "penwidth": 0.75,
            "fontname": self.font,
            "fontsize": TEXT_SIZE,
            "fontcolor": self.theme.ink,
            "margin": "0.08,0.03",
            "width": 0.3,
            "height": 0.26,
            "tooltip": self.tooltip(row),
        }

    def member_node(self, row: int, base: Attributes) -> Node:
        """`look.node`, except that a shape which the user chose keeps its sharp corners."""
        name, attributes = self.look.node(row, base)
        if attributes["style"] is base["style"] and attributes["shape"] is not base["shape"]:
            attributes = {**attributes, "style": "filled"}
        return Node(name, attributes)

    def keys(self, markers: bool = False, with_top: bool = True) -> list[Key]:
        """A legend's keys, one for each cluster: squares, or the markers of a scatter."""
        keys = []
        for number in self.numbers:
            name, size, top = self.title(number, with_top and len(self.numbers) <= MOST_DETAILED)
            shape = self.look.node_defaults.get("shape", self.marker(number))
            shape = shape if markers and shape not in BOXES else "square"
            keys.append(Key(name, self.colour(number), shape, size, top))
        return keys

    def identity(self, row: int) -> str:
        """The object's id."""
        ids = self.clustering.dataset.given_ids
        return str(row + 1) if ids is None else str(ids[row])

    def tooltip(self, row: int) -> str:
        """`Peter: Cluster 2`, with the membership if the clustering is fuzzy."""
        clustering = self.clustering
        number = int(clustering.labels[row])
        prefix = "" if clustering.dataset.has_ids else "row "
        text = f"{prefix}{self.identity(row)}: {clustering.name(number)}"
        if number and clustering.fit.memberships is not None:
            text += f" ({clustering.fit.memberships[row, number - 1]:.0%})"
        return text

    def summary(self, number: int) -> str:
        """A cluster's tooltip."""
        clustering = self.clustering
        text = f"{clustering.name(number)}: {counted(int(clustering.sizes[number]), 'object')}"
        return f"{text}; {top}" if (top := clustering.top(number)) else text

    def subject(self) -> str:
        """`150 objects in 3 clusters`, for a panel's description."""
        clustering = self.clustering
        objects = counted(clustering.dataset.n, "object")
        clusters = counted(len(clustering.numbers), "cluster")
        return f"{objects} in {clusters}"
