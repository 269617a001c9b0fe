"""The node that stands for a cluster: its size, what sets it apart, and typical members."""

from __future__ import annotations

import math
import re

from clang_dsl.data.labels import shared_prefix, short_names
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.profiles import NOTABLE, Trait
from clang_dsl.render import escape
from clang_dsl.render.geometry import INCH, Box, Point, inches
from clang_dsl.render.scene import Node
from clang_dsl.syntax.text import Html
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.ticks import number as figure
from clang_dsl.views.layout.measure import SLACK, node_size
from clang_dsl.views.layout.text import SMALL_SIZE, TITLE_SIZE, elide, text_width, wrap
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.inherited import readable_node

WIDEST = 230.0
NARROWEST = 60.0
MARGIN = 9.0
ROW = 14  # the height of a line
MEMBER_LINES = 3
MOST_MEMBERS = 8
AIR = 4
TITLES, BRIEFEST = 2, 3  # steps of brevity
BAR = 4


class Cards:
    """All cards are equally wide. The more of them there are, the less each one says.

    With a `brevity` of 1 they say less still, with 2 only their titles, and with 3 have no bars.
    Flat cards name their members beside the title.
    """

    def __init__(
        self,
        appearance: Appearance,
        numbers: list[int],
        brevity: int = 0,
        widest: float = WIDEST,
        is_flat: bool = False,
    ) -> None:
        self._appearance, self._clustering = appearance, appearance.clustering
        self._look = appearance.look
        self._font, self._theme = appearance.font, appearance.theme
        self._title_size = appearance.look.room.font_size(TITLE_SIZE)
        self._is_graph = self._clustering.dataset.holds(Edges)
        self.brevity, self.numbers, count = brevity, numbers, len(numbers)
        most_traits = min(5 if count <= 9 else 3 if count <= 30 else 1, (5, 2, 0, 0)[brevity])
        lines = MEMBER_LINES if count <= (6 if self._is_graph else 12) else 2 if count <= 30 else 1
        self._member_lines = min(lines, (MEMBER_LINES, 1, 0, 0)[brevity])
        self._names, self._prefix = appearance.look.once("card names", self._member_names)
        self._traits = {number: self._notable_traits(number, most_traits) for number in numbers}
        self._packages = {number: self._package(number) for number in numbers}
        self._members = {number: self._typical(number) for number in numbers}
        self._is_flat = is_flat
        self._width = widest
        if not is_flat:
            widest = min(widest, WIDEST if count <= 12 else 0.8 * WIDEST)
            self._width = min(max(NARROWEST, *map(self._wanted_width, numbers)), widest)
        self._largest = int(self._clustering.sizes[numbers].max())
        made = {number: self._card(number) for number in numbers}
        self.nodes = {number: node for number, (node, _) in made.items()}
        self.sizes = {number: size for number, (_, size) in made.items()}
        self.largest: Point = tuple(map(max, zip(*self.sizes.values(), strict=True)))

    @property
    def notes(self) -> list[str]:
        named = any(self._members.values())
        notes = ["Bars show sizes" + ", and the members named are the most typical" * named + "."]
        notes = notes * (self.brevity < BRIEFEST)
        if self._prefix and (named or any(self._packages.values())):
            notes.append(f"Names leave out “{self._prefix}”.")
        traits = [trait for each in self._traits.values() for trait in each]
        if any(not math.isnan(trait.effect) for trait in traits):
            figures = "means or shares" if any(it.is_share for it in traits) else "means"
            notes.append(
                f"Figures are {figures}, here and over all objects, in the data's own units."
            )
        return notes

    def place(self, canvas: Canvas, number: int, box: Box) -> None:
        name, attributes = self.nodes[number]
        size = {"width": inches(box.width), "height": inches(box.height)}
        node = Node(name, {"labelloc": "t", **attributes, **size})
        canvas.place(node, *box.centre, (box.width, box.height))

    def _card(self, number: int) -> tuple[Node, Point]:
        """The node, and the room that it takes."""
        appearance, theme = self._appearance, self._theme
        colour = appearance.colour(number)
        base: dict[str, str | float] = {
            "shape": "box",
            "style": "filled,rounded",
            "color": colour,
            "fillcolor": theme.tint(colour, 0.08),
            "margin": f"{MARGIN / INCH:.3f},0",
            "fontname": self._font,
            "fontsize": SMALL_SIZE,
            "fontcolor": theme.ink,
            "tooltip": appearance.summary(number),
        }
        name, attributes = readable_node(appearance.look.cluster_node(number, base), base, theme)
        styled = appearance.look.cluster(number, {}).get("label")
        if isinstance(styled, Html):
            return Node(name, attributes), node_size(Node(name, attributes))
        recoloured = any(attributes[key] is not base[key] for key in ("fillcolor", "fontcolor"))
        muted = str(attributes["fontcolor"]) if recoloured else theme.muted
        air = 3 if self.brevity == BRIEFEST or self._is_flat else 6
        rows = [_spacer(air), *self._heading(number, muted), *self._trait_rows(number, muted)]
        if not self._is_flat:
            rows += [*self._package_rows(number), *self._member_rows(number, muted)]
        rows.append(_spacer(air + 1))
        table = "".join(f"<tr>{cells}</tr>" for cells, _ in rows)
        label = Html(f'<table border="0" cellpadding="0" cellspacing="0">{table}</table>')
        kept = {key: value for key, value in attributes.items() if key != "fixedsize"}
        node = Node(name, {**kept, "label": label})
        if any(attributes[key] is not base[key] for key in ("shape", "fontsize", "fontname")):
            if attributes["shape"] == "point":
                node = Node(name, {**node.attributes, "shape": "box"})
            return node, node_size(node)
        height = sum(tall for _, tall in rows)
        return node, (SLACK * self._width + 2 * MARGIN + 2, height)

    def _heading(self, number: int, muted: str) -> list[tuple[str, float]]:
        name, size = self._title(number)
        room = self._width - text_width(size, SMALL_SIZE, self._font)
        lines = wrap(name, room, self._title_size, self._font, bold=True, most=1 if size else 4)
        bold = [f"<b>{escape.html(line or ' ')}</b>" for line in lines]
        texts = [f'<font point-size="{self._title_size:g}">{line}</font>' for line in bold]
        texts[0] += escape.coloured_html(size, muted) if size else ""
        room -= text_width(f"{lines[0]}    ", self._title_size, self._font, bold=True)
        if self._is_flat and room > NARROWEST:
            names = self._packages[number].split(", ") if self._packages[number] else None
            for line in self._packed(names or self._members[number], 1, room=room):
                texts[0] += escape.html(f"     {line}")
        if self.brevity == BRIEFEST:
            return [_line(text) for text in texts]
        whole = math.ceil(SLACK * self._width)
        part = max(round(whole * self._clustering.sizes[number] / self._largest), 2)
        colour = escape.html(self._appearance.colour(number))
        bar = (
            f'<td colspan="3" align="left" width="{whole}"><table border="0" cellpadding="0"'
            f' cellspacing="0" align="left" fixedsize="true" width="{part}" height="{BAR}">'
            f'<tr><td bgcolor="{colour}" width="{part}" height="{BAR}"></td></tr></table></td>'
        )
        return [*(_line(text, ROW + 3) for text in texts), _spacer(2), (bar, BAR)]

    def _title(self, number: int) -> tuple[str, str]:
        name, size, _ = self._appearance.title(number, with_top=False)
        total = self._clustering.dataset.n + self._clustering.hidden
        share = self._clustering.sizes[number] / total
        percent = f"{share:.0%}" if share >= 0.005 else "<1%"
        if self.brevity >= TITLES:
            return name, size and f"  {size.removeprefix('n = ')}"
        return name, f"  {size} ({percent})" if size else ""

    def _trait_rows(self, number: int, muted: str) -> list[tuple[str, float]]:
        traits = self._traits[number]
        if not traits:
            return []
        if math.isnan(traits[0].effect):
            words = self._packed([trait.text for trait in traits], self._member_lines, bold=True)
            return [_spacer(), *(_line(f"<b>{escape.html(line)}</b>") for line in words)]
        table = [("", escape.coloured_html("here", muted), escape.coloured_html("  all", muted))]
        for trait in traits:
            inside, overall = _figures(trait)
            room = self._width - max(self._figures_width(each) for each in traits)
            text = escape.html(elide(self._look.brief(trait.text), room, SMALL_SIZE, self._font))
            table.append((text, f"  {inside}", escape.coloured_html(f"  {overall}", muted)))
        cells = f'<td align="left" height="{ROW}">{{}}</td>' + 2 * '<td align="right">{}</td>'
        return [_spacer(), *((cells.format(*row), ROW) for row in table)]

    def _package_rows(self, number: int) -> list[tuple[str, float]]:
        if not (text := self._packages[number]):
            return []
        word, names = text.split(" ", 1)
        first, *rest = names.split(", ")
        lines = self._packed([f"{word} {first}", *rest], max(3 - self.brevity, 1), bold=True)
        return [_spacer(), *(_line(f"<b>{escape.html(line)}</b>") for line in lines)]

    def _member_rows(self, number: int, muted: str) -> list[tuple[str, float]]:
        names, most = self._members[number], self._member_lines
        if self._clustering.dataset.prose:  # a line each, and no commas
            quotes: dict[str, str] = {}  # those that read alike once cut are shown once
            for text in names:
                if len(quotes) < most:
                    line = self._packed([text], 1)[0]
                    quotes.setdefault("".join(filter(str.isalnum, line.casefold())), line)
            lines = list(quotes.values())
        else:
            lines = self._packed(names, most)
        if not lines:
            return []
        if not (self._traits[number] or self._packages[number]):
            return [_spacer(), *(_line(escape.html(line)) for line in lines)]
        return [_spacer(), *(_line(escape.coloured_html(line, muted)) for line in lines)]

    def _packed(
        self, names: list[str], most: int, bold: bool = False, room: float = 0
    ) -> list[str]:
        """As many whole names as fit on `most` lines."""
        lines: list[str] = []
        room = room or self._width
        for name in names:
            joined = f"{lines[-1]}, {name}" if lines else ""
            if joined and text_width(f"{joined},", SMALL_SIZE, self._font, bold) <= room:
                lines[-1] = joined
            elif len(lines) < most:
                lines.append(
                    self._look.elide(name, room + 1e-6, SMALL_SIZE, self._font, bold) or " "
                )
            else:
                break
        return [f"{line}," for line in lines[:-1]] + lines[-1:]

    def _notable_traits(self, number: int, most: int) -> list[Trait]:
        if not (number and most):
            return []
        traits = self._clustering.profiles.traits(number)
        if traits and math.isnan(traits[0].effect):
            return traits
        return [trait for trait in traits[:most] if abs(trait.effect) >= NOTABLE / 2]

    def _package(self, number: int) -> str:
        """Where the members of a graph's nameless cluster live."""
        if not self._is_graph or number in self._clustering.names or self._traits[number]:
            return ""
        top = "" if self.brevity == BRIEFEST else self._appearance.title(number).top
        is_package = top.startswith(("in ", "mostly "))
        if not (is_package or self.brevity >= TITLES):
            return ""
        return top.replace(f" {self._prefix}", " ") if self._prefix else top

    def _typical(self, number: int) -> list[str]:
        if not (self._names and self._member_lines) or (self.brevity and self._packages[number]):
            return []
        rows = self._clustering.members(number).tolist()
        if prose := self._clustering.dataset.prose:  # texts that start alike are quoted once
            first: dict[str, int] = {}
            for row in rows:
                first.setdefault(prose.excerpt(row), row)
                if len(first) == MOST_MEMBERS:
                    break
            rows = list(first.values())
        names = [self._names[row].removeprefix(self._prefix) for row in rows[:MOST_MEMBERS]]
        title = self._title(number)[0]
        if self._is_graph:  # under the title `db`, `db.models` is `models`
            names = [re.sub(f"^{re.escape(title)}[./](?=.)", "", it) for it in names if it != title]
        return [] if names == [title] else names

    def _member_names(self) -> tuple[list[str], str]:
        """The objects' names and the package that they share. Row numbers say nothing."""
        dataset = self._clustering.dataset
        if self._is_graph:
            names = short_names(dataset)
            return names, shared_prefix(names)
        if dataset.prose:
            return list(map(dataset.caption, range(dataset.n))), ""
        if not dataset.has_ids:
            return [], ""
        names = dataset.ids.tolist()
        return [] if not dataset.id_column and all(map(str.isdigit, names)) else names, ""

    def _wanted_width(self, number: int) -> float:
        def width(text: str) -> float:
            return text_width(text, SMALL_SIZE, self._font)

        name, size = self._title(number)
        traits = self._traits[number]
        widths = [text_width(name, self._title_size, self._font, bold=True) + width(size) + 1]
        widths += [width(member) for member in self._members[number][: self._member_lines]]
        if traits and math.isnan(traits[0].effect):
            widths.append(0.8 * WIDEST)
        elif traits:
            figures = max(map(self._figures_width, traits))
            widths += [width(self._look.brief(trait.text)) + figures + 1 for trait in traits]
        return max([*widths, 1.1 * width(self._packages[number].split(", ")[0])])

    def _figures_width(self, trait: Trait) -> float:
        both = zip(_figures(trait), ("here", "all"), strict=True)
        texts = [f"   {max(pair, key=len)}" for pair in both]
        return text_width("".join(texts), SMALL_SIZE, self._font, bold=True)


def _figures(trait: Trait) -> list[str]:
    means = trait.inside, trait.overall
    return [f"{mean:.0%}" if trait.is_share else figure(mean) for mean in means]


def _line(markup: str, height: int = ROW) -> tuple[str, float]:
    return f'<td colspan="3" align="left" height="{height}">{markup}</td>', height


def _spacer(height: int = AIR) -> tuple[str, float]:
    return f'<td colspan="3" height="{height}"></td>', height
