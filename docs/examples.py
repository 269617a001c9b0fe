"""An MkDocs hook that brings `examples/` to the site: the gallery, the data and a live report."""

import re
from pathlib import Path

from mkdocs.plugins import event_priority
from mkdocs.structure.files import File

import clang_dsl

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
REPORTED = EXAMPLES / "19-steering.cdot"


def on_files(files, config):
    for path in sorted(EXAMPLES.glob("data/*.*")):
        files.append(File.generated(config, f"examples/data/{path.name}", abs_src_path=str(path)))


def on_post_build(config):
    clang_dsl.run_file(REPORTED).save(Path(config.site_dir, "gallery/report.html"))


@event_priority(50)  # before the cdot plugin
def on_page_markdown(markdown, page, **_):
    # In the repository `examples/` is beside `docs/`, and on the site it is inside.
    markdown = re.sub(r"\]\(\.\./((?:\.\./)*examples/data/)", r"](\1", markdown)
    if page.file.src_uri != "gallery.md":
        return markdown
    for path in sorted(EXAMPLES.glob("*.cdot")):
        title, _, script = path.read_text("utf-8").removeprefix("// ").partition("\n")
        # In capitals, the block is highlighted but not run: its paths start at its own folder.
        markdown += f"\n## {title}\n\n```CDOT\n{script}```\n"
        markdown += f'\n```cdot source=false\ninclude "../examples/{path.name}"\n```\n'
    return markdown


def on_page_content(html, **_):
    """Show a script as it would be beside the data that its reader downloads."""
    return re.sub(r'(<span class="s">(?:"|&quot;))(?:\.\./)+examples/data/', r"\1", html)
