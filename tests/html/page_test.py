"""The page as a whole: what it says, what it may do, and who can read it."""
import re
import unittest

from selenium.webdriver.common.keys import Keys

from page_case import BUILD, PageCase, browser, new_recording, pipeline, small_job
from recording import Recording

GPU_PROGRAM = BUILD / "tests/e2e/programs/hip/waits_and_pauses"

# The lowest contrast ratio, as WCAG defines it, between any text and what lies behind it.
WORST_CONTRAST = """
const pen = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
const paint = (colour) => { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); };
const light = () => [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)].map(c => c / 255)
    .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((total, c, i) => total + c * [0.2126, 0.7152, 0.0722][i], 0.05);
const paintBehind = (e) => e && (paintBehind(e.parentElement), paint(getComputedStyle(e).backgroundColor));
return [...document.querySelectorAll('header *, main :not(svg *)')]
    .filter(e => [...e.childNodes].some(node => node.nodeType === Node.TEXT_NODE)).map(e => {
      paintBehind(e);
      const behind = light();
      paint(getComputedStyle(e).color);
      return [Math.max(light() / behind, behind / light()), e.outerHTML];
    }).sort((a, b) => a[0] - b[0])[0];
"""


class Page(PageCase):
    def assert_says_what_the_text_report_says(self, recording: Recording, *options: str) -> None:
        self.open(recording, *options)
        self.open_everything()
        page = set(re.findall(r"\w+", self.texts("body")[0]))
        # The text report sums up frames and hand-offs, which the page has in full.
        lines = re.sub(r"(?m)^ *\.\.\. .*|^Hand-offs.*\n(  .*\n)*", "", recording.report(*options).decode())
        self.assertEqual(set(re.findall(r"\w+", lines)) - page, set())

    def test_says_all_about_a_program(self) -> None:
        self.assert_says_what_the_text_report_says(pipeline())
        self.assertRegex(browser().title, r"^whofreed: 3 errors")
        self.assertLessEqual({"Pools", "History"}, set(self.texts("nav a")))
        self.assertRegex("\n".join(self.texts("#about-ownership tbody tr")), r"thread 2 reader 47 5 42 0 B")

    def test_says_all_about_a_job(self) -> None:
        self.assert_says_what_the_text_report_says(small_job())

    @unittest.skipUnless(GPU_PROGRAM.exists(), "the build has no HIP programs")
    def test_says_all_about_gpus(self) -> None:
        recording = new_recording()
        recording.record("--leaks", str(GPU_PROGRAM))
        self.assert_says_what_the_text_report_says(recording)
        self.assertIn("leak", self.texts(".kind"))
        self.assertTrue(self.texts("#about-gpu-calls td") and self.texts("#about-launch-rate .bar"))

    def test_policy_refuses_what_is_not_the_pages_own(self) -> None:
        self.open(pipeline())
        refused = browser().execute_async_script("""
            const refused = new Set();
            addEventListener('securitypolicyviolation', (event) => {
              if (refused.add(event.effectiveDirective).size === 3) arguments[0]([...refused].sort());
            });
            new Image().src = 'data:,';
            fetch('data:,').catch(() => {});
            try { document.body.innerHTML = ''; } catch {}""")
        self.assertEqual(refused, ["connect-src", "img-src", "require-trusted-types-for"])
        self.setUp()

    def test_without_scripts_it_is_the_text_report(self) -> None:
        browser().execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
        self.addCleanup(browser().execute_cdp_cmd, "Emulation.setScriptExecutionDisabled", {"value": False})
        self.open(pipeline())
        self.assertEqual(self.one("pre").get_attribute("textContent"), pipeline().report().decode())

    def test_both_schemes_have_contrast(self) -> None:
        backgrounds = set()
        for scheme in "light", "dark":
            for recording in pipeline(), small_job():
                self.open(recording, scheme=scheme)
                self.open_everything()
                ratio, element = self.run_script(WORST_CONTRAST)
                self.assertGreaterEqual(ratio, 4.5, f"{scheme}: {element}")
            backgrounds.add(self.one("body").value_of_css_property("background-color"))
        self.assertEqual(len(backgrounds), 2)
        dark = self.one("body").value_of_css_property("background-color")
        self.click("header [aria-pressed=true]")
        self.assertEqual({self.one("body").value_of_css_property("background-color")}, backgrounds - {dark})

    def test_narrow_window_needs_no_sideways_scrolling(self) -> None:
        for recording in pipeline(), small_job():
            self.open(recording, width=320)
            self.open_everything()
            self.assertLessEqual(self.run_script("return document.documentElement.scrollWidth"), 320)

    def test_keyboard_reaches_every_view(self) -> None:
        pages = {pipeline(): [".matrix button", ".memory-chart"], small_job(): [".rank-grid"]}
        for recording, views in pages.items():
            self.open(recording)
            self.run_script("window.reached = []; addEventListener('focusin', (e) => reached.push(e.target))")
            self.press(Keys.TAB * 70)
            for selector in "nav a", "header button", "select", "#finding-2", *views:
                was_reached = self.run_script("return reached.some(e => e.matches(arguments[0]))", selector)
                self.assertTrue(was_reached, selector)
        self.focus("#finding-2")
        self.press(Keys.ENTER)
        self.assertEqual(len(self.texts("#finding-2 + .body")), 1)

    def test_screen_reader_has_a_name_for_every_control(self) -> None:
        controls = {"button", "link", "combobox", "textbox", "searchbox", "slider", "region", "heading",
                    "DisclosureTriangle"}
        roles = set()
        for recording in pipeline(), small_job():
            self.open(recording)
            for node in browser().execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]:
                role = node["role"]["value"]
                roles.add(role)
                self.assertTrue(role not in controls or node["name"]["value"].strip(), node)
        self.assertLessEqual(controls | {"main", "navigation", "status", "rowheader", "columnheader"}, roles)
