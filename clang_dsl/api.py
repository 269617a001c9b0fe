"""cdot from Python. Nothing here prints; scores and figures are computed when asked for."""

from __future__ import annotations

import io
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from clang_dsl.errors import Source, at, unknown
from clang_dsl.host import Host
from clang_dsl.interpreter import outputs
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.formats import format_of
from clang_dsl.interpreter.placing import STREAMED_FORMATS, foreseeing, only_places
from clang_dsl.interpreter.plan import Plan, Program
from clang_dsl.interpreter.run import reserve_inputs, run_program
from clang_dsl.interpreter.state import State

if TYPE_CHECKING:
    from graphviz import Source as Graphviz
    from numpy import ndarray

    from clang_dsl.data.models.model import Model
    from clang_dsl.interpreter.commands.saving.stream import StreamedTable


def run(script: str, /, **parameters: object) -> Result:
    """Run a script. Each keyword is a `$parameter`; paths start at the working folder."""
    return _run_strictly(Source("<script>", script), Host(), parameters)


def run_file(path: str | os.PathLike[str], /, **parameters: object) -> Result:
    """Run a script or DOT file. Its paths start at its own folder."""
    host = Host()
    return _run_strictly(host.read_script(Path(path)), host, parameters)


def run_plan(plan: Plan, host: Host) -> Result:
    """The result of the last graph, which holds the others in `graphs`."""
    reserve_inputs(plan, host)
    results = [_result_of(foreseeing(program), host) for program in plan.programs]
    for result in results:
        result.graphs = results
    return results[-1]


def assign(model: Model, new: object, **options: object) -> Any:
    """Place `new`, which is anything that `data` takes. `options` are those of `data`."""
    from clang_dsl.data.readers.sheet.frames import is_list
    from clang_dsl.data.streams.dask_frames import is_dask

    if isinstance(new, Mapping) and not any(map(is_list, new.values())):
        new = [new]  # one record
    host = Host()
    given = "".join(f" {name}=${name}" for name in options)
    source = Source("<assign>", f'data $new{given}; cluster like "the fitted model"')
    (program,) = check(source, host, {**options, "new": new}).programs
    data, like = program.steps
    if is_dask(new) and "sample" not in options:
        from clang_dsl.data.models.streaming import place_dask

        return place_dask(model, new, data.options)
    program = program._replace(actions=(data, like._replace(values={"path": model})))
    return _result_of(foreseeing(program), host)


def require_used(parameters: Mapping[str, object], plan: Plan) -> None:
    """Refuse a parameter that the script never mentions: it is most likely a typo."""
    for name in parameters:
        if name not in plan.used:
            hints = [f"the script has neither `let {name}` nor ${name}"]
            raise unknown("parameter", name, sorted(plan.used), hints=hints)


def _run_strictly(source: Source, host: Host, parameters: Mapping[str, object]) -> Result:
    plan = check(source, host, parameters)
    require_used(parameters, plan)
    return run_plan(plan, host)


def _result_of(program: Program, host: Host) -> Result:
    if only_places(program):
        from clang_dsl.interpreter.commands.saving.stream import StreamedTable

        if table := StreamedTable.of(program, host):
            return StreamedResult(table, program, host)
    return Result(run_program(program, host))


