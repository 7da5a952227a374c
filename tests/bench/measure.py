"""Runs commands, and lays out what they cost."""
import dataclasses
import os
import pathlib
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence

Command = Sequence[str]


@dataclasses.dataclass(frozen=True)
class Sample:
    cpu_seconds: float
    peak_mib: float
    status: int
    output: bytes


def sample(command: Command) -> Sample:
    """Runs in an empty folder, which takes any trace. Children are included."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        # A direct child would inherit this interpreter's peak memory as its own.
        peak = pathlib.Path(folder, "peak")
        child = subprocess.Popen(["/usr/bin/time", "--quiet", "--format=%M", f"--output={peak}", *command],
                                 cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Sample(usage.ru_utime + usage.ru_stime, int(peak.read_text()) / 1024, child.returncode,
                      output.read())


def wall_seconds(command: Command, expected_status: int = 0) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        status = subprocess.call(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        elapsed = time.perf_counter() - start
    if status != expected_status:
        raise SystemExit(f"status {status} from: {' '.join(command)}")
    return elapsed


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(row), "|")
    print(flush=True)
