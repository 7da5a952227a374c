"""What `cmake --install` leaves, used after it has been moved."""
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).parent
SCRATCH = Path(tempfile.mkdtemp())
PREFIX = SCRATCH / "moved"
WHOFREED = PREFIX / "bin/whofreed"

# Calls the completion as bash does, which has split the line into the arguments.
COMPLETE = r"""
  . "$0"
  compopt() { echo "($2)"; }
  COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
  $(complete -p whofreed | cut -d ' ' -f 3) "$1" "${*: -1}"
  echo "${COMPREPLY[@]}"
"""


def run(*command: str | Path, status: int = 0) -> str:
    done = subprocess.run(command, cwd=SCRATCH, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != status:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout}")
    return done.stdout


def setUpModule() -> None:
    unittest.addModuleCleanup(shutil.rmtree, SCRATCH)
    run("cmake", "--install", os.environ["BUILD"], "--prefix", SCRATCH / "installed")
    (SCRATCH / "installed").rename(PREFIX)


def commands() -> list[str]:
    return re.findall(r"^  ([a-z]+)  ", run(WHOFREED, "--help"), re.M)


def flags_of(command: str) -> set[str]:
    return set(re.findall(r"^  (?:-\w,)?(--[a-z-]+)", run(WHOFREED, command, "--help"), re.M))


def complete(*words: str) -> list[str]:
    script = PREFIX / "share/bash-completion/completions/whofreed"
    return run("bash", "-c", COMPLETE, script, WHOFREED, *words).split()


class Installation(unittest.TestCase):
    def test_runs_the_demo(self) -> None:
        report = run(PREFIX / "share/doc/whofreed/examples/demo", WHOFREED)
        self.assertIn("error: double-free", report)
        self.assertIn("delete chunk;", report)

    def test_has_one_version(self) -> None:
        version = run(WHOFREED, "--version").split()[1]
        self.assertRegex(version, r"^\d+\.\d+\.\d+$")
        for_cmake = PREFIX / "lib/cmake/whofreed/whofreed-config-version.cmake"
        self.assertIn(f'"{version}"', for_cmake.read_text())

    def test_loads_no_library_but_glibc(self) -> None:
        basics = {"libc", "libdl", "libpthread", "ld-linux-x86-64"}
        for binary, allowed in (WHOFREED, basics | {"libm"}), (PREFIX / "lib/libwhofreed.so", basics):
            needed = set(re.findall(r"NEEDED +([^.]+)", run("objdump", "--private-headers", binary)))
            self.assertIn("libc", needed)
            self.assertLessEqual(needed, allowed)

    def test_man_page_has_each_flag_under_its_command(self) -> None:
        page = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", PREFIX / "share/man/man1/whofreed.1")
        self.assertNotIn("warning:", page)
        sections = dict(re.findall(r"^   (\w+)\n((?:(?:    .*)?\n)+)", page, re.M))
        self.assertEqual(list(sections), commands())
        self.assertIn("--format text|json|html", sections["run"])
        self.assertIn("--depth N (default: 24)", sections["run"])
        for command, section in sections.items():
            self.assertLessEqual(flags_of(command) - {"--help"}, set(re.findall(r"--[a-z-]+", section)))


class Completion(unittest.TestCase):
    def test_offers_every_command_and_flag(self) -> None:
        self.assertIn("record", commands())
        self.assertEqual(complete(""), commands())
        for command in commands():
            self.assertEqual(set(complete(command, "-")), flags_of(command))

    def test_knows_what_comes_next(self) -> None:
        for line, expected in {
            "--v": "--version",
            "nonsense ": "",
            "run --on-error ": "continue abort",
            "run --leaks --depth 8 --he": "--help --heap",
            "run --depth ": "",
            "report trace --format h": "html",
            "report --format = j": "json",
            "report --format = json --lat": "--latest",
            "run --guard f": "(nospace) function=",
            "run --guard size =": "",
            "run -o ": "(dirnames)",
            "run --suppressions ": "(default)",
            "report ": "(default)",
            "run --guard size = 8 -- _whofree": "_whofreed",
            "run ./app --he": "(default)",
            "mpirun -n 2 --he": "(default)",
        }.items():
            with self.subTest(line):
                self.assertEqual(complete(*line.split(" ")), expected.split())
        self.assertIn(str(os.getpid()), complete("snapshot", ""))


class CMakeHelper(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        run("cmake", "-S", HERE / "project", "-B", "user", f"-DCMAKE_PREFIX_PATH={PREFIX}")
        run("cmake", "--build", "user")

    def ctest(self, name: str, passes: bool) -> str:
        return run("ctest", "--test-dir", "user", "--verbose", "--no-tests=error", "-R", f"^{name}$",
                   status=0 if passes else 8)

    def test_correct_program_passes_with_its_arguments(self) -> None:
        self.assertIn("<><a;b><[[c]]><OPTIONS>", self.ctest("once", passes=True))

    def test_bug_fails_each_time_and_leaves_a_trace(self) -> None:
        for _ in range(2):
            self.assertIn("whofreed: 1 error in", self.ctest("twice", passes=False))
        report = run(WHOFREED, "report", "--latest", "--format=json", "user/whofreed-traces/twice", status=1)
        self.assertEqual([finding["count"] for finding in json.loads(report)["findings"]], [1])

    def test_options_reach_whofreed(self) -> None:
        self.assertIn("double-free", self.ctest("twice/tolerated", passes=True))

    def test_job_goes_through_its_launcher(self) -> None:
        self.assertRegex(self.ctest("job", passes=False), "double-free .*rank 0")


if __name__ == "__main__":
    unittest.main()
