"""`cdot help`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence

from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.topics import Topic, entry_topic, explain, expressions, samples


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="cdot help", description="Explain the language.")
    parser.add_argument("topic", nargs="*", help="a command, method, view, distance or option")
    parser.add_argument("--reference", action="store_true", help="print all of it as Markdown")
    found = parser.parse_args(arguments)
    print(reference() if found.reference else "\n\n".join(map(str, explain(found.topic))))
    return 0


def reference() -> str:
    blocks = ["# Reference", "This page is the output of `cdot help --reference`."]
    for command in COMMANDS.values():
        blocks += _markdown(entry_topic(command), "##")
        for variant in command.variants.values():
            if variant.options or variant.values or variant.example:
                blocks += _markdown(entry_topic(command, variant), "###")
    return "\n\n".join([*blocks, *_markdown(expressions(), "##"), *_markdown(samples(), "##")])


def _markdown(topic: Topic, marks: str) -> Iterator[str]:
    yield f"{marks} {topic.title}"
    yield topic.summary
    yield f"```text\n{topic.usage}\n```"
    for heading, rows in topic.lists:
        lines = [f"| `{name}` | {text.replace('|', '&#124;')} |" for name, text in rows]
        yield "\n".join([f"| {heading} | |", "| --- | --- |", *lines])
    if topic.example:
        yield f"Example:\n\n```text\n{topic.example}\n```"
