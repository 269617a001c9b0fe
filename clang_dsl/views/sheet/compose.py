"""Lays out a title, panels, their legends and a caption, on paper of a given size."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing.caption import Captioned, caption_of, draw_caption
from clang_dsl.views.drawing.panel import Legend, Panel
from clang_dsl.views.layout.paper import MM, PAGE_WIDTH, Extent, Paper, SettingError
from clang_dsl.views.sheet import keys
from clang_dsl.views.sheet.fitting import ROUNDING, Fitting, Part
from clang_dsl.views.sheet.headings import LETTER_ROOM, draw_letter, header_of
from clang_dsl.views.sheet.settled import routed

EDGE = 3.0  # around everything, so that no stroke is cut
GUTTER = 16.0  # between panels
AIR = 7.0  # above a legend or a caption
USUAL_COLUMNS = (430.0, 640.0, 960.0, PAGE_WIDTH)  # for panels to try, when no width is given
LEAST_CAPTION = 320.0
TALLEST = 247 * MM  # the most that a journal's page holds
TALLEST_SHAPE = 1.35  # height over width, of a page that is wider than a journal's
TALLEST_PANEL = 1.1  # likewise
LEAST_ROW = 520.0  # but a narrow panel may be this high, for the sake of its names
NARROWEST = 135.0  # about 25 letters; a view that fits in less has lost all its words
WIDE = 520.0  # from this width on, a legend may stand beside a plot
LEGEND_SHARE = 0.25  # of the height
CALM_ROUNDS, MOST_ROUNDS = 4, 11
MOST_ATTEMPTS = 7  # to find a size that is large enough


def composed(parts: Sequence[Part], paper: Paper) -> tuple[Panel, list[Captioned]]:
    """The whole page, whose bounds are the paper's, and what its panels have to say."""
    for part in parts:
        part.look.painted = parts[0].look.painted
    is_open = parts[0].letter and not paper.width
    for column in USUAL_COLUMNS if is_open else USUAL_COLUMNS[-1:]:
        sheet = _Sheet(parts, paper, column)
        if not (lack := sheet.fit()):
            return sheet.assembled(), sheet.captioned()
    assert lack
    raise _too_small(parts, paper, lack)


class _Lack(NamedTuple):
    """A panel does not fit."""

    part: Part
    side: str  # "width" or "height"
    given: float  # of the paper, in points
    needed: float  # an estimate


