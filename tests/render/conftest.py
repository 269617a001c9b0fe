from tests.render.svg import each_graphviz  # noqa: F401
