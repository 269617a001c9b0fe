"""The `annotate=` strips of a heat map, and their keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.columns import Levels, levels
from clang_dsl.data.dataset import Column, Dataset, find_column, is_text
from clang_dsl.views.heatmap.bands import Bands
from clang_dsl.views.heatmap.grid import Grid
from clang_dsl.views.heatmap.scale import clipping_note, usual_range
from clang_dsl.views.style.appearance import Key
from clang_dsl.views.style.colormaps import LEVELS, ColourMap
from clang_dsl.views.style.theme import Theme

#: The palette's slots, with dark and light ones in turn.
SLOTS = (6, 11, 13, 15, 8, 16, 10, 9, 7, 19, 14, 12, 17, 18, 1, 0, 3, 2, 4, 5)
RAMP_SLOTS = (17, 18, 10, 7, 14)  # strong enough to end a ramp
MOST_CODES = 6  # a few whole numbers that repeat are codes, not amounts
PALEST = 0.1


class Strip(NamedTuple):
    title: str
    on_rows: bool
    levels: Ints  # by band, into `colours`; -1, the last, is for missing values
    colours: Sequence[str]
    keys: Sequence[Key]
    ramp: ColourMap | None = None
    note: str = ""


def strips_of(
    dataset: Dataset, names: Sequence[str], grid: Grid, theme: Theme, taken: int
) -> list[Strip]:
    """A name that both axes have gives a strip on each. Clusters have the first `taken` slots."""
    known = {**dataset.columns, **dataset.feature_columns}
    slots, ramp_slots = cycle(sorted(SLOTS, key=lambda slot: slot < taken)), cycle(RAMP_SLOTS)
    sides = (False, dataset.feature_columns, grid.columns), (True, dataset.columns, grid.rows)
    strips = []
    for name in dict.fromkeys(find_column(name, known) for name in names):
        for on_rows, columns, bands in sides:
            if name not in columns:
                continue
            column = columns[name]
            if _is_categorical(column):
                strip = _categories(name, levels(column[bands.order]), bands, theme, slots)
            else:
                strip = _amounts(name, column, bands, theme, theme.colour(next(ramp_slots)))
            if (strip.levels < 0).any():
                strip = strip._replace(keys=[*strip.keys, Key("missing", theme.grey)])
            strips.append(strip._replace(on_rows=on_rows, colours=[*strip.colours, theme.grey]))
    return strips


def _is_categorical(column: Column) -> bool:
    if is_text(column):
        return True
    values = np.unique(column[~np.isnan(column)])
    return len(values) <= min(MOST_CODES, len(column) / 3) and (values == values.round()).all()


def _categories(
    name: str, found: Levels, bands: Bands, theme: Theme, slots: Iterator[int]
) -> Strip:
    """A strip of categories, `found` in the picture's order. The rarest may share a colour."""
    names, codes = found
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    kept = np.sort(np.argsort(-counts, kind="stable")[: len(SLOTS)])
    keys = [Key(names[code], theme.colour(next(slots))) for code in kept]
    if others := len(names) - len(kept):
        keys.append(Key(f"{others:,} other{'s' * (others > 1)}", theme.grid))
    recoded = np.full(len(names) + 1, len(kept))
    recoded[kept], recoded[-1] = np.arange(len(kept)), len(keys)
    votes = np.zeros((len(bands.sizes), len(keys) + 1), int)
    np.add.at(votes, (np.repeat(np.arange(len(votes)), bands.sizes), recoded[codes]), 1)
    commonest = votes.argmax(axis=1)
    commonest[commonest == len(keys)] = -1
    note = f"Each bin shows its commonest {name}." if bands.is_pooled else ""
    return Strip(name, True, commonest, [key.colour for key in keys], keys, note=note)


def _amounts(name: str, column: Column, bands: Bands, theme: Theme, colour: str) -> Strip:
    means = bands.means(column)
    shades = tuple(theme.tint(colour, share) for share in np.linspace(PALEST, 1, LEVELS))
    ramp = ColourMap(*usual_range(means), shades, theme.grey)
    note = clipping_note(means, ramp, f"Values of {name}")
    return Strip(name, True, ramp.levels(means), shades, [], ramp, note)
