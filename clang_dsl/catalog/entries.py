"""The shapes of catalog entries. An entry is the only home of its defaults, limits and help."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import field
from enum import Enum
from importlib import import_module
from typing import Any, NamedTuple

from clang_dsl.records import record


class Type(Enum):
    """What an option accepts; the value is how help and errors say it."""

    NUMBER = "a number"
    INTEGER = "a whole number"
    WEIGHTS = "a list such as [income=2, plan=0.5], each above 0"
    BOUNDS = "a range such as 200..400, or one whole number"
    INTERVAL = "two rising numbers, such as [-2, 2]"
    COLOURS = 'a list such as [red, "#2166ac"] or [liver="#b2182b"]'
    FLAG = "true or false"
    CHOICE = "a word"
    TEXT = "a word or a string"
    PATH = "a path in quotes"
    NAMES = "a list of names"
    LITERAL = "a flag, a list or a path"  # given to the command as a bool, a list or a str
    EXPRESSION = "an expression in parentheses"
    MEASURE = "a column, or an expression in parentheses"
    COUNT = "a whole number, auto, or a range such as 2..8"
    START = "plusplus, random, a list of ids, or an expression in parentheses"
    BALANCE = "normalized, ratio, or an expression in parentheses"
    NAMING = 'a list such as ["Name", …], [member="Name"] or [(EXPR)="Name"]'
    ATTRIBUTES = "attributes such as [color=red]"
    SOURCE = "a path in quotes, a block, a list of strings, a $parameter or a sample"


class Option(NamedTuple):
    """A value or a `name=value` of a command."""

    name: str
    type: Type
    help: str
    default: Any = None
    choices: tuple[str, ...] = ()
    least: float | None = None
    above: float | None = None
    most: float | None = None
    names: str = ""  # what completion offers for it: "column" or "id"
    synonym: str = ""
    instead_of: str = ""  # an option that it replaces
    required: bool = False
    lead: str = ""  # for a value: the word before it, such as `where`
    repeats: bool = False  # for a value: it takes all the remaining ones
    for_fit: bool = True  # for a method: False if `cluster` handles it, and `fit` never sees it


@record
class Entry:
    """A command, or one of the words that may follow it."""

    name: str
    summary: str
    run: str = ""  # "module:function", imported on first use
    values: tuple[Option, ...] = ()
    options: tuple[Option, ...] = ()
    any_option: Option | None = None  # the form of options whose names the user chooses
    synonyms: tuple[str, ...] = ()
    example: str = ""
    #: For a command: the words that may follow it, and what they are called.
    variants: Mapping[str, Entry] = field(default_factory=dict)
    noun: str = ""
    takes_alias: bool = False
    starts_afresh: bool = False
    is_output: bool = False  # it reads the clustering and changes nothing
    cautions: str = (
        ""  # for a report: a function like `run`, for the cautions that it brings to light
    )
    needs: frozenset[Output] = frozenset()  # from the clustering; any one of them is enough

    @property
    def title(self) -> str:
        """For messages, so that the word that the user typed is in them: hcm/kmeans."""
        return "/".join((self.name, *self.synonyms))

    def variant(self, word: str) -> Entry | None:
        return next((e for e in self.variants.values() if word in (e.name, *e.synonyms)), None)

    def defaults(self) -> dict[str, Any]:
        return {option.name: option.default for option in self.options}


class Input(Enum):
    """The first argument of a method's `fit`."""

    VECTORS = "vectors"  # a Space whose `points` are set
    RELATION = "a relation"  # any Space; vectors default to sqeuclidean
    EUCLIDEAN = "Euclidean distances"  # any Space; vectors have their gaps filled
    DISTANCES = "distances"  # any Space
    GRAPH = "a graph"  # a Graph
    COUNTS = "counts"  # a sparse matrix, with no negative entry
    LINKS = "triples"  # likewise: the relevance of links to types


class Output(Enum):
    """What a method gives beside labels, and a view may need."""

    MEMBERSHIPS = "memberships"
    CENTRES = "centres"
    LINKAGE = "a tree with heights"
    PHYLOGENY = "a tree with branch lengths"
    COLUMNS = "co-clusters"
    STEPS = "rounds"


class ConstraintSupport(Enum):
    NONE = "no constraints"
    HARD = "hard constraints"
    ALL = "hard and soft constraints"


@record
class Method(Entry):
    """`run` is `fit(input, *, rng, **options) -> Fit`, with `pairs=` if it honours constraints.

    `fit` takes each of `options` by name, except those marked `for_fit=False`.
    """

    takes: Input = Input.DISTANCES
    gives: frozenset[Output] = frozenset()
    honours: ConstraintSupport = ConstraintSupport.NONE
    #: `choose(fit, input, counts, *, rng, may_sample) -> Fit`, where `fit(input, c)` is the method.
    chooser: str = ""
    scores: tuple[str, ...] = ()  # the keys of `Fit.scores`
    fuzzifier: str = ""  # the option that is the memberships' exponent, such as `m`

    @property
    def fit_options(self) -> list[str]:
        return [option.name for option in self.options if option.for_fit]

    def fuzziness(self, options: Mapping[str, Any]) -> float:
        """A centre is the mean of the objects, weighted by their memberships to this power."""
        return options[self.fuzzifier] if self.fuzzifier else 1


@record
class Distance(Entry):
    """`run` is `space(values) -> Space`; if `mixed`, `space(values, category_codes)`."""

    on_strings: str = ""  # `space(strings) -> Space`
    mixed: bool = False
    has_mean: bool = False  # its spaces have `points` when the values have no gaps


@record
class View(Entry):
    """`run` is `draw(clustering, look, **options) -> Panel`."""

    #: `order(clustering, **options) -> rows`, if not `clustering.order`.
    order: str = ""
    #: `column_order(clustering, **options) -> columns`, if not `clustering.columns.order`.
    column_order: str = ""
    #: `sketch(clustering, room, **options) -> lines`, for a terminal that shows no pictures.
    sketch: str = "clang_dsl.views.terminal.sketch:members"


def by_name(*entries: Any) -> dict[str, Any]:
    return {entry.name: entry for entry in entries}


def load(target: str) -> Callable[..., Any]:
    module, _, function = target.partition(":")
    return getattr(import_module(module), function)
