"""Any source to a data set."""

from __future__ import annotations

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from clang_dsl.data.dataset import Dataset, Edges, texts
from clang_dsl.data.readers.origin import Origin
from clang_dsl.decoding import decode
from clang_dsl.host import Host, locate

SAMPLES = Path(__file__).parent.parent / "samples"


def read(origin: Origin, options: Mapping[str, Any], host: Host, folder: Path) -> Dataset:
    dataset = _read(origin, options, host, folder)
    host.say(f"read {origin.name}: {dataset.n} rows ({dataset.kind})")
    return dataset


def _read(origin: Origin, options: Mapping[str, Any], host: Host, folder: Path) -> Dataset:
    name, text, truth = origin.name, origin.content, options.get("truth")
    if origin.form == "sample":
        if text == "karate":
            ends = np.loadtxt(SAMPLES / "karate.csv", int, delimiter=",", skiprows=1)
            members = np.loadtxt(SAMPLES / "karate-members.csv", object, delimiter=",", skiprows=1)
            edges = Edges(ends[:, 0], ends[:, 1], np.ones(len(ends)), False, {})
            club = {"club": members[:, 1]}
            return Dataset(name, "edges", 34, members[:, 0], None, club, truth="club", edges=edges)
        if text == "names":
            return _strings(name, (SAMPLES / "names.txt").read_text().split()[1:])
        text, truth = (SAMPLES / "iris.csv").read_text(), "species"
    elif origin.form == "list":
        return _strings(name, text)
    elif origin.form == "path":
        text = decode(host.read_bytes(locate(folder, text)), name).text
    lines = text.strip().splitlines()
    header, *rows = csv.reader(lines, delimiter="\t" if "\t" in lines[0] else ",")
    columns = {}
    for label, cells in zip(header, zip(*rows, strict=True), strict=True):
        try:
            columns[label] = np.array([float(cell or "nan") for cell in cells])
        except ValueError:
            columns[label] = texts(cells)
    key = options.get("id") or (header[0] if columns[header[0]].dtype == object else None)
    ids = columns.pop(key) if key else None
    features = [label for label in columns if columns[label].dtype != object and label != truth]
    values = np.column_stack([columns[label] for label in features])
    if np.array_equal(values, values.T):
        return Dataset(name, "dissimilarity", len(rows), ids, key, matrix=values)
    return Dataset(name, "table", len(rows), ids, key, columns, features, values, truth=truth)


def _strings(name: str, strings: list[str]) -> Dataset:
    return Dataset(name, "strings", len(strings), texts(strings), strings=texts(strings))
