"""Reads places and colours off the trees and heat maps."""

import re
from functools import cached_property

import numpy as np

from clang_dsl.interpreter.commands.figure import figure_of
from tests.views.placed import Figure, extent


class Painted(Figure):
    def at(self, text):
        """The middle of the one node with this name, or else with this label or tooltip."""
        if text in self.nodes:
            return extent(self.nodes[text]).centre
        [node] = [
            node
            for node in self.nodes.values()
            if text in (node.get("tooltip"), node["label"].removesuffix("\\l"))
        ]
        return extent(node).centre

    def from_top(self):
        return sorted(self.objects, key=lambda name: -self.at(name)[1])

    def from_left(self, texts):
        return sorted(texts, key=lambda text: self.at(text)[0])

    @cached_property
    def branches(self):
        """By the name of the lower end: the upper end, the corners of the path, and the edge."""
        found = {}
        for (tail, head), edge in zip(self.edges, self.graph.get("edges", []), strict=True):
            path = np.array([point.split(",") for point in edge["pos"].split()], float)
            found[head] = tail, path[::3], edge
        return found

    def above(self, name):
        """The node and its ancestors."""
        line = [name]
        while line[-1] in self.branches:
            line.append(self.branches[line[-1]][0])
        return line

    def path_between(self, a, b):
        """The length of the branches between two leaves, without their upright parts."""
        ends = [self.branches[name][1][-2:] for name in {*self.above(a)} ^ {*self.above(b)}]
        return sum(np.hypot(*(end - start)) for start, end in ends)

    @cached_property
    def shapes(self):
        """The filled polygons of the background, from back to front."""
        found, fill = [], None
        operations = " ".join(figure_of(self.result.state).scene.background)
        for colour, corners in re.findall(r"C \d+ -(\S+)|P \d+ ([-\d. ]+)", operations):
            if colour:
                fill = colour
            else:
                found.append((fill, np.array(corners.split(), float).reshape(-1, 2)))
        return found

    @cached_property
    def _extents(self):
        return np.stack([(it.min(axis=0), it.max(axis=0)) for _, it in self.shapes], axis=1)

    def colours_at(self, x, y):
        """Every colour that is painted on a point; the last one shows."""
        point = np.array([x, y]) + 0.003  # off any edge
        lows, highs = self._extents
        near = np.flatnonzero(((lows < point) & (point < highs)).all(axis=1))
        return [self.shapes[at][0] for at in near if _holds(self.shapes[at][1], *point)]

    def colour_at(self, x, y):
        return self.colours_at(x, y)[-1]

    def cell(self, row, column):
        return self.colour_at(self.at(column)[0], self.at(row)[1])

    def key(self, label):
        """The colour beside a legend's label."""
        [node] = [it for it in self.nodes.values() if it["label"] == f"{label}\\l"]
        box = extent(node)
        return self.colour_at(box.left - 11, box.centre[1])


def _holds(corners, x, y):
    (xs, ys), (next_xs, next_ys) = corners.T, np.roll(corners, -1, axis=0).T
    crosses = (ys > y) != (next_ys > y)
    share = (y - ys[crosses]) / (next_ys - ys)[crosses]
    return np.count_nonzero(xs[crosses] + share * (next_xs - xs)[crosses] > x) % 2 == 1
