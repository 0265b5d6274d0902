"""The pages as a user sees them, in headless Chromium with software WebGL."""

import io
import re
import shutil
import time

import numpy as np
import pytest

from soilsim_core import Terrain
from soilsim_core.drawing import shading

pytest.importorskip("viser")
pytest.importorskip("mujoco")
playwright = pytest.importorskip("playwright.sync_api")
Image = pytest.importorskip("PIL.Image")

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH"),
]

TIMEOUT = 60  # only ends a test that would otherwise hang
LEVEL_LIGHT = float(shading.light_on_slopes(np.zeros(1), np.zeros(1))[0])


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """It must ask for nothing but itself, and raise no error."""
    page, requests, errors = browser.new_page(viewport={"width": 800, "height": 480}), [], []
    page.set_default_timeout(1000 * TIMEOUT)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield page
    assert [url for url in requests if url.startswith("http")] == [page.url]
    assert errors == []
    page.close()


def wait_for_colour(page, colour, share):
    """Until that share of the scene, which is left of the panel, has that colour."""
    deadline = time.monotonic() + TIMEOUT
    while True:
        scene = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))[:, :400] / 255
        if (found := (abs(scene - colour).max(axis=2) < 0.02).mean()) > share:
            return
        assert time.monotonic() < deadline, f"only {found:.1%} is {colour}"


def test_a_survey_far_from_the_origin_shows_its_layers_in_the_legends_colours(serve, page, tmp_path):
    name, middle = "<img src=x> *pit* [a](b).tif", (512_000.0, 5_400_000.0)
    Terrain.from_heights(np.full((40, 40), 400.0), 0.25, middle).save(tmp_path / name)
    Terrain.from_heights(np.full((40, 40), 399.0), 0.25, middle).save(tmp_path / "design.tif")
    page.goto(serve("view", name, "--design", "design.tif", "--cell-size", "0.5"))
    caption = page.get_by_text("in cells of").inner_text().splitlines()
    assert caption == [name, "10 by 10 m, in cells of 0.5 m", "To cut 100.00 m³, to fill 0.00 m³"]
    ramp = page.get_by_text("cut 1.00 m").locator("../div").evaluate("bar => bar.style.background")
    wait_for_colour(page, LEVEL_LIGHT * np.array(re.findall(r"\d+", ramp)[-3:], float) / 255, 0.1)
    page.get_by_label("Layer").first.click()
    page.get_by_role("option", name="soil").click()
    wait_for_colour(page, LEVEL_LIGHT * np.array(shading.UNTOUCHED), 0.1)


def test_a_lever_puts_the_bucket_into_the_ground_and_the_space_bar_stops_it(serve, page):
    page.goto(serve("drive"))
    page.get_by_text("Force on the tool: 0 kN").wait_for()
    wait_for_colour(page, LEVEL_LIGHT * np.array(shading.UNTOUCHED), 0.1)
    boom = page.get_by_role("slider").nth(1)
    boom.press("Home")  # right down
    page.get_by_text(re.compile(r"Force on the tool: [1-9]\d+ kN")).wait_for()
    assert boom.get_attribute("aria-valuenow") == "-1"
    page.keyboard.press("Space")
    playwright.expect(boom).to_have_attribute("aria-valuenow", "0", timeout=1000 * TIMEOUT)
