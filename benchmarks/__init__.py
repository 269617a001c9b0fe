"""Timings beside peers. It is a package so that the tests can reuse `cosc_table`."""
