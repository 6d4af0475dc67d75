"""What the text of one cell means as a response."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

# Spaces, and the invisible characters that pasting and joining files leave behind.
PADDING = " \t\n\r\x1a\xa0\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


class Kind(IntEnum):
    """What a cell looks like on its own. The order lets arrays of kinds be compared by range."""

    EMPTY = 0
    # A word or sign for "no answer".
    OMISSION = 1
    ABSENCE = 2
    # 0 or 1, in any spelling.
    MARK = 3
    # 2 to 9.
    DIGIT = 4
    LETTER = 5
    # "AC", or a scanner's word for more than one mark.
    SEVERAL = 6
    TEXT = 7


_OMISSIONS = {"BLANK", "OMIT", "OMITTED", "NA", "N/A", "NAN", "NULL", "--", *"-–—._?"}
_ABSENCES = {"ABS", "ABSENT", "ABSENTE", "ABWESEND", "AFWEZIG", "ASSENTE", "AUSENTE", "EXCUSED"}
UNKNOWN_MARKS = {"MULT", "MULTI", "MULTIPLE", "*"}
_TRUE = {"TRUE", "WAHR", "VRAI", "VERDADERO", "VERDADEIRO", "VERO", "WAAR"}
_FALSE = {"FALSE", "FALSCH", "FAUX", "FALSO", "ONWAAR"}
TRUTH_VALUES = _TRUE | _FALSE
POINTS = {
    **dict.fromkeys(_TRUE | {"1", "1.000", "1,000", "CORRECT", "RIGHT", "✓", "✔"}, 1.0),
    **dict.fromkeys(_FALSE | {"0", "0.000", "0,000", "INCORRECT", "WRONG", "✗", "✘"}, 0.0),
}
_KINDS = {
    "": Kind.EMPTY,
    **dict.fromkeys(_OMISSIONS, Kind.OMISSION),
    **dict.fromkeys(_ABSENCES, Kind.ABSENCE),
    **dict.fromkeys(POINTS, Kind.MARK),
    **dict.fromkeys("23456789", Kind.DIGIT),
    **dict.fromkeys(UNKNOWN_MARKS, Kind.SEVERAL),
}

# 1.0, 1,00 and (b). Three zeros after the point could be a thousand, so they stay.
_DRESSED = re.compile(r"\+?(-?\d+)(?:[.,](?:0{1,2}|0{4,}))?(?:E\+00)?|'?\(?([^\W_])[.)]?")
_SEVERAL_LETTERS = re.compile(r"[(\[]?[A-H](?:[ ,;+&/|]*[A-H]){1,7}[.)\]]?")
_EITHER = re.compile(r"\s+OR\s+|\s*\|\s*|(?<=\b[A-Z])\s*/\s*(?=[A-Z]\b)")
# Turns away most identifiers and names in one step, since a large file has one of each per row.
_CODE_OR_FULL_NAME = re.compile(r"\w*\d\d|\w\w\w+ \w\w")
_NUMBER = re.compile(r"[+-]?(?:\d{1,15}(?:[.,]\d*)?|[.,]\d+)(?:[eE](?:-\d\d?|\+?0?\d))?", re.ASCII)


@lru_cache(maxsize=4096)
def number(text: str) -> float | None:
    """Points, with a decimal point or comma. Some sites guard a minus sign with an apostrophe."""
    text = text.removeprefix("'").replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def is_number(text: str) -> bool:
    return number(text) is not None


def plain_form(text: str) -> str:
    """A response without the differences that carry no meaning: case, spaces, 1.0 for 1."""
    form = " ".join(unicodedata.normalize("NFKC", text).upper().split())
    dressed = _DRESSED.fullmatch(form)
    return (dressed[1] or dressed[2]) if dressed else form


def kind_of(text: str) -> Kind:
    if _CODE_OR_FULL_NAME.match(text):
        return Kind.TEXT
    form = plain_form(text)
    if form in _KINDS:
        return _KINDS[form]
    if not is_letters(form):
        return Kind.TEXT
    return Kind.LETTER if len(form) == 1 else Kind.SEVERAL


def is_letters(form: str) -> bool:
    """Whether a response is one letter, or several marked together."""
    return form.isalpha() if len(form) == 1 else bool(_marked_letters(form))


def _marked_letters(form: str) -> str:
    """The letters of a response with several marks, in order: "AC" for "C, A". Otherwise ""."""
    if not _SEVERAL_LETTERS.fullmatch(form):
        return ""
    letters = sorted(filter(str.isalpha, form))
    return "".join(letters) if len(set(letters)) == len(letters) else ""


def option_label(text: str, *, lettered: bool) -> str:
    """The one label for every spelling of a response. "BED" is three marks only if `lettered`."""
    form = plain_form(text)
    if form in TRUTH_VALUES:
        return "T" if form in _TRUE else "F"
    return (lettered and _marked_letters(form)) or form


def alternatives(keyed: str) -> list[str]:
    """The answers that one cell of a key accepts: two for "A or C", one for "AC"."""
    return [answer for answer in _EITHER.split(plain_form(keyed)) if answer] or [keyed]
