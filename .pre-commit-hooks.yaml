- id: cdot-doc
  name: cdot figures are fresh
  entry: cdot doc --check --all
  language: python
  additional_dependencies: [".[excel,rdf]"]
  types: [markdown]
  always_run: true  # a change to the data alone makes a figure stale
  require_serial: true
