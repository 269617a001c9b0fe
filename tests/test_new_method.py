"""A method that is added as docs/architecture.md says works everywhere."""

import json

import numpy as np
import pandas as pd
import pytest

import clang_dsl
from clang_dsl.apps.editor.completion import complete
from clang_dsl.catalog.entries import Input, Method, Option, Output, Type
from clang_dsl.catalog.methods import METHODS
from clang_dsl.catalog.methods.common import BY_VARIANCE, COMMON, C
from clang_dsl.catalog.topics import explain
from clang_dsl.catalog.views import VIEWS
from clang_dsl.core.fit import Fit, Round

GROUPS = np.repeat([0, 1, 2], [16, 14, 12])
POINTS = 1 + 10 * np.eye(3)[GROUPS] + np.random.default_rng(0).random((42, 3))
SCRIPT = "data $x; cluster soft c=3 alpha=0.02"


def fit(space, *, c, alpha, rng):
    """Soft k-means, started from objects that are far apart."""

    def squares(centres):
        return ((space.points[:, None] - centres) ** 2).sum(axis=2)

    centres = space.points[[rng.integers(space.n)]]
    while len(centres) < c:
        centres = np.vstack([centres, space.points[squares(centres).min(axis=1).argmax()]])
    rounds = []
    for _ in range(3):
        distances = squares(centres)
        shares = np.exp(-alpha * distances)
        shares /= shares.sum(axis=1, keepdims=True)
        labels, objective = shares.argmax(axis=1), float((shares * distances).sum())
        rounds.append(Round("round", labels, objective, 0, centres))
        centres = shares.T @ space.points / shares.sum(axis=0)[:, None]
    return Fit(labels, objective, memberships=shares, centres=centres, replay=lambda: rounds)


SOFT = Method(
    "soft",
    "Soft k-means.",
    run=f"{__name__}:fit",
    options=(C, Option("alpha", Type.NUMBER, "The stiffness.", 1, above=0), *COMMON),
    takes=Input.VECTORS,
    gives=frozenset({Output.MEMBERSHIPS, Output.CENTRES, Output.STEPS}),
    chooser=BY_VARIANCE,
)


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setitem(METHODS, SOFT.name, SOFT)


def run(more=""):
    return clang_dsl.run(f"{SCRIPT} {more}", x=POINTS)


def test_it_gets_its_option_and_chooses_c():
    stiff = clang_dsl.run("data $x; cluster soft c=auto", x=POINTS)
    assert stiff.labels.tolist() == run().labels.tolist() == (GROUPS + 1).tolist()
    assert run().memberships.max() < 0.99 < stiff.memberships.max(axis=1).min()


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_each_view_draws_it_or_says_what_it_needs(view):
    if view.needs and not view.needs & SOFT.gives:
        with pytest.raises(clang_dsl.CdotError, match="`cluster soft` does not give"):
            run(f"; view {view.name}")
    else:
        assert b"</svg>" in run(f"; view {view.name}").render()


@pytest.mark.parametrize("kind", ["scores", "clusters", "members", "profiles", "links", "steps"])
def test_each_report_is_made(kind):
    table = run(f"; report {kind}").state.host.events[-1]
    assert table.title.startswith(kind)
    assert table.rows or kind == "links"  # no neighbours lie in different clusters


def test_it_is_compared_with_another_method():
    table = run("as a; cluster kmeans c=3 as b; report comparison").state.host.events[-1]
    assert table.rows[0][:2] == ["a", "soft"]
    assert table.rows[0][-1] == 1


def test_every_form_is_saved(folder):
    result = run("".join(f'; save "a.{ending}"' for ending in ("json", "csv", "tsv", "dot", "svg")))
    saved = json.loads((folder / "a.json").read_text())
    assert saved["method"]["options"]["alpha"] == 0.02
    assert np.allclose(saved["centres"], result.state.current.clustering.fit.centres)
    for name, separator in (("a.csv", ","), ("a.tsv", "\t")):
        table = pd.read_csv(folder / name, sep=separator)
        assert np.allclose(table.filter(like="membership"), result.memberships, atol=1e-4)
    assert (folder / "a.dot").read_text() == result.dot
    assert "</svg>" in (folder / "a.svg").read_text()
    with pytest.raises(clang_dsl.CdotError, match="gives no tree"):
        result.save("a.nwk")


def test_it_has_help_and_completion():
    assert "The stiffness." in str(explain(["soft"])[0])
    assert any("in soft" in str(topic) for topic in explain(["alpha"]))
    for typed, wanted in (("cluster sof", "soft"), ("cluster soft al", "alpha=")):
        assert [it.text for it in complete(typed, len(typed), None)] == [wanted]
