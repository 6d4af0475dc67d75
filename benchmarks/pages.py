"""Time the teacher's job through the browser and the command: python -m benchmarks.pages"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.site import answer_sheet
from tests import servers
from tests.browser import steps

SIZES = ((100, 20), (400, 100), (5_000, 80), (100_000, 100))
DOWNLOADS = ("scores.csv", "scores.xlsx")


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


@contextmanager
def signed_in(folder: Path) -> Iterator[tuple[servers.Application, Page]]:
    expect.set_options(timeout=300_000)
    with servers.application(folder) as site, sync_playwright() as playwright:
        page = steps.launch(playwright).new_page()
        page.set_default_timeout(300_000)
        steps.create_account(page, site.setup_link())
        yield site, page


def confirm_to_plots(page: Page) -> None:
    steps.confirm(page)
    page.locator("[data-state=drawn]").nth(5).wait_for(state="attached")


def time_exam(site: servers.Application, page: Page, file: Path) -> dict[str, float]:

    def command(name: str) -> None:
        arguments = [sys.executable, servers.MANAGE, name, file, "--out", site.folder / "out.csv"]
        subprocess.run(arguments, check=True, capture_output=True)

    times = {
        "`score`": seconds(command, "score"),
        "`calibrate`": seconds(command, "calibrate"),
        "Upload to preview": seconds(steps.upload, page, site, file),
        "Confirm to all six plots": seconds(confirm_to_plots, page),
    }
    return times | {f"`{path}`": seconds(page.request.get, page.url + path) for path in DOWNLOADS}


def main() -> None:
    results = {}
    with tempfile.TemporaryDirectory() as name, signed_in(Path(name)) as (site, page):
        for students, questions in SIZES:
            file = Path(name) / "class.csv"
            file.write_bytes(answer_sheet(students, questions))
            results[f"{students:,} x {questions}"] = time_exam(site, page, file)
    print("| Seconds |", " | ".join(results), "|\n|---" + "|---:" * len(results) + "|")
    for step in next(iter(results.values())):
        print(f"| {step} |", " | ".join(f"{times[step]:.2f}" for times in results.values()), "|")


if __name__ == "__main__":
    main()
