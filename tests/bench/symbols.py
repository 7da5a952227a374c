"""Times reports on a large C++ program: Debian's Java VM, with its compressed debug information."""
import json
import pathlib
import subprocess
import tempfile
from statistics import median

from measure import print_table, sample, wall_seconds


def frames_in_vm(whofreed: str, trace: str) -> list[dict[str, object]]:
    text = subprocess.run([whofreed, "report", "--format", "json", trace], stdout=subprocess.PIPE).stdout
    return [frame for finding in json.loads(text)["findings"] for event in finding["events"]
            for frame in event["stack"] if str(frame["module"]).endswith("/libjvm.so")]


def time_symbols(build: pathlib.Path, runs: int) -> None:
    whofreed = f"{build}/bin/whofreed"
    with tempfile.TemporaryDirectory() as folder:
        trace, pack = f"{folder}/trace", f"{folder}/pack"
        # The VM's threads free each other's blocks, so the report has stacks all over it.
        wall_seconds([whofreed, "record", "-o", trace, "java", "--list-modules"])
        frames = frames_in_vm(whofreed, trace)
        files = {frame.get("file") for frame in frames if frame.get("line")}
        if not files:
            raise SystemExit("libjvm.so has no debug information; install openjdk-17-dbg or its like")
        commands = {
            "`report`": [whofreed, "report", trace],
            "`pack`": [whofreed, "pack", "--force", "-o", pack, trace],
            "`report` on the pack": [whofreed, "report", pack],
        }
        rows = [[name, f"{median(wall_seconds(command) for _ in range(runs)):.2f}",
                 f"{(used := sample(command)).cpu_seconds:.2f}", f"{used.peak_mib:.0f}"]
                for name, command in commands.items()]
    print_table(f"A trace of Java, with {len(frames):,} frames from {len(files)} source files of libjvm.so",
                ["command", "wall, s", "CPU, s", "peak MiB"], rows)