class Result:
    """The result of one graph of a script. Arrays are in the data's order, and are copies."""

    def __init__(self, state: State) -> None:
        self._state: State | None = state
        self.host = state.host
        self.graphs: Sequence[Result] = (self,)

    @property
    def state(self) -> State:
        assert self._state is not None
        return self._state

    @property
    def ids(self) -> list[str]:
        from clang_dsl.interpreter.commands.objects import dataset_of

        return dataset_of(self.state).ids.tolist()

    @property
    def labels(self) -> ndarray:
        """Cluster numbers from 1; 0 is "in no cluster"."""
        return self.state.current.labels()

    @property
    def memberships(self) -> ndarray:
        """n × c; ones and zeros for a hard method."""
        from clang_dsl.interpreter.commands.saving.table import all_memberships

        return all_memberships(self.state.current)

    @property
    def column_ids(self) -> list[str]:
        return list(self.state.current.clustering.dataset.features)

    @property
    def column_labels(self) -> ndarray | None:
        """None unless the columns were clustered, by `l=` or a co-clustering method."""
        columns = self.state.current.clustering.cut_columns
        return None if columns is None else columns.labels.copy()

    @property
    def linkage(self) -> ndarray | None:
        """SciPy's format, over the objects that have values; None if the method builds none."""
        linkage = self.state.current.clustering.fit.linkage
        return None if linkage is None else linkage.copy()

    @cached_property
    def scores(self) -> Mapping[str, float]:
        from clang_dsl.data.results.scores import Scores

        return Scores(self.state.current.clustering)

    @cached_property
    def table(self) -> dict[str, ndarray]:
        """The saved table by column, ready for `pandas.DataFrame` or `polars.DataFrame`."""
        from clang_dsl.interpreter.commands.saving.table import table

        return {name: column.copy() for name, column in table(self.state).items()}

    @property
    def messages(self) -> list[str]:
        """The notes and reports that the command line would print."""
        return self.host.messages

    @property
    def cautions(self) -> list[str]:
        """The reasons not to trust the clustering, if there are any."""
        if not self.state.is_clustered:
            return []
        return [caution.sentence for caution in self.state.current.clustering.cautions]

    @property
    def source(self) -> Graphviz:
        """The figure as a `graphviz.Source`."""
        from graphviz import Source as Graphviz

        return Graphviz(self.dot)

    @property
    def dot(self) -> str:
        return outputs.dot_of(self.state)

    def assign(self, new: object, /, **options: object) -> Any:
        """The `new` objects in these clusters, as a `Result`. A Dask frame gives a lazy Dask frame.

        `options` are those of `data`, such as `id="customer"`.
        """
        from clang_dsl.interpreter.commands.clustering.like import model_in

        with at(None):
            return assign(model_in(self.state), new, **options)

    def write(self, format: str, file: BinaryIO, *drawing: Any, **part: Any) -> None:
        """As `outputs.write`."""
        outputs.write(self.state, format, file, *drawing, **part)

    def render(self, format: str = "svg") -> bytes:
        """Any format that `cdot -T` takes."""
        buffer = io.BytesIO()
        self.write(format, buffer)
        return buffer.getvalue()

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        axis: str | None = None,
        columns: Sequence[str] | None = None,
    ) -> None:
        """Like the `save` command, but to any folder."""
        target = Path(path)
        given = {"axis": axis, "columns": [columns] if isinstance(columns, str) else columns}
        part: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        with self.host.writing(target) as file:
            self.write(format_of(target), file, **part)

    def __repr__(self) -> str:
        if not self.state.is_clustered:
            return "<cdot result>"
        method, scores = self.state.current.clustering.method, self.scores
        return f"<cdot result: {method.name}, n={scores['n']}, c={scores['c']}>"

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()


class StreamedResult(Result):
    """Rows that are placed as the table is written. Anything else reads them all into memory."""

    def __init__(self, table: StreamedTable, program: Program, host: Host) -> None:
        self._state = None
        self.host = host
        self.graphs = (self,)
        self._table = table
        saves = program.steps[2:]
        actions = [it for it in program.actions if not any(it is save for save in saves)]
        self._program = program._replace(actions=tuple(actions))
        for step in saves:
            with at(step.span):
                outputs.save_with(self.write, step, host, program.span.source.folder)

    @property
    def state(self) -> State:
        if self._state is None:
            self._state = run_program(self._program, self.host)
        return self._state

    def write(self, format: str, file: BinaryIO, *drawing: Any, **part: Any) -> None:
        if format in STREAMED_FORMATS and "axis" not in part:
            self._table.write(format, file, **part)
        else:
            super().write(format, file, *drawing, **part)

    def __repr__(self) -> str:
        return "<cdot result: like, as a stream>"
