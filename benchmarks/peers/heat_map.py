"""A clustered heat map with seaborn, which uses fastcluster. Raster cells are its fastest way."""

import json
import sys

import pandas
import seaborn

source, target = sys.argv[1:]
table = pandas.read_csv(source, index_col=0)
grid = seaborn.clustermap(table, metric="correlation", method="average", rasterized=True)
grid.savefig(target)
print(json.dumps({"quality": grid.dendrogram_row.linkage[-1, 2]}))
