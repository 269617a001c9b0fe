"""Short ways to call the readers."""

from pathlib import Path

import numpy as np
import pytest

from clang_dsl.catalog.data import DATA_OPTIONS
from clang_dsl.data.readers.origin import Origin
from clang_dsl.data.readers.read import read
from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError
from clang_dsl.host import Host

DEFAULTS = {option.name: option.default for option in DATA_OPTIONS}


def written(content, name="t.csv"):
    """A file in the working folder, as an origin."""
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Origin("path", name, name)


def case(name):
    return Path(__file__).parents[1] / "cases" / name


def groups(result):
    """The ids of each cluster, joined by blanks."""
    pairs = list(zip(result.ids, result.labels, strict=True))
    return {" ".join(id_ for id_, at in pairs if at == label) for _, label in pairs}


def told(origin, **options):
    """The data set, and the line that sums it up."""
    host = Host()
    return read(origin, DEFAULTS | options, host, Path()), host.messages[-1]


def request(origin, host=None, **options):
    return Request(origin, DEFAULTS | options, host or Host(), Path(), [])


def load(content, name="t.csv", **options):
    return told(written(content, name), **options)[0]


def load_value(value, /, **options):
    return told(Origin("object", value, "$x"), **options)[0]


def refusal(content, name="t.csv", **options):
    with pytest.raises(CdotError) as caught:
        load(content, name, **options)
    return str(caught.value)


def assert_same(actual, expected):
    assert (actual.kind, list(actual.ids)) == (expected.kind, list(expected.ids))
    assert list(actual.features) == list(expected.features)
    np.testing.assert_array_equal(actual.values, expected.values)
