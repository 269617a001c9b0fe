"""`map=geo`: latitude and longitude, in the equirectangular projection."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.dataset import is_text
from clang_dsl.data.places import coordinate_names
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.compass import are_degrees, bearing, degrees_of
from clang_dsl.errors import CdotError
from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.ticks import Scale, round_ticks
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.scatter.plane import Plane, column_plane

FARTHEST_PARALLEL = 85.0  # nearer to a pole, the meridians would close up
WIDE_STEPS = (15, 30, 45, 60, 90)  # of a graticule, past steps of 10°
WIDE_BAND = 10.0  # degrees of latitude, over which the scale changes visibly
USUAL_CUT = 40.0  # degrees that another cut must save, for the map not to end at the date line


def lies_on_earth(clustering: Clustering) -> bool:
    """Whether the objects were clustered by their latitude and longitude alone."""
    distance, dataset = clustering.geometry.distance, clustering.dataset
    return bool(distance and distance.name == "haversine") or degrees_of(dataset) is not None


def geographic_plane(clustering: Clustering) -> Plane:
    north, east = _coordinates(clustering)
    points = column_plane(clustering, east, north).points.astype(float)
    if not are_degrees(points):
        hints = [f"for other units, use x={east} y={north}"]
        raise CdotError(
            f"map=geo needs degrees, and {north} or {east} is out of range", hints=hints
        )
    south_end, north_end = np.nanmin(points[:, 1]), np.nanmax(points[:, 1])
    parallel = float(np.clip((south_end + north_end) / 2, -FARTHEST_PARALLEL, FARTHEST_PARALLEL))
    degree = math.cos(math.radians(parallel))
    points[:, 0] = degree * _unwrapped(points[:, 0])
    is_wide = north_end - south_end > WIDE_BAND
    note = f"Proportions are true at {bearing(round(parallel), 'NS')}." * bool(is_wide)
    return Plane(points, east, north, isometric=True, note=note, degree=degree)


def draw_graticule(canvas: Canvas, x: Scale, y: Scale, degree: float) -> None:
    """Meridians and parallels with their names. `degree` is one of longitude, along x."""
    area = canvas.plot = Box(x.start, y.start, x.end, y.end)
    theme, x = canvas.theme, x._replace(low=x.low / degree, high=x.high / degree)
    for value, text in _lines(x, "EW", 70).items():
        canvas.line([(x(value), area.bottom), (x(value), area.top)], theme.grid, 0.6)
        canvas.text(
            x(value), area.bottom - 9, text, anchor="middle", size=SMALL_SIZE, colour=theme.muted
        )
    for value, text in _lines(y, "NS", 55).items():
        if abs(value) <= 90:
            canvas.line([(area.left, y(value)), (area.right, y(value))], theme.grid, 0.6)
            canvas.text(
                area.left - 4, y(value), text, anchor="end", size=SMALL_SIZE, colour=theme.muted
            )
    canvas.rectangle(area, None, theme.rule)


def _coordinates(clustering: Clustering) -> tuple[str, str]:
    dataset, distance = clustering.dataset, clustering.geometry.distance
    numbers = [name for name, cells in dataset.columns.items() if not is_text(cells)]
    if names := coordinate_names(dataset.features) or coordinate_names(numbers):
        return names
    if distance and distance.name == "haversine":
        return dataset.features[0], dataset.features[1]
    raise CdotError(
        f"map=geo needs one column of latitudes and one of longitudes in {dataset.name}",
        hints=["call them lat and lon, or make them: derive lat=(north) lon=(east)"],
    )


def _unwrapped(longitudes: Floats) -> Floats:
    """The map is cut at the widest gap between the objects, which need not be the date line."""
    wrapped = (longitudes + 180) % 360 - 180
    known = np.sort(wrapped[np.isfinite(wrapped)])
    gaps = np.diff(known)
    if not len(gaps) or gaps.max() < known[0] + 360 - known[-1] + USUAL_CUT:
        return wrapped
    return np.where(wrapped <= known[gaps.argmax()], wrapped + 360, wrapped)


def _lines(scale: Scale, sides: str, spacing: float) -> Mapping[float, str]:
    count = abs(scale.end - scale.start) / spacing
    values = round_ticks(scale.low, scale.high, count * 0.8)
    if len(values) > 1 and values[1] - values[0] > 10:
        least = (scale.high - scale.low) / count * 0.8
        step = next((it for it in WIDE_STEPS if it >= least), 180)
        values = [
            step * it for it in range(math.ceil(scale.low / step), int(scale.high // step) + 1)
        ]
    return {value: bearing(value, sides) for value in values}
