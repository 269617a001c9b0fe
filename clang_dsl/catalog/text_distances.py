"""The distances between documents."""

from __future__ import annotations

from clang_dsl.catalog.entries import Distance, Option, Type
from clang_dsl.records import record

COSINE = "clang_dsl.core.distances.vectors:cosine"
EMBEDDING = "clang_dsl.data.embedding.distances"
USUAL_MODEL = "Xenova/all-MiniLM-L6-v2"


@record
class TextDistance(Distance):
    """`embed(dataset, host, folder, **options) -> Dataset` makes the vectors that `run` takes."""

    embed: str = ""


TEXT_DISTANCES = (
    TextDistance(
        "words",
        "Texts, by the words that they share and those that go together.",
        COSINE,
        example='data "reviews.csv" text=body; distance words; cluster kmeans c=8',
        has_mean=True,
        embed=f"{EMBEDDING}:words",
    ),
    TextDistance(
        "semantic",
        "Texts, by their meaning to a text model; `cdot model get` downloads one.",
        COSINE,
        options=(
            Option("model", Type.TEXT, "A downloaded model's name, or a folder.", USUAL_MODEL),
            Option("words", Type.NUMBER, "The share of `distance words` in it.", least=0, most=1),
            Option(
                "neighbors",
                Type.INTEGER,
                "Move each text towards so many of its nearest.",
                least=0,
                most=100,
            ),
        ),
        example='data "reviews.csv" text=body; distance semantic; cluster auto',
        has_mean=True,
        embed=f"{EMBEDDING}:semantic",
    ),
)
