import sys
from dataclasses import replace

import numpy as np
import pytest

from clang_dsl.core.coclustering import gpcc
from clang_dsl.core.coclustering.choose import by_modularity
from clang_dsl.data.dataset import texts
from clang_dsl.data.links import link_dataset, local_names
from clang_dsl.data.readers.formats.triples import from_text
from clang_dsl.data.transforms.scaling import scaled, tfidf
from clang_dsl.errors import CdotError
from clang_dsl.host import Host

PREFIXES = """@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
WORKS = """
:Book rdfs:subClassOf :Work . :Film rdfs:subClassOf :Work . :Work rdfs:subClassOf owl:Thing .
:City rdfs:subClassOf :Place . :Country rdfs:subClassOf :Place, [ a owl:Restriction ] .
:directed rdfs:subPropertyOf :created . :wrote rdfs:subPropertyOf :created .
:book a :Book, :Work, owl:Thing . :film a :Film . :city a :City . :country a :Country .
:ann a :Person ; :directed :film ; :wrote :book, :film ; :bornIn :city ; :name "Ann" ;
     :visited :film, :city, :country ; :knows :bob .
"""


def load(body, host=None):
    return from_text(PREFIXES + body, "x.ttl", "ttl", host or Host())


def cut(matrix, c):
    return gpcc.fit(matrix, c=c, rng=np.random.default_rng(0), restarts=6)


def test_the_worked_example():
    host = Host()
    links = load(WORKS, host)
    assert links.ids.tolist() == ["bornIn", "directed", "visited", "wrote"]
    assert links.features == ["Book", "City", "Country", "Film"]
    assert links.values.toarray().tolist() == [
        [0, 1, 0.25, 0],
        [0.5, 0, 0, 1.25],
        [0.25, 1.25, 1.25, 1],
        [1.25, 0, 0, 1.5],
    ]
    assert links.feature_columns["iri"][0] == "http://example.org/Book"
    assert "1 triple with a literal object" in host.messages[0]
    assert "1 triple with an untyped object" in host.messages[0]
    fit = cut(links.values, 2).renumbered()
    assert fit.labels.tolist() == [0, 1, 0, 1] and fit.column_labels.tolist() == [1, 0, 0, 1]
    assert fit.objective == pytest.approx(0.2648, abs=5e-5)


def test_alpha_weighs_the_two_hierarchies():
    links = load(WORKS)
    assert link_dataset(links, "object", 0.5) is links
    assert link_dataset(links, "object", 1).values.toarray()[1].tolist() == [0.5, 0, 0, 1]
    assert link_dataset(links, "object", 0).values.toarray()[1].tolist() == [0.5, 0, 0, 1.5]


def test_another_side_keeps_what_was_dropped_and_joined():
    links = load(WORKS)
    joined = {"kind": texts(["p", "w", "p", "w"]), "rank": np.arange(4.0)}
    links = replace(links, columns={**links.columns, **joined}, truth="kind")
    subjects = link_dataset(links.take(np.array([0, 1, 3])), "subject", 0.5)
    assert subjects.ids.tolist() == ["bornIn", "directed", "knows", "wrote"]
    assert subjects.columns[subjects.truth].tolist() == ["p", "w", None, "w"]
    np.testing.assert_equal(subjects.columns["rank"], [0, 1, np.nan, 3])
    assert subjects.features == ["Person"] and subjects.values.shape == (4, 1)


def test_a_file_with_only_typed_subjects_loads_and_names_the_side():
    links = load(":ann a :Person ; :knows :bob .")
    assert link_dataset(links, "subject", 0.5).ids.tolist() == ["knows"]
    with pytest.raises(CdotError, match="add side=subject"):
        link_dataset(links, "object", 0.5)


def test_a_scaling_is_never_silently_undone():
    with pytest.raises(CdotError, match="would undo `scale`"):
        link_dataset(scaled(load(WORKS), "tfidf", tfidf, print), "subject", 0.5)


def test_a_link_called_type_is_an_ordinary_link():
    assert load(":a :type :b . :b a :B .").ids.tolist() == ["type"]


def test_local_names_grow_only_where_they_clash():
    iris = ["http://a.org/foaf/0.1/name", "http://a.org/schema#name", "urn:x:Caf%C3%A9"]
    assert local_names(iris) == ["foaf:name", "schema:name", "Café"]
    twins = ["http://a.org/v/name", "https://a.org/v/name"]
    assert local_names(twins) == twins


@pytest.mark.parametrize(
    ("text", "syntax", "message"),
    [
        ("<a:b> <a:c> <a:d> .\n<a:b> <a:c> .\n", "nt", "x, line 2: broken triple"),
        (PREFIXES + ":a :b nowhere:c .", "ttl", "line 4: .*prefix nowhere"),
        ("<a:b> <a:c> <a:d> .", "nt", "no link to or from an entity with a type"),
    ],
)
def test_faults_are_named(text, syntax, message):
    with pytest.raises(CdotError, match=message):
        from_text(text, "x", syntax, Host())


def test_a_missing_parser_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyoxigraph", None)
    with pytest.raises(CdotError, match=r"pip install .*\[rdf\]"):
        load(WORKS)


@pytest.mark.parametrize(
    ("side", "shape", "total"), [("object", (29, 22), 190.810), ("subject", (105, 46), 1926.021)]
)
def test_dbpedia(reference, side, shape, total):
    text = (reference / "data" / "dbpedia125.nt").read_text(encoding="utf-8")
    matrix = link_dataset(from_text(text, "dbpedia", "nt", Host()), side, 0.5).values
    assert matrix.shape == shape and matrix.sum() == pytest.approx(total, abs=5e-4)
    fit = by_modularity(cut, matrix, None, rng=np.random.default_rng(0), may_sample=True)
    assert fit.labels.max() + 1 == 4
