"""What the tests share: one browser, and the checks that every page must pass."""
import atexit
import functools
import json
import os
import pathlib
import tempfile
import unittest
from typing import Any

from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

from chromium import start_chromium
from recording import PROGRAMS, Recording

BUILD = pathlib.Path(os.environ.get("BUILD", "build")).resolve()


@functools.cache
def browser() -> Any:
    """Any, because Selenium leaves many of its methods without types."""
    driver: WebDriver = start_chromium()
    atexit.register(driver.quit)
    return driver


def new_recording() -> Recording:
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    return Recording(BUILD, pathlib.Path(folder.name))


@functools.cache
def recorded(program: str, *command: str) -> Recording:
    recording = new_recording()
    recording.compile(PROGRAMS / program)
    recording.record(*command)
    return recording


def pipeline() -> Recording:
    return recorded("pipeline.c", "--history", "--leaks", "./app")


def record_ranks(size: int, ranks: dict[int, str]) -> Recording:
    """They run in turn, with the variables that a launcher would give them."""
    recording = new_recording()
    recording.compile(PROGRAMS / "rank.c")
    for rank, behaviour in ranks.items():
        recording.record("./app", behaviour, environment={"PMI_RANK": str(rank), "PMI_SIZE": str(size)})
    return recording


@functools.cache
def small_job() -> Recording:
    ranks = {1: "frees-twice", 2: "is-right", 17: "frees-twice", 3: "crashes", 0: "is-killed"}
    return record_ranks(20, ranks)


class PageCase(unittest.TestCase):
    """A test fails if its page logs an error, breaks its security policy, or asks for anything."""

    def open(self, recording: Recording, *options: str, width: int = 1280, scheme: str = "light",
             anchor: str = "") -> None:
        browser().execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                  {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})
        browser().execute_cdp_cmd("Emulation.setEmulatedMedia",
                                  {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        browser().get("about:blank")
        self.assert_quiet()
        self.address = recording.page(*options).as_uri()
        browser().get(self.address + anchor)

    def setUp(self) -> None:
        self.address = ""
        for log in "browser", "performance":
            browser().get_log(log)

    def tearDown(self) -> None:
        self.assert_quiet()

    def assert_quiet(self) -> None:
        self.assertEqual(browser().get_log("browser"), [])
        events = [json.loads(entry["message"])["message"] for entry in browser().get_log("performance")]
        requests = {event["params"]["request"]["url"] for event in events
                    if event["method"] == "Network.requestWillBeSent"}
        self.assertEqual(requests, {self.address} if self.address else set())

    def run_script(self, script: str, *arguments: object) -> Any:
        return browser().execute_script(script, *arguments)

    def one(self, selector: str) -> WebElement:
        element: WebElement = browser().find_element(By.CSS_SELECTOR, selector)
        return element

    def texts(self, selector: str) -> list[str]:
        """Of the elements that can be seen, with their white space made single spaces."""
        found = self.run_script("return [...document.querySelectorAll(arguments[0])]"
                                ".filter(e => e.checkVisibility()).map(e => e.innerText)", selector)
        return [" ".join(each.split()) for each in found]

    def text(self, selector: str) -> str:
        """Of the only such element that can be seen."""
        found, = self.texts(selector)
        return found

    def click(self, selector: str) -> None:
        self.run_script("arguments[0].scrollIntoView({block: 'center'})", self.one(selector))
        self.one(selector).click()
        self.settle()

    def press(self, *keys: str) -> None:
        actions: Any = ActionChains
        actions(browser()).send_keys(*keys).perform()
        self.settle()

    def focus(self, selector: str) -> None:
        self.run_script("arguments[0].focus()", self.one(selector))

    def is_focused(self, selector: str) -> bool:
        return bool(self.run_script("return document.activeElement.matches(arguments[0])", selector))

    def filter_by(self, label: str, keys: str) -> None:
        """Types into a filter, which chooses from a list too."""
        self.run_script("[...document.querySelectorAll('label')]"
                        ".find(e => e.firstChild.textContent === arguments[0]).control.focus()", label)
        self.press(keys)

    def open_everything(self) -> None:
        while self.run_script("const closed = [...document.querySelectorAll('details:not([open])')];"
                              "closed.forEach(e => e.open = true); return closed.length"):
            self.settle()

    def settle(self) -> None:
        """Waits for the events that are queued."""
        browser().execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
