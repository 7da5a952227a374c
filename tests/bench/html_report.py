"""Times the HTML report of a huge job and of thousands of bugs: writing it, and using it in Chromium."""
import pathlib
import sys
from statistics import median
from typing import Any

from measure import print_table
from merge import RANKS, measure_report, record_job, replicate
from mpi import TESTS, empty_folder

BUGS = 5000

# Runs a statement, and gives the milliseconds until the next frame has been drawn.
TIMED = """
const start = {start};
{statement};
requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now() - start)));
"""
TYPE = ("const box = document.querySelector('{selector}'); box.value = '{value}';"
        "box.dispatchEvent(new Event('input', {{bubbles: true}}))")


def browser_times(browser: Any, page: pathlib.Path, filtering: str, runs: int) -> list[str]:
    def timed(statement: str, start: str = "performance.now()") -> float:
        return float(browser.execute_async_script(TIMED.format(start=start, statement=statement)))

    turns = []
    for _ in range(runs):
        browser.get("about:blank")
        browser.get(page.as_uri())
        drawn = timed("", start="0")  # since the navigation began
        last = browser.execute_script("return document.querySelector('[role=status]').textContent").split()[0]
        turns.append([drawn, timed(filtering), timed(f"location.hash = 'finding-{last.replace(',', '')}'")])
    return [f"{median(times):.0f}" for times in zip(*turns)]


def time_html(build: pathlib.Path, runs: int) -> None:
    # Only this part needs Selenium.
    sys.path.append(str(TESTS / "html"))
    from chromium import start_chromium
    from recording import Recording

    whofreed = f"{build}/bin/whofreed"
    rows = []
    with empty_folder() as job, empty_folder() as bugs, start_chromium() as browser:
        replicate(record_job(whofreed, "mpich", job), job / "trace")
        Recording(build, bugs).record_many_bugs(BUGS)
        for name, folder, selector, value in ((f"{RANKS:,} ranks", job, "input", "7777"),
                                              (f"{BUGS:,} findings", bugs, "[type=search]", "bug_4")):
            page = Recording(build, folder).page()
            rows.append([name, *measure_report(whofreed, "html", folder / "trace", runs),
                         f"{page.stat().st_size / 1024:,.0f}",
                         *browser_times(browser, page, TYPE.format(selector=selector, value=value), runs)])
    print_table("The HTML report: wall time and peak memory to write it, and times in Chromium",
                ["trace", "write, s", "write, MiB", "file, KiB", "open, ms", "filter, ms",
                 "go to the last finding, ms"], rows)
