"""A real browser that only ever opens local files."""
import os
import shutil
from typing import Any

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

ARGUMENTS = ["--headless", "--disable-gpu", "--disable-dev-shm-usage", "--window-size=1280,900",
             "--disable-background-networking", "--disable-component-update", "--disable-sync",
             "--no-first-run", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]


def start_chromium() -> WebDriver:
    driver = shutil.which("chromedriver")
    if driver is None:
        raise SystemExit("chromedriver is missing: run scripts/setup test")
    options: Any = Options()  # Selenium leaves its methods without types
    # Its sandbox refuses to run as root.
    for argument in ARGUMENTS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    options.ignore_local_proxy_environment_variables()
    return WebDriver(service=Service(driver), options=options)
