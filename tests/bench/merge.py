"""Times the report on 10,000 ranks, made by copying the traces of a real job."""
import os
import pathlib
import struct
import subprocess
import time
from collections.abc import Iterator
from statistics import median

from measure import print_table, sample
from mpi import LIBRARIES, ON_THIS_MACHINE, empty_folder

SOURCE = pathlib.Path(__file__).resolve().parent / "mpi_jobs" / "faulty_ranks.c"
RANKS = 10_000

# From common/trace_format.h: record types, and offsets in the header and in a Process.
PROCESS, FINDING, LARGEST_REQUEST = 2, 7, 10
USED, FIRST_RECORD = 16, 32
PID, RANK, WORLD_SIZE = 8, 16, 104


def records(trace: bytes) -> Iterator[tuple[int, int]]:
    """The type and offset of each."""
    offset = FIRST_RECORD
    while offset < len(trace):
        size, kind = struct.unpack_from("<II", trace, offset)
        yield kind, offset
        offset += size


def record_job(whofreed: str, mpi: str, folder: pathlib.Path) -> list[tuple[bytes, int]]:
    """The trace of each rank, with the offset of its Process."""
    subprocess.run([f"mpicc.{mpi}", "-g", "-w", SOURCE, "-o", folder / "app"], check=True)
    subprocess.run([whofreed, "mpirun", "--launcher", f"mpirun.{mpi}", "-o", "job", "--", "-n", "4", "./app"],
                   cwd=folder, env=os.environ | ON_THIS_MACHINE | {"OMPI_MCA_rmaps_base_oversubscribe": "1"},
                   capture_output=True, check=False)
    ranks = {}
    for file in (folder / "job").glob("*.wft"):
        trace = file.read_bytes()
        trace = trace[:struct.unpack_from("<Q", trace, USED)[0]]
        for kind, offset in records(trace):
            if kind == PROCESS:
                ranks[struct.unpack_from("<i", trace, offset + RANK)[0]] = trace, offset
    if sorted(ranks) != [0, 1, 2, 3]:
        raise SystemExit(f"the job under {mpi} left traces of the ranks {sorted(ranks)}")
    return [ranks[rank] for rank in sorted(ranks)]


def replicate(ranks: list[tuple[bytes, int]], folder: pathlib.Path) -> None:
    folder.mkdir()
    for rank in range(RANKS):
        trace, process = ranks[rank and 1 + rank % (len(ranks) - 1)]
        copy = bytearray(trace)
        for field, value in (PID, 1000 + rank), (RANK, rank), (WORLD_SIZE, RANKS):
            struct.pack_into("<I", copy, process + field, value)
        (folder / f"{rank}.wft").write_bytes(copy)


def measure_report(whofreed: str, form: str, folder: pathlib.Path, runs: int) -> list[str]:
    seconds, peaks = [], []
    for _ in range(runs):
        start = time.perf_counter()
        taken = sample([whofreed, "report", "--format", form, str(folder)])
        seconds.append(time.perf_counter() - start)
        peaks.append(taken.peak_mib)
        if taken.status != 1 or (form == "text" and f"on ranks 1-{RANKS - 1},".encode() not in taken.output):
            raise SystemExit(f"the merged report has status {taken.status}: {taken.output[:300]!r}")
    return [f"{median(seconds):.1f}", f"{median(peaks):.0f}"]


def time_merge(build: pathlib.Path, runs: int) -> None:
    whofreed = f"{build}/bin/whofreed"
    rows = []
    for library, mpi in LIBRARIES.items():
        with empty_folder() as folder:
            ranks = record_job(whofreed, mpi, folder)
            replicate(ranks, folder / "copies")
            worker = ranks[1][0]
            kinds = [kind for kind, _ in records(worker)]
            rows.append([library, f"{len(worker) / 1024:.0f}",
                         *(str(kinds.count(kind)) for kind in (FINDING, LARGEST_REQUEST)),
                         *measure_report(whofreed, "text", folder / "copies", runs),
                         *measure_report(whofreed, "json", folder / "copies", runs)])
    print_table(f"`whofreed report` on {RANKS:,} ranks: wall time and peak memory",
                ["library", "KiB a rank", "findings a rank", "call sites a rank",
                 "text, s", "text, MiB", "JSON, s", "JSON, MiB"], rows)
