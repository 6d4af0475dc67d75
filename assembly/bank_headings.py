"""Which of a bank file's columns is which."""

import re
from collections import Counter
from string import ascii_uppercase

from scoring.sheets import SheetError
from scoring.sheets.phrases import column_name, quoted

MAX_ATTRIBUTES = 100
MAX_LABEL_LENGTH = 100
OPTION_LETTERS = ascii_uppercase[:10]

_HEADINGS = {
    "id": "id|item|itemid|itemcode|itemname|questionid|identifier",
    "a": "a|apar|aparam|aparameter|slope",
    "b": "b|bpar|bparam|bparameter",
    "c": "c|cpar|cparam|cparameter|guessing",
    "se_a": "sea|ase",
    "se_b": "seb|bse",
    "se_c": "sec|cse",
    "stem": "stem|question|questiontext|itemtext|text",
    "key": "key|answer|correctanswer|answerkey",
    "passage_text": "passagetext|stimulustext",
    "retired": "retired",
} | {
    f"option_{letter.lower()}": f"(option|choice)({letter.lower()}|{n})"
    for n, letter in enumerate(OPTION_LETTERS, 1)
}
# These name a parameter only when no other column does: "difficulty" may hold "easy" and "hard".
_SECOND_CHOICES = {"a": "discrimination", "b": "difficulty", "c": "g"}


def find_header(rows: list[tuple[int, list[str]]]) -> tuple[int, dict[str, int]]:
    """Which row is the header, and the position of each known column."""
    best: dict[str, int] = {}
    for index, (number, cells) in enumerate(rows[:50]):
        folded = [re.sub(r"[\W_]", "", cell).lower() for cell in cells]
        found = {
            name: [k for k, text in enumerate(folded) if re.fullmatch(pattern, text)]
            for name, pattern in _HEADINGS.items()
        }
        # New questions come with their text, and at most a writer's guess at their difficulty.
        questions_only = bool(found["stem"]) and not (
            found["a"] or found["b"] or found["c"] or _SECOND_CHOICES["a"] in folded
        )
        for name, heading in () if questions_only else _SECOND_CHOICES.items():
            found[name] = found[name] or [k for k, text in enumerate(folded) if text == heading]
        if not found["se_a"]:  # alone, "sec" is a time and not a standard error
            found["se_c"] = []
        if "id" in folded:
            found["id"] = [k for k, text in enumerate(folded) if text == "id"]
        columns = {name: places[0] for name, places in found.items() if places}
        if "id" in columns and (questions_only or {"a", "b"} <= columns.keys()):
            for name, places in found.items():
                if len(places) > 1:
                    both = " and ".join(column_name(k, cells[k]) for k in places[:2])
                    raise SheetError(
                        f"Row {number}: columns {both} could both be {name}. "
                        "Rename one; options are headed option_a, option_b and so on."
                    )
            return index, columns
        best = max(best, columns, key=len)
    missing = " or ".join(name for name in ("id", "a", "b") if name not in best)
    raise SheetError(
        f"No column is headed {missing}. A bank needs the headings id, a, b and c in one row, "
        "or id and stem for new questions."
    )


def attribute_columns(headings: list[str], known: dict[str, int]) -> dict[str, int]:
    others = [(text, k) for k, text in enumerate(headings) if text and k not in known.values()]
    if len(others) > MAX_ATTRIBUTES:
        raise SheetError(f"A bank has at most {MAX_ATTRIBUTES} attribute columns. Delete some.")
    for heading, uses in Counter(text.casefold() for text, _ in others).items():
        if uses > 1 or len(heading) > MAX_LABEL_LENGTH:
            raise SheetError(f"The heading {quoted(heading)} is repeated or too long. Rename it.")
    return dict(others)
