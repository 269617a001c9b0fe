"""Numbers as people write them: 1.5, 1,5, 1 234,50 €, (12), −3%."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

MARKS = (".", ",")
_LOOKALIKES = str.maketrans("−–－，．％（）￥＄’\u00a0\u202f\u2009", "---,.%()¥$'   ")
_CURRENCY = r"(?:US|[ACR])?\$|[€£¥₹₩₽₺₪¢円元]|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|kr\.?|zł|Kč"
_UNIT = r"[%‰]|°[CF]?|[kmcµn]?[gm]|m[lLs]|km/h|lbs?|ft|min|[kMGT]B|k?Wh?| [a-zL]{1,7}"


class Numeral(NamedTuple):
    value: float
    unit: str  # a currency, a percent sign or a unit of measure; often empty


def parse(cell: str, mark: str) -> Numeral | None:
    """The number in `cell`, if it holds one whose decimal mark is `mark`."""
    if mark == "." or "." not in cell:
        try:
            if "_" not in cell:  # Python would read 2024_01 as 202401
                return Numeral(float(cell.replace(mark, ".")), "")
        except ValueError:
            pass
    if cell.count(mark) > 3:  # a whole line, say; a number has one mark, and kr. has another
        return None
    if not cell or (cell[0].isalpha() and not re.match(r"\D{1,4}[-\d]", cell)):
        return None
    found = _number_pattern(mark).fullmatch(cell.translate(_LOOKALIKES))
    if not found or bool(found["open"]) != bool(found["close"]):
        return None
    signs = "".join(found[part] or "" for part in ("open", "sign", "inner", "trailing"))
    if len(signs) > 1:
        return None
    digits = re.sub(rf"[^\d{mark}]", "", found["digits"]).replace(mark, ".")
    value = float(digits + (found["exponent"] or ""))
    unit = (found["before"] or "") + (found["after"] or "").strip()
    return Numeral(value if signs in ("", "+") else -value, unit)


def value_of(cell: str) -> float | None:
    """The number in `cell` with either decimal mark: good enough to find a table's layout."""
    numeral = parse(cell, ".") or parse(cell, ",")
    return numeral.value if numeral and numeral.value == numeral.value else None


def is_number(cell: str) -> bool:
    return value_of(cell) is not None


def holds_several(cell: str) -> bool:
    """Whether `cell` is numbers side by side, like 0 4, and not one, like 1 234."""
    return " " in cell and all(map(is_number, cell.split())) and not is_number(cell)


def is_ambiguous(cell: str) -> bool:
    """Whether `cell` is like 1,234: a number with either mark, but not the same one."""
    point, comma = parse(cell, "."), parse(cell, ",")
    return bool(point and comma and abs(point.value - comma.value) > 0)


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of most of the cells that can be read in only one way."""
    lead = 0
    for cell in cells:
        if "." in cell or "," in cell:
            lead += bool(parse(cell, ".")) - bool(parse(cell, ","))
            if abs(lead) > 20:
                break
    return None if lead == 0 else "." if lead > 0 else ","


@cache
def _number_pattern(mark: str) -> re.Pattern[str]:
    group = "[,' ]" if mark == "." else "[.' ]"
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|\d+"
    return re.compile(
        rf"(?P<sign>[-+])?(?:(?P<before>{_CURRENCY}) ?)?(?P<open>\()?(?P<inner>[-+])?"
        rf"(?(before)|(?:{_CURRENCY})?)"
        rf"(?P<digits>(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?P<exponent>[eE][-+]?\d+)?"
        rf"(?P<after> ?(?:{_CURRENCY}|{_UNIT}))?(?P<trailing>-)?(?P<close>\))?"
    )
