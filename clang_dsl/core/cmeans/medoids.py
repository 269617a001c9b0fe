"""The catalog still names this module."""

from clang_dsl.core.medoids import kmedoids

__all__ = ["kmedoids"]
