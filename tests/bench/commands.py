"""Times every command that reads a trace, with each format and costly option, on traces of each extreme."""
import pathlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from statistics import median

from measure import Command, print_table, sample

FUNCTIONS_A_LEVEL = 47
BUGS = FUNCTIONS_A_LEVEL ** 3
EVENTS = 20_000_000


def many_bugs_source() -> Iterator[str]:
    """Each way through three levels of functions ends in a double free, and is a bug of its own."""
    yield "#include <stdlib.h>\nstatic void* block;\nstatic int way[3];"
    below = "free(block)"
    for level in range(3):
        names = [f"level{level}_step{index}" for index in range(FUNCTIONS_A_LEVEL)]
        yield from (f"void {name}(void) {{ {below}; }}" for name in names)
        yield f"void (*level{level}[])(void) = {{{', '.join(names)}}};"
        below = f"level{level}[way[{level}]]()"
    yield "int main(void) {"
    yield from (f"for (way[{n}] = 0; way[{n}] < {FUNCTIONS_A_LEVEL}; ++way[{n}])" for n in range(3))
    yield f"{{ block = malloc(8);\nfree(block);\n{below}; }}\n}}"


def programs(build: pathlib.Path, folder: pathlib.Path) -> dict[str, Command]:
    (folder / "bugs.c").write_text("\n".join(many_bugs_source()))
    subprocess.run(["gcc", "-g", "-w", "-fno-builtin", "bugs.c", "-o", "bugs"], cwd=folder, check=True)
    return {
        "1 bug": [f"{build}/tests/bench/events", "1000"],
        f"{BUGS:,} bugs": [f"{folder}/bugs"],
        "200 processes, 51,200 errors": [f"{build}/tests/bench/many_findings"],
        f"{EVENTS // 10**6} million events": [f"{build}/tests/bench/events", str(EVENTS)],
    }


def commands(trace: str, address: str) -> dict[str, tuple[Command, int]]:
    """With the status that each must have. Later ones read what earlier ones write."""
    known, pack = f"{trace}.supp", f"{trace}.wfpack"
    return {
        "`report`": (["report", trace], 1),
        **{f"`--format {form}`": (["report", "--format", form, trace], 1)
           for form in ("json", "html", "sarif")},
        "`--gen-suppressions`": (["report", "--gen-suppressions", known, trace], 1),
        "`--suppressions`, with those": (["report", "--suppressions", known, trace], 0),
        "`--kind`, `--thread`": (["report", "--kind", "double-free", "--thread", "*", trace], 1),
        "`history`": (["history", trace, address], 0),
        "`history --format json`": (["history", "--format", "json", trace, address], 0),
        "`timeline`": (["timeline", trace], 0),
        "`pack`": (["pack", "--force", "-o", pack, trace], 0),
        "`report` on the pack": (["report", pack], 1),
    }


def cost(command: Command, status: int, runs: int) -> str:
    taken = [sample(command) for _ in range(runs)]
    if any(each.status != status for each in taken):
        raise SystemExit(f"status {taken[0].status} from: {' '.join(command)}")
    seconds, peak = median(each.cpu_seconds for each in taken), median(each.peak_mib for each in taken)
    return f"{seconds:.2f}, {peak:.0f}"


def costs_on(whofreed: str, program: Command, trace: str, runs: int) -> dict[str, str]:
    sample([whofreed, "record", "--history", "-o", trace, *program])
    address = re.search(rb"double-free at (0x\w+)", sample([whofreed, "report", trace]).output)
    if address is None:
        raise SystemExit(f"no double free in: {' '.join(program)}")
    return {name: cost([whofreed, *words], status, runs)
            for name, (words, status) in commands(trace, address[1].decode()).items()}


def time_commands(build: pathlib.Path, runs: int) -> None:
    whofreed = f"{build}/bin/whofreed"
    columns = {}
    with tempfile.TemporaryDirectory() as folder:
        for index, (name, program) in enumerate(programs(build, pathlib.Path(folder)).items()):
            print(f"measuring the commands on {name}", file=sys.stderr)
            columns[name] = costs_on(whofreed, program, f"{folder}/trace{index}", runs)
    print_table("CPU seconds and peak MiB of each command, on traces with a history", ["", *columns],
                [[row, *(column[row] for column in columns.values())] for row in commands("", "")])
