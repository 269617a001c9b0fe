"""A box for each cluster, with its most typical members."""

from __future__ import annotations

from clang_dsl.data.clustering import Clustering
from clang_dsl.render.scene import Scene
from clang_dsl.views import clusters
from clang_dsl.views.look import Look


def draw(clustering: Clustering, look: Look) -> Scene:
    return clusters.draw(clustering, look, edges="none")
