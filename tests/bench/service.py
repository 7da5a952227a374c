"""What a guarded site, a snapshot and a search for leaks cost."""
import pathlib
import subprocess
import tempfile
import time
from statistics import median

from measure import Command, print_table, sample, wall_seconds

SCRIPT = pathlib.Path(__file__).resolve().parent / "workloads" / "documents.lua"


def time_guard(build: pathlib.Path, runs: int) -> None:
    record = [f"{build}/bin/whofreed", "record"]
    ways: dict[str, Command] = {"default": [], "`--guard size=472`": ["--guard", "size=472"],
                                "`--guard function=fopen64`": ["--guard", "function=fopen64"]}
    turns = [[sample([*record, *options, "lua5.4", str(SCRIPT)]).cpu_seconds for options in ways.values()]
             for _ in range(runs * 3)]
    seconds = [median(times) for times in zip(*turns)]
    print_table("CPU time of the lua workload with one rare site guarded", ["", "seconds", "added"],
                [[name, f"{each:.3f}", f"{each / seconds[0] - 1:.1%}"] for name, each in zip(ways, seconds)])


def time_snapshot(build: pathlib.Path, runs: int) -> None:
    whofreed = f"{build}/bin/whofreed"
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
            [whofreed, "record", f"{build}/tests/bench/holder", "stop"], cwd=folder, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as holder:
        assert holder.stdout is not None
        try:
            holder.stdout.readline()
            times = [wall_seconds([whofreed, "snapshot", str(holder.pid)]) for _ in range(runs * 3)]
            time.sleep(0.1)
        finally:
            pathlib.Path(folder, "stop").touch()
        pause = holder.stdout.read().strip()
    print_table("A snapshot of a million live blocks, in ms", ["`whofreed snapshot`", "longest pause"],
                [[f"{median(times) * 1000:.0f}", pause]])


def time_leak_search(build: pathlib.Path, runs: int) -> None:
    lsan = subprocess.check_output(["gcc", "-print-file-name=liblsan.so"], text=True).strip()
    preload = ["env", f"LD_PRELOAD={lsan}"]
    record = [f"{build}/bin/whofreed", "record"]
    tools = {"LeakSanitizer": ([*preload, "LSAN_OPTIONS=detect_leaks=0"], preload),
             "whofreed": (record, [*record, "--leaks"])}
    rows = []
    for name, ways in tools.items():
        turns = [[wall_seconds([*way, f"{build}/tests/bench/holder"]) for way in ways]
                 for _ in range(runs * 3)]
        without, searching = (median(times) * 1000 for times in zip(*turns))
        rows.append([name, *(f"{value:.0f}" for value in (without, searching, searching - without))])
    print_table("A search for leaks among a million blocks, in ms", ["", "without", "with", "added"], rows)


def time_service(build: pathlib.Path, runs: int) -> None:
    time_guard(build, runs)
    time_snapshot(build, runs)
    time_leak_search(build, runs)
