"""Brings `examples/` to the site: each script with its figure, and a live report."""

import re
from pathlib import Path

from docutils import nodes

import clang_dsl

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
REPORTED = EXAMPLES / "19-steering.cdot"
REPORT = "live-report.html"


def add_examples(app, page, texts):
    if page != "gallery":
        return
    app.env.note_reread()  # the folder may gain a script
    texts[0] += (
        f'Here is <a href="{REPORT}">a live one</a>, of the'
        " [named segments](#named-and-weighted-segments). Click a figure to enlarge it.\n"
    )
    for path in sorted(EXAMPLES.glob("*.cdot")):
        title, _, script = path.read_text("utf-8").removeprefix("// ").partition("\n")
        # In capitals, the block is highlighted but not run: its paths start at its own folder.
        texts[0] += f"\n## {title}\n\n```CDOT\n{script}```\n"
        texts[0] += f'\n```cdot source=false\ninclude "../examples/{path.name}"\n```\n'


def shorten_paths(app, doctree):
    """Show a script as it would be beside the data that its reader downloads."""
    for block in doctree.findall(nodes.literal_block):
        block.rawsource = re.sub(r'"(?:\.\./)+examples/data/', '"', block.astext())
        block[:] = [nodes.Text(block.rawsource)]


def save_report(app, error):
    if not error:
        clang_dsl.run_file(REPORTED).save(Path(app.outdir, REPORT))


def setup(app):
    app.connect("source-read", add_examples)
    app.connect("doctree-read", shorten_paths)
    app.connect("build-finished", save_report)
    return {"parallel_read_safe": True}
