import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from clang_dsl import CdotError, run
from clang_dsl.data.embedding.latent import _leading_axes
from tests.data.reading import load
from tests.topics.texts import TOPICS, texts, toy_model

TEXTS, TRUTH = texts(90)
FRAME = pd.DataFrame({"shop": ["a", "b"] * 45, "stars": np.arange(90) % 5, "body": TEXTS})
WITH_VECTORS = FRAME.join(
    pd.DataFrame(
        np.random.default_rng(0).normal(0, 0.2, (90, 20)) + np.eye(20)[TRUTH] * 3
    ).add_prefix("v_")
)


def said(result):
    return "\n".join(result.messages)


def chosen(result):
    lines = said(result).split("auto chose:\n")[1].splitlines()
    return [line.split("//")[0].strip() for line in lines if "//" in line]


def test_a_column_of_long_texts_is_clustered_and_shown():
    result = run("data $x; cluster auto; report members; report clusters", x=FRAME)
    assert adjusted_rand_score(TRUTH, result.labels) == 1 and not result.cautions
    assert chosen(result) == ["distance words", "cluster kmeans c=3"]
    assert all(text[:40] in said(result) for text in TEXTS)


@pytest.mark.parametrize("view", ["summary", "clusters", "dendrogram"])
def test_views_show_how_texts_start(view):
    dot = run(f"data $x; distance words; cluster average c=3; view {view}", x=FRAME[:30]).dot
    assert sum(text[:20] in dot for text in TEXTS[:30]) >= 6


@pytest.mark.parametrize(
    ("columns", "options", "kind"),
    [
        ({}, {}, "documents"),
        ({}, {"kind": "table"}, "table"),
        ({}, {"ignore": ["body"]}, "table"),
        ({}, {"columns": ["stars"]}, "table"),
        (dict.fromkeys("pqrs", np.linspace(0, 1, 90)), {}, "table"),
        ({"body": [TEXTS[0], TEXTS[1]] * 45}, {}, "table"),
        ({"body": TEXTS[:9] + [""] * 81}, {}, "table"),
        ({"body": [f"Flat {k} Elm Court {k} Mill Road Leeds UK" for k in range(90)]}, {}, "table"),
        (
            {"body": [f"这个产品的电池非常耐用而且充电很快我很喜欢它的声音{k}" for k in range(90)]},
            {},
            "documents",
        ),
    ],
)
def test_when_texts_outweigh_the_other_columns(columns, options, kind):
    assert load(FRAME.assign(**columns).to_csv(index=False), **options).kind == kind


def test_forms_of_a_word_meet():
    notes = ["braking", "handbrake", "brakes", "telescopes", "telescopic", "telescope"]
    assert len(set(run("data $x; distance words; cluster kmeans c=2", x=notes).labels[:3])) == 1


def test_the_axes_are_the_singular_vectors():
    from scipy.sparse import random_array

    rows = random_array((60, 200), density=0.1, rng=0).tocsr()
    _, values, axes = np.linalg.svd(rows.toarray(), full_matrices=False)
    np.testing.assert_allclose(abs(_leading_axes(rows)), abs(axes.T * values)[:, :50], atol=1e-8)


def test_random_words_get_a_caution():
    rng = np.random.default_rng(1)
    words = ["".join(rng.choice(list("abcdefghijklmnop"), 6)) for _ in range(300)]
    noise = [" ".join(rng.choice(words, 15)) for _ in range(200)]
    assert "shuffled" in run("data $x; cluster auto", x={"body": noise}).cautions[0]


def test_many_topics_are_all_found():
    rng, truth = np.random.default_rng(0), np.arange(280) % 14
    words = [
        ["".join(rng.choice(list("abcdefghijklmnop"), 6)) for _ in range(12)] for _ in range(14)
    ]
    labels = run(
        "data $x; cluster auto", x=[" ".join(rng.choice(words[k], 14)) for k in truth]
    ).labels
    assert adjusted_rand_score(truth, labels) == 1


