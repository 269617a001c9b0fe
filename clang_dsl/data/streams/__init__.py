"""Tables that are read a batch at a time: many files, large ones, and Dask frames."""
