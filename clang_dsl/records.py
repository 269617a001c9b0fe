"""The one way in which cdot declares a class of fields that never change."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Class = TypeVar("Class")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def record(cls: type[Class]) -> type[Class]:
    """A dataclass that is compared by identity.

    mypy holds it frozen. Python does not, as the methods that would do so are compiled at every
    start, which is most of a small job.
    """
    return dataclass(eq=False, repr=False)(cls)
