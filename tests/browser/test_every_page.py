import json
import os
import subprocess
import sys

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import servers
from tests.browser import steps


def test_every_page_is_accessible_and_fits_a_phone(page, tmp_path, subtests):
    variables = steps.SETTINGS | {
        "SCOREWRIGHT_DATA_DIR": str(tmp_path / "data"),
        "DATABASE_URL": "",
    }
    furnish = [sys.executable, "-m", "tests.site_map"]
    paths = json.loads(subprocess.check_output(furnish, env=os.environ | variables))
    assert len(paths) > 50
    page.add_init_script(Axe().axe_script)
    page.set_viewport_size({"width": 390, "height": 800})
    with servers.application(tmp_path, **steps.SETTINGS) as site:
        page.goto(site.address)
        steps.check_page(page)
        steps.sign_in(page, site)
        for path in [*paths, "/no-such-page/", "/link/spent/"]:
            with subtests.test(path):
                page.goto(site.address + path)
                expect(
                    page.locator("[data-state=loading], [data-chart]:not([data-state])")
                ).to_have_count(0)
                assert page.url == site.address + path
                steps.check_page(page)
        assert "Traceback" not in site.log()
