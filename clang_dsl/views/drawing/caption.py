"""The sentences under a figure: cautions, then notes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from clang_dsl.data.results.clustering import Clustering
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.layout.text import LINE, SMALL_SIZE
from clang_dsl.views.style.look import Look
from clang_dsl.views.style.theme import Theme

WARNING = "#c2410c"
MOST_LINES = 40  # of a paragraph


class Caption(NamedTuple):
    cautions: Sequence[str] = ()
    notes: str = ""

    def paragraphs(self, theme: Theme) -> list[tuple[str, str]]:
        """Each with its colour."""
        warned = [(caution, theme.legible(WARNING)) for caution in self.cautions]
        return warned + [(self.notes, theme.muted)] * bool(self.notes)


class Captioned(NamedTuple):
    """What one panel has to say. A figure of one view has no letter."""

    clustering: Clustering
    notes: Sequence[str]
    letter: str = ""


def caption_of(panels: Sequence[Captioned], look: Look) -> Caption:
    """What several panels say is said once, after their letters."""
    cautions = _gathered(panels, [[it.sentence for it in p.clustering.cautions] for p in panels])
    warned = [f"Caution: {lead}{_closed(it)}" for lead, own in cautions.items() for it in own]
    warned = warned if look.is_on("cautions") else []
    said = " ".join(warned).lower()
    unsaid = [
        panel._replace(notes=[it for it in panel.notes if it.lower() not in said])
        for panel in panels
    ]
    return Caption(warned, notes_of(unsaid) if look.is_on("caption") else "")


def notes_of(panels: Sequence[Captioned]) -> str:
    notes = _gathered(panels, [panel.notes for panel in panels])
    return " ".join(lead + " ".join(own) for lead, own in sorted(notes.items()))


def draw_caption(canvas: Canvas, caption: Caption, left: float, top: float, width: float) -> None:
    for text, colour in caption.paragraphs(canvas.theme):
        y = top - SMALL_SIZE * LINE / 2
        box = canvas.text(
            left, y, text, size=SMALL_SIZE, colour=colour, room=width, lines=MOST_LINES
        )
        top = box.bottom - 6  # Graphviz stops leading edges around nodes if any two are closer


def _gathered(panels: Sequence[Captioned], said: Sequence[Sequence[str]]) -> dict[str, list[str]]:
    """The sentences, by the letters that lead them: "(a, c) ", or "" for all the panels."""
    gathered: dict[str, list[str]] = {}
    for sentence in dict.fromkeys(sentence for own in said for sentence in own):
        letters = [panel.letter for panel, own in zip(panels, said, strict=True) if sentence in own]
        lead = f"({', '.join(letters)})\u00a0" if len(letters) < len(panels) else ""
        gathered.setdefault(lead, []).append(sentence)
    return gathered


def _closed(sentence: str) -> str:
    return sentence if sentence.endswith(".") else f"{sentence}."
