"""The one block that every host must take unchanged, and its data."""

from sklearn.datasets import load_iris

SCRIPT = 'data "iris.csv" truth=species\ncluster kmeans c=3\nexpect (ari > 0.7)\nreport scores\n'
BLOCK = f'```cdot caption="Three species"\n{SCRIPT}```\n'


def write_iris(folder, rows=150, scrambled=False):
    iris = load_iris(as_frame=True)
    species = iris.target_names[[0, 1, 2] * 50 if scrambled else iris.target]
    folder.mkdir(parents=True, exist_ok=True)
    iris.data.assign(species=species).head(rows).to_csv(folder / "iris.csv", index=False)
