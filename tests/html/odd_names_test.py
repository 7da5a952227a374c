"""Symbols, paths, source lines, thread names and arguments stay text, in a page and on a terminal."""
import functools
import os
import pty
import re
import subprocess
import unicodedata
import unittest

from page_case import PageCase, new_recording
from recording import PROGRAMS, Recording

MARKUP = b"</script></pre><!--<script><img src=x onerror=alert(1)>\"'&amp;<!--data-->"
# Escape sequences, a return, a C1 control, all kinds of bidirectional control, and bytes that are not UTF-8.
CONTROLS = (b"\x1b]0;t\x07\x1b[2J\r" + "\u009b\u202e\u2066\u200f\u061c\u2028".encode()
            + b"\xff\xc0\xbc\xed\xa0\x80")
ESCAPED = "".join(chr(byte) if 0x20 <= byte < 0x7f else f"\\x{byte:02x}" for byte in CONTROLS)
THREAD, SHOWN_THREAD = b"<b>\x1b[2J\xe2\x80\xae#1\n", r"<b>\x1b[2J\xe2\x80\xae#1\x0a"
SYMBOL, SHOWN_SYMBOL = b"<u>symbol" + CONTROLS, "<u>symbol" + ESCAPED
HARMLESS = "gr\u00fc\u00dfe_\u65e5\u672c"


@functools.cache
def oddly_named() -> Recording:
    recording = new_recording()
    folder = recording.folder / os.fsdecode(b"<i>folder" + CONTROLS)
    folder.mkdir()
    source = folder / f"{HARMLESS}.c"
    comment = b"</script><s>" + CONTROLS.replace(b"\r", b"")
    source.write_bytes((PROGRAMS / "named.c").read_bytes().replace(b"TO BE REPLACED", comment))
    recording.compile(source)
    program = folder / os.fsdecode(b"<q>program\x1b[2J")
    program.write_bytes((recording.folder / "app").read_bytes())
    program.chmod(0o700)
    subprocess.run([b"objcopy", b"--strip-debug", b"--redefine-sym", b"to_be_renamed=" + SYMBOL,
                    bytes(program)], check=True)
    for each in "./app", str(program):
        recording.record(each, *map(os.fsdecode, [THREAD, b"<em>pool" + CONTROLS, MARKUP + CONTROLS]))
    (recording.folder / "trace" / os.fsdecode(b"<a>file" + CONTROLS + b".wft")).write_bytes(b"damaged")
    return recording


def assert_only_text(case: unittest.TestCase, shown: str) -> None:
    case.assertEqual({each for each in shown if unicodedata.category(each) in ("Cc", "Cf", "Zl")}, {"\n"})
    for expected in (SHOWN_THREAD, "<u>symbol", "<em>pool" + ESCAPED, f"<i>folder{ESCAPED}/{HARMLESS}.c",
                     r"<q>program\x1b[2J", "</script><s>", "<a>file" + ESCAPED):
        case.assertIn(expected, shown)


class InPage(PageCase):
    def test_all_is_shown_and_nothing_becomes_an_element(self) -> None:
        self.open(oddly_named())
        self.open_everything()
        shown = self.run_script("return [document.title, document.querySelector('main').textContent,"
                                "...[...document.querySelectorAll('*')].flatMap(e => [...e.attributes])"
                                ".map(a => a.value)].join('\\n')")
        assert_only_text(self, shown)
        self.assertIn(SHOWN_SYMBOL, shown)
        self.assertIn("</script></pre><!--<script><img src=x onerror=alert(1)>", self.texts(".run code")[0])
        elements = self.run_script("return document.querySelectorAll('img, u, i, q, s, em, script').length")
        self.assertEqual(elements, 2)  # the page's own scripts
        sentence = self.run_script("return document.querySelector('.body p + p').firstChild.data")
        self.assertIn(SHOWN_THREAD, sentence)

    def test_narrow_window_holds_long_names(self) -> None:
        self.open(oddly_named(), width=320)
        self.open_everything()
        self.assertLessEqual(self.run_script("return document.documentElement.scrollWidth"), 320)


class OnTerminal(unittest.TestCase):
    def test_only_the_reports_own_colours_reach_it(self) -> None:
        screen, terminal = pty.openpty()
        with subprocess.Popen(oddly_named().command(), stdout=terminal, stderr=terminal,
                              env={"TERM": "xterm-256color"}), open(screen, "rb", buffering=0) as output:
            os.close(terminal)
            written = b""
            try:
                while chunk := output.read(4096):
                    written += chunk
            except OSError:
                pass  # how a terminal says that its last writer has gone
        plain, colours = re.subn(r"\x1b\[[\d;]+m", "", written.decode().replace("\r\n", "\n"))
        self.assertGreater(colours, 0)
        assert_only_text(self, plain)
