"""What pools cost: a pair of calls, and the search for the built-in ones at start-up."""
import json
import pathlib
import subprocess
import tempfile
from statistics import median

from measure import Command, print_table, wall_seconds

DESCRIPTION = pathlib.Path(__file__).resolve().parent / "workloads" / "pairs.toml"
IMPORT_TORCH = ["/usr/bin/python3", "-c", "import torch"]


def pair_nanoseconds(build: pathlib.Path, allocator: str, watched: bool) -> float:
    whofreed = f"{build}/bin/whofreed"
    command = [f"{build}/tests/bench/pairs", allocator]
    if not watched:
        return float(subprocess.check_output(command))
    with tempfile.TemporaryDirectory() as trace:
        output = subprocess.check_output([whofreed, "record", "-o", trace, "--pools", DESCRIPTION, *command],
                                         stderr=subprocess.DEVNULL)
        report = json.loads(subprocess.check_output([whofreed, "report", "--format", "json", trace]))
    if allocator == "pool" and not any(pool["calls"] for pool in report["pools"]):
        raise SystemExit("the pool was not watched")
    return float(output)


def time_pairs(build: pathlib.Path, runs: int) -> None:
    rows = []
    for allocator in ("pool", "heap"):
        turns = [[pair_nanoseconds(build, allocator, watched) for watched in (False, True)]
                 for _ in range(runs)]
        plain, watched = (median(times) for times in zip(*turns))
        rows.append([allocator, *(f"{value:.1f}" for value in (plain, watched, watched - plain))])
    print_table("One allocate and free pair in ns", ["", "unwatched", "watched", "added"], rows)


def time_search(build: pathlib.Path, runs: int) -> None:
    programs: dict[str, tuple[Command, int]] = {"`clang --version`": (["clang", "--version"], 20)}
    if subprocess.call(IMPORT_TORCH, stderr=subprocess.DEVNULL) == 0:
        programs["`import torch`"] = (IMPORT_TORCH, 3)
    preload = ["env", f"LD_PRELOAD={build}/lib/libwhofreed.so"]
    ways = [["env"], [*preload, "WHOFREED_POOLS=none"], preload]
    rows = []
    for name, (command, repeats) in programs.items():
        turns = [[wall_seconds([*prefix, *command]) for prefix in ways] for _ in range(runs * repeats)]
        plain, off, on = (median(times) * 1000 for times in zip(*turns))
        rows.append([name, f"{plain:.1f}", f"{off:.1f}", f"{on:.1f}", f"{on / off - 1:.1%}"])
    print_table("Wall time of start-up in ms", ["", "plain", "built-in pools off", "on", "added"], rows)


def time_pools(build: pathlib.Path, runs: int) -> None:
    time_pairs(build, runs)
    time_search(build, runs)
