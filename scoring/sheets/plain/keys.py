"""The key of each version, from KEY rows or a key file."""

from ..answer_sheet import SheetError
from ..cells import option_label
from ..grid import Indices
from ..key_file import KeyFile
from ..limits import check_versions
from ..phrases import named, named_rows, quoted
from ..version_keys import version_in_label, version_name
from ..vocabulary import Role, folded, is_key_label
from .outline import Outline

# By version, which is "" if the key names none, and then by column. "" is past a version's end.
Keys = dict[str, dict[int, str]]


def read_versions(outline: Outline, rows: Indices) -> list[str] | None:
    """What each row says, or None without a version column."""
    if not (columns := outline.columns_with(Role.VERSION)):
        return None
    versions = list(map(version_name, outline.grid.column(columns[0], rows)))
    check_versions(len(set(versions) - {""}))
    return versions


def keyed_columns(outline: Outline, key_file: KeyFile | None) -> set[int]:
    if outline.key_rows:
        return {
            column
            for row in outline.key_rows
            for column, text in enumerate(outline.grid.row(row))
            if text and not is_key_label(text)
        }
    labels = set(map(folded, key_file.labels)) if key_file else set()
    keyed = {
        column for column, text in enumerate(outline.headings) if text and folded(text) in labels
    }
    # Otherwise the key is matched by number or order, once the questions are known.
    return keyed if len(keyed) == len(labels) else set()


def find_keys(
    outline: Outline, labels: dict[int, str], key_file: KeyFile | None
) -> tuple[Keys, list[str]]:
    """The keys, if there are any, and notes on them."""
    if not key_file:
        return _from_rows(outline, list(labels))
    notes = ["The key file is used in place of the KEY row."] if outline.key_rows else []
    answers = key_file.match_versions(list(labels.values()))
    return {version: dict(zip(labels, own, strict=True)) for version, own in answers.items()}, notes


def _from_rows(outline: Outline, columns: list[int]) -> tuple[Keys, list[str]]:
    grid = outline.grid
    rows: dict[str, int] = {}
    copies = []
    for row in outline.key_rows:
        if (first := rows.setdefault(_version_of_key(outline, row, columns), row)) != row:
            _check_keys_agree(outline, first, row, columns)
            copies.append(row)
    check_versions(len(rows))
    if "" in rows and len(rows) > 1:
        raise SheetError(
            f"The key in row {rows[''] + 1} names no version, but another key does. "
            "Label each one with its version, such as KEY A."
        )
    keys = {version: {c: grid.cell(row, c) for c in columns} for version, row in rows.items()}
    for version, key in keys.items():
        last = max((column for column in columns if key[column]), default=columns[-1])
        for column in columns:
            is_past_end = column > last and any(other[column] for other in keys.values())
            if not key[column] and not is_past_end:
                raise SheetError(
                    f"{outline.place(rows[version], column)} is empty, so that question has no "
                    "key. Write the right answer there, or delete the column."
                )
    return keys, [f"Skipped {named_rows(copies)}: the same key again."] if copies else []


def _version_of_key(outline: Outline, row: int, questions: list[int]) -> str:
    cells = outline.grid.row(row)
    stated = [
        version_name(cells[column])
        for column in outline.columns_with(Role.VERSION)
        if not is_key_label(cells[column])
    ]
    labelled = map(version_in_label, cells[: questions[0]])
    return next(filter(None, [*stated, *labelled]), "")


def _check_keys_agree(outline: Outline, first: int, second: int, columns: list[int]) -> None:
    for column in columns:
        cells = (outline.grid.cell(row, column) for row in (first, second))
        if len({option_label(text, lettered=True) for text in cells}) > 1:
            raise SheetError(
                f"Rows {first + 1} and {second + 1} are both keys, and they differ in column "
                f"{outline.column_name(column)}. Delete one, or label each with its own version, "
                "such as KEY A and KEY B."
            )


def name_the_only_key(outline: Outline, keys: Keys, versions: list[str]) -> Keys:
    """A key that names no version can only be that of a class that all took the same one."""
    if "" not in keys:
        return keys
    taken = sorted(set(versions) - {""})
    if len(taken) > 1:
        column = outline.column_name(outline.columns_with(Role.VERSION)[0])
        raise SheetError(
            f"Column {column} has {named('version', list(map(quoted, taken)))}, but there is one "
            "key, which names no version. Give each version a key, in a KEY row with its version "
            "in that column. If everyone had the same questions and order, delete the column."
        )
    return {taken[0] if taken else "": keys[""]}
