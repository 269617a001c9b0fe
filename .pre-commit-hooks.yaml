- id: cdot-doc
  name: cdot figures are fresh
  entry: cdot doc --check
  language: python
  types: [markdown]
