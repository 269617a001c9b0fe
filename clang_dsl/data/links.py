"""RDF links as objects, with their relevance to each type as features."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from urllib.parse import unquote

import numpy as np

from clang_dsl.core.arrays import Sparse
from clang_dsl.data.columns import cells_at
from clang_dsl.data.dataset import Column, Dataset, texts
from clang_dsl.data.payloads import LinkTypes, Triples
from clang_dsl.errors import CdotError
from clang_dsl.limits import require_memory

IRI = "iri"  # the column of full names, for links and for types


def as_dataset(triples: Triples, name: str) -> Dataset:
    links, types = triples.links, triples.types
    values, about = _relevance(triples, links, types), {IRI: texts(types)}
    payload = LinkTypes(local_names(types), values, "triples", annotations=about, triples=triples)
    ids = texts(local_names(links))
    return Dataset(name, payload, len(links), ids, columns={IRI: texts(links)})


def link_dataset(dataset: Dataset, side: str, alpha: float) -> Dataset:
    """The dataset for these options, less the links that were dropped, with joined columns."""
    triples = dataset.require(LinkTypes).triples
    if (side, alpha) == (triples.side, triples.alpha):
        return dataset
    if not triples.reaches[side]:
        raise CdotError(
            f"no link in {dataset.name} has a typed {side}", hints=[f"add side={triples.side}"]
        )
    if dataset.scalings:
        raise CdotError(
            "side= and alpha= compute the relevance afresh, which would undo `scale`",
            hints=["remove the `scale` statement"],
        )
    dropped = set(triples.links) - set(dataset.columns[IRI])
    fresh = as_dataset(triples._replace(side=side, alpha=alpha), dataset.name)
    fresh = fresh.take(np.flatnonzero([link not in dropped for link in fresh.columns[IRI]]))
    return replace(
        fresh,
        columns=_carried(dataset.columns, fresh.columns[IRI]),
        categories=dataset.categories,
        truth=dataset.truth,
    ).with_features(
        annotations=_carried(dataset.feature_columns, fresh.feature_columns[IRI]),
        truth=dataset.feature_truth,
    )


def local_names(iris: Sequence[str]) -> list[str]:
    """The end of each IRI. Where two share it: `foaf:name`, or failing that the whole IRI."""
    parts = [[unquote(part) for part in re.split("[/#:]", iri) if part] for iri in iris]
    # A version, as in foaf/0.1/name, does not name a vocabulary.
    homes = [next((p for p in reversed(own[:-1]) if p.strip("0123456789.")), "") for own in parts]
    names = [own[-1] for own in parts]
    for longer in ([f"{home}:{name}" for home, name in zip(homes, names, strict=True)], iris):
        uses = Counter(names)
        names = [long if uses[name] > 1 else name for name, long in zip(names, longer, strict=True)]
    return names


def _relevance(triples: Triples, links: Sequence[str], types: Sequence[str]) -> Sparse:
    from scipy.sparse import csr_array

    require_memory(
        40 * len(links) * len(types),
        f"the relevance of {len(links):,} links to {len(types):,} types",
        ["keep the triples of fewer types"],
    )
    row, column = ({term: place for place, term in enumerate(terms)} for terms in (links, types))
    reached = np.zeros((len(links), len(types)))
    for link, type_ in triples.reaches[triples.side]:
        reached[row[link], column[type_]] = 1
    by_class = triples.classes.spread(reached, types)
    by_property = triples.properties.spread(reached.T, links).T
    return csr_array(triples.alpha * by_class + (1 - triples.alpha) * by_property)


def _carried(columns: Mapping[str, Column], iris: Column) -> dict[str, Column]:
    """The columns for other IRIs; one that they did not cover gets a gap."""
    place = {iri: row for row, iri in enumerate(columns[IRI])}
    rows = [place.get(iri, -1) for iri in iris]
    return {name: cells_at(column, rows) for name, column in columns.items()} | {IRI: iris}
