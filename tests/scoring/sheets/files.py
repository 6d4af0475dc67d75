"""Small files for the tests, and what was read from them."""

import io

import xlsxwriter

from scoring.sheets import mark, read_sheet

LETTERS = """\
Student ID,Name,Q1,Q2,Q3,Q4
KEY,,B,D,A,C
007,Inés Núñez,B,D,A,C
012,Søren Holm,B,A,,C
345,Ann Lee,C,D,B,A
"""
MARKS = """\
Student ID,Name,Q1,Q2,Q3,Q4
007,Inés Núñez,1,1,1,1
012,Søren Holm,1,0,,1
345,Ann Lee,0,1,0,0
"""
KEYLESS = LETTERS.replace("KEY,,B,D,A,C\n", "")
EXPECTED = [("007", [1, 1, 1, 1]), ("012", [1, 0, 0, 1]), ("345", [0, 1, 0, 0])]


def read(text, key=None):
    return read_sheet(text.encode(), key and key.encode())


def marked(sheet):
    marks = mark(sheet.questions, sheet.responses).tolist()
    return list(zip(sheet.identifiers, marks, strict=True))


def with_column(text, cells, position=None):
    """The table with one more column, whose cells are given as one line."""
    rows = [line.split(",") for line in text.splitlines()]
    for row, cell in zip(rows, cells.split(","), strict=True):
        row.insert(len(row) if position is None else position, cell)
    return "".join(",".join(row) + "\n" for row in rows)


def workbook(**worksheets):
    """An xlsx file. Each worksheet maps a cell's address to the values from there to the right."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in worksheets.items():
            worksheet = book.add_worksheet(name)
            for address, values in rows.items():
                worksheet.write_row(address, values)
    return file.getvalue()
