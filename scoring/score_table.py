"""The table of scores that the page's downloads and the command both write."""

from collections.abc import Iterable, Iterator

HEADER = ("student", "name", "number_correct", "score", "low", "high")

ScoreRow = tuple[str, str, int, float, float, float]


def rounded(rows: Iterable[ScoreRow]) -> Iterator[ScoreRow]:
    for student, name, correct, score, low, high in rows:
        yield student, name, int(correct), round(score, 2), round(low, 2), round(high, 2)
