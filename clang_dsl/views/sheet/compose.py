"""Lays out a title, panels, their legends and a caption, on paper of a given size."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate

from clang_dsl.errors import CdotError
from clang_dsl.render.geometry import Box
from clang_dsl.render.items import Text
from clang_dsl.syntax.text import Attributes, DotText, Html
from clang_dsl.views.drawing.caption import Captioned, caption_of, draw_caption
from clang_dsl.views.drawing.panel import Legend, Panel
from clang_dsl.views.layout.measure import label_text, node_size, numeric
from clang_dsl.views.layout.paper import MM, PAGE_WIDTH, Extent, Paper
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.sheet import keys
from clang_dsl.views.sheet.fitting import ROUNDING, Fitting, Part
from clang_dsl.views.sheet.settled import routed

EDGE = 3.0  # around everything, so that no stroke is cut
GUTTER = 16.0  # between panels
AIR = 7.0  # above a legend or a caption
LETTER_SIZE = SMALL_SIZE * 8 / 7  # Nature's: 8 pt beside text of 7
LETTER_ROOM = 14.0
USUAL_COLUMNS = (430.0, 640.0, 960.0, PAGE_WIDTH)  # for panels to try, when no width is given
LEAST_CAPTION = 320.0
TALLEST = 247 * MM  # the most that a journal's page holds
TALLEST_SHAPE = 1.35  # height over width, of a page that is wider than a journal's
TALLEST_PANEL = 1.1  # likewise
LEAST_ROW = 330.0  # but a narrow panel may be this high
WIDE = 520.0  # from this width on, a legend may stand beside a plot
SIGNS = ("ring", "centre", "line", "dashed")
LEGEND_SHARE = 0.25  # of the height
CALM_ROUNDS, MOST_ROUNDS = 4, 11


def composed(parts: Sequence[Part], paper: Paper) -> tuple[Panel, list[Captioned]]:
    """The whole page, whose bounds are the paper's, and what its panels have to say."""
    if parts[0].letter and not paper.width:
        for column in USUAL_COLUMNS[:-1]:
            with suppress(_TooSmallError):
                return _Sheet(parts, paper, column).finished()
    return _Sheet(parts, paper, USUAL_COLUMNS[-1]).finished()


class _TooSmallError(CdotError):
    pass


