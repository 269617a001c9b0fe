"""An MkDocs hook that fills the gallery page from `examples/`."""

from pathlib import Path

from mkdocs.plugins import event_priority

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


@event_priority(50)  # before the cdot plugin
def on_page_markdown(markdown, page, **_):
    if page.file.src_uri != "gallery.md":
        return markdown
    for path in sorted(EXAMPLES.glob("*.cdot")):
        title, _, script = path.read_text("utf-8").removeprefix("// ").partition("\n")
        # In capitals, the block is highlighted but not run: its paths start at its own folder.
        markdown += f"\n## {title}\n\n```CDOT\n{script}```\n"
        markdown += f'\n```cdot source=false\ninclude "../examples/{path.name}"\n```\n'
    return markdown
