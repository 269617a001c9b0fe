"""The site: `sphinx-build docs site`. It works from a folder, and asks no host for anything."""

import sys
from pathlib import Path

import clang_dsl

sys.path.append(str(Path(__file__).with_name("_sphinx")))

#: The menu. It is here, as a repository host would show a `toctree` in `index.md` as code.
CONTENTS = {
    "Start": "tutorial choosing trust gallery",
    "Jobs": """jobs/segments jobs/expression jobs/phylogeny jobs/architecture jobs/topics
        jobs/duplicates""",
    "Use": "scripts syntax data formats models command-line repl editors embedding python",
    "Figures": "figures scatter-and-lines heatmaps trees graph-figures publishing report",
    "Methods": """methods/distances methods/cmeans methods/density methods/choosing-c methods/trees
        methods/graphs methods/texts methods/coclustering""",
    "Look up": "reference quality performance limits architecture",
}

project = html_title = "cdot"
version = release = clang_dsl.__version__
extensions = ["myst_parser", "sphinx_copybutton", "clang_dsl.embed.sphinx", "formulas", "gallery"]
cdot_source = True
smartquotes = False  # a script needs straight quotes, and a flag two hyphens

myst_enable_extensions = ["dollarmath"]
myst_dmath_allow_space = False  # as on GitHub, so that "$x or $y" is no formula
myst_heading_anchors = 3

templates_path = ["_sphinx/templates"]
html_theme = "pydata_sphinx_theme"
html_theme_options = {
    "navbar_center": [],
    "navbar_persistent": ["search-button"],
    "primary_sidebar_end": [],
    "article_header_start": [],
}
html_context = {"default_mode": "auto"}
html_sidebars = {"**": ["menu"]}
html_static_path = ["_sphinx/static"]
html_css_files = ["site.css"]
html_math_renderer = "mathml"
html_copy_source = html_show_copyright = html_use_index = False
html_show_search_summary = False  # it fetches pages, which browsers refuse from a folder


def add_menu(app, page, texts):
    if page == "index":
        for caption, pages in CONTENTS.items():
            lines = "\n".join(pages.split())
            texts[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{lines}\n```\n"


def setup(app):
    app.connect("source-read", add_menu)
