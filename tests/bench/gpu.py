"""What a GPU call costs on the stand-in runtimes, and how large the trace of many such calls is."""
import json
import pathlib
import subprocess
import sys
import tempfile
from statistics import median

from measure import print_table

CALLS = 13_500_000
BUILDS = {"shared": "CUDA, shared", "stripped": "CUDA, static and stripped", "hip": "HIP"}
# By the program's argument: the work that the report counts, and the row's name.
KINDS = {"launch": ("launch", "launch"),
         "copy": ("copy", "copy of whole blocks"),
         "copy-inside": ("copy", "copy inside blocks"),
         "copy-local": ("copy", "copy to the stack"),
         "allocation": ("memory", "allocation or free")}


def watched_call(build: pathlib.Path, command: list[str], work: str) -> tuple[float, int]:
    """Gives the nanoseconds of a call, and the bytes of the trace."""
    whofreed = f"{build}/bin/whofreed"
    with tempfile.TemporaryDirectory() as trace:
        output = subprocess.check_output([whofreed, "record", "-o", trace, *command],
                                         stderr=subprocess.DEVNULL)
        size = sum(file.stat().st_size for file in pathlib.Path(trace).iterdir())
        gpu = json.loads(subprocess.check_output([whofreed, "report", "--format", "json", trace]))["gpu"]
    if gpu is None or sum(each["calls"] for each in gpu["functions"] if each["work"] == work) < CALLS:
        raise SystemExit(f"not every call was watched in: {' '.join(command)}")
    return float(output), size


def time_gpu(build: pathlib.Path, runs: int) -> None:
    rows = []
    for folder, runtime in BUILDS.items():
        program = build / "tests/e2e/programs" / folder / "times_calls"
        if not program.exists():
            print(f"left out for want of its toolkit: {runtime}", file=sys.stderr)
            continue
        for call, (work, name) in KINDS.items():
            command = [str(program), call, str(CALLS)]
            turns = [(float(subprocess.check_output(command)), *watched_call(build, command, work))
                     for _ in range(runs)]
            plain, watched, size = (median(values) for values in zip(*turns))
            rows.append([runtime, name,
                         *(f"{value:.0f}" for value in (plain, watched, watched - plain, size / 1024))])
    print_table(f"CPU time of one of {CALLS:,} calls to a stand-in runtime, in ns",
                ["runtime", "call", "unwatched", "watched", "added", "trace, KiB"], rows)
