"""What --history costs while a program runs, and how fast the analyzer reads one."""
import json
import pathlib
import shutil
import subprocess
import sys
import tempfile
import time
from statistics import geometric_mean, median

from measure import Command, Sample, print_table, sample

LENGTHS = (10_000_000, 100_000_000, 1_000_000_000)
MOST_BYTES_PER_EVENT = 8


def events_and_bytes(whofreed: str, trace: str) -> tuple[int, int]:
    """Counts the whole folder, with the unused end of each file."""
    done = subprocess.run([whofreed, "report", "--format", "json", trace], capture_output=True, check=False)
    processes = json.loads(done.stdout)["history"]["processes"]
    if not all(process["complete"] for process in processes):
        raise SystemExit("events are missing from the history")
    return (sum(process["events"] for process in processes),
            sum(file.stat().st_size for file in pathlib.Path(trace).iterdir()))


def measure_recording(whofreed: str, command: Command, runs: int) -> list[float]:
    """The CPU seconds alone, under heaptrack and with a history; then its events and bytes."""
    turns: list[list[float]] = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as trace:
            ours = [whofreed, "record", "--history", "-o", trace]
            prefixes: list[Command] = [[], ["heaptrack", "-o", "trace"], ours]
            taken = [sample(["env", "PYTHONMALLOC=malloc", *prefix, *command]) for prefix in prefixes]
            if any(each.status != 0 or taken[0].output not in each.output for each in taken):
                raise SystemExit(f"a tool changed the result of: {' '.join(command)}")
            turns.append([*(each.cpu_seconds for each in taken), *events_and_bytes(whofreed, trace)])
    return [median(column) for column in zip(*turns)]


def time_history_recording(build: pathlib.Path, runs: int, workloads: dict[str, Command]) -> None:
    rows, ratios = [], []
    for name, command in workloads.items():
        print(f"measuring {name} with a history", file=sys.stderr)
        plain, heaptrack, ours, events, size = measure_recording(f"{build}/bin/whofreed", command, runs)
        ratios.append(ours / heaptrack)
        rows.append([name, *(f"{value:.2f}" for value in (plain, heaptrack, ours, ratios[-1])),
                     f"{events / 1e6:.1f}", f"{size / events:.1f}"])
    rows.append(["geometric mean", "", "", "", f"{geometric_mean(ratios):.2f}", "", ""])
    print_table("Recording with `--history`: CPU time in seconds, and the size of the trace",
                ["", "plain", "heaptrack", "whofreed", "over heaptrack", "million events", "bytes an event"],
                rows)


def measure_reading(command: Command, status: int, shown: bytes, runs: int) -> str:
    turns: list[tuple[float, Sample]] = []
    for _ in range(runs):
        start = time.perf_counter()
        taken = sample(command)
        turns.append((time.perf_counter() - start, taken))
        if taken.status != status or shown not in taken.output:
            raise SystemExit(f"status {taken.status} from {' '.join(command)}: {taken.output[:300]!r}")
    seconds = median(seconds for seconds, _ in turns)
    return f"{seconds:.2f} s, {median(taken.peak_mib for _, taken in turns):.0f} MiB"


def time_history_reading(build: pathlib.Path, runs: int) -> None:
    whofreed = f"{build}/bin/whofreed"
    rows = []
    for length in LENGTHS:
        with tempfile.TemporaryDirectory() as trace:
            if shutil.disk_usage(trace).free < 2 * MOST_BYTES_PER_EVENT * length:
                rows.append([f"{length:,}", "no room on the disk", "", "", ""])
                continue
            print(f"measuring a history of {length:,} events", file=sys.stderr)
            address = sample([whofreed, "record", "--history", "-o", trace, f"{build}/tests/bench/events",
                              str(length)]).output.decode().strip()
            size = sum(file.stat().st_size for file in pathlib.Path(trace).iterdir())
            rows.append([f"{length:,}", f"{size / 2**20:,.0f}",
                         measure_reading([whofreed, "report", trace], 1, b"History: ", runs),
                         measure_reading([whofreed, "history", trace, address], 0, b"double-free", runs),
                         measure_reading([whofreed, "timeline", trace], 0, b'"thinned":true', runs)])
    print_table("Reading a history of four threads: wall time and peak memory",
                ["events", "MiB on disk", "`report`", "`history`", "`timeline`"], rows)
