"""A result as SVG for a page, in the colours of a light page and of a dark one."""

from __future__ import annotations

import io
import re
from dataclasses import replace
from xml.etree.ElementTree import Element

from clang_dsl.errors import Source
from clang_dsl.host import Host
from clang_dsl.interpreter import outputs
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.run import run_actions
from clang_dsl.interpreter.state import State
from clang_dsl.render.reads import written_settings
from clang_dsl.render.svg import OnUnsafe, cleaned, hide_internal_names, serialised

PAPER = {"theme", "bgcolor"}
INK = {"fontcolor", "labelfontcolor"}
GEOMETRY = ("points", "d", "x", "y", "cx", "cy")
NEARLY_BLACK = r"black|#(?:[0-2].){3}"


def picture_of(state: State, *, adapts: bool) -> bytes:
    return serialised(without_internal_names(drawn(state, adapts=adapts), state))


def drawn(state: State, *, adapts: bool, on_unsafe: OnUnsafe | None = None) -> Element:
    """With `adapts`, it follows the page's dark mode, unless the script has chosen its paper."""
    root = _cleaned(state, on_unsafe)
    is_dark = state.is_clustered and state.written.attributes.get("theme") == "dark"
    root.set("style", f"background:{'#000' if is_dark else '#fff'}")
    if adapts and state.is_clustered:
        _add_dark_colours(root, state)
    elif adapts and "bgcolor" not in _written(state) and root.find(".//image") is None:
        root.set("class", "cdot-inverts")  # a plain graph has no dark theme
    return root


def without_internal_names(root: Element, state: State) -> Element:
    names = set(state.written.nodes)
    if not state.is_plain:
        from clang_dsl.interpreter.commands.objects import dataset_of

        names.update(dataset_of(state).ids.tolist())
    hide_internal_names(root, names)
    return root


def _cleaned(state: State, on_unsafe: OnUnsafe | None) -> Element:
    svg = io.BytesIO()
    outputs.write(state, "svg", svg)
    return cleaned(svg.getvalue(), lambda it: state.host.read_bytes(state.home / it), on_unsafe)


def _written(state: State) -> set[str]:
    return {name for name, _ in written_settings(state.statements)}


def _add_dark_colours(root: Element, state: State) -> None:
    """The two themes give the same shapes, so one picture can hold the colours of both."""
    from clang_dsl.interpreter.commands.figure import figure_of

    styled = {name for style in state.styles for name in style.attributes}
    if (PAPER | INK) & {*figure_of(state).look.graph, *_written(state), *styled}:
        return
    silent = Host(root=state.host.root)
    darken = check(Source("<dark mode>", "theme=dark"), silent).programs[0].actions
    twin = _cleaned(run_actions(replace(state, host=silent), darken), lambda _: None)
    light, dark = list(root.iter()), list(twin.iter())
    if len(light) != len(dark) or not all(map(_can_share, light, dark)):
        return
    for element, other in zip(light, dark, strict=True):
        ours, theirs = _colours(element), _colours(other)
        both = [
            f"{name}:light-dark({colour},{theirs[name]})"
            for name, colour in ours.items()
            if theirs.get(name, colour) != colour
        ]
        if both:
            element.set("style", ";".join(filter(None, [element.get("style", ""), *both])))
    root.set("style", "background:#fff;background:light-dark(#fff,#000)")


def _can_share(light: Element, dark: Element) -> bool:
    """Whether they are one shape, and not a line that the user's black would lose in the dark."""
    stroke = light.get("stroke", "")
    is_lost = stroke == dark.get("stroke") and re.fullmatch(NEARLY_BLACK, stroke)
    is_same = light.tag == dark.tag and all(light.get(it) == dark.get(it) for it in GEOMETRY)
    return is_same and not is_lost


def _colours(element: Element) -> dict[str, str]:
    paints = {name: element.get(name, "") for name in ("fill", "stroke")}
    paints |= dict(re.findall(r"(stop-color):([#\w]+)", element.get("style", "")))
    return {name: it for name, it in paints.items() if re.fullmatch(r"(?!none)[#\w]+", it)}
