"""Other tools' words lead to ours."""

import pytest

import clang_dsl
from clang_dsl.catalog.other_words import _WORDS
from clang_dsl.catalog.topics import explain
from clang_dsl.messages import CautionKind


@pytest.mark.parametrize(
    ("word", "ours"),
    [
        ("fit_predict", "cluster like"),
        ("UMAP", "view scatter"),
        ("t-SNE", "view scatter"),
        ("consensus", "report stability"),
        ("KMeans", "cluster hcm, kmeans"),
        ("k-means", "cluster hcm, kmeans"),
        ("must-link", "mustlink"),
        ("random_state", "seed="),
        ("outlier", "cluster like"),
        ("in_degree", "in_degree"),
    ],
)
def test_a_word_finds_its_topic(word, ours):
    assert explain([word])[-1].title == ours


def test_every_word_leads_somewhere():
    for ours, theirs in _WORDS.items():
        for word in theirs.split():
            assert explain([word])[-1].title == explain([ours])[-1].title, word


def test_help_lists_every_kind_of_caution():
    text = str(explain(["cautions"])[0])
    assert all(kind.value in text for kind in CautionKind)


def test_an_unknown_method_points_to_its_counterpart():
    with pytest.raises(clang_dsl.CdotError, match="see `cluster leiden`"):
        clang_dsl.run("data karate; cluster louvain")


@pytest.mark.parametrize("name", ["width", "height", "textsize", "cautions", "theme", "rankdir"])
def test_an_attribute_has_help(name):
    assert "an attribute for: graph" in str(explain([name])[-1])