def test_given_columns_cluster_and_words_title():
    frame = WITH_VECTORS.assign(body=[TEXTS[k % 2] for k in range(90)])
    script = 'data $x text=body columns=["v_*"]; cluster auto c=3; report clusters'
    assert adjusted_rand_score(TRUTH, run(script, x=frame).labels) == 1
    result = run("data $x; cluster auto", x=WITH_VECTORS.drop(columns="stars"))
    assert adjusted_rand_score(TRUTH, result.labels) == 1
    assert chosen(result)[0] == "distance cosine" and "v_" not in result.dot
    assert all(any(word in result.dot for word in topic) for topic in TOPICS)


@pytest.mark.parametrize("distance", ["", 'distance semantic model="toy";'])
@pytest.mark.parametrize("count", ["", "c=5"])
def test_auto_prints_what_it_ran(folder, distance, count):
    toy_model(folder / "toy")
    result = run(f"data $x; {distance} cluster auto {count}", x=FRAME)
    assert (run(";".join(["data $x", *chosen(result)]), x=FRAME).labels == result.labels).all()


@pytest.mark.parametrize(
    "steps",
    [
        "cluster auto",
        "distance words; cluster average c=3",
        'distance semantic model="toy"; cluster auto c=3',
        'distance semantic model="toy"; cluster kmedoids c=3',
        'distance semantic model="toy" words=0.5 neighbors=3; cluster fcm c=3',
    ],
)
def test_a_model_places_new_texts(folder, steps):
    toy_model(folder / "toy")
    fitted = run(f'data $x; {steps}; save "m.model"', x=FRAME)
    new, truth = texts(30, seed=1)
    pd.DataFrame({"key": range(31), "body": [*new, ""]}).to_csv("new.csv", index=False)
    placed = run('data "new.csv"; cluster like "m.model"; report members')
    assert placed.labels.tolist() == [*fitted.labels[truth], 0]
    assert fitted.assign(new[:1]).labels[0] == placed.labels[0]
    assert (fitted.assign(FRAME).labels == fitted.labels).all()
    assert ("the model holds" in said(fitted)) == (steps != "cluster auto")


def test_a_model_of_given_vectors_keeps_its_titles(folder):
    fitted = run('data $x text=body columns=["v_*"]; cluster auto c=3', x=WITH_VECTORS)
    assert "v_" not in fitted.assign(WITH_VECTORS).dot
    assert (fitted.assign(WITH_VECTORS.drop(columns="body")).labels == fitted.labels).all()


def test_dropped_words_do_not_count():
    notes = [f"{a} {b} {b}" for a in ("apple", "zebra") for b in ("north", "south")] * 3
    script = "data $x kind=documents {}; distance words; cluster kmeans c=2"
    assert run(script.format(""), x=notes).labels[:4].tolist() == [1, 2, 1, 2]
    labels = run(script.format("stopwords=[north, south]"), x=notes).labels
    assert labels[:4].tolist() == [1, 1, 2, 2]


def test_counts_can_still_be_clustered_after_auto():
    labels = run("data $x; cluster auto; cluster itcc c=3", x=FRAME).labels
    assert adjusted_rand_score(TRUTH, labels) == 1


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("data $x kind=table; distance words", "text="),
        ("data $x; scale tfidf; distance words", "remove `scale`"),
        ("data $x; distance words; scale tfidf", "distance cosine"),
        ("data $x stopwords=germen", "did you mean german"),
        ("data $x text=body columns=[body]", "named as a feature"),
    ],
)
def test_faults_are_named(script, message):
    with pytest.raises(CdotError) as raised:
        run(script, x=FRAME)
    assert message in " ".join([raised.value.message, *raised.value.hints])


@pytest.mark.parametrize("c, is_unstable", [(3, False), (10, True)])
def test_auto_doubts_topics_that_another_sample_would_not_give(c, is_unstable):
    result = run(f"data $x kind=documents; cluster auto c={c}", x=texts(240)[0])
    assert any("unstable" in it for it in result.cautions) == is_unstable
