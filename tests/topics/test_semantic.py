import subprocess
import sys

import numpy as np
import pytest

from clang_dsl import CdotError, run
from clang_dsl.catalog.text_distances import USUAL_MODEL
from clang_dsl.data.embedding.cache import TextModel
from clang_dsl.data.embedding.store import find
from clang_dsl.host import Host
from clang_dsl.progress import listening
from tests.apps.command import CDOT, cdot
from tests.topics.texts import VOCABULARY, texts, toy_model

TEXTS = texts(12)[0]
SCRIPT = 'data $x; distance semantic model="toy"; cluster kmeans c=3'


@pytest.fixture
def table(folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    return toy_model(folder / "toy")


@pytest.fixture(scope="module")
def real_model():
    pytest.importorskip("onnxruntime")
    done = subprocess.run([*CDOT, "model", "get"], capture_output=True, text=True)
    if done.returncode and "cannot download" in done.stderr:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stderr


def vectors(name, folder, items, say=print):
    return TextModel(find(name, Host(), folder), say).vectors(items)


def test_a_vector_is_the_mean_of_its_tokens(table, folder):
    items = [*TEXTS, "comet"]
    sums = np.array([table[[1, *map(VOCABULARY.index, it.split()), 2]].sum(axis=0) for it in items])
    expected = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    np.testing.assert_allclose(vectors("toy", folder, items), expected, atol=1e-6)


def test_a_long_text_is_read_whole(table, folder):
    long, start, end = vectors("toy", folder, ["brake " * 400 + "comet " * 900, "brake", "comet"])
    assert long @ end > long @ start + 0.2


def test_each_text_is_read_once_for_each_model(table, folder):
    said, tasks = [], []
    with listening(lambda task, _: tasks.append(task)):
        first = vectors("toy", folder, TEXTS * 2, said.append)
    assert (vectors("toy", folder, TEXTS, said.append) == first[:12]).all()
    vectors("toy", folder, [*TEXTS, "moon"], said.append)
    toy_model(folder / "toy", seed=1)
    assert not np.allclose(vectors("toy", folder, TEXTS, said.append), first[:12])
    assert [it.split()[2] for it in said] == ["12", "1", "12"] and "reading texts" in tasks


def test_a_damaged_cache_costs_only_time(table, folder):
    labels = run(SCRIPT, x=TEXTS).labels
    (folder / "cache/cdot/vectors.sqlite").write_bytes(b"torn" * 100)
    again = run(SCRIPT, x=TEXTS)
    assert (again.labels == labels).all() and "vectors are not kept" in " ".join(again.messages)


def test_a_script_never_downloads(table, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert run(SCRIPT, x=TEXTS).labels.tolist() == [1, 2, 3] * 4
    failed = cdot("-e", "data names; distance semantic", status=1).stderr.decode()
    assert f"cdot model get {USUAL_MODEL}" in failed


@pytest.mark.parametrize("name", ["model.onnx", "tokenizer.json"])
def test_a_damaged_or_missing_file_is_named(table, folder, name):
    (folder / "toy" / name).write_text("torn")
    with pytest.raises(CdotError, match="toy does not run"):
        run(SCRIPT, x=TEXTS)
    (folder / "toy" / name).unlink()
    with pytest.raises(CdotError, match=name):
        run(SCRIPT, x=TEXTS)


def test_a_missing_extra_is_named(table, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(CdotError, match="extra `semantic`"):
        run(SCRIPT, x=TEXTS)


def test_saved_clusters_refuse_another_text_model(table, folder):
    fitted = run(SCRIPT, x=TEXTS)
    toy_model(folder / "toy", seed=1)
    with pytest.raises(CdotError, match="is not the one"):
        fitted.assign(TEXTS)


@pytest.mark.parametrize("name", ["../toy", "../absent"])
def test_an_untrusted_script_reads_no_model_outside_its_root(name, table, folder):
    (folder / "site").mkdir()
    with pytest.raises(CdotError, match="outside the project"):
        find(name, Host(root=folder / "site"), folder / "site")


def test_the_real_model_gives_the_published_cosines(real_model, folder):
    """The figures are those in the quick start of Sentence Transformers."""
    items = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    found = vectors(USUAL_MODEL, folder, items)
    cosines = (found @ found.T)[np.triu_indices(3, 1)]
    np.testing.assert_allclose(cosines, [0.6660, 0.1046, 0.1411], atol=2e-4)


def test_the_real_model_joins_texts_that_share_no_word_and_knows_no_german(real_model):
    script = "data $x; distance semantic; cluster auto c=2"
    english = ["My puppy barks", "The dog is in its kennel", "Shares fell", "A stock market crash"]
    result = run(script, x=english)
    assert result.labels.tolist() == [1, 1, 2, 2] and not result.cautions
    german = ["Der Hund ist in der Hütte", "Die Aktien sind nicht gefallen", "Er bellt und beißt"]
    assert "does not know German" in run(script, x=german).cautions[0]
