"""The `annotate=` strips of a heat map, and their keys."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.columns import find_columns
from clang_dsl.data.dataset import Column, Dataset, is_text
from clang_dsl.views.heatmap.bands import Bands
from clang_dsl.views.style.appearance import Key
from clang_dsl.views.style.colormaps import LEVELS, ColourMap
from clang_dsl.views.style.colour_range import clipping_note, usual_range
from clang_dsl.views.style.colouring import Colouring
from clang_dsl.views.style.theme import Theme

RAMP_SLOTS = (17, 10, 7, 14, 6)  # strong enough to end a ramp
PALEST = 0.1


class Strip(NamedTuple):
    title: str
    on_rows: bool
    levels: Ints  # into `colours`, by place in the order; for amounts, by band
    colours: Sequence[str]
    keys: Sequence[Key]
    ramp: ColourMap | None = None
    note: str = ""


def strips_of(
    dataset: Dataset,
    names: Sequence[str],
    rows: Bands,
    columns: Bands | None,
    theme: Theme,
    colouring: Colouring,
) -> list[Strip]:
    """A name that both axes have gives a strip on each. A tree has no `columns`."""
    known = {**(dataset.feature_columns if columns else {}), **dataset.columns}
    amounts = [name for name, cells in known.items() if not is_text(cells)]
    sides = (False, dataset.feature_columns, columns), (True, dataset.columns, rows)
    strips = []
    for name in dict.fromkeys(find_columns(names, known)):
        for on_rows, table, bands in sides:
            if name not in table or bands is None:
                continue
            if colouring.is_categorical(name, table[name], on_rows):
                keys, codes = colouring.categories(name, table[name][bands.order], on_rows)
                note = "In a strip, each bin is split by its categories' shares." * bands.is_pooled
                colours = [key.colour for key in keys]
                strips.append(Strip(name, on_rows, codes, colours, keys, note=note))
            else:
                place = amounts.index(name) if name in amounts else 0
                colour = theme.colour(RAMP_SLOTS[place % len(RAMP_SLOTS)])
                strip = _amounts(name, table[name], bands, theme, colour)
                strips.append(strip._replace(on_rows=on_rows))
    return strips


def _amounts(name: str, column: Column, bands: Bands, theme: Theme, colour: str) -> Strip:
    means = bands.means(column)
    shades = tuple(theme.tint(colour, share) for share in np.linspace(PALEST, 1, LEVELS))
    ramp = ColourMap(*usual_range(means), shades, theme.grey)
    notes = f"Each bin shows its mean {name}." * bands.is_pooled
    notes = f"{notes} {clipping_note(means, ramp, f'Values of {name}')}".strip()
    keys = [Key("missing", theme.grey)] if np.isnan(means).any() else []
    return Strip(name, True, ramp.levels(means), [*shades, theme.grey], keys, ramp, notes)
