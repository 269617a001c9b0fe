"""The colours of columns and their categories, with `colors=`, `colormap=` and `limits=` applied.

A category's colour follows from the whole table, never from what else is drawn.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.catalog.colormaps import COLORMAP_NAMES, REVERSED
from clang_dsl.core.arrays import Ints, Rows
from clang_dsl.data.columns import levels
from clang_dsl.data.dataset import Column, is_text
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import CdotError, counted, unknown
from clang_dsl.views.style.appearance import Key
from clang_dsl.views.style.colormaps import ColourMap, named_stops, through
from clang_dsl.views.style.colour_range import clipping_note, colours_for
from clang_dsl.views.style.theme import CATEGORIES, Theme, as_hex

MOST_CODES = 6  # a few whole numbers that repeat are codes, not amounts

Colours = Sequence[str] | Mapping[str, str]


class Categories(NamedTuple):
    keys: list[Key]  # of those that are drawn; the last may be for the rarest, or for gaps
    codes: Ints  # for each value, its place in `keys`


class ColumnColours(NamedTuple):
    title: str
    colours: list[str]  # for each value
    keys: list[Key]
    ramp: ColourMap | None = None  # for numbers
    note: str = ""


class Colouring:
    """Ask for every column's `categories` first. What is left of `colors=` is for the clusters."""

    def __init__(
        self,
        clustering: Clustering,
        theme: Theme,
        colors: Colours | None = None,
        colormap: Sequence[str] | None = None,
        limits: Sequence[float] | None = None,
        *,
        painted: dict[str, dict[str, str]] | None = None,
    ) -> None:
        self._painted = {} if painted is None else painted  # see `Look.painted`
        self._whole = clustering.whole
        self._theme = theme
        self._named = {}
        self._listed = []
        if isinstance(colors, Mapping):
            self._named = {name: _checked(colour) for name, colour in colors.items()}
        elif colors:
            self._listed = list(map(_checked, colors))
        self._stops = _stops(colormap) if colormap else None
        self._limits = limits
        self._seen: list[str] = []  # the categories so far

    def ramp(self, usual: ColourMap) -> ColourMap:
        """The view's own colour bar, as the user changed it."""
        low, high = self._limits or (usual.low, usual.high)
        if self._stops:
            return through(self._stops, self._theme, low, high)
        if usual.is_diverging and self._limits:  # 0 must keep the middle colour
            reach = max(-low, high)
            shades = usual._replace(low=-reach, high=reach)
            colours = shades.paint(np.linspace(low, high, len(usual.colours)))
            return usual._replace(low=low, high=high, colours=tuple(colours))
        return usual._replace(low=low, high=high)

    def column(self, name: str, cells: Column, rows: Rows = slice(None)) -> ColumnColours:
        """A colour for each object, or for some `rows`, by one of the objects' columns."""
        is_chosen = bool(self._stops or self._limits)  # then even a few whole numbers are amounts
        if is_text(cells) or (self.is_categorical(name, cells) and not is_chosen):
            keys, codes = self.categories(name, cells)
            codes = codes[rows]
            return ColumnColours(name, [keys[code].colour for code in codes.tolist()], keys)
        ramp = self.ramp(colours_for(self._all_of(name, cells, True), self._theme))
        keys = [Key("missing", ramp.missing)] if np.isnan(cells).any() else []
        note = clipping_note(cells, ramp, f"Values of {name}")
        return ColumnColours(name, ramp.paint(cells[rows]).tolist(), keys, ramp, note)

    def is_categorical(self, name: str, cells: Column, on_rows: bool = True) -> bool:
        return _is_categorical(self._all_of(name, cells, on_rows))

    def categories(self, name: str, cells: Column, on_rows: bool = True) -> Categories:
        """`cells` are the column's values for what is drawn."""
        theme, shown = self._theme, levels(cells)
        names, codes = levels(self._all_of(name, cells, on_rows))
        counts = np.bincount(codes[codes >= 0], minlength=len(names))
        wanted = np.array([name in self._named for name in names], bool)
        most = max(len(CATEGORIES), wanted.sum(), min(len(names), len(self._listed)))
        kept = [names[code] for code in np.sort(np.lexsort((-counts, ~wanted))[:most])]
        first = self._colours_before(name, on_rows)
        places = list(range(len(kept)))
        if name not in self._columns(on_rows) and all(map(str.isdigit, kept)):
            kept.sort(key=int)  # a named clustering, of which some clusters may be hidden
            places = [int(it) - 1 for it in kept]
        painted = self._painted.setdefault(name, {})
        usual = self._agreeing(painted, kept, [theme.category(first + at) for at in places])
        colours = dict(zip(kept, self._chosen(kept, usual), strict=True))
        painted.update(colours | painted)
        self._seen += kept

        drawn = set(shown.names)
        keys = [Key(it, colour) for it, colour in colours.items() if it in drawn]
        place = {key.label: at for at, key in enumerate(keys)}
        recoded = [place.get(it, len(keys)) for it in shown.names]
        if others := len(drawn) - len(keys):
            keys.append(Key(counted(others, "other"), theme.tint(theme.rule, 0.25)))
        recoded.append(len(keys))
        if (shown.codes < 0).any():
            keys.append(Key("missing", theme.grey))
        return Categories(keys, np.array(recoded)[shown.codes])

    def clusters(self) -> dict[int, str]:
        """The colours chosen for clusters, by number. A name that fits nothing is an error."""
        whole = self._whole
        if self._listed and not self._seen:
            self._require_listed(len(whole.numbers))
            return dict(zip(whole.numbers, self._listed, strict=False))
        if not self._named:
            return {}
        numbers = {str(number): number for number in range(len(whole.sizes))}
        numbers = {name: number for name, number in numbers.items() if name not in self._seen}
        numbers |= {whole.name(number): number for number in whole.numbers}
        for name in self._named:
            if name not in numbers and name not in self._seen:
                hints = ["colors= takes the categories of a column that is drawn, and the clusters"]
                raise unknown("category", name, [*self._seen, *numbers], hints=hints)
        return {numbers[name]: it for name, it in self._named.items() if name in numbers}

    def _agreeing(
        self, painted: Mapping[str, str], names: Sequence[str], usual: Sequence[str]
    ) -> list[str]:
        """The colours that an earlier panel gave these categories. No new one takes its colours."""
        taken = set(painted.values())
        palette = map(self._theme.category, range(len(CATEGORIES)))
        free = (it for it in palette if it not in taken and it not in usual)
        return [
            painted.get(name) or (next(free, colour) if colour in taken else colour)
            for name, colour in zip(names, usual, strict=True)
        ]

    def _chosen(self, names: Sequence[str], usual: Sequence[str]) -> Sequence[str]:
        if not self._listed:
            return [self._named.get(name, it) for name, it in zip(names, usual, strict=True)]
        self._require_listed(len(self._seen) + len(names))
        return self._listed[len(self._seen) :][: len(names)]

    def _require_listed(self, count: int) -> None:
        if len(self._listed) < count:
            raise CdotError(
                f"colors= lists {counted(len(self._listed), 'colour')}, and {count} are needed",
                hints=['list more, or name those to change: colors=[liver="#b2182b"]'],
            )

    def _columns(self, on_rows: bool) -> Mapping[str, Column]:
        return self._whole.dataset.columns if on_rows else self._whole.dataset.feature_columns

    def _all_of(self, name: str, cells: Column, on_rows: bool) -> Column:
        return self._columns(on_rows).get(name, cells)

    def _colours_before(self, name: str, on_rows: bool) -> int:
        """Each column of categories takes the next few colours, whether or not it is drawn."""
        taken, features = 0, set(self._whole.dataset.features)
        for side in (False, True):
            for other, cells in self._columns(side).items():
                if (other, side) == (name, on_rows):
                    return taken
                if not (side and other in features) and _is_categorical(cells):
                    taken += min(len(levels(cells).names), len(CATEGORIES))
        return taken


def _is_categorical(column: Column) -> bool:
    if is_text(column):
        return True
    values = np.unique(column[~np.isnan(column)])
    return len(values) <= min(MOST_CODES, len(column) / 3) and (values == values.round()).all()


def _checked(colour: str) -> str:
    if found := as_hex(colour):
        return found
    hints = ['write a colour as "#b2182b", or by its name on the web, such as firebrick']
    raise CdotError(f'"{colour}" is not a colour', hints=hints)


def _stops(colormap: Sequence[str]) -> list[str]:
    if len(colormap) > 1:
        return list(map(_checked, colormap))
    name = next((it for it in COLORMAP_NAMES if it.lower() == colormap[0].lower()), None)
    if name is None:
        hints = ['or list two or more colours: colormap=[white, "#b2182b"]']
        raise unknown("colormap", colormap[0], COLORMAP_NAMES, hints=hints)
    return named_stops(name.removesuffix(REVERSED))[:: -1 if name.endswith(REVERSED) else 1]
