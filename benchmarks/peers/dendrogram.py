"""A dendrogram with pandas, SciPy and matplotlib."""

import json
import sys

import pandas
from matplotlib import pyplot
from scipy.cluster import hierarchy

source, target = sys.argv[1:]
table = pandas.read_csv(source, index_col=0)
tree = hierarchy.average(table)
pyplot.figure(figsize=(30, 6))
hierarchy.dendrogram(tree, labels=table.index.tolist())
pyplot.savefig(target)
print(json.dumps({"quality": tree[-1, 2]}))
