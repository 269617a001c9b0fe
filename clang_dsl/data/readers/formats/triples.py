"""N-Triples and Turtle."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from clang_dsl.catalog.data_formats import suffix_of
from clang_dsl.catalog.methods.coclustering import ALPHA, SIDE
from clang_dsl.core.coclustering.hierarchy import Hierarchy
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.links import as_dataset
from clang_dsl.data.payloads import Triples
from clang_dsl.data.readers.request import Request
from clang_dsl.errors import CdotError, counted, missing_extra
from clang_dsl.host import Host

RDFS = "http://www.w3.org/2000/01/rdf-schema#"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
SUBCLASS = f"{RDFS}subClassOf"
SUBPROPERTY = f"{RDFS}subPropertyOf"
EVERYTHING = {"http://www.w3.org/2002/07/owl#Thing", f"{RDFS}Resource"}
BASE = "file:///"  # for Turtle's relative IRIs; nothing is read from it

Pairs = dict[str, list[tuple[str, str]]]


def read_triples(text: str, request: Request) -> Dataset:
    plain = request.origin.form == "path" and suffix_of(request.origin.content) == ".nt"
    return from_text(text, request.name, "nt" if plain else "ttl", request.host)


def from_text(text: str, name: str, syntax: str, host: Host) -> Dataset:
    """The links by the types of their objects or, if no object has a type, of their subjects."""
    schema, links, skipped = _sorted_out(text, name, syntax)
    classes = Hierarchy(schema[SUBCLASS])
    declared = defaultdict(set)
    for entity, type_ in schema[TYPE]:
        declared[entity].add(type_)
    most_specific = cache(classes.most_specific)  # many entities have the same types
    types = {entity: most_specific(frozenset(own)) for entity, own in declared.items()}
    reaches = {
        side: {(link, type_) for link, entity in set(ends) for type_ in types.get(entity, ())}
        for side, ends in links.items()
    }
    side = next((side for side in SIDE.choices if reaches[side]), None)
    if side is None:
        raise CdotError(
            f"{name} has no link to or from an entity with a type",
            hints=["entities get their types from rdf:type triples: include those in the file"],
        )
    for end, ends in links.items():
        if reaches[end]:
            untyped = sum(entity not in types for _, entity in ends)
            skipped[f"with an untyped {end} (if side={end})"] = untyped
    if reasons := [f"{counted(count, 'triple')} {why}" for why, count in skipped.items() if count]:
        host.say(f"{name}: skipped {'; '.join(reasons)}")
    triples = Triples(classes, Hierarchy(schema[SUBPROPERTY]), reaches, side, ALPHA.default)
    return as_dataset(triples, name)


def _sorted_out(text: str, name: str, syntax: str) -> tuple[Pairs, Pairs, Counter[str]]:
    """Subjects and objects by schema predicate; links and entities by side; what is neither."""
    try:
        import pyoxigraph as rdf
    except ImportError:
        raise missing_extra("reading RDF", "rdf") from None

    schema: Pairs = {TYPE: [], SUBCLASS: [], SUBPROPERTY: []}
    links: Pairs = {"object": [], "subject": []}
    skipped: Counter[str] = Counter()
    for subject, predicate, object_, _ in _parsed(rdf, text, name, syntax):
        pairs = schema.get(predicate.value)
        if not isinstance(object_, rdf.NamedNode | rdf.BlankNode):
            skipped["with a literal object"] += 1
        elif pairs is None:
            links["object"].append((predicate.value, object_.value))
            links["subject"].append((predicate.value, subject.value))
        elif isinstance(object_, rdf.BlankNode):
            skipped["with an unnamed class or property"] += 1
        elif object_.value not in EVERYTHING:
            pairs.append((subject.value, object_.value))
    return schema, links, skipped


def _parsed(rdf: Any, text: str, name: str, syntax: str) -> Iterator[Any]:
    try:
        yield from rdf.parse(text, rdf.RdfFormat.from_extension(syntax), base_iri=BASE)
    except SyntaxError as error:
        problem = error.msg.split(": ", 1)[-1]
        hints = ["if the file is Turtle, end its name with .ttl"] if syntax == "nt" else []
        raise CdotError(
            f"{name}, line {error.lineno}: broken triple: {problem}", hints=hints
        ) from None
