"""Whether a table's columns are points along one line: years, dates, hours, doses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import dense
from clang_dsl.data.dataset import Dataset

FEWEST = 3
YEARS = range(1700, 2201)
#: In seconds. `m` may be minutes or months, so it is among the other words.
DURATIONS = {
    **dict.fromkeys(("sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours", "hpi", "hpf"), 3600),
    **dict.fromkeys(("d", "day", "days", "dpi", "dpf"), 86_400),
    **dict.fromkeys(("w", "wk", "wks", "week", "weeks"), 604_800),
    **dict.fromkeys(("mo", "month", "months"), 2_629_800),
    **dict.fromkeys(("y", "yr", "yrs", "year", "years"), 31_557_600),
}
OTHER_UNITS = frozenset(
    "t m tp time timepoint zt ct age visit quarter period lag dose ms nm um µm mm cm mg hz".split()
)
NUMBERED = r"(\D*?)((?:(?<!\w)-)?\d+(?:\.\d+)?)(\D*)"
QUARTER = r"(?i)(?P<year>\d{4})\W?q(?P<part>[1-4])|q(?P<p>[1-4])\W?(?P<y>\d{4})"
#: Once every run of other characters is a space. Of two that fit, the one that is in order wins.
DATES = (
    *("%Y %m %d", "%Y %m", "%Y %m %d %H %M", "%Y %m %d %H %M %S", "%H %M", "%H %M %S"),
    *("%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y", "%m %Y", "%Y %b", "%d %b %Y", "%b %d %Y"),
    *("%b %Y", "%B %Y", "%b %y", "%b %d", "%d %b"),
)
CYCLES = {
    "mon tue wed thu fri sat sun": r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?",
    "jan feb mar apr may jun jul aug sep oct nov dec": r"(jan|febr?)(uary)?|mar(ch)?|apr(il)?"
    r"|may|june?|july?|aug(ust)?|(sept?|nov|dec)(ember)?|oct(ober)?",
}
SMOOTH = 0.3  # squared steps between neighbouring columns, over those between any two
GLANCE = 200


class Series(NamedTuple):
    positions: Floats  # of the columns, rising along `order`
    order: Ints  # the data's own, unless that shuffles the series


def series_of(dataset: Dataset) -> Series | None:
    names = dataset.features
    if len(names) < FEWEST:
        return None
    readings = [it for it in _readings(dataset) if len(np.unique(it)) == len(names)]
    for positions in readings:
        if (np.diff(positions) > 0).all():
            return Series(positions, np.arange(len(names)))
    return Series(readings[0], np.argsort(readings[0])) if readings else None


def _readings(dataset: Dataset) -> Iterator[Floats]:
    """Each way in which all the names are places on a line."""
    names = [name.strip().lower() for name in dataset.features]
    if not any(map(str.isdigit, names[0])):
        yield from _cycles(names)
    elif (numbers := _numbers(names, dataset)) is not None:
        yield numbers
    elif all(quarters := [re.fullmatch(QUARTER, name) for name in names]):
        found = filter(None, quarters)
        yield np.array(
            [4 * int(it["year"] or it["y"]) + int(it["part"] or it["p"]) for it in found]
        )
    elif re.search(r"\d[\W_]|[\W_]\d", names[0]):
        yield from _dates(names)


def _cycles(names: Sequence[str]) -> Iterator[Floats]:
    for words, pattern in CYCLES.items():
        if names[0][:3] in words and all(re.fullmatch(pattern, name) for name in names):
            places = np.array([words.split().index(name[:3]) for name in names])
            yield (places - places[0]) % len(words.split())  # a year may start in April
            yield places


def _numbers(names: Sequence[str], dataset: Dataset) -> Floats | None:
    """`1952`, `gdp_1952`, `h4`, `30min` and `2h`, `450nm`; but not `S1` or `gene7`."""
    parts = [found.groups() for name in names if (found := re.fullmatch(NUMBERED, name))]
    if len(parts) < len(names):
        return None
    numbers = np.array([float(number) for _, number, _ in parts])
    words = [re.findall(r"[^\W_]+", f"{before} {after}") for before, _, after in parts]
    if any(it != words[0] for it in words):
        if all(len(it) == 1 and it[0] in DURATIONS for it in words):
            return numbers * [DURATIONS[it[0]] for it in words]
        return None
    if all(number in YEARS for number in numbers.tolist()):
        return numbers
    unit = set(words[0]) & {*DURATIONS, *OTHER_UNITS}
    if words[0] and not unit:
        return None
    # 1, 2, 3 and t1, t2, t3 may only count the columns, so there the values must agree.
    is_counter = numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    is_vague = len(" ".join(words[0])) < 2 and not (numbers[0] == 0 and unit & {"h", "t"})
    is_code = not unit and numbers.min() >= 10_000  # postcodes, accessions
    return None if is_code or (is_counter and is_vague and not _is_smooth(dataset)) else numbers


def _dates(names: Sequence[str]) -> Iterator[Floats]:
    # R puts an X before a name that starts with a digit.
    spaced = [re.sub(r"^x(?=\d)|[\W_]+|(?<=\d)t(?=\d)", " ", name).strip() for name in names]
    has_colon = ":" in names[0]
    for form in DATES:
        if ("%H" in form) != has_colon:
            continue
        try:
            dates = [datetime.strptime(name, form) for name in spaced]
        except ValueError:
            continue
        yield np.array([(date - dates[0]).total_seconds() for date in dates])


def _is_smooth(dataset: Dataset) -> bool:
    """Whether neighbouring columns are far more alike than others."""
    values = dense(dataset.loaded_values[:: dataset.n // GLANCE + 1])
    with np.errstate(all="ignore"):
        steps = np.diff(values, axis=1) ** 2
        apart = 2 * (values - np.nan_to_num(values).mean(axis=1, keepdims=True)) ** 2
        return bool(np.nansum(steps) < SMOOTH * np.nansum(apart))
