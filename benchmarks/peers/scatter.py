"""A k-means scatter with pandas, scikit-learn and matplotlib."""

import json
import sys

import pandas
from matplotlib import pyplot
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

source, target = sys.argv[1:]
features = pandas.read_csv(source).select_dtypes("number")
model = KMeans(n_clusters=3, n_init=10, random_state=0).fit(features)
plane = PCA(n_components=2).fit_transform(features)
pyplot.scatter(plane[:, 0], plane[:, 1], c=model.labels_)
pyplot.savefig(target)
print(json.dumps({"quality": model.inertia_}))
