"""Key files that hold several versions, cut into the rows of one key for each."""

import re

from .answer_sheet import SheetError
from .cells import plain_form
from .limits import check_versions
from .phrases import quoted
from .version_keys import version_in_label, version_name
from .vocabulary import Role, is_key_label, names_a_question, role_of

Rows = list[list[str]]

_NAMED_RUN = re.compile(r"([^:=]{1,20}?) ?[:=] ?(\S.*)|((?:[A-Za-z]{3,} )?\w) +(\w{4}.*)")
_SHORT_NAME = re.compile(r"[A-Z]|\d{1,3}")


def split_versions(rows: Rows) -> dict[str, Rows]:
    """Empty unless the file names its versions."""
    keys = _by_version_column(rows) or _by_column(rows) or _by_row(rows)
    names = [name for name, _ in keys]
    check_versions(len(names))
    if repeated := [name for name in names if names.count(name) > 1]:
        raise SheetError(
            f"The key file has version {quoted(repeated[0])} more than once. Keep one key for it."
        )
    return dict(keys)


def _name(text: str) -> str:
    form = plain_form(text)
    return version_name(text) if version_in_label(text) or _SHORT_NAME.fullmatch(form) else ""


def _lists_questions(cells: list[str]) -> bool:
    counted = [str(number + 1) for number in range(len(cells))]
    return len(cells) > 1 and (
        all(map(names_a_question, cells)) or list(map(plain_form, cells)) == counted
    )


def _by_version_column(rows: Rows) -> list[tuple[str, Rows]]:
    header, *body = rows
    column = next((c for c, text in enumerate(header) if role_of(text) is Role.VERSION), None)
    if column is None or not all(names := [version_name(row[column]) for row in body]):
        return []
    header, *body = (row[:column] + row[column + 1 :] for row in rows)
    if len(set(names)) < len(names) and len(header) <= 3:
        # A line for each version and question.
        check_versions(len(set(names)))
        pairs = list(zip(names, body, strict=True))
        return [
            (name, [header, *(row for own, row in pairs if own == name)])
            for name in dict.fromkeys(names)
        ]
    return [
        (name, [row] if len(header) == 1 else [header, row])
        for name, row in zip(names, body, strict=True)
    ]


def _by_column(rows: Rows) -> list[tuple[str, Rows]]:
    header, *body = rows
    labelled = _lists_questions([row[0] for row in body])
    names = [_name(text) if labelled else version_in_label(text) for text in header[labelled:]]
    if len(names) < 2 or not all(names) or not body:
        return []
    # The first line of a list such as "1,B,C", or a header of question numbers.
    if labelled and (
        header[0][-1:].isdigit() or (_lists_questions(names) and len(body) < len(names))
    ):
        return []
    return [
        (name, [[row[0] if labelled else str(n), row[column]] for n, row in enumerate(body, 1)])
        for column, name in enumerate(names, start=labelled)
    ]


def _by_row(rows: Rows) -> list[tuple[str, Rows]]:
    if _lists_questions(rows[0]):
        return []
    if len(rows[0]) == 1:
        if not all(runs := [_NAMED_RUN.fullmatch(row[0]) for row in rows]):
            return []
        rows = [list(filter(None, run.groups())) for run in runs if run]
    if all(is_key_label(row[0]) and not _name(row[0]) for row in rows) and len(rows) > 1:
        rows = [row[1:] for row in rows]
    header = rows[:1] if _lists_questions(rows[0][1:]) and not _name(rows[0][0]) else []
    body = rows[len(header) :]
    if not body or len(body[0]) < 2 or not all(names := [_name(row[0]) for row in body]):
        return []
    if not all(version_in_label(row[0]) for row in body):
        # "1,B" is a question and its answer, and "B,D,A" a key without a version.
        is_list = len(body[0]) == 2 and any(len(row[1]) < 4 for row in body)
        is_worded = not header and any(re.search("[a-z]{2}|[I-Z]", row[1]) for row in body)
        if len(body) < 2 or is_list or is_worded or len(set(names)) < len(names):
            return []
    return [
        (name, [own[1:] for own in (*header, row)]) for name, row in zip(names, body, strict=True)
    ]