class _Sheet:
    """Its top left corner, within the edge, is (0, 0)."""

    def __init__(self, parts: Sequence[Part], paper: Paper, column: float) -> None:
        self.parts, self.paper = parts, paper
        self.is_single = not parts[0].letter
        self.rows = max(part.cells.rows.stop for part in parts)
        self.columns = max(part.cells.columns.stop for part in parts)
        usual = PAGE_WIDTH if self.is_single else column * self.columns
        self.width = paper.width / paper.scale - 2 * EDGE if paper.width else usual
        self.fills_width = (paper.exact and bool(paper.width)) or not self.is_single
        tallest = max(TALLEST, TALLEST_SHAPE * paper.width) if paper.width else math.inf
        self.height = (paper.height or tallest) / paper.scale - 2 * EDGE
        self.fills_height = paper.exact and bool(paper.height)
        self.heights = [self._first_row_height()] * self.rows
        uses = Counter(part.whole for part in parts)
        self.fittings = [
            Fitting(
                part,
                Extent(self._cell(part).width, self.fills_width),
                Extent(self._cell(part).height, self.fills_height),
                uses[part.whole] > 1,
            )
            for part in parts
        ]

    def finished(self) -> tuple[Panel, list[Captioned]]:
        for turn in range(MOST_ROUNDS):
            shared = self._shared_legends()
            panels = self._keyed_panels(shared)
            width = self._used_width(panels)
            header, footer = self._header(width), self._footer(width, shared)
            self._share_height(panels, header.bounds.height + footer.bounds.height, turn)
            urgency = max(turn + 1 - CALM_ROUNDS, 0)
            redrawn = turn < MOST_ROUNDS - 1 and [
                fitting.adjust(panel.bounds.width, panel.bounds.height, urgency)
                for fitting, panel in zip(self.fittings, panels, strict=True)
            ]
            if not (redrawn and any(redrawn)):
                break
        for part, panel in zip(self.parts, panels, strict=True):
            self._check(part, panel)
        if len(panels) > 1:
            for fitting in self.fittings:
                fitting.panel = routed(fitting.panel, fitting.part.look)
            panels = self._keyed_panels(shared)
        return self._assembled(header, panels, footer, width), self.captioned()

    def _first_row_height(self) -> float:
        share = (self.height + GUTTER) / self.rows - GUTTER
        if self.is_single or self.fills_height:
            return share
        return min(share, max(TALLEST_PANEL * self.width / self.columns, LEAST_ROW))

    def _cell(self, part: Part) -> Box:
        """The room of a panel, under its letter, with the first row's top at 0."""
        rows, columns = part.cells
        pitch = (self.width + GUTTER) / self.columns
        tops = [0, *accumulate(-height - GUTTER for height in self.heights)]
        top = tops[rows.start] - (LETTER_ROOM if part.letter else 0)
        right = columns.stop * pitch - GUTTER
        return Box(columns.start * pitch, tops[rows.stop] + GUTTER, right, top)

    def _share_height(self, panels: Sequence[Panel], taken: float, turn: int) -> None:
        """Give the rows what the title and the footer leave, and tell the views."""
        free = self.height - taken - GUTTER * (self.rows - 1)
        if self.is_single or self.fills_height:
            self.heights = [free / self.rows] * self.rows
        else:
            if turn == 0:  # each row gets what its tallest panel would like
                wishes = [0.0] * self.rows
                for part, panel in zip(self.parts, panels, strict=True):
                    for row in part.cells.rows:
                        wish = (panel.bounds.height + LETTER_ROOM) / len(part.cells.rows)
                        wishes[row] = max(wishes[row], wish)
                self.heights = wishes
            shrink = min(free / sum(self.heights), 1)
            self.heights = [height * shrink for height in self.heights]
        for fitting in self.fittings:
            fitting.room.vertical.limit = self._cell(fitting.part).height
            fitting.room.vertical.exact = self.fills_height or not self.is_single

    def _used_width(self, panels: Sequence[Panel]) -> float:
        if self.fills_width:
            return self.width
        return min(max(panels[0].bounds.width, LEAST_CAPTION), self.width)

    def _shared_legends(self) -> dict[Hashable, Legend]:
        """Those that several panels have, or that describe clusters which they share."""
        found: dict[Hashable, list[Legend]] = {}
        for fitting in self.fittings:
            for legend in fitting.panel.legends:
                found.setdefault(_identity(legend, fitting.part), []).append(legend)
        return {
            key: _merged(alike)
            for key, alike in found.items()
            if len(alike) > 1 and not self.is_single
        }

    def _keyed_panels(self, shared: Mapping[Hashable, Legend]) -> list[Panel]:
        return _aligned(self.parts, [self._keyed(it, shared) for it in self.fittings])

    def _keyed(self, fitting: Fitting, shared: Mapping[Hashable, Legend]) -> Panel:
        """A view's panel with the legends that are its alone."""
        panel, room, canvas = fitting.panel, fitting.room, fitting.canvas()
        own = [legend for legend in panel.legends if _identity(legend, fitting.part) not in shared]
        canvas.include(panel)
        drawn = panel.bounds
        if room.width >= WIDE and any(legend.is_column for legend in own):
            keys.beside(canvas, own, drawn.right + 14, drawn.top, drawn.height)
        elif own:
            width = room.width if self.fills_width else max(drawn.width, LEAST_CAPTION)
            width, height = min(width, room.width), LEGEND_SHARE * room.height
            keys.below(canvas, own, Box.below(drawn.left, drawn.bottom - AIR, width, height))
        return panel._replace(items=canvas.items, bounds=canvas.bounds)

    def _header(self, width: float) -> Panel:
        """The graph's `label`, above y = 0."""
        canvas = self.fittings[0].canvas()
        graph = canvas.look.graph
        if label := graph.get("label"):
            size = numeric(graph, "fontsize", 0) / self.paper.scale or LETTER_SIZE
            font: Attributes = {
                "fontname": canvas.font,
                "fontsize": size,
                "fontcolor": canvas.theme.ink,
            }
            if not isinstance(label, Html):
                text = label_text({"label": DotText(label)})
                label = "\n".join(canvas.wrap(text, width * SMALL_SIZE / size / 1.1, most=6))
            node = canvas.decoration({"shape": "plain"})
            node = node._replace(attributes={**node.attributes, **font, "label": label})
            wide, tall = node_size(node)
            x = {"l": wide / 2, "r": width - wide / 2}.get(graph.get("labeljust", ""), width / 2)
            canvas.place(node, x, tall / 2, (wide, tall))
            canvas.cover(Box(0, -AIR / 2, 0, tall + AIR / 2))
        return Panel(canvas.items, canvas.bounds, "")

    def _footer(self, width: float, shared: Mapping[Hashable, Legend]) -> Panel:
        """The shared legends and the caption, below y = 0."""
        canvas = self.fittings[0].canvas()
        canvas.cover(Box(0, 0, width, 0))
        keys.below(
            canvas, list(shared.values()), Box.below(0, -AIR, width, LEGEND_SHARE * self.height)
        )
        draw_caption(
            canvas, caption_of(self.captioned(), canvas.look), 0, canvas.bounds.bottom - AIR, width
        )
        return Panel(canvas.items, canvas.bounds, "")

    def captioned(self) -> list[Captioned]:
        return [Captioned(it.part.whole, it.panel.notes, it.part.letter) for it in self.fittings]

    def _check(self, part: Part, panel: Panel) -> None:
        cell, drawn = self._cell(part), panel.bounds
        lacks = [
            ("width", self.width, (drawn.width - cell.width) * self.columns),
            ("height", self.height, (drawn.height - cell.height) * self.rows),
        ]
        for name, has, lacking in lacks:
            if lacking > ROUNDING * max(self.rows, self.columns):
                raise _too_small(part, self.paper, name, has + 2 * EDGE, lacking)

    def _assembled(
        self, header: Panel, panels: Sequence[Panel], footer: Panel, width: float
    ) -> Panel:
        canvas = self.fittings[0].canvas()
        if self.is_single and not self.fills_height:
            self.heights = [panels[0].bounds.height]
        is_title_below = canvas.look.graph.get("labelloc", "t").startswith("b")
        top = 0.0 if is_title_below else -header.bounds.height
        for part, panel in zip(self.parts, panels, strict=True):
            cell, drawn = self._cell(part).moved(0, top), panel.bounds
            spare = max(width - drawn.width, 0) / 2 if self.is_single else 0
            canvas.include(panel, (cell.left + spare - drawn.left, cell.top - drawn.top))
            if part.letter:
                at, ink = (cell.left, cell.top + LETTER_ROOM / 2), canvas.theme.ink
                wide = canvas.width(part.letter, bold=True) * LETTER_SIZE / SMALL_SIZE
                canvas.items.append(
                    Text(at, part.letter, wide, LETTER_SIZE, canvas.font, ink, bold=True)
                )
        bottom = top - sum(self.heights) - GUTTER * (self.rows - 1)
        canvas.include(footer, (0, bottom))
        bottom -= footer.bounds.height
        canvas.include(header, (0, (bottom if is_title_below else 0) - header.bounds.top))
        bottom -= header.bounds.height if is_title_below else 0
        lettered = zip(self.parts, panels, strict=True)
        return Panel(
            canvas.items,
            Box(0, bottom, width, 0).grown(EDGE),
            " ".join(f"({p.letter}) " * bool(p.letter) + it.description for p, it in lettered),
            directed=any(panel.directed for panel in panels),
            settings={key: value for it in panels for key, value in it.settings.items()},
        )


