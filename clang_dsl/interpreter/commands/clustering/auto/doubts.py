"""Whether the data that `cluster auto` clustered has any clusters."""

from __future__ import annotations

from collections.abc import Iterator

from clang_dsl.catalog.entries import Input, Method
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.validity.agreement import adjusted_rand
from clang_dsl.core.validity.structure import FEWEST, NO_STRUCTURE, has_structure
from clang_dsl.core.validity.survey import survey
from clang_dsl.core.validity.valleys import borders
from clang_dsl.data.columns import levels
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.payloads import Edges, Strings
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.interpreter.commands.clustering.auto.tables import GLANCE
from clang_dsl.messages import Caution, CautionKind

MIXED_SLICES = "no clear structure: no valley or category divides these clusters"
FAINTEST = 1.0  # the depth of a valley
FOLLOWS = 0.4  # the adjusted Rand index between clusters and a category that sets them apart


def doubts(clustering: Clustering, numbers: Geometry | None) -> Iterator[Caution]:
    """The test for structure, where no choice of c has made it, or categories would pass it."""
    method, dataset = clustering.method, clustering.dataset
    assert isinstance(method, Method)
    if clustering.pairs or len(clustering.numbers) < 2:
        return
    if clustering.fit.choice and not clustering.fit.choice.clear:
        return  # it has been said
    if (prose := dataset.prose) and prose.embedding:
        from clang_dsl.data.embedding.structure import NO_TOPICS, lacks_topics

        if lacks_topics(prose):
            yield Caution(CautionKind.NO_STRUCTURE, NO_TOPICS)
        return
    if numbers and dataset.features and _are_slices(clustering, numbers):
        yield Caution(CautionKind.NO_STRUCTURE, MIXED_SLICES)
    if clustering.fit.choice or numbers or method.takes in (Input.COUNTS, Input.LINKS):
        return
    if dataset.holds(Edges):
        from clang_dsl.core.graphs.null_model import LIKE_CHANCE, beats_chance

        graph = clustering.graph.among(clustering.fit.labels != NO_CLUSTER)
        if not beats_chance(graph, clustering.rng()):
            yield Caution(CautionKind.NO_STRUCTURE, LIKE_CHANCE)
    elif not dataset.holds(Strings) and not has_structure(clustering.measure()):
        yield Caution(CautionKind.NO_STRUCTURE, NO_STRUCTURE)


def _are_slices(clustering: Clustering, numbers: Geometry) -> bool:
    """Whether the clusters follow no category, and no valley in the numbers."""
    rows = slice(None, None, clustering.dataset.n // GLANCE + 1)
    columns = (clustering.dataset.columns[name] for name in clustering.geometry.categorical or ())
    labels = clustering.labels[rows]
    if any(adjusted_rand(labels, levels(it[rows])[1]) > FOLLOWS for it in columns):
        return False
    space = numbers.usable[1].space(whole=True)
    if not has_structure(space):
        return True
    if space.n != clustering.dataset.n or space.n < FEWEST:
        return False  # some rows have only categories, or there are too few to tell
    found = survey(space)
    return borders(found.points, clustering.labels[found.rows]).groups(FAINTEST) == 1
