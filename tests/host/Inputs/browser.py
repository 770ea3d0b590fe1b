"""Headless Chromium with no network, used as a reader would use it: by mouse, keyboard and touch."""

import os
import shutil
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

# A canvas is copied, since Chromium warns if one is read twice.
COUNT_PIXELS = """
const [canvas] = arguments;
const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
copy.drawImage(canvas, 0, 0);
const bytes = copy.getImageData(0, 0, canvas.width, canvas.height).data;
let count = 0;
for (let at = 0; at < bytes.length; at += 4) {
  const [red, green, blue, alpha] = bytes.subarray(at, at + 4);
  count += alpha > 0 && (%s);
}
return count;"""


def start_chromium() -> webdriver.Chrome:
    os.environ["no_proxy"] = "*"
    options = webdriver.ChromeOptions()
    # Chromium will not start as root with its sandbox on.
    for flag in ["--headless", "--disable-gpu", "--disable-background-networking", "--no-proxy-server",
                 "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND",
                 *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class PageTest(unittest.TestCase):
    """Any console message fails a test, and so does a model's text that became an element."""

    browser: webdriver.Chrome

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = start_chromium()
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": os.getcwd()})

    def tearDown(self) -> None:
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(self.all("img"), [])
        self.assertTrue(self.script("return document.documentElement.scrollWidth <= innerWidth"), "it is too wide")

    def open(self, page: str, address: str = "", width: int = 1200) -> None:
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.get("about:blank")
        self.browser.get(Path(f"{page}.html").resolve().as_uri() + address)

    def script(self, code: str, *arguments: object) -> Any:
        return self.browser.execute_script(code, *arguments)

    def wait_until(self, holds: Callable[[], object]) -> None:
        while not holds():
            time.sleep(0.02)

    def all(self, selector: str, within: WebElement | None = None) -> list[WebElement]:
        return list((within or self.browser).find_elements(By.CSS_SELECTOR, selector))

    def one(self, selector: str, within: WebElement | None = None) -> WebElement:
        return self.all(selector, within)[0]

    def texts(self, selector: str, within: WebElement | None = None) -> list[str]:
        return [node.get_attribute("textContent") for node in self.all(selector, within)]

    def card(self, title: str) -> WebElement:
        return self.all(".card:has(.title)")[self.texts(".title").index(title)]

    def chart(self, title: str) -> WebElement:
        return self.in_view(self.one(".chart, .heat-map", self.card(title)))

    def readout(self, title: str) -> str:
        return self.texts(".readout", self.card(title))[0]

    def extremes(self, title: str) -> list[str]:
        return self.texts(".extremes button", self.card(title))

    def tooltip(self) -> str:
        return str(self.one("#tooltip").text)

    def in_view(self, node: WebElement) -> WebElement:
        self.script("arguments[0].scrollIntoView({block: 'center'})", node)
        return node

    def press(self, label: str, within: WebElement | None = None) -> None:
        self.in_view(next(node for node in self.all("button", within) if node.text.startswith(label))).click()

    def type_into(self, label: str, text: str) -> None:
        self.one(f"[aria-label='{label}']").send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, text, Keys.ENTER)

    def x_of(self, chart: WebElement, seconds: float) -> float:
        code = "return view.charts.find(({target}) => target === arguments[0]).chart.toDomXCoord(arguments[1])"
        return float(self.script(code, chart, seconds))

    def point(self, node: WebElement, x: float, y: float, actions: ActionChains | None = None) -> ActionChains:
        """Moves the mouse to a place that counts from the element's top left corner."""
        offsets = round(x - node.rect["width"] / 2), round(y - node.rect["height"] / 2)
        return (actions or ActionChains(self.browser, duration=0)).move_to_element_with_offset(node, *offsets)

    def touch(self, node: WebElement, *moments: list[float]) -> None:
        """Each moment has the x of every finger."""
        left, top = self.script("const box = arguments[0].getBoundingClientRect(); return [box.left, box.top]", node)
        for kind, fingers in zip(["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"], [*moments, []]):
            points = [{"x": left + x, "y": top + 30, "id": finger} for finger, x in enumerate(fingers)]
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def count_pixels(self, within: WebElement, condition: str) -> int:
        return int(self.script(COUNT_PIXELS % condition, self.one("canvas", within)))

    def assert_drawn(self, chart: WebElement) -> None:
        """Axes and grid lines are grey, so colour is data."""
        coloured = "Math.max(red, green, blue) - Math.min(red, green, blue) > 60"
        self.assertGreater(self.count_pixels(chart, coloured), 20, chart.get_attribute("aria-label"))
