"""The clusters' names, colours and cards, and the scores."""

from __future__ import annotations

from typing import Any

import numpy as np

from clang_dsl.data.results.profiles import Trait
from clang_dsl.data.results.scores import Scores, mean_of_known
from clang_dsl.errors import CdotError, counted
from clang_dsl.interpreter.viewer.markup import SafeHtml, joined, tag
from clang_dsl.interpreter.viewer.objects import ObjectTable
from clang_dsl.interpreter.viewer.subjects import Subject
from clang_dsl.messages import shown
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.colouring import Colouring
from clang_dsl.views.style.theme import DARK, LIGHT, as_hex

MOST_CARDS = 1000
MOST_DESCRIBED = 100  # each description takes a pass over the data
TRAITS = 3  # on a card
IN_THE_DARK = dict(zip((*LIGHT.palette, LIGHT.grey), (*DARK.palette, DARK.grey), strict=True))
MEANINGS = {
    "n": "objects",
    "c": "clusters",
    "objective": "what the method optimises",
    "silhouette": "near 1, the clusters are well apart; near 0, they touch",
    "modularity": "above 0, more edges lie inside clusters than by chance",
    "ncut": "the normalised cut; lower is better",
    "ari": "agreement with the known groups: 1 is perfect, 0 is chance",
    "nmi": "information shared with the known groups, from 0 to 1",
    "accuracy": "the share of objects in their known group's cluster",
}


def described(subject: Subject) -> dict[int, dict[str, Any]]:
    """Each cluster's name, size and colour, as the figure has them. Cluster 0 comes last."""
    clustering, figure = subject.clustering, subject.figure
    sizes = np.bincount(subject.state.current.labels())
    options = figure.options
    is_by_column = options.get("color") or options.get("annotate")
    colours = options.get("colors")
    try:
        chosen = Colouring(figure.shown, LIGHT, colours).clusters()
    except CdotError:  # they are meant for the categories of a column
        chosen = {}
    appearance = Appearance(
        figure.shown, figure.look, {} if is_by_column and isinstance(colours, list) else chosen
    )
    found = {}
    for number in sorted(np.flatnonzero(sizes).tolist(), key=lambda it: it == 0):
        colour = as_hex(appearance.colour(number)) or LIGHT.grey
        found[number] = {
            "name": clustering.name(number),
            "size": int(sizes[number]),
            "colour": f"light-dark({colour},{IN_THE_DARK.get(colour, colour)})",
        }
    return found


def cards(subject: Subject, known: dict[int, dict[str, Any]], table: ObjectTable) -> SafeHtml:
    clustering, total = subject.clustering, len(subject.state.current.rows)
    made = []
    for place, (number, cluster) in enumerate(list(known.items())[:MOST_CARDS]):
        size = f"{cluster['size']:,} · {cluster['size'] / total:.0%}".replace(" 0%", " <1%")
        name = tag("button", cluster["name"], type="button", aria_pressed="false")
        parts = [tag("h3", name, tag("span.muted", size))]
        if number and place < MOST_DESCRIBED and len(known) > 1:
            traits = [it for it in clustering.profiles.traits(number) if table.may_tell(it.column)]
            if table.allowed is None and (top := clustering.top(number)):
                parts.append(tag("p", top))
            parts += [_traits(traits[:TRAITS])] if traits else []
        if number:
            mean = mean_of_known(clustering.cohesion.silhouettes[clustering.members(number)])
            facts = [] if np.isnan(mean) else [f"silhouette {mean:z.2f}"]
            if typical := table.typical(number):
                button = tag("button.link", typical[1], type="button", data_row=typical[0])
                facts.append(joined("most typical: ", button))
            parts.append(tag("p.muted", SafeHtml(" · ".join(facts))))
        style = f"--colour:{cluster['colour']}"
        made.append(tag("li.card", *parts, data_cluster=number, style=style))
    rest = len(known) - len(made)
    more = tag("p.muted", f"The table has {counted(rest, 'more cluster')}.") if rest else ""
    return tag("section.cards", tag("h2", "Clusters"), tag("ul", *made), more)


def scores(subject: Subject) -> SafeHtml:
    clustering = subject.clustering
    rows = [
        tag("tr", tag("th", name), tag("td.number", _number(value)), tag("td.muted", meaning))
        for name, value in Scores(clustering).items()
        for meaning in [MEANINGS.get(name, "")]
        if value == value
    ]
    method = tag("tr", tag("th", "method"), tag("td", clustering.method.title, colspan=2))
    sampled = "Silhouettes are measured against a sample of each cluster."
    note = tag("p.muted", sampled) if clustering.cohesion.sampled else ""
    return tag("section.scores", tag("h2", "Scores"), tag("table", method, *rows), note)


def _traits(traits: list[Trait]) -> SafeHtml:
    def row(trait: Trait) -> SafeHtml:
        is_share = trait.is_share or np.isnan(trait.effect)
        figures = [f"{it:.0%}" if is_share else _number(it) for it in trait[2:4]]
        name = trait.text if is_share else trait.column
        return tag("tr", tag("th", name), *(tag("td.number", it) for it in figures))

    head = tag("tr.muted", tag("td"), tag("th.number", "here"), tag("th.number", "all"))
    return tag("table", head, *map(row, traits))


def _number(value: float) -> str:
    if isinstance(value, int) or 100 <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return shown(float(f"{value:.3g}"))
