from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import follow, press
from tests.cast import read_table
from tests.versions import MISKEYED, two_versions


def as_file(content):
    return {"name": "file.csv", "mimeType": "text/csv", "buffer": content}


def test_a_professor_goes_from_two_versions_to_a_canvas_file(page, site):
    exam = two_versions(students=380)
    steps.sign_in(page, site)
    steps.upload(page, site, as_file(exam.sheet(exam.rows[:-2])))
    page.get_by_label("Version map").set_input_files(as_file(exam.version_map()))
    press(page, "Use this map")
    expect(page.get_by_text("so they are scored together")).to_be_visible()
    steps.confirm(page)

    follow(page, f"Q{MISKEYED + 1}")
    expect(page.get_by_role("checkbox", name="A", exact=True)).to_be_checked()
    press(page, "See who moves")
    gain = (exam.chosen[:-2, MISKEYED] == "A").sum()
    expect(page.locator(".figures dd").first).to_have_text(str(gain))
    page.get_by_label("Reason").fill("The key had a typo")
    press(page, "Repair and score again")
    expect(page.locator(".figures dd").first).to_have_text("A")

    follow(page, "All questions")
    follow(page, "Grades")
    page.get_by_label("Give letter grades").check()
    expect(page.get_by_text("would get another letter")).to_be_visible()
    expect(page.get_by_role("link", name="See the evidence")).to_be_visible()
    press(page, "Release these grades")
    expect(page.get_by_role("heading", name="Release 1")).to_be_visible()

    follow(page, "Sheets")
    follow(page, "Add a late sheet")
    follow(page, "Type or paste instead")
    identifier, name, version, *answers = exam.rows[-1]
    page.get_by_label("Student 1, Student ID").click()
    steps.type_cells(page, identifier, name, version, "".join(answers).lower())
    press(page, "Preview")
    press(page, "Confirm and score")
    expect(page.get_by_text("379 students")).to_be_visible()
    follow(page, "Grades")
    expect(page.get_by_text("1 grade differs from release 1")).to_be_visible()
    press(page, "Release these grades")

    follow(page, "Send to your gradebook")
    page.get_by_label("Class list or gradebook export").set_input_files(
        as_file(exam.canvas_export())
    )
    press(page, "Use this roster")
    expect(page.get_by_label("Canvas")).to_be_checked()
    page.get_by_label("Name of the new column").fill("Midterm")
    page.get_by_label("Points for a perfect score").fill("48")
    press(page, "Make the file")
    _, *rows = steps.download_table(page, "Download the file")

    exam.key[MISKEYED] = "A"
    expected = dict(
        zip((row[0] for row in exam.rows), 2 * (exam.chosen == exam.key).sum(axis=1), strict=True)
    )
    written = {row["SIS User ID"]: row["Midterm"] and float(row["Midterm"]) for row in rows}
    assert written == expected | {exam.rows[-2][0]: ""}


def test_a_school_teacher_types_a_small_class(page, site):
    steps.sign_in(page, site)
    page.goto(f"{site.address}/upload/")
    follow(page, "Type or paste instead")
    page.get_by_label("Key, Q1", exact=True).click()
    steps.type_cells(page, "bdca\n", "Ana", "bdca\n", "Ben", "b cb")
    press(page, "Preview")
    expect(page.locator(".figures dd")).to_contain_text(["2", "4", "3.0", "1"])
    steps.confirm(page)
    follow(page, "Give grades")
    press(page, "Release these grades")
    with page.expect_download() as download:
        follow(page, "Download CSV")
    rows = read_table(download.value.path().read_bytes())
    assert [(row["name"], row["percent"]) for row in rows] == [("Ana", "100.0"), ("Ben", "50.0")]
