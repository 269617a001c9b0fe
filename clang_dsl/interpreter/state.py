"""The state of a run. A command makes a new state, so a failed one changes nothing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from clang_dsl.errors import NotClusteredError, Span
from clang_dsl.host import Host
from clang_dsl.interpreter.plan import Bound, Step
from clang_dsl.records import record
from clang_dsl.syntax.tree import DotStatement
from clang_dsl.syntax.written import WrittenGraph

if TYPE_CHECKING:
    from clang_dsl.data.expressions.styles import Style
    from clang_dsl.data.geometry import Geometry
    from clang_dsl.data.results.labeling import Labeling


class Constraint(NamedTuple):
    a: str
    b: str
    together: bool
    weight: float | None
    place: str  # "line 3", or "pairs.csv:7"
    span: Span


@record
class State:
    host: Host
    home: Path = Path()  # the script's folder, under which `save` may write
    lets: Mapping[str, Bound] = field(default_factory=dict)
    written: WrittenGraph = field(default_factory=WrittenGraph)
    statements: tuple[DotStatement, ...] = ()

    #: The objects and their distance. With no `data`, made from `written` when first needed.
    geometry: Geometry | None = None
    loaded: Step | None = None  # the `data` statement
    earlier_nodes: int = 0  # how many of the written nodes came before it
    all_ids: Geometry | None = None  # `geometry` as it was before the first `keep`
    shaped: Span | None = None  # the latest `keep` or `join`
    constraints: tuple[Constraint, ...] = ()

    labelings: Mapping[str, Labeling] = field(default_factory=dict)  # "cluster", and each `as`
    ended: Span | None = None  # the statement that ended the clustering
    view: Step | None = None
    named_views: Mapping[str, State] = field(default_factory=dict)  # as at each `view … as`
    styles: tuple[Style, ...] = ()
    script: tuple[str, ...] = ()  # the text of the statements that led here, without the outputs

    #: What has been computed from this state, such as its figure. Each new state starts empty.
    cache: dict[str, Any] = field(default_factory=dict, init=False)

    @property
    def is_clustered(self) -> bool:
        return bool(self.labelings) and self.ended is None

    @property
    def is_plain(self) -> bool:
        """Whether the figure is just the graph as written."""
        commanded = self.loaded or self.labelings or self.ended or self.shaped or self.constraints
        return not (commanded or self.view or self.styles)

    @property
    def current(self) -> Labeling:
        if self.ended:
            raise NotClusteredError(
                "this ended the clustering, and no `cluster` came after it",
                self.ended,
                ["move it above `cluster`, or cluster again after it"],
            )
        if not self.labelings:
            raise nothing_clustered()
        return self.labelings["cluster"]


def nothing_clustered() -> NotClusteredError:
    hints = ["add `cluster auto`, or a method: `cluster kmeans c=3`"]
    return NotClusteredError("nothing is clustered yet", hints=hints)
