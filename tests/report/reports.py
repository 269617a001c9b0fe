"""Data for reports, and a reader of what one holds."""

import base64
import gzip
import json
import re
from itertools import accumulate

import numpy as np

HOSTILE = [
    "<script>document.title='hit'</script>",
    '"><img src=x onerror=alert(1)>',
    "</script><!--",
    "a&amp;b",
    "a&b",
    "back\\slash\\N",
    "=SUM(A1)",
    "__proto__",
    "שלום, עולם",
    "Zoë 🙂",
    "w" * 300,
    "cluster_1",
]


def blobs(n, columns=4, clusters=3, seed=0):
    rng = np.random.default_rng(seed)
    centres = rng.normal(0, 6, (clusters, columns))
    values = (centres[np.arange(n) % clusters] + rng.normal(size=(n, columns))).round(2)
    return {"name": [f"o{row}" for row in range(n)]} | {
        name: values[:, at] for at, name in enumerate(["ab", "cd", "ef", "gh", *"ijklmn"][:columns])
    }


def contents(html):
    """The data of each clustering on the page."""
    text = html.decode() if isinstance(html, bytes) else html
    packed = re.search(r'<script class="data"[^>]*>([^<]*)<', text)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def columns_of(data):
    return {column["name"]: column["cells"] for column in data["columns"]}


def spots_of(data):
    """For each row, a list of how it is shown, its centre and its size."""
    found = {}
    for spots in data.get("spots", ()):
        rows = list(accumulate(spots["rows"]))
        sides = np.broadcast_arrays(*spots["box"], rows)[:4]
        for row, *box in zip(rows, *(it / data["steps"] for it in sides), strict=True):
            found.setdefault(row, []).append((spots["shown"], *box))
    return found
