"""The table of rows that are placed as they are read, and never held all at once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from clang_dsl.data.models.reading import RESHAPING, request_for
from clang_dsl.data.streams import files
from clang_dsl.errors import at, counted, listing
from clang_dsl.host import Host, locate
from clang_dsl.interpreter.commands.clustering.like import (
    applying,
    cautions_of,
    model_named,
    request_of,
)
from clang_dsl.interpreter.formats import format_of
from clang_dsl.interpreter.placing import STREAMED_FORMATS
from clang_dsl.interpreter.plan import Program

LARGE_FILE_BYTES, LARGE_FILE_ROWS = 200 << 20, 2_000_000  # from here, even one file streams
SEPARATORS = {"csv": ",", "tsv": "\t"}


class StreamedTable:
    def __init__(self, stream: Any, program: Program) -> None:
        self.stream = stream
        self.step = program.steps[1]
        self.is_reported = False

    @staticmethod
    def of(program: Program, host: Host) -> StreamedTable | None:
        """None unless the data is many files or a large one, and all that is saved can stream."""
        data, like, *saves = program.steps
        formats = [format_of(locate(it.folder, it.values["path"])) for it in saves]
        if set(formats).difference(STREAMED_FORMATS) or any("axis" in it.given for it in saves):
            return None
        if like.options.get("names") or data.options.get("sample"):
            return None
        with at(data.span):
            request = request_of(data, host)
            paths = files.table_files(request)
            if not paths or (files.is_one_file(request) and not _is_large(request, paths[0])):
                return None
            model = model_named(like, host)
            request = request_for(model.recipe, request)
        if not model.recipe.has_columns or any(map(request.option, RESHAPING)):
            return None
        from clang_dsl.data.models.streaming import Stream

        request = request.with_options(columns=list(model.recipe.needs))  # they mark the header
        return StreamedTable(Stream(model, request, paths), program)

    def write(self, format: str, file: BinaryIO, columns: Sequence[str] | None = None) -> None:
        from clang_dsl.data import export
        from clang_dsl.data.models.model import Tally

        tally = Tally(Counter())

        def parts() -> Iterator[dict[str, Any]]:
            nonlocal tally
            for part, more in self.stream.parts(columns):
                tally = tally.plus(more)
                yield part

        with at(self.step.span), applying(self.step):
            if format == "parquet":
                export.write_parquet(parts(), file)
            else:
                for count, part in enumerate(parts()):
                    cells = {name: export.from_arrow(array) for name, array in part.items()}
                    export.write_table(cells, file, SEPARATORS[format], header=not count)
        if not self.is_reported:
            self._report(tally, says_columns=columns is None)
        self.is_reported = True

    def _report(self, tally: Any, says_columns: bool) -> None:
        model, request, paths = self.stream
        say, sizes = request.host.say, tally.sizes
        facts = [f"{counted(sizes.total(), 'row')} of {counted(len(paths), 'file')}, as a stream"]
        say(f"read {request.name}: {'; '.join([*facts, *dict.fromkeys(request.notes)])}")
        shown = listing([str(sizes[number]) for number in sorted(sizes) if number], 12)
        left = f", {sizes[0]:,} in no cluster" if sizes[0] else ""
        say(f"like: {counted(len(sizes.keys() - {0}), 'cluster')} ({shown}){left}")
        for message in (*tally.notes(model), *cautions_of(model)):
            say(message)
        if says_columns:
            say("a streamed table holds the ids and the clusters; `save … columns=[…]` adds more")


def _is_large(request: Any, path: Any) -> bool:
    size = path.stat().st_size
    if size < 1 << 20 or path.suffix.lower() not in files.PARQUET:
        return size * (4 if path.suffix.lower() == ".gz" else 1) >= LARGE_FILE_BYTES
    from clang_dsl.data.streams.batches import count_rows

    return size >= LARGE_FILE_BYTES or count_rows(request, path) >= LARGE_FILE_ROWS
