"""Measures whofreed beside preloaded ASan and heaptrack, and prints Markdown tables.

The tools take turns, so that a busy moment harms them alike. A figure is the median of its runs.
A tool that changes a workload's output or exit status ends the benchmark.
"""
import argparse
import pathlib
import subprocess
import sys
from collections.abc import Callable
from statistics import geometric_mean, median

from commands import time_commands
from gpu import time_gpu
from history import time_history_reading, time_history_recording
from html_report import time_html
from measure import Command, Sample, print_table, sample, wall_seconds
from merge import time_merge
from mpi import time_applications, time_ping_pong
from pools import time_pools
from service import time_service
from symbols import time_symbols

SOURCES = pathlib.Path(__file__).resolve().parent / "workloads"
START_UPS_PER_RUN = 40


def workloads(build: pathlib.Path) -> dict[str, Command]:
    return {
        "churn": [f"{build}/tests/bench/churn"],
        "handoff": [f"{build}/tests/bench/handoff"],
        "python": ["/usr/bin/python3", f"{SOURCES}/compile_library.py"],
        "lua": ["lua5.4", f"{SOURCES}/documents.lua"],
        "sqlite": ["sqlite3", ":memory:", f".read '{SOURCES}/orders.sql'"],
        "clang": ["clang++", "-std=c++17", "-fsyntax-only", f"{SOURCES}/templates.cpp"],
    }


def tools(build: pathlib.Path) -> dict[str, Command]:
    asan = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    return {
        "plain": [],
        # By default it follows frame pointers, so most of its stacks end after one frame.
        "ASan": ["env", f"LD_PRELOAD={asan}", "ASAN_OPTIONS=detect_leaks=0"],
        "heaptrack": ["heaptrack", "-o", "trace"],
        "whofreed": [f"{build}/bin/whofreed", "record"],
    }


def take_turns(name: str, command: Command, prefixes: dict[str, Command],
               runs: int) -> dict[str, list[Sample]]:
    print(f"measuring {name}", file=sys.stderr)
    samples: dict[str, list[Sample]] = {tool: [] for tool in prefixes}
    for _ in range(runs):
        for tool, prefix in prefixes.items():
            taken = sample(["env", "PYTHONMALLOC=malloc", *prefix, *command])
            samples[tool].append(taken)
            # heaptrack adds lines of its own.
            expected = samples["plain"][0].output
            agrees = expected in taken.output if tool == "heaptrack" else expected == taken.output
            if taken.status != 0 or not agrees:
                raise SystemExit(f"{name} under {tool}: status {taken.status}, output {taken.output[:200]!r}")
    return samples


def compare_tools(commands: dict[str, Command], prefixes: dict[str, Command], runs: int) -> None:
    results = [take_turns(name, command, prefixes, runs) for name, command in commands.items()]
    cpu = {tool: [median(s.cpu_seconds for s in result[tool]) for result in results] for tool in prefixes}
    peak = {tool: [median(s.peak_mib for s in result[tool]) for result in results] for tool in prefixes}

    def row(label: str, values: list[float], digits: int) -> list[str]:
        return [label, *(f"{value:.{digits}f}" for value in [*values, geometric_mean(values)])]

    def ratios(tool: str, base: str) -> list[float]:
        return [over / under for over, under in zip(cpu[tool], cpu[base])]

    header = ["", *commands, "geometric mean"]
    print_table("CPU time (user and system) over the plain run's", header,
                [row("plain, in seconds", cpu["plain"], 2),
                 *(row(tool, ratios(tool, "plain"), 2) for tool in prefixes if tool != "plain"),
                 row("whofreed over ASan", ratios("whofreed", "ASan"), 2)])
    print_table("Peak resident memory in MiB", header, [row(tool, peak[tool], 0) for tool in prefixes])


def time_patterns(build: pathlib.Path, runs: int) -> None:
    names = ["realloc", "large", "calloc", "recursion", "short-threads", "25-threads", "256-threads",
             "100k-live", "1m-live"]
    prefixes = {tool: prefix for tool, prefix in tools(build).items() if tool != "heaptrack"}
    compare_tools({name: [f"{build}/tests/bench/patterns", name] for name in names}, prefixes, runs)


def measure_long_run(build: pathlib.Path, _runs: int) -> None:
    names = ["10m-calls", "1g-calls"]
    taken = [sample([*tools(build)["whofreed"], f"{build}/tests/bench/patterns", name]) for name in names]
    print_table("Peak resident memory in MiB, over a long run", names, [[f"{s.peak_mib:.1f}" for s in taken]])


def time_start_up(build: pathlib.Path, runs: int) -> None:
    # Each goes through env, so that the differences are whofreed's alone.
    ways: dict[str, Command] = {
        "plain": ["env"],
        "`LD_PRELOAD`": ["env", f"LD_PRELOAD={build}/lib/libwhofreed.so"],
        "`whofreed record`": ["env", f"{build}/bin/whofreed", "record"],
        "`whofreed run`": ["env", f"{build}/bin/whofreed", "run"],
    }
    turns = [[wall_seconds([*prefix, "/bin/true"]) for prefix in ways.values()]
             for _ in range(runs * START_UPS_PER_RUN)]
    print_table("Wall time of `/bin/true` in ms", list(ways),
                [[f"{median(times) * 1000:.1f}" for times in zip(*turns)]])


# Each is given the build folder and the number of runs, and prints its tables.
PARTS: dict[str, Callable[[pathlib.Path, int], None]] = {
    "patterns": time_patterns,
    "long-run": measure_long_run,
    "start-up": time_start_up,
    "pools": time_pools,
    "service": time_service,
    "gpu": time_gpu,
    "commands": time_commands,
    "merge": time_merge,
    "history-recording": lambda build, runs: time_history_recording(build, runs, workloads(build)),
    "history-reading": time_history_reading,
    "html": time_html,
    "symbols": time_symbols,
    "ping-pong": time_ping_pong,
    "mpi-applications": time_applications,
}


def main() -> None:
    known = list(workloads(pathlib.Path()))
    parts = [*known, *PARTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=pathlib.Path, required=True, help="a build folder that has the tests")
    parser.add_argument("--runs", type=int, default=3, help="of each workload under each tool (default: 3)")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="parts to run (default: all)")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    build = options.build.resolve()
    if names := [name for name in known if name in options.only]:
        compare_tools({name: workloads(build)[name] for name in names}, tools(build), options.runs)
    for name, part in PARTS.items():
        if name in options.only:
            part(build, options.runs)


if __name__ == "__main__":
    main()
