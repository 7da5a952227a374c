"""The list of findings, its filters and its stacks."""
import json

from selenium.webdriver.common.keys import Keys

from page_case import PageCase, new_recording, pipeline, recorded, small_job


class Findings(PageCase):
    def numbers(self) -> list[int]:
        return [int(number.lstrip("#")) for number in self.texts(".number")]

    def test_lists_those_of_the_json_report(self) -> None:
        findings = json.loads(pipeline().report("--format", "json"))["findings"]
        self.open(pipeline())
        self.assertEqual(self.texts(".kind"), [finding["kind"] for finding in findings])
        self.assertEqual(self.texts(".finding h3 .badge"), [finding["severity"] for finding in findings])
        self.assertEqual(len(self.texts(".body")), 1)
        self.open_everything()
        for body, finding in zip(self.texts(".body"), findings, strict=True):
            self.assertIn(finding["summary"], body)
            self.assertIn(finding["usual_cause"], body)

    def test_filters_narrow_the_list_together(self) -> None:
        self.open(pipeline())
        everything = self.numbers()
        self.filter_by("Kind", "double")
        self.assertEqual(self.texts(".kind"), ["double-free"] * 2)
        self.filter_by("Allocator", "slots")
        self.assertRegex(self.text(".sites"), r"^main at ")
        self.assertEqual(self.texts("[role=status]"), [f"1 of {len(everything)} findings"])
        self.filter_by("Thread", "3")
        self.assertEqual(self.numbers(), [])
        self.click(".status button")
        self.assertEqual(self.numbers(), everything)

    def test_thread_filter_knows_every_thread_of_a_handoff(self) -> None:
        self.open(pipeline())
        self.filter_by("Thread", "4")
        self.assertEqual(self.texts(".kind"), ["double-free", "cross-thread-free"])
        self.filter_by("Severity", "note")
        self.assertEqual(self.texts(".kind"), ["cross-thread-free"])

    def test_search_looks_into_closed_stacks(self) -> None:
        self.open(pipeline())
        self.filter_by("Search", "QSORT_R")
        self.assertEqual(self.texts(".kind"), ["double-free"])

    def test_rank_filter_takes_lists_and_says_what_it_cannot_read(self) -> None:
        both = ["double-free", "crash"]
        for ranks, kinds in ("3", ["crash"]), ("0, 15 - 19", ["double-free"]), ("4-16", []), ("2-", both):
            self.open(small_job())
            self.filter_by("Rank", ranks)
            self.assertEqual(self.texts(".kind"), kinds, ranks)
        self.filter_by("Rank", "x")
        self.assertEqual(self.texts(".kind"), both)
        self.assertEqual(self.texts("[role=status] .error"), [". Write ranks like 0,4-7."])

    def test_stack_has_source_and_unfolds_to_every_frame(self) -> None:
        findings = json.loads(pipeline().report("--format", "json"))["findings"]
        self.open(pipeline(), anchor="#finding-2")
        self.assertEqual(self.texts("#finding-2 + .body h4")[0],
                         'Freed again with free by thread 4 "decoder-b":')
        self.assertEqual(self.texts("#finding-2 + .body mark")[0], "free(frames[Frames - 1]);")
        self.assertIn("return 0;", self.texts(".source code"))
        self.assertNotIn("start_thread", self.texts(".function"))
        self.open_everything()
        frames = [frame for event in findings[1]["events"] for frame in event["stack"]]
        self.assertEqual(self.texts("#finding-2 + .body .function"),
                         [frame["function"] or "??" for frame in frames])

    def test_thousands_come_a_page_at_a_time(self) -> None:
        recording = new_recording()
        recording.record_many_bugs(2000)
        self.open(recording)
        self.assertEqual(self.numbers(), list(range(1, 51)))
        self.focus("#about-findings .more")
        self.press(Keys.ENTER)
        self.assertEqual(self.numbers(), list(range(1, 101)))
        self.assertTrue(self.is_focused("#finding-51"))
        self.filter_by("Search", "bug_1999")
        self.assertEqual(self.numbers(), [2000])
        self.open(recording, anchor="#finding-700")
        self.assertTrue(self.is_focused("[open] > #finding-700"))

    def test_link_reaches_a_finding_that_a_filter_hides(self) -> None:
        self.open(small_job())
        for _ in range(2):
            self.filter_by("Rank", "17")
            self.assertEqual(self.texts(".kind"), ["double-free"])
            self.click("#about-ranks p a")
            self.assertTrue(self.is_focused("[open] > #finding-2"))

    def test_clean_run_says_so(self) -> None:
        self.open(recorded("rank.c", "./app", "is-right"))
        self.assertRegex(self.text("h1"), r"^no errors in \d+ allocations? by \./app")
        self.assertEqual(self.texts("nav a"), ["Ownership", "Watched", "Not watched"])
