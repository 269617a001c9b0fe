"""Which columns are a series."""

import numpy as np
import pytest

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.payloads import Features
from clang_dsl.data.series import series_of


def series(names, values=None):
    names = names.split("|" if "|" in names else " ")
    values = np.random.default_rng(0).normal(size=(50, len(names))) if values is None else values
    return series_of(Dataset("x", Features(names, values), len(values)))


@pytest.mark.parametrize(
    ("names", "steps"),
    [
        ("1952 1957 1967", [1, 2]),
        ("gdp_1990 gdp_1991 gdp_1995", [1, 4]),
        ("X2001 X2002 X2003", [1, 1]),
        ("h0 h2 h4 h8", [1, 1, 2]),
        ("t0 t1 t2", [1, 1]),
        ("Day 1|Day 2|Day 7", [1, 5]),
        ("day-1 day-2 day-4", [1, 2]),
        ("0min 30min 1h 2h", [1, 1, 2]),
        ("400.5nm 401nm 402nm", [1, 2]),
        ("-10 0 20", [1, 2]),
        ("2020-02-28 2020-02-29 2020-03-02", [1, 2]),
        ("X2020.01.30 X2020.01.31 X2020.02.02", [1, 2]),
        ("1/30/20 1/31/20 2/2/20", [1, 2]),
        ("01/02/2020 02/02/2020 04/02/2020", None),
        ("2019-12 2020-01 2020-02", [1, 1]),
        ("Dec 2019|Jan 2020|Feb 2020", [1, 1]),
        ("08:00 08:30 09:30", [1, 2]),
        ("2019Q4 2020Q1 2020Q3", [1, 2]),
        ("Nov Dec Jan March", [1, 1, 2]),
        ("Sunday Monday Wednesday", [1, 2]),
    ],
)
def test_a_series_keeps_its_order_and_its_spacing(names, steps):
    found = series(names)
    assert found.order.tolist() == list(range(len(found.order)))
    if steps:
        assert np.diff(found.positions) / np.diff(found.positions)[0] == pytest.approx(steps)


@pytest.mark.parametrize(
    "names",
    [
        *("S1 S2 S5", "gene7 gene9 gene12", "Q1 Q2 Q3", "v0 v1 v2", "0 1 2 3", "T1 T2 T3"),
        *("h0_1 h0_2 h4_1", "2001 2002 total", "pop2000 gdp2000 gdp2010", "1990 2000"),
        *("liver_1 liver_2 liver_3", "march april market", "10115 10117 10119", "d1 d2 d3"),
    ],
)
def test_numbered_things_are_no_series(names):
    assert series(names) is None


def test_a_shuffled_series_is_sorted():
    assert series("h0 h12 h2 h4").order.tolist() == [0, 2, 3, 1]


def test_bare_counters_are_a_series_if_the_rows_are_smooth():
    walks = np.random.default_rng(0).normal(size=(50, 24)).cumsum(axis=1)
    assert series(" ".join(map(str, range(24))), walks) is not None
