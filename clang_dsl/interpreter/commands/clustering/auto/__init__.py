"""`cluster auto`: the command, and its advice for each kind of data."""

from clang_dsl.interpreter.commands.clustering.auto.command import auto

__all__ = ["auto"]
