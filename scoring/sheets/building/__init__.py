"""From the cells that a layout's reader finds to questions and arrays."""

from .builder import build
from .sittings import Cell, Export, Person, Sitting

__all__ = ["Cell", "Export", "Person", "Sitting", "build"]
