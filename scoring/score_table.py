"""The table of scores that the page's downloads and the command both write."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

HEADER = ("student", "name", "number_correct", "score", "low", "high")


def rounded(rows: Iterable[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    for student, name, *figures in rows:
        yield student, name, *(round(figure, 2) for figure in figures)