def _identity(legend: Legend, part: Part) -> Hashable:
    if not (legend.title or legend.ramp):
        return part.whole
    return legend.title, frozenset((key.label, key.colour) for key in legend.keys), legend.ramp


def _merged(alike: Sequence[Legend]) -> Legend:
    """The fullest, which has a scatter's markers, and the others' keys to stars and lines."""
    fullest = max(alike, key=lambda it: (len(it.keys), sum(k.shape != "square" for k in it.keys)))
    signs = [key for legend in alike for key in legend.keys if key.shape in SIGNS]
    return fullest._replace(keys=list(dict.fromkeys([*fullest.keys, *signs])))


def _aligned(parts: Sequence[Part], panels: Sequence[Panel]) -> list[Panel]:
    """Widen the margins of plots, so that those in a row or a column share their edges."""
    aligned = list(panels)
    lines: list[list[int]] = [
        [part.cells.columns.start for part in parts],
        [part.cells.rows.stop for part in parts],
        [part.cells.columns.stop for part in parts],
        [part.cells.rows.start for part in parts],
    ]
    for side, line in enumerate(lines):  # left, bottom, right, top
        margins = {n: it.bounds[side] - it.plot[side] for n, it in enumerate(panels) if it.plot}
        for index, own in margins.items():
            widest = max((it for n, it in margins.items() if line[n] == line[index]), key=abs)
            if abs(widest - own) < 4 * GUTTER:
                edges = list(aligned[index].bounds)
                edges[side] += widest - own
                aligned[index] = aligned[index]._replace(bounds=Box(*edges))
    return aligned


def _too_small(part: Part, paper: Paper, side: str, has: float, lacking: float) -> CdotError:
    given, needed = has * paper.scale / MM, math.ceil((has + lacking) * paper.scale / MM)
    what = f"panel {part.letter} ({part.view})" if part.letter else f"the {part.view} view"
    message = f"a {side} of {given:.0f} mm is too small for {what} with {paper.textsize:g} pt text"
    hints = [f'it needs {side}="{needed}mm" or more, or a smaller textsize=']
    if part.letter:
        hints.append("or arrange the panels another way, with across=")
    return _TooSmallError(message, hints=hints)
