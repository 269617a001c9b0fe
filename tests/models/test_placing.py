"""`cluster like` and `Result.assign`."""

import json
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import clang_dsl
from clang_dsl import CdotError, run
from clang_dsl.catalog.entries import Input
from clang_dsl.catalog.methods import METHODS
from clang_dsl.catalog.views import VIEWS
from clang_dsl.host import Host
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.run import first_state, run_actions
from tests.models.customers import customers

DATA = "data $x id=customer categorical=[plan, region]"
ON_TABLES = [it for it in METHODS.values() if it.takes not in (Input.LINKS, Input.COUNTS)]
ON_STRINGS = [
    it
    for it in ON_TABLES
    if it.takes not in (Input.VECTORS, Input.EUCLIDEAN) and it.name not in ("rhcm", "rfcm")
]
UNDRAWN = ("steps", "bipartite", "panels")
TOPICS = [
    "goal match league coach striker season",
    "bank loan rate credit market stock",
    "gene cell protein tissue enzyme virus",
]


def statement(method):
    return f"cluster {method.name}" + " c=3" * ("c" in method.defaults())


def saved(script, x):
    return run(f'{script}; save "m.model"', x=x)


def like(x, then=""):
    return run(f'data $x; cluster like "m.model"; {then}', x=x)


def documents(n, seed):
    rng = np.random.default_rng(seed)
    topics = np.arange(n) % 3
    words = [[*rng.choice(TOPICS[it].split(), 8), rng.choice(TOPICS[0].split())] for it in topics]
    return pd.DataFrame({"body": list(map(" ".join, words)), "topic": topics})


@pytest.mark.parametrize("method", ON_TABLES, ids=lambda it: it.name)
def test_fitted_rows_get_their_labels_back_in_any_order(method):
    frame = customers(90)
    fitted = saved(f"{DATA}; scale zscore; {statement(method)}", frame)
    placed = like(frame.iloc[::-1, ::-1].reset_index(drop=True))
    np.testing.assert_array_equal(placed.labels[::-1], fitted.labels)
    np.testing.assert_allclose(placed.memberships[::-1], fitted.memberships, atol=2e-3)
    assert placed.ids[::-1] == fitted.ids


@pytest.mark.parametrize(
    "script",
    [
        f"{DATA} missing=mean; keep where (income > 25000); scale minmax; cluster kmeans c=3",
        f"{DATA} missing=drop; scale zscore; cluster kmeans c=3",
        f"{DATA}; derive ratio=(debt / mean(income)); scale zscore; cluster kmeans c=3",
        f"{DATA}; derive income=(log(income)); derive old=(age > 50); distance gower;"
        " cluster kmedoids c=3",
        f"{DATA}; scale log columns=[debt]; scale zscore; scale pca components=2; cluster fcm c=3",
        f"{DATA}; scale minmax; keep top 2 by variance axis=columns; cluster kmeans c=3",
        f"{DATA}; scale zscore axis=rows; keep top 2 by variance axis=columns; cluster kmeans c=3",
        f"{DATA}; scale zscore; distance euclidean weights=[age=4, plan=0.5]; cluster kmeans c=3",
        f"{DATA}; distance gower weights=[income=3]; cluster nerhcm c=3",
        f"{DATA}; scale zscore; distance manhattan; cluster nerfcm c=3",
        f"{DATA}; scale zscore; distance pearson; cluster kmeans c=3",
        f"{DATA}; scale zscore; cluster kmeans c=4 size=30..45",
    ],
)
def test_the_rule_alone_replays_what_shaped_the_features(script):
    frame = customers()
    fitted = saved(script, frame)
    assert json.loads(Path("m.model").read_text())["pins"] is None or "size=" in script
    expected = dict(zip(fitted.ids, fitted.labels, strict=True))
    for rows in (frame, frame[:1], frame[7:9]):  # few rows would give other means and ranges
        placed = like(rows.reset_index(drop=True))
        found = {k: v for k, v in zip(placed.ids, placed.labels, strict=True) if k in expected}
        assert found == {name: expected[name] for name in found}


def test_new_rows_go_to_the_nearest_centre_and_one_in_a_hundred_is_unusual():
    old, new = (customers(3000, seed, gaps=False).iloc[:, 1:4] for seed in (0, 1))
    fitted = run("data $x; scale zscore; cluster kmeans c=3", x=old)
    a, b = (((it - old.mean()) / old.std(ddof=0)).to_numpy() for it in (old, new))
    centres = [a[fitted.labels == k].mean(axis=0) for k in (1, 2, 3)]
    placed = fitted.assign(new)
    np.testing.assert_array_equal(placed.labels, cdist(b, centres).argmin(axis=1) + 1)
    own = cdist(a, centres).min(axis=1)
    limits = [np.quantile(own[fitted.labels == k], 0.99, method="inverted_cdf") for k in (1, 2, 3)]
    far = cdist(b, centres).min(axis=1) > np.array(limits)[placed.labels - 1]
    np.testing.assert_array_equal(placed.table["unusual"], far)
    assert 0.003 < far.mean() < 0.02


