"""Label every row of some Parquet files with pandas and scikit-learn, a file at a time."""

import pickle
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

folder, model, output = map(Path, sys.argv[1:])
pipeline = pickle.loads(model.read_bytes())
with ParquetWriter(output, pa.schema({"id": pa.int64(), "cluster": pa.int32()})) as writer:
    for path in sorted(folder.glob("*.parquet")):
        chunk = pd.read_parquet(path)
        labels = pipeline.predict(chunk[pipeline.feature_names_in_]) + 1
        writer.write_table(pa.table({"id": chunk["id"], "cluster": labels}))
