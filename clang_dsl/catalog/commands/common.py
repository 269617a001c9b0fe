"""What several commands share."""

from clang_dsl.catalog.entries import Option, Type

RUN = "clang_dsl.interpreter.commands"
CONDITION = Option("test", Type.EXPRESSION, "What must hold.", required=True)
WHERE = Option("where", Type.EXPRESSION, "Only where this holds.", lead="where")
AXES = ("rows", "columns")
