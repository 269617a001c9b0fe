"""Files as batches of rows, in bounded memory."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from clang_dsl.catalog.data_formats import suffix_of
from clang_dsl.core.arrays import Ints
from clang_dsl.core.threads import cores
from clang_dsl.data.dataset import texts
from clang_dsl.data.export import from_arrow, to_arrow
from clang_dsl.data.readers import dispatch, sources
from clang_dsl.data.readers.delimited.reader import read_delimited
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.sheet import frames
from clang_dsl.data.readers.sheet.cells import NUMBER_GAPS, Spelling
from clang_dsl.data.readers.sheet.sheet import Cells, Sheet, find_spelling
from clang_dsl.data.streams.files import LARGE_BYTES, PARQUET, partition_values, request_for_file
from clang_dsl.errors import CdotError
from clang_dsl.progress import track

BATCH_CELLS, LEAST_ROWS, MOST_ROWS = 1 << 20, 1024, 1 << 16
TEXT_BLOCK = 4 << 20  # bytes of a CSV file in a batch
HEAD_BYTES = 1 << 18  # enough to show a file's layout
STEPS = 500  # of the progress bar

#: From the names of a file's columns, and the file's request, to those that are to be read.
Choose = Callable[[list[str], Request], Collection[str]]


class Batch(NamedTuple):
    """Some rows of one file. A CSV file's cells may still be text."""

    rows: Any  # an Arrow record batch
    request: Request
    spelling: Spelling
    start: int  # how many rows of the file come before
    is_text: bool = False
    has_header: bool = True

    def take(self, rows: Ints) -> Batch:
        return self._replace(rows=self.rows.take(to_arrow(rows)))

    def sheet(
        self,
        names: Sequence[str] | None = None,
        numbers: Collection[str] = (),
        categories: Collection[str] = (),
    ) -> Sheet:
        """Columns that are known to hold `numbers` or `categories` are converted far sooner."""
        if names is None:
            source = frames.to_sheet(self.rows, self.request)
            return _BatchSheet(self, source.header or (), source.cells, source.has_index)
        cells = [
            self._words(it) if it in categories else self._cells(it, it in numbers) for it in names
        ]
        return _BatchSheet(self, names, cells)

    def _words(self, name: str) -> Cells:
        """Only the distinct values go through Python."""
        column = self.rows.column(name)
        if pa.types.is_dictionary(column.type):
            column = column.dictionary_decode()
        if pa.types.is_nested(column.type) or pa.types.is_null(column.type):
            return self._cells(name, False)
        coded = column.dictionary_encode(null_encoding="encode")
        distinct = self._replace(rows=pa.RecordBatch.from_arrays([coded.dictionary], [name]))
        sheet = distinct.sheet([name])
        sheet.content(0)  # turns the numbers in na= into gaps
        return texts(sheet.text(0))[from_arrow(coded.indices.cast(pa.int64()))].tolist()

    def _cells(self, name: str, expects_numbers: bool) -> Cells:
        column = self.rows.column(name)
        if expects_numbers and _is_text(column) and self.spelling.bare_mark == ".":
            column = _parsed(column, NUMBER_GAPS | self.spelling.na)
        if column.type == pa.float64() and not column.null_count and not self.spelling.na:
            return np.frombuffer(column.buffers()[1], float, len(column), 8 * column.offset)
        return frames.to_sheet(pa.RecordBatch.from_arrays([column], [name]), self.request).cells[0]


class _BatchSheet(Sheet):
    def __init__(
        self, batch: Batch, names: Sequence[str], cells: Sequence[Cells], indexed: bool = False
    ) -> None:
        super().__init__(batch.request, names, cells, batch.spelling, indexed=indexed)
        self.start = batch.start

    def place(self, row: int) -> str:
        return f"{self.name}, row {self.start + row + 1:,}"


def batches(
    request: Request, paths: Sequence[Path], task: str, choose: Choose | None = None
) -> Iterator[Batch]:
    """Each batch of each file, in order. The progress bar names the `task`."""
    sizes = [path.stat().st_size for path in paths]
    steps, done, passed = track(task, range(STEPS)), 0, 0
    try:
        for path, size in zip(paths, sizes, strict=True):
            for batch, share in _of_file(request, path, choose or (lambda names, _: names)):
                due = int((STEPS - 1) * (done + share * size) / sum(sizes)) + 1
                passed += len(list(islice(steps, max(due - passed, 0))))
                if batch.rows.num_rows:
                    yield batch
            done += size
    finally:
        list(steps)


def count_rows(request: Request, path: Path) -> int:
    if suffix_of(path.name) not in PARQUET:
        first_column = batches(request, [path], "counting rows", lambda names, _: names[:1])
        return sum(batch.rows.num_rows for batch in first_column)
    from pyarrow.parquet import read_metadata

    with _valid(request_for_file(request, path), "Parquet"):
        return read_metadata(path).num_rows


