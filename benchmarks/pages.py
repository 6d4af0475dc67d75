"""Time the teacher's job through the browser and the command: python -m benchmarks.pages"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import django
import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests import servers  # noqa: E402
from tests.browser import steps  # noqa: E402

SIZES = ((30, 20), (400, 100), (5_000, 80), (100_000, 100))
PATHS = ("", "students/?sort=name&page=3", "questions/1/", "charts/curves/", "charts/differences/")
DOWNLOADS = ("scores.csv", "scores.xlsx")


def write_class(path: Path, students: int, questions: int) -> None:
    rng = np.random.default_rng(students)
    odds = rng.uniform(0.4, 1.8, questions) * rng.normal(size=(students, 1))
    knows = rng.logistic(size=odds.shape) < odds + rng.normal(size=questions)
    answers = np.where(knows, "A", rng.choice(list("ABCD"), odds.shape))
    lines = [
        "id,name," + ",".join(f"Q{i + 1}" for i in range(questions)),
        "KEY,," + ",".join("A" * questions),
        *(f"S{j},Student {j}," + ",".join(row) for j, row in enumerate(answers.tolist())),
    ]
    path.write_text("\n".join(lines))


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


@contextmanager
def signed_in(folder: Path) -> Iterator[tuple[servers.Application, Page]]:
    expect.set_options(timeout=300_000)
    with servers.application(folder) as site, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)
        steps.create_account(page, site.setup_link())
        yield site, page


def confirm_to_plots(page: Page) -> None:
    steps.confirm(page)
    page.locator("[data-state=drawn]").nth(5).wait_for(state="attached")


def time_exam(site: servers.Application, page: Page, file: Path) -> dict[str, float]:
    command = [sys.executable, servers.MANAGE, "score", file, "--out", site.folder / "scores.csv"]
    times = {
        "score command": seconds(lambda: subprocess.run(command, check=True, capture_output=True)),
        "upload to preview": seconds(steps.upload, page, site, file),
        "confirm to plots": seconds(confirm_to_plots, page),
    }
    for path in (*PATHS, *DOWNLOADS):
        repeats = 1 if path in DOWNLOADS else 5
        times[f"GET exam/{path}"] = statistics.median(
            seconds(page.request.get, page.url + path) for _ in range(repeats)
        )
    return times


def main() -> None:
    results = {}
    with tempfile.TemporaryDirectory() as name, signed_in(Path(name)) as (site, page):
        for students, questions in SIZES:
            file = Path(name) / "class.csv"
            write_class(file, students, questions)
            results[f"{students:,} x {questions}"] = time_exam(site, page, file)
    print("| Seconds |", " | ".join(results), "|\n|---" + "|---:" * len(results) + "|")
    for step in next(iter(results.values())):
        print(f"| {step} |", " | ".join(f"{times[step]:.2f}" for times in results.values()), "|")


if __name__ == "__main__":
    main()