def test_a_mixture_places_by_its_densities():
    from scipy.stats import multivariate_normal

    old, new = (customers(300, seed, gaps=False)[["age", "debt"]] for seed in (0, 1))
    fitted = run("data $x; cluster gmm c=3 covariance=full", x=old)
    parts = zip(*fitted.state.current.clustering.fit.mixture, strict=True)
    joint = np.array([w * multivariate_normal(mean, cov).pdf(new) for w, mean, cov in parts]).T
    expected = joint / joint.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(fitted.assign(new).memberships, expected, atol=1e-9)


def test_shapes_without_centres_are_kept():
    from sklearn.datasets import make_moons

    (old, classes), (new, truth) = (make_moons(4000, noise=0.05, random_state=s) for s in (0, 1))
    fitted = run("data $x; cluster spectral c=2", x=old)
    placed = fitted.assign(np.vstack([new, [[9, 9]]]))
    label_of = {kind: fitted.labels[classes == kind][0] for kind in (0, 1)}
    assert (placed.labels[:-1] == [label_of[kind] for kind in truth]).mean() > 0.995
    unusual = placed.table["unusual"]
    assert unusual[-1] and unusual.mean() < 0.025


def test_constraints_hold_for_the_fitted_rows_even_between_twins():
    frame = customers(60, gaps=False)
    frame.loc[1, frame.columns[1:]] = frame.loc[0, frame.columns[1:]]
    fitted = saved(
        f'{DATA}; scale zscore; cannotlink "000000", "000001"; cluster kmeans c=3', frame
    )
    assert fitted.labels[0] != fitted.labels[1]
    np.testing.assert_array_equal(like(frame).labels, fitted.labels)


@pytest.mark.parametrize("method", ON_STRINGS, ids=lambda it: it.name)
def test_strings(method):
    stems = ("Johansson", "MacGregor", "Papadopoulos")
    names = [stem[:at] + stem[at + 1 :] for stem in stems for at in range(9)]
    fitted = saved(f"data $x; {statement(method)}", names)
    np.testing.assert_array_equal(like(names).labels, fitted.labels)
    if len(set(fitted.labels)) == 3:
        placed = like([*stems, "Qwertyuiopasdfgh"])
        assert placed.labels[:3].tolist() == fitted.labels[[4, 13, 22]].tolist()
        assert placed.table["unusual"][3]


@pytest.mark.parametrize(
    "steps", ["cluster itcc c=3", "scale tfidf; cluster kmeans c=3", "cluster average c=3"]
)
def test_documents(steps):
    fitted = saved(f"data $x text=body truth=topic; {steps}", documents(45, 0))
    np.testing.assert_array_equal(like(documents(45, 0)).labels, fitted.labels)
    assert like(documents(30, 1)).scores["accuracy"] == 1
    assert fitted.assign(["a loan from the bank", "zebra"]).labels.tolist() == [fitted.labels[1], 0]


def test_co_clusters_are_drawn_for_new_documents():
    saved("data $x text=body; cluster itcc c=3", documents(45, 0))
    assert b"loan" in like(documents(30, 1)[lambda it: it.topic > 0], "view bipartite").render(
        "svg"
    )


def test_an_object_with_nothing_known_is_in_no_cluster():
    placed = saved("data $x text=body; cluster itcc c=3", documents(45, 0)).assign(["zebra"])
    assert (placed.table["cluster"], placed.table["unusual"]) == ([0], [True])


def test_roles_are_not_guessed_again():
    fitted = saved(f"{DATA}; scale zscore; cluster kmeans c=3", customers())
    Path("one.csv").write_text("Region;PLAN;debt;income;age;customer\n2.0;pro;;70000;44;007\n")
    placed = run('data "one.csv"; cluster like "m.model"')
    row = {"region": 2, "plan": "pro", "debt": None, "income": 7e4, "age": 44}
    assert (placed.ids, placed.labels) == (["007"], fitted.assign(row).labels)
    assert not any("unseen" in it for it in placed.messages)
    counting = customers(20).assign(age=range(1, 21), income=5e4)  # no row numbers, no constant
    assert like(counting).column_ids == ["age", "income", "debt"]


def test_a_statement_at_a_time_as_at_the_repl():
    frame = customers().assign(age=range(1, 151))
    saved(f"{DATA}; derive income=(log(income)); scale zscore; cluster kmeans c=3", customers())
    script = (
        'data $x; keep where (debt > 3000); derive income=(log(income)); cluster like "m.model"'
    )
    host = Host()
    (program,) = check(clang_dsl.errors.Source("s", script), host, {"x": frame}).programs
    state = run_actions(first_state(program, host), program.actions)
    expected = like(frame).labels[frame.debt > 3000]
    np.testing.assert_array_equal(state.current.labels(), expected)
    np.testing.assert_array_equal(run(script, x=frame).labels, expected)


