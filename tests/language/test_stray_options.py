"""An option on a line of its own is valid DOT, so it must not pass for a graph attribute."""

import pytest

import clang_dsl


@pytest.mark.parametrize(
    "lines",
    [
        "cluster kmeans\nc=4",
        "cluster kmeans; c=4",
        "cluster ward\n  height=3",
        "cluster leiden\n  resolution=2",
        "cluster kmeans c=3\nview scatter\nmap=tsne",
    ],
)
def test_an_option_after_its_command_is_refused(lines):
    with pytest.raises(clang_dsl.CdotError, match="is an option of") as raised:
        clang_dsl.run(f"data iris\n{lines}")
    assert raised.value.span.line == 2 + lines.count("\n")


@pytest.mark.parametrize(
    ("lines", "clusters"),
    [
        ("cluster kmeans,\n  c=4", 4),
        ("cluster kmeans c=2\ngraph [c=4]", 2),
        ("cluster kmeans c=2\n  version=4", 2),
        ('cluster ward c=2\nheight="80mm"', 2),
        ('cluster ward c=2; height="80mm"', 2),
    ],
)
def test_attributes_and_continued_lines_stay(lines, clusters):
    assert len(set(clang_dsl.run(f"data iris\n{lines}").labels)) == clusters
