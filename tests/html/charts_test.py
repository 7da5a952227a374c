"""The matrix of threads, the grid of ranks, and memory over time."""
import json
import re
from typing import Any

from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

from page_case import PageCase, browser, pipeline, record_ranks, recorded, small_job


class Matrix(PageCase):
    def cells(self) -> dict[tuple[str, str], str]:
        """By the numbers of the allocating and the freeing thread."""
        threads = [header.split()[0] for header in self.texts(".matrix thead th")]
        pairs = [(owner, freer) for owner in threads for freer in threads]
        return {pair: cell for pair, cell in zip(pairs, self.texts(".matrix tbody td"), strict=True) if cell}

    def test_counts_each_pair_of_threads_at_one_site(self) -> None:
        self.open(pipeline())
        cells = self.cells()
        self.assertEqual({freer: cell for (owner, freer), cell in cells.items() if owner == "2"},
                         {"2": "5", "3": "30", "4": "121 error"})

    def test_arrows_open_cells_onto_their_sites(self) -> None:
        self.open(pipeline())
        self.focus(".matrix [tabindex='0']")
        self.press(Keys.RIGHT)
        self.assertEqual(self.texts(".site-table tbody .error"), ["overflow"])
        self.press(Keys.UP, Keys.RIGHT)
        self.assertEqual(self.texts(".cell-sites h3"),
                         ["Allocated by thread 2 reader, freed by thread 4 decoder-b"])
        self.assertEqual(len(self.texts(".site-table tbody tr")), 2)
        self.press(Keys.LEFT)
        self.assertRegex(self.text(".site-table tbody tr"),
                         r"cross-thread-free 30 read_frames at \S+pipeline.c:\d+ "
                         r"drop_frame at \S+pipeline.c:\d+$")
        self.click(".site-table a")
        self.assertIn("cross-thread-free", self.texts(".finding[open] > summary:focus")[0])

    def test_many_threads_are_summed_up_and_no_block_is_lost(self) -> None:
        for threads in 30, 600:
            self.open(recorded("ring.c", "./app", str(threads)))
            cells = self.cells()
            self.assertEqual(len(self.texts(".matrix thead th")), 17)
            self.assertEqual(sum(int(cell.replace(",", "")) for cell in cells.values()), 3 * (threads - 1))
            self.assertEqual(cells["5", "6"], "3")


class Grid(PageCase):
    def told(self) -> str:
        return str(self.one(".rank-grid").get_attribute("aria-valuetext"))

    def drawn_at(self, rank: int, columns: int) -> list[str]:
        """The classes of the lines that cover the middle of the rank's cell."""
        return list(self.run_script(
            "const [grid, rank, columns] = arguments, cell = grid.viewBox.baseVal.width / columns;"
            "const x = (rank % columns + 0.5) * cell - 0.5;"
            "const y = (Math.floor(rank / columns) + 0.5) * cell - 0.5;"
            "return [...grid.querySelectorAll('.cells')].filter(line => line.isPointInStroke({x, y}))"
            ".map(line => line.classList[1])", self.one(".rank-grid"), rank, columns))

    def test_shows_how_each_rank_ended(self) -> None:
        self.open(small_job())
        self.assertEqual(self.texts(".legend li"),
                         ["first failure 1", "consequence 1", "normal 3", "missing 15", "has an error 3"])
        self.assertEqual([self.drawn_at(rank, 16) for rank in (0, 2, 3, 4, 17, 20)],
                         [["consequence"], ["normal"], ["first-failure"], ["missing", "hollow"], ["normal"],
                          []])

    def test_keys_move_among_ranks(self) -> None:
        self.open(small_job())
        self.assertRegex(self.told(), r"^Rank 3: first failure\. Pid \d+ on .*SIGSEGV.*#2 crash")
        self.focus(".rank-grid")
        self.press(Keys.RIGHT)
        self.assertEqual(self.told(), "Rank 4: missing. ")
        self.press(Keys.HOME, Keys.RIGHT, Keys.DOWN)
        self.assertRegex(self.told(), r"^Rank 17: normal\..*#1 double-free")
        self.click(".rank-details button")
        self.assertEqual(self.texts(".kind"), ["double-free"])

    def test_pointer_finds_one_of_ten_thousand(self) -> None:
        self.open(record_ranks(10_000, {0: "is-right", 7777: "frees-twice", 9999: "crashes"}))
        self.assertIn("10,000 ranks, 128 a row", self.texts("figcaption > span"))
        self.assertEqual(self.drawn_at(9999, 128), ["first-failure"])
        self.assertLess(self.run_script("return document.querySelectorAll('*').length"), 1000)
        grid = self.one(".rank-grid")
        self.run_script("arguments[0].scrollIntoView({block: 'center'})", grid)
        width, height = grid.size["width"], grid.size["height"]
        x, y = ((place + 0.5) * width / 128 for place in (7777 % 128, 7777 // 128))
        actions: Any = ActionChains
        actions(browser()).move_to_element_with_offset(grid, x - width / 2, y - height / 2).click().perform()
        self.assertRegex(self.told(), r"^Rank 7777: normal\..*double-free")


class Memory(PageCase):
    def test_each_allocator_has_a_chart_that_keys_can_read(self) -> None:
        history = json.loads(pipeline().report("--format", "json"))["history"]
        self.open(pipeline())
        self.assertEqual(self.texts("#about-memory figcaption b"),
                         [each["name"] for each in history["allocators"]])
        peak = f"{max(history['allocators'][0]['live_bytes']) / 1024:.1f} KiB"
        self.assertEqual(self.texts("#about-memory figcaption .faint")[0], f"peak {peak}")
        self.assertRegex(self.texts(".reading")[0], f"^{re.escape(peak)} at ")
        self.focus(".memory-chart")
        self.press(Keys.HOME)
        self.assertRegex(self.texts(".reading")[0], " at 0$")
        self.assertEqual(len(self.texts("#about-memory .links a")), 3)

    def test_no_chart_without_history(self) -> None:
        self.open(small_job())
        self.assertEqual(self.texts("#about-memory"), [])
