"""Methods that model or follow the density."""

from __future__ import annotations

from clang_dsl.catalog.entries import Input, Method, Option, Output, Type
from clang_dsl.catalog.methods.common import COMMON, C, epsilon, restarts, rounds

COVARIANCE = Option(
    "covariance",
    Type.CHOICE,
    "The clusters' shapes: any ellipse, one for all, along the axes, or round. auto goes by BIC.",
    "auto",
    choices=("auto", "full", "tied", "diagonal", "spherical"),
)
NEIGHBORS = Option(
    "neighbors",
    Type.INTEGER,
    "How many nearest objects measure the density: by default, the clearest of 3 to 16.",
    least=3,
)
GAIN = epsilon(1e-6, "a round's gain in mean log-likelihood")

METHODS = (
    Method(
        "gmm",
        "A Gaussian mixture: stretched or unequal clusters, with memberships.",
        run="clang_dsl.core.mixtures.gmm:gmm",
        options=(C, COVARIANCE, restarts(10), rounds(1000), GAIN, *COMMON),
        example="data iris; cluster gmm c=3",
        takes=Input.VECTORS,
        gives=frozenset({Output.MEMBERSHIPS, Output.CENTRES}),
        chooser="clang_dsl.core.mixtures.choose:by_information",
        scores=("log_likelihood", "bic"),
    ),
    Method(
        "islands",
        "Dense regions of any shape; finds c, and puts every object in one.",
        run="clang_dsl.core.islands:fit",
        options=(NEIGHBORS, *COMMON),
        example="data iris; cluster islands",
        takes=Input.EUCLIDEAN,  # a distance that skipped gaps would bridge every strait
    ),
)
