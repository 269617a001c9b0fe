"""Advice to leave compact clusters, where another shape plainly suits the data better."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from clang_dsl.catalog.entries import Method
from clang_dsl.catalog.methods import METHODS
from clang_dsl.core.validity.rivals import agree, rival_of
from clang_dsl.core.validity.survey import survey
from clang_dsl.data.geometry import Geometry
from clang_dsl.interpreter.commands.clustering.auto.advice import Advice
from clang_dsl.interpreter.commands.clustering.fitting import fitted
from clang_dsl.interpreter.options import AUTO
from clang_dsl.interpreter.plan import Step

LEAST_OBJECTS = 20  # fewer show no shape
REASONS = {
    "islands": "gaps divide {c} groups, which {word} would cut across",
    "gmm": "valleys divide {c} stretched or unequal groups, which {word} would miss",
    "single": "one long gap divides {c} groups, which {word} would cut across",
    "spectral": "the data narrows between {c} parts, and {word} would only slice it",
}


def for_shapes(geometry: Geometry, compact: Step) -> Advice | None:
    """What should replace the `compact` step. Its fit is kept, so running it again is free."""
    geometry, c = geometry.usable[1], compact.options["c"]
    if geometry.dataset.n < LEAST_OBJECTS or c == 1:
        return None
    assert isinstance(compact.entry, Method)
    found = fitted(compact.entry, geometry, compact.options)
    counts = range(geometry.dataset.n) if c == AUTO else c if isinstance(c, range) else [c]
    space = found.measure()
    rival = rival_of(space, found.fit.labels, counts)
    if rival is None:
        return None
    # The evidence came from a sample, so the method itself must bear it out.
    method = METHODS[rival.method]
    options: Mapping[str, Any] = {
        **method.defaults(),
        **rival.options,
        "seed": compact.options["seed"],
    }
    labels = fitted(method, geometry, options).fit.labels
    if not agree(labels[survey(space).rows], rival.labels):
        return None
    words = " ".join(f"{name}={value}" for name, value in rival.options.items())
    reason = REASONS[rival.method].format(c=rival.c, word=compact.word)
    return Advice(f"cluster {rival.method} {words}", reason)
