site_name: cdot
exclude_docs: |
  *.py
  __pycache__/
hooks: [docs/gallery.py]
plugins:
  - search
  - cdot:
      source: true
theme:
  name: mkdocs
  color_mode: auto
  user_color_mode_toggle: true
  highlightjs: false
extra_css: [site.css]
markdown_extensions:
  - codehilite:
      guess_lang: false
validation:
  anchors: warn
  omitted_files: warn
nav:
  - Start:
      - index.md
      - tutorial.md
      - choosing.md
      - trust.md
      - gallery.md
  - Use:
      - scripts.md
      - syntax.md
      - data.md
      - command-line.md
      - repl.md
      - editors.md
      - embedding.md
      - python.md
  - Figures:
      - figures.md
      - trees-and-heatmaps.md
      - graph-figures.md
  - Methods:
      - methods/distances.md
      - methods/cmeans.md
      - methods/choosing-c.md
      - methods/trees.md
      - methods/graphs.md
      - methods/coclustering.md
  - Look up:
      - reference.md
      - performance.md
      - limits.md
      - architecture.md
