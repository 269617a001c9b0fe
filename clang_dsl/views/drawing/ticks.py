"""Round numbers for axes, and scales from data to points."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

SUFFIXES = {6: "M", 9: "B"}  # by the power of ten


class Scale(NamedTuple):
    """Maps the values `low` to `high` onto the points `start` to `end`: `scale(values)`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: Any) -> Any:
        share = (values / 2 - self.low / 2) / (self.high / 2 - self.low / 2 or 1)  # no overflow
        return self.start + share * (self.end - self.start)

    def ticks(self, spacing: float = 70, whole: bool = False) -> list[float]:
        """Round values that lie about `spacing` points apart."""
        return round_ticks(self.low, self.high, abs(self.end - self.start) / spacing, whole)


def padded(low: float, high: float, share: float = 0.05) -> tuple[float, float]:
    """A range with some room at both ends; never an empty one."""
    low, high = float(low), float(high)
    room = max(share * high - share * low, 1e-13 * abs(low))
    if low == high:
        room = abs(low) / 10 or 1.0
    return low - room, high + room


def round_step(least: float) -> float:
    """The first of 1, 2 and 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(step for step in (power, 2 * power, 5 * power, 10 * power) if step >= least * 0.999)


def round_ticks(low: float, high: float, count: float = 5, whole: bool = False) -> list[float]:
    """About `count` round values from `low` to `high`, and at least two if those differ."""
    low, high = sorted((float(low), float(high)))
    least = max(high / max(count, 2) - low / max(count, 2), 0) * 0.65
    if least < 1e-300:
        return [low]
    step = max(round_step(least), 1 if whole else 0)
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    if last <= first and count < 4:
        return round_ticks(low, high, 4, whole)
    return [index * step for index in range(first, last + 1)]


def tick_labels(ticks: Sequence[float]) -> list[str]:
    """Evenly spaced values, written alike and with no more digits than tell them apart."""
    if len(ticks) < 2:
        return [number(tick) for tick in ticks]
    last_digit = math.floor(math.log10(abs(ticks[1] - ticks[0])) + 1e-3)
    first_digit = math.floor(math.log10(max(map(abs, ticks))) + 1e-9)
    if (unit := first_digit // 3 * 3) in SUFFIXES and last_digit > unit - 3:
        form = f".{max(unit - last_digit, 0)}f"
        return [
            _typeset(format(at / 10**unit, form)) + SUFFIXES[unit] if at else "0" for at in ticks
        ]
    if -5 < first_digit < 9:
        form = f",.{max(-last_digit, 0)}f" if first_digit > 3 else f".{max(-last_digit, 0)}f"
    else:
        form = f".{max(first_digit - last_digit, 0)}e"
    return [_typeset(format(tick, form)) if tick or "f" in form else "0" for tick in ticks]


def number(value: float, digits: int = 3) -> str:
    """`0.553`, `78.9`, `12,345`, `−1.2e9`: for titles and tooltips."""
    whole = 10 ** (digits - 1) <= abs(value) < 1e9
    return _typeset(f"{value:,.0f}" if whole else f"{value + 0.0:.{digits}g}")


def _typeset(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else text).replace("-", "−")
