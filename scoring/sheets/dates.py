"""Dates as sites in any language write them, read only well enough to put attempts in order."""

import re
from collections.abc import Sequence
from functools import lru_cache

from .vocabulary import folded

_MONTHS = (
    "january januar janvier enero janeiro gennaio januari janner",
    "february februar fevrier febrero fevereiro febbraio februari",
    "march marz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei maj",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august aout agosto augustus augusti",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dezembro dicembre",
)
_TIME = re.compile(r"(?<![\d.])(\d\d?)(?::| ?h ?|\.(?=\d\d(?![.\d])))(\d\d)(?::(\d\d))?(.*)", re.S)
_HALF_OF_DAY = re.compile(r"\s*([ap])\.?\s?m\b", re.I)
_DATE = re.compile(r"\b(?:19|20)\d\d(?!\d).*\d[:h.] ?\d\d|\d\d?[./-]\d\d?[./-]\d\d|\d{5}[.,]\d{3}")
# What is left of a date in a cell that has lost its format: days since 1900.
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_DAY = 86_400


def is_date(text: str) -> bool:
    return len(text) < 80 and bool(_DATE.search(text))


def moments(texts: Sequence[str]) -> list[float] | None:
    """Numbers that sort as the dates do, or None if any of them cannot be read."""
    if all(map(_SERIAL.fullmatch, texts)):
        return [float(text.replace(",", ".")) for text in texts]
    # In a language that is not listed, dates within one month can still be compared.
    one_month = len({tuple(re.findall(r"[^\W\d]{3,}", text)) for text in texts}) == 1
    readings = []
    for day_first in (True, False):
        reading = [_moment(text, day_first=day_first, one_month=one_month) for text in texts]
        if None not in reading:
            readings.append([moment for moment in reading if moment is not None])
    # 3/9 and 3/10 are more likely a day apart than a month.
    return min(readings, key=lambda reading: max(reading) - min(reading), default=None)


def _moment(text: str, *, day_first: bool, one_month: bool) -> float | None:
    seconds = 0
    if time := _TIME.search(text):
        hour = int(time[1])
        if half := _HALF_OF_DAY.match(time[4]):
            hour = hour % 12 + 12 * (half[1] in "pP")
        seconds = 3600 * hour + 60 * int(time[2]) + int(time[3] or 0)
        text = text[: time.start()]
    numbers = [int(digits) for digits in re.findall(r"\d{1,4}", text)]
    if len(numbers) == 2:
        # The last such word, since a weekday comes first and "mar." is also Tuesday.
        months = [month for word in folded(text).split() if (month := _month(word))]
        month = months[-1] if months else int(one_month)
        day, year = sorted(numbers) if max(numbers) > 31 else numbers
    elif len(numbers) != 3:
        return None
    elif numbers[0] > 31:
        year, month, day = numbers
    else:
        day, month, year = numbers if day_first else (numbers[1], numbers[0], numbers[2])
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    return ((year % 100 * 12 + month) * 31 + day) * _DAY + seconds


@lru_cache(maxsize=256)
def _month(word: str) -> int:
    for number, names in enumerate(_MONTHS, start=1):
        if len(word) > 2 and any(name.startswith(word) for name in names.split()):
            return number
    return 0
