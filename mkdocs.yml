site_name: cdot
watch: [examples]
exclude_docs: |
  *.py
  __pycache__/
hooks: [docs/examples.py, docs/formulas.py]
plugins:
  - search
  - cdot:
      source: true
theme:
  name: material
  font: false  # the site makes no request to another host
  features: [content.code.copy, navigation.sections, navigation.footer, search.highlight]
  icon: {logo: material/scatter-plot}
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: blue grey
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: blue grey
      toggle: {icon: material/weather-sunny, name: Switch to light mode}
extra_css: [site.css]
markdown_extensions:
  - pymdownx.arithmatex:
      generic: true
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
validation:
  anchors: warn
  omitted_files: warn
nav:
  - Start:
      - Home: index.md
      - tutorial.md
      - choosing.md
      - trust.md
      - gallery.md
  - Jobs:
      - jobs/segments.md
      - jobs/expression.md
      - jobs/phylogeny.md
      - jobs/architecture.md
      - jobs/topics.md
      - jobs/duplicates.md
  - Use:
      - scripts.md
      - syntax.md
      - data.md
      - formats.md
      - models.md
      - command-line.md
      - repl.md
      - editors.md
      - embedding.md
      - python.md
  - Figures:
      - figures.md
      - scatter-and-lines.md
      - heatmaps.md
      - trees.md
      - graph-figures.md
      - publishing.md
      - report.md
  - Methods:
      - methods/distances.md
      - methods/cmeans.md
      - methods/density.md
      - methods/choosing-c.md
      - methods/trees.md
      - methods/graphs.md
      - methods/texts.md
      - methods/coclustering.md
  - Look up:
      - reference.md
      - quality.md
      - performance.md
      - limits.md
      - The code: architecture.md
