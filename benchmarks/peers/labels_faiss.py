"""K-means labels with polars and faiss, which trains on a sample."""

import sys

import faiss
import polars

source, target = sys.argv[1:]
rows = polars.read_csv(source).cast(polars.Float32).to_numpy(order="c")
model = faiss.Kmeans(d=rows.shape[1], k=20)
model.train(rows)
polars.DataFrame({"cluster": model.assign(rows)[1]}).write_csv(target)