def _too_small(parts: Sequence[Part], paper: Paper, lack: _Lack) -> SettingError:
    """The hint gives a size that has been tried."""
    part, text = lack.part, f"{paper.textsize:g} pt text"
    what = f"panel {part.letter} ({part.view})" if part.letter else f"the {part.view} view"
    message = f"a {lack.side} of {lack.given / MM:.0f} mm is too small for {what} with {text}"
    sizes: dict[str, int] = {}
    next_lack: _Lack | None = lack
    for attempt in range(1, MOST_ATTEMPTS):
        if not next_lack:
            break
        step = (next_lack.needed - next_lack.given) * attempt
        sizes[next_lack.side] = math.ceil((next_lack.given + step) / MM)
        width, height = (sizes.get(side, 0) * MM for side in ("width", "height"))
        paper = paper._replace(width=width or paper.width, height=height or paper.height)
        next_lack = _Sheet(parts, paper, USUAL_COLUMNS[-1]).fit()
    larger = " and ".join(f'{side}="{size}mm"' for side, size in sizes.items())
    hints = [f"it fits with {larger}" if not next_lack else "give it more room"]
    hints.append("or give a smaller textsize=" + ", or another across=" * bool(part.letter))
    return SettingError(lack.side, message, hints)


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
                Extent(self._cell(part).height, self.fills_height and self.rows == 1),
                uses[part.whole] > 1,
            )
            for part in parts
        ]

    def fit(self) -> _Lack | None:
        """Have the views draw until they fill their cells. Gives what is lacking, if anything."""
        for turn in range(MOST_ROUNDS):
            shared = self._shared_legends()
            panels = self._keyed_panels(shared)
            width = self._used_width(panels)
            header = header_of(self.fittings[0].canvas(), width, self.paper.scale)
            footer = self._footer(width, shared)
            taken = header.bounds.height + footer.bounds.height
            wishes = self.heights if turn else _row_wishes(self.parts, panels, self.rows)
            self._share_height(wishes, taken)
            urgency = max(turn + 1 - CALM_ROUNDS, 0)
            redrawn = turn < MOST_ROUNDS - 1 and [
                fitting.adjust(panel.bounds.width, panel.bounds.height, urgency)
                for fitting, panel in zip(self.fittings, panels, strict=True)
            ]
            if not (redrawn and any(redrawn)):
                break
        if any(map(self._lack, self.parts, panels)):  # a row may have outgrown its first wish
            wishes = _row_wishes(self.parts, panels, self.rows)
            self._share_height(list(map(max, self.heights, wishes)), taken)
        return next(filter(None, map(self._lack, self.parts, panels)), None)

    def _first_row_height(self) -> float:
        """The most that a view may wish for."""
        if self.rows == 1 and (self.is_single or self.fills_height):
            return self.height
        return min(self.height, max(TALLEST_PANEL * self.width / self.columns, LEAST_ROW))

    def _cell(self, part: Part) -> Box:
        """The room of a panel, under its letter, with the first row's top at 0."""
        rows, columns = part.cells
        pitch = (self.width + GUTTER) / self.columns
        tops = [0, *accumulate(-height - GUTTER for height in self.heights)]
        top = tops[rows.start] - (LETTER_ROOM if part.letter else 0)
        right = columns.stop * pitch - GUTTER
        return Box(columns.start * pitch, tops[rows.stop] + GUTTER, right, top)

    def _share_height(self, wishes: Sequence[float], taken: float) -> None:
        """Give the rows what the title and the footer leave, and tell the views."""
        free = self.height - taken - GUTTER * (self.rows - 1)
        if self.is_single:
            self.heights = [free]
        else:
            stretch = max(free, 1) / sum(wishes)
            self.heights = [
                it * (stretch if self.fills_height else min(stretch, 1)) for it in wishes
            ]
        for fitting in self.fittings:
            fitting.room.vertical.limit = self._cell(fitting.part).height
            fitting.room.vertical.exact = self.fills_height or not self.is_single

    def _used_width(self, panels: Sequence[Panel]) -> float:
        needed = max(panels[0].bounds.width, LEAST_CAPTION)
        return self.width if self.fills_width or needed > self.width - EDGE else needed

    def _shared_legends(self) -> dict[Hashable, Legend]:
        """Those that several panels have, or that describe clusters which they share."""
        pairs = [(it, own.part) for own in self.fittings for it in own.panel.legends]
        return {} if self.is_single else keys.shared(pairs)

    def _keyed_panels(self, shared: Mapping[Hashable, Legend]) -> list[Panel]:
        return _aligned(self.parts, [self._keyed(it, shared) for it in self.fittings])

    def _keyed(self, fitting: Fitting, shared: Mapping[Hashable, Legend]) -> Panel:
        """A view's panel with the legends that are its alone."""
        panel, room, canvas = fitting.panel, fitting.room, fitting.canvas()
        own = [
            legend
            for legend in panel.legends
            if keys.identity(legend, fitting.part.whole) not in shared
        ]
        canvas.include(panel)
        drawn = panel.bounds
        if room.width >= WIDE and any(legend.is_column for legend in own):
            keys.beside(canvas, own, drawn.right + 14, drawn.top, drawn.height)
        elif own:
            width = room.width if self.fills_width else max(drawn.width, LEAST_CAPTION)
            width, height = min(width, room.width), LEGEND_SHARE * room.height
            keys.below(canvas, own, Box.below(drawn.left, drawn.bottom - AIR, width, height))
        return panel._replace(items=canvas.items, bounds=canvas.bounds)

    def _footer(self, width: float, shared: Mapping[Hashable, Legend]) -> Panel:
        """The shared legends and the caption, below y = 0."""
        canvas = self.fittings[0].canvas()
        canvas.cover(Box(0, 0, width, 0))
        is_plain = len({part.whole for part in self.parts}) == 1  # whose clusters a legend means
        blocks = [it._replace(letters="") if is_plain else it for it in shared.values()]
        keys.below(canvas, blocks, Box.below(0, -AIR, width, LEGEND_SHARE * self.height))
        draw_caption(
            canvas, caption_of(self.captioned(), canvas.look), 0, canvas.bounds.bottom - AIR, width
        )
        return Panel(canvas.items, canvas.bounds, "")

    def captioned(self) -> list[Captioned]:
        return [Captioned(it.part.whole, it.panel.notes, it.part.letter) for it in self.fittings]

    def _lack(self, part: Part, panel: Panel) -> _Lack | None:
        cell, drawn, scale = self._cell(part), panel.bounds, self.paper.scale
        for side, whole, over, shares in (
            ("width", self.width, max(drawn.width, NARROWEST) - cell.width, self.columns),
            ("height", self.height, drawn.height - cell.height, self.rows),
        ):
            if over > ROUNDING:
                given = scale * (whole + 2 * EDGE)
                return _Lack(part, side, given, given + scale * over * shares)
        return None

    def assembled(self) -> Panel:
        for fitting in self.fittings:  # before the legends, whose close-set words would stop it
            fitting.panel = routed(fitting.panel, fitting.part.look)
        shared = self._shared_legends()
        panels = self._keyed_panels(shared)
        width = self._used_width(panels)
        header = header_of(self.fittings[0].canvas(), width, self.paper.scale)
        footer = self._footer(width, shared)
        canvas = self.fittings[0].canvas()
        if not self.fills_height:  # no row is higher than what was drawn in it
            wishes = _row_wishes(self.parts, panels, self.rows)
            self.heights = wishes if sum(wishes) <= sum(self.heights) + ROUNDING else self.heights
        is_title_below = canvas.look.graph.get("labelloc", "t").startswith("b")
        top = 0.0 if is_title_below else -header.bounds.height
        for part, panel in zip(self.parts, panels, strict=True):
            cell, drawn = self._cell(part).moved(0, top), panel.bounds
            spare = max(width - drawn.width, 0) / 2 if self.is_single else 0
            canvas.include(panel, (cell.left + spare - drawn.left, cell.top - drawn.top))
            draw_letter(canvas, part.letter, cell.left, cell.top)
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


