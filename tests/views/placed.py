"""Runs a script, and reads from Graphviz where everything in its figure went."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import clang_dsl
from clang_dsl.render.geometry import Box
from clang_dsl.render.graphviz import render


class Figure:
    def __init__(self, script, **parameters):
        self.result = clang_dsl.run(script, **parameters)
        drawn = render(self.result.dot.encode(), "json", warn=pytest.fail)
        self.graph = json.loads(drawn, strict=False)
        objects = self.graph["objects"]
        self.nodes = {each["name"]: each for each in objects if "pos" in each}
        self.boxes = {each["name"]: each for each in objects if each["name"][:8] == "cluster_"}
        self.names = {each["_gvid"]: each["name"] for each in self.nodes.values()}
        self.edges = [
            (self.names[edge["tail"]], self.names[edge["head"]])
            for edge in self.graph.get("edges", [])
        ]
        self.page = corners(self.graph)
        self.texts = [line["text"] for each in objects for line in lines_of(each)]
        self.text = " ".join(self.texts)

    @property
    def objects(self):
        return {name: self.nodes[name] for name in self.result.ids if name in self.nodes}

    @property
    def viewport(self):
        """Of a figure of a set size: its width and height in points, its scale, and its centre."""
        return [float(part) for part in self.graph["viewport"].split(",")]

    @property
    def paper(self):
        width, height, scale, x, y = self.viewport
        return Box.around(x, y, width / scale, height / scale)

    @property
    def text_sizes(self):
        return [line["size"] for each in self.graph["objects"] for line in lines_of(each)]

    def node_boxes(self):
        """Of the nodes that have an outline or a fill."""
        return [extent(node) for node in self.nodes.values() if "_draw_" in node]

    def members(self, number):
        return [self.names[index] for index in self.boxes[f"cluster_{number}"]["nodes"]]

    def positions(self):
        return np.array([extent(node).centre for node in self.objects.values()])

    def text_boxes(self):
        return [_text_box(line) for each in self.graph["objects"] for line in lines_of(each)]


def lines_of(item):
    size, lines = 0, []
    for operation in item.get("_ldraw_", []):
        size = operation.get("size", size)
        if operation["op"] == "T":
            lines.append({**operation, "size": size})
    return lines


def corners(item):
    return Box(*map(float, item["bb"].split(",")))


def extent(node):
    x, y = map(float, node["pos"].split(","))
    return Box.around(x, y, 72 * float(node["width"]), 72 * float(node["height"]))


def overlapping(boxes):
    return [
        (a, b)
        for a, b in combinations(boxes, 2)
        if a.left < b.right and b.left < a.right and a.bottom < b.top and b.bottom < a.top
    ]


def blobs(n, c, features=3, names=None):
    """A table of planted groups, with the group in `g`."""
    rng = np.random.default_rng(0)
    groups = np.arange(n) % c
    values = 8 * rng.normal(size=(c, features))[groups] + rng.normal(size=(n, features))
    table = pd.DataFrame(values).add_prefix("v").assign(g=[f"g{k}" for k in groups])
    if names:
        table.insert(0, "name", [f"{names[row % len(names)]} {row}" for row in range(n)])
    return table


def _text_box(line):
    (x, baseline), width = line["pt"], line["width"]
    left = x - {"l": 0, "c": 0.5, "r": 1}[line["align"]] * width
    # Graphviz's widths are rounded up, glyph by glyph.
    return Box(left + 0.06 * width, baseline, left + 0.94 * width, baseline + 0.7 * line["size"])