def test_a_missing_column_is_named_and_an_unseen_category_counted():
    saved(f"{DATA}; scale zscore; cluster kmeans c=3", customers())
    with pytest.raises(CdotError, match=r"(?s)lacks income, .*called incomes"):
        like(customers().rename(columns={"income": "incomes"}))
    with pytest.raises(CdotError, match=r'row 1, column age: "old" is not a number'):
        like(customers(3).assign(age="old"))
    messages = like(customers(4).assign(plan=["vip", "vip", "pro", "trial"])).messages
    assert any("plan: 3 rows with an unseen" in it and "vip (2)" in it for it in messages)


@pytest.mark.parametrize("view", [name for name, it in VIEWS.items() if name not in UNDRAWN])
def test_names_and_colours_stay_when_a_cluster_gets_no_object(view):
    frame = customers()
    fitted = saved(f'{DATA}; scale zscore; cluster fcm c=4 names=["A", "B", "C", "D"]', frame)
    placed = like(frame[np.isin(fitted.labels, [2, 3])], f"view {view}")
    assert set(placed.table["cluster_name"]) == {"B", "C"}
    assert list(placed.table)[-2:] == ["unusual", "cluster_name"]
    assert placed.memberships.shape[1] == 4
    old, new = (it.state.current.clustering for it in (fitted, placed))
    assert [new.colour_slot(k) for k in (2, 3)] == [old.colour_slot(k) for k in (2, 3)]
    assert placed.render("svg")


@pytest.mark.parametrize("report", ["scores", "clusters", "members", "profiles", "links"])
def test_reports(report):
    saved(f"{DATA}; scale zscore; cluster fcm c=3", customers())
    assert like(customers(40, 1), f"report {report}").messages[-1].startswith(report)


def test_the_file_says_when_it_holds_rows():
    assert "holds 150 rows" in "".join(saved(f"{DATA}; cluster ward c=3", customers()).messages)
    assert '"000007"' not in Path("m.model").read_text()
    assert "holds" not in "".join(saved(f"{DATA}; cluster kmeans c=3", customers()).messages)
    assert json.loads(Path("m.model").read_text())["members"] is None


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "is damaged"),
        (lambda text: text.replace('"c": 3', '"c": 2'), "is damaged"),
        (lambda text: text.replace('"names": {}', '"names": {"9": "x"}'), "is damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer cdot"),
        (lambda text: '{"format": 1, "labels": []}', "not a model"),
        (lambda text: "", "not a model"),
    ],
)
def test_a_damaged_or_newer_file(damage, cause):
    run('data iris; cluster kmeans c=3; save "m.model"')
    Path("m.model").write_text(damage(Path("m.model").read_text()))
    with pytest.raises(CdotError, match=cause):
        run('data iris; cluster like "m.model"')


SPARSE = {"type": "sparse", "shape": [2, 4], "data": [1, 2], "indices": [0, 1]}
FORMULA = {"type": "derivation", "name": "x", "formula": ")", "reads": []}


@pytest.mark.parametrize(
    ("part", "field", "value", "cause"),
    [
        ("rule", "labels", None, "is damaged"),
        ("rule", "labels", {"type": "numbers", "shape": [1], "values": [0.5]}, "is damaged"),
        ("rule", "labels", {"type": "integers", "shape": [3], "values": [0, 1, 9]}, "is damaged"),
        ("", "column_labels", {"type": "integers", "shape": [1], "values": [0]}, "is damaged"),
        ("recipe", "needs", 7, "is damaged"),
        ("recipe", "categories", [["x"]], "is damaged"),
        ("members", "values", SPARSE | {"indptr": [0, 2, -2]}, "is damaged"),
        ("recipe", "features", ["x"], "cannot apply the model"),
        ("recipe", "derivations", [FORMULA], "cannot apply the model"),
    ],
)
def test_a_rewritten_file_with_a_right_checksum(part, field, value, cause):
    run('data iris; cluster kmedoids c=3; save "m.model"')
    body = json.loads(Path("m.model").read_text())
    head = {key: body.pop(key) for key in ("format", "content", "names", "sha256")}
    body.get(part, body)[field] = value
    head["sha256"] = sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
    Path("m.model").write_text(json.dumps(head | body))
    with pytest.raises(CdotError, match=cause):
        run('data iris; cluster like "m.model"')


@pytest.mark.parametrize("weights", ["", "weights=[soil=3]"])
def test_counts_with_a_category_under_gower(weights):
    counts = np.random.default_rng(0).poisson(2, (30, 5))
    x = pd.DataFrame(counts, columns=list("abcde")).assign(soil=["clay", "sand", "peat"] * 10)
    fitted = saved(f"data $x kind=counts; distance gower {weights}; cluster kmedoids c=3", x)
    assert like(x).labels.tolist() == fitted.labels.tolist()


def test_data_without_features_has_no_model():
    with pytest.raises(CdotError, match="no features"):
        run('data karate; cluster leiden; save "m.model"')
    assert not Path("m.model").exists()
