"""K-means labels with polars and scikit-learn, in float32."""

import sys

import polars
from sklearn.cluster import KMeans

source, target = sys.argv[1:]
rows = polars.read_csv(source).cast(polars.Float32).to_numpy(order="c")
labels = KMeans(n_clusters=20, random_state=0).fit(rows).labels_
polars.DataFrame({"cluster": labels}).write_csv(target)