def _row_wishes(parts: Sequence[Part], panels: Sequence[Panel], count: int) -> list[float]:
    """Each row would like the height of its tallest panel. One that spans rows comes last."""
    wishes = [1.0] * count
    for part, panel in sorted(
        zip(parts, panels, strict=True), key=lambda it: len(it[0].cells.rows)
    ):
        rows = part.cells.rows
        needed = panel.bounds.height + LETTER_ROOM * bool(part.letter)
        has = sum(wishes[row] + GUTTER for row in rows) - GUTTER
        for row in rows:
            wishes[row] += max(needed - has, 0) / len(rows)
    return wishes


def _aligned(parts: Sequence[Part], panels: Sequence[Panel]) -> list[Panel]:
    """Widen the margins of plots, so that those in a row or a column share their edges."""
    aligned = list(panels)
    for side in range(4):  # left, bottom, right, top
        line = [part.cells.rows if side % 2 else part.cells.columns for part in parts]
        margins = {n: it.bounds[side] - it.plot[side] for n, it in enumerate(panels) if it.plot}
        for index, own in margins.items():
            widest = max((it for n, it in margins.items() if line[n] == line[index]), key=abs)
            if abs(widest - own) < 4 * GUTTER:
                edges = list(aligned[index].bounds)
                edges[side] += widest - own
                aligned[index] = aligned[index]._replace(bounds=Box(*edges))
    return aligned
