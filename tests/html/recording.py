"""Compiles and records the programs whose reports are looked at."""
import dataclasses
import os
import pathlib
import subprocess
from collections.abc import Mapping

HERE = pathlib.Path(__file__).resolve().parent
PROGRAMS = HERE / "programs"


@dataclasses.dataclass(frozen=True)
class Recording:
    """One trace, and the files that go with it."""
    build: pathlib.Path
    folder: pathlib.Path

    def compile(self, source: pathlib.Path) -> None:
        subprocess.run(["gcc", "-g", "-w", "-pthread", "-fno-builtin", "-D_GNU_SOURCE",
                        f"-I{HERE.parent.parent}/include", source, "-o", "app"], cwd=self.folder, check=True)

    def record(self, *arguments: str, environment: Mapping[str, str] = {}) -> None:
        subprocess.run([self.build / "bin/whofreed", "record", "-o", "trace", *arguments], cwd=self.folder,
                       env={**os.environ, "WHOFREED_RUN": "test", **environment}, stdin=subprocess.DEVNULL,
                       capture_output=True, check=False)

    def command(self, *options: str) -> list[str]:
        return [f"{self.build}/bin/whofreed", "report", *options, f"{self.folder}/trace"]

    def report(self, *options: str) -> bytes:
        done = subprocess.run(self.command(*options), cwd=self.folder, capture_output=True, check=False)
        if not done.stdout:
            raise RuntimeError(f"no report, status {done.returncode}: {done.stderr!r}")
        return done.stdout

    def page(self, *options: str) -> pathlib.Path:
        path = self.folder / "report.html"
        path.write_bytes(self.report("--format", "html", *options))
        return path

    def record_many_bugs(self, count: int) -> None:
        """Each of the functions bug_0, bug_1... frees a block twice."""
        body = "{ void* block = malloc(8); free(block); free(block); }"
        lines = ["#include <stdlib.h>", *(f"void bug_{index}(void) {body}" for index in range(count)),
                 "int main(void) {", *(f"bug_{index}();" for index in range(count)), "}"]
        source = self.folder / "bugs.c"
        source.write_text("\n".join(lines))
        self.compile(source)
        self.record("./app")