def _of_file(whole: Request, path: Path, choose: Choose) -> Iterator[tuple[Batch, float]]:
    """Each batch with the share of the file that has been read."""
    request, constants = request_for_file(whole, path), partition_values(whole, path)
    added: list[str] = []

    def own(names: list[str]) -> list[str]:
        chosen = choose([*names, *(it for it in constants if it not in names)], request)
        added.extend(it for it in constants if it in chosen and it not in names)
        return [name for name in names if name in chosen] or names[:1]

    is_small = path.stat().st_size < LARGE_BYTES / (4 if path.suffix.lower() == ".gz" else 1)
    reader = _parquet if suffix_of(path.name) in PARQUET else _small_text if is_small else _text
    for batch, share in reader(request, path, own):
        rows = batch.rows
        for name in added:
            rows = rows.append_column(name, to_arrow(texts([constants[name]] * rows.num_rows)))
        yield batch._replace(rows=rows), share


Own = Callable[[list[str]], list[str]]


def _parquet(request: Request, path: Path, own: Own) -> Iterator[tuple[Batch, float]]:
    from pyarrow.parquet import ParquetFile

    request.refuse(["sheet", "encoding", "sep", "header", "skip"], "Parquet")
    spelling, start = find_spelling(request, ()), 0
    # With a buffer, even a row group that is larger than memory is read a piece at a time.
    with (
        _valid(request, "Parquet"),
        ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file,
    ):
        names = own(file.schema_arrow.names)
        size = min(max(BATCH_CELLS // max(len(names), 1), LEAST_ROWS), MOST_ROWS)
        for rows in file.iter_batches(size, columns=names, use_threads=cores() > 2):
            start, batch = start + rows.num_rows, Batch(rows, request, spelling, start)
            yield batch, start / file.metadata.num_rows


def _small_text(request: Request, path: Path, own: Own) -> Iterator[tuple[Batch, float]]:
    """The usual reader takes a file that fits, with all that it knows of titles and totals."""
    sheet = dispatch.read_sheet(request)
    names = own(list(sheet.names))
    cells = [sheet.cells[sheet.names.index(name)] for name in names]
    arrays = [to_arrow(it if isinstance(it, np.ndarray) else texts(it)) for it in cells]
    rows = pa.RecordBatch.from_arrays(arrays, names)
    for start in range(0, sheet.n, MOST_ROWS):
        part = rows.slice(start, MOST_ROWS)
        yield Batch(part, request, sheet.spelling, start, True, bool(sheet.header)), start / sheet.n


def _text(request: Request, path: Path, own: Own) -> Iterator[tuple[Batch, float]]:
    """The usual reader finds the layout in the first lines, and Arrow takes the even rows below."""
    from pyarrow import csv

    compression = "gzip" if path.suffix.lower() == ".gz" else None
    with _valid(request, "CSV"), pa.OSFile(str(path)) as raw:
        with pa.input_stream(str(path), compression) as stream:
            start_bytes = stream.read(HEAD_BYTES)
        while start_bytes.count(b"\n") < 3 and len(start_bytes) < min(LARGE_BYTES, raw.size()):
            with pa.input_stream(str(path), compression) as stream:
                start_bytes = stream.read(4 * len(start_bytes))
        whole_lines = start_bytes[: start_bytes.rfind(b"\n") + 1] or start_bytes
        head = read_delimited(sources.as_utf8(whole_lines, request), request._replace(notes=[]))
        names, separator = own(list(head.names)), head.spelling.separator
        reader = csv.open_csv(
            pa.CompressedInputStream(raw, compression) if compression else raw,
            csv.ReadOptions(
                skip_rows=head.line(0) - 1 if head.line else 0,
                column_names=head.names,
                block_size=max(TEXT_BLOCK, len(start_bytes)),
                encoding=request.option("encoding") or "utf8",
            ),
            csv.ParseOptions(delimiter=separator[:1] or ",", newlines_in_values=True),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                include_columns=names,
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
        start, size = 0, raw.size()
        for count, rows in enumerate(reader, 1):
            batch = Batch(rows, request, head.spelling, start, True, bool(head.header))
            start += rows.num_rows
            yield batch, min(count * TEXT_BLOCK / (4 if compression else 1) / size, 1)


def _is_text(column: Any) -> bool:
    return pa.types.is_string(column.type) or pa.types.is_large_string(column.type)


def _parsed(column: Any, gaps: Collection[str]) -> Any:
    """As numbers if all are bare ones; else as it is, for the usual reader to judge."""
    from pyarrow import compute

    for look_for_gaps in (False, True):
        cells = column
        if look_for_gaps:
            is_gap = compute.is_in(column, to_arrow(texts(sorted(gaps))).cast(column.type))
            cells = compute.if_else(is_gap, pa.nulls(len(column), column.type), column)
        try:
            return cells.cast(pa.float64())
        except pa.ArrowInvalid:
            continue
    return column


@contextmanager
def _valid(request: Request, what: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        even = "a large file needs the same columns in every row, and UTF-8 or encoding="
        hints = [even] if what == "CSV" else []
        raise CdotError(f"cannot read {request.name} as {what}: {error}", hints=hints) from None
