"""`Clusterer`, in scikit-learn's own machinery."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone, is_clusterer
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from clang_dsl import CdotError
from clang_dsl.sklearn import Clusterer
from tests.models.customers import customers

POINTS, CLASSES = make_blobs(300, n_features=4, centers=3, random_state=1)


def test_in_a_pipeline_it_agrees_with_kmeans_after_cloning_and_pickling():
    ours = clone(make_pipeline(StandardScaler(), Clusterer("cluster kmeans c=3"))).fit(POINTS[:200])
    theirs = make_pipeline(StandardScaler(), KMeans(3, n_init=10)).fit(POINTS[:200])
    ours = pickle.loads(pickle.dumps(ours))
    assert is_clusterer(ours)
    assert adjusted_rand_score(ours.predict(POINTS[200:]), theirs.predict(POINTS[200:])) == 1
    np.testing.assert_array_equal(ours.predict(POINTS[:200]), ours[-1].labels_)


def test_a_search_over_the_scripts_parameters():
    grid = {"parameters": [{"k": k} for k in (2, 3, 5)]}
    search = GridSearchCV(Clusterer("cluster ward c=$k"), grid, scoring="adjusted_rand_score", cv=2)
    assert search.fit(POINTS, CLASSES).best_params_ == {"parameters": {"k": 3}}


def test_frames_go_by_name_and_arrays_by_place():
    frame = customers(gaps=False)[["age", "income", "debt"]]
    fitted = Clusterer("scale zscore; cluster fcm c=3").fit(frame)
    np.testing.assert_array_equal(fitted.predict(frame.iloc[:, ::-1]), fitted.labels_)
    np.testing.assert_array_equal(fitted.predict(frame.to_numpy()), fitted.labels_)
    np.testing.assert_array_equal(fitted.predict_proba(frame).argmax(axis=1) + 1, fitted.labels_)


def test_a_script_may_read_the_data_itself():
    fitted = Clusterer("data $X categorical=[plan, region]; distance gower; cluster kmedoids c=3")
    np.testing.assert_array_equal(fitted.fit_predict(customers()), fitted.predict(customers()))


def test_every_column_of_an_array_is_a_feature_and_every_row_gets_a_label():
    frame = customers(40, gaps=False)[["age", "income"]].assign(id=range(40), zip=5)
    fitted = Clusterer("cluster kmeans c=2").fit(frame.to_numpy())
    assert len(fitted.model_.recipe.features) == 4
    some = Clusterer("keep where (age > 30); cluster kmeans c=2").fit(frame)
    assert len(some.labels_) == 40


def test_sparse_rows():
    texts = ["red apple pie", "apple pie crust", "fast red car", "fast car engine"] * 2
    pipeline = make_pipeline(TfidfVectorizer(), Clusterer("cluster kmeans c=2")).fit(texts)
    assert pipeline.predict(["apple", "car"]).tolist() == pipeline[-1].labels_[[0, 2]].tolist()


def test_a_matrix_of_distances_is_clustered_but_predicts_nothing():
    places = np.array([0, 1, 2, 10, 11])
    fitted = Clusterer("data $X kind=dissimilarity; cluster nerhcm c=2")
    assert fitted.fit_predict(abs(places[:, None] - places)).tolist() == [1, 1, 1, 2, 2]
    with pytest.raises(CdotError, match="no features"):
        fitted.predict([[1, 2, 3, 4, 5]])


def test_misuse():
    with pytest.raises(NotFittedError):
        Clusterer().predict(POINTS)
    with pytest.raises(CdotError, match="8 columns"):
        Clusterer("cluster kmeans c=2").fit(POINTS).predict(np.hstack([POINTS, POINTS]))
