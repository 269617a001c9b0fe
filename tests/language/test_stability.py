"""Stability, against its definition, R's clusterboot, and every method."""

import shutil
import subprocess
from itertools import combinations

import numpy as np
import pytest

import clang_dsl
from clang_dsl.catalog.methods import METHODS
from clang_dsl.core.validity.stability import ABSENT, consensus, stability
from clang_dsl.messages import CautionKind

rng = np.random.default_rng(0)
BLOBS = rng.normal(size=(60, 3)) + 12 * np.eye(3)[np.arange(60) % 3] + 5


def clustering_of(script, **parameters):
    return clang_dsl.run(script, **parameters).state.current.clustering


@pytest.mark.parametrize("seed", range(5))
def test_it_is_what_its_definition_says(seed):
    rng = np.random.default_rng(seed)
    labels, runs = rng.integers(-1, 4, 40), rng.integers(ABSENT, 5, (6, 40))
    found = stability(labels, runs)
    for cluster in range(4):
        best = []
        for run in runs:
            ours = set(np.flatnonzero((labels == cluster) & (run != ABSENT)))
            theirs = [set(np.flatnonzero(run == it)) for it in range(5)]
            best.append(max(len(ours & it) / len(ours | it) for it in theirs))
        assert found.clusters[cluster] == pytest.approx(np.mean(best))
    assert np.isnan(found.objects[labels < 0]).all()
    shares = consensus(runs, np.arange(40), 40)
    for a, b in combinations(range(8), 2):
        both = runs[(runs[:, a] != ABSENT) & (runs[:, b] != ABSENT)]
        assert shares[a, b] == pytest.approx(
            np.mean((both[:, a] == both[:, b]) & (both[:, a] >= 0))
        )


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_it_agrees_with_clusterboot():
    code = """if (requireNamespace("fpc", quietly=TRUE)) {
        found <- fpc::clusterboot(iris[, 1:4], B=200, clustermethod=fpc::hclustCBI, k=5,
            method="ward.D2", scaling=FALSE, seed=1, count=FALSE)
        cat(found$bootmean[order(-table(found$partition))]) }"""
    said = subprocess.run(
        ["Rscript", "-e", code], capture_output=True, text=True, check=True
    ).stdout
    if not said:
        pytest.skip("needs R's fpc")
    ours = clustering_of("data iris; cluster ward c=5").resamples.stability(200).clusters
    assert ours == pytest.approx([float(it) for it in said.split()], abs=0.08)


@pytest.mark.parametrize("name", [it for it in METHODS if it != "linktype"])
def test_plain_clusters_are_stable_under_every_method(name):
    has_c = "c" in METHODS[name].defaults()
    script = f"data $x; cluster {name} {'c=3' * has_c}; report stability resamples=4"
    clustering = clustering_of(script, x=BLOBS.clip(0))
    assert clustering.resamples.stability(4).mean > 0.9


@pytest.mark.parametrize(
    "script",
    [
        "data names; cluster average c=3",
        "data karate; mustlink 1, 2; cannotlink 0, 33; cluster cosc c=2",
        "data karate; cluster kmedoids c=2",
        "data iris; cannotlink 1, 51; cluster kmeans init=[1, 51, 101]",
        "data iris; cluster kmeans init=(species)",
    ],
)
def test_other_data_and_constraints(script):
    assert 0.6 < clustering_of(script).resamples.stability(4).mean <= 1


def test_every_scope_has_it_and_only_on_request():
    result = clang_dsl.run(
        "data iris; cluster ward c=2; expect (stability > 0.9); expect clusters (stability > 0.9);"
        'expect nodes (stability > 0.9 or species != "setosa")'
    )
    assert "stability" not in list(result.scores) and result.scores["stability"] > 0.9
    with pytest.raises(clang_dsl.CdotError, match="runs no method"):
        clang_dsl.run("data iris; cluster by (species); report stability")


def test_a_report_that_finds_unstable_clusters_leaves_a_caution():
    script = "data $x; cluster ward c=6; report stability resamples=20"
    noise = clustering_of(script, x=np.random.default_rng(1).normal(size=(150, 6)))
    assert [it.kind for it in noise.cautions] == [CautionKind.UNSTABLE]
    assert clustering_of(script.replace("c=6", "c=3"), x=BLOBS).cautions == ()
