"""What several commands share."""

from clang_dsl.catalog.entries import Option, Type

RUN = "clang_dsl.interpreter.commands"
CONDITION = Option("test", Type.EXPRESSION, "What must hold.", required=True)
AXES = ("rows", "columns")
