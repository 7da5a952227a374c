"""What watching costs an MPI job of two ranks on this machine. It needs two idle cores."""
import contextlib
import dataclasses
import json
import os
import pathlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from statistics import median

from measure import Command, print_table

TESTS = pathlib.Path(__file__).resolve().parent.parent
LIBRARIES = {"Open MPI": "openmpi", "MPICH": "mpich"}
ON_THIS_MACHINE = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
                   "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo",
                   "OMPI_MCA_hwloc_base_use_hwthreads_as_cpus": "1", "UCX_TLS": "self,sm"}
PING_PONGS_PER_RUN = 7
LAMMPS = ["lmp", "-in", f"{TESTS}/e2e/software/argon.lammps", "-log", "none", "-screen", "none",
          "-var", "cells", "16", "-var", "steps", "1200"]
HPCC_ORDER = 2500


@dataclasses.dataclass(frozen=True)
class Job:
    seconds: float
    output: str
    trace_bytes: int  # of the largest rank


def run_job(build: pathlib.Path, mpi: str, program: Command, watched: bool, folder: pathlib.Path) -> Job:
    """The time of a watched job includes its report, which must be empty."""
    whofreed = f"{build}/bin/whofreed"
    launcher = f"mpirun.{mpi}"
    command = [whofreed, "mpirun", "-o", "trace", "--launcher", launcher, "--"] if watched else [launcher]
    command += ["-bind-to", "hwthread", "-n", "2", *program]
    start = time.perf_counter()
    job = subprocess.run(command, cwd=folder, env=os.environ | ON_THIS_MACHINE, stdin=subprocess.DEVNULL,
                         capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if job.returncode != 0:
        raise SystemExit(f"status {job.returncode} from: {' '.join(command)}\n{job.stderr}")
    if watched:
        report = subprocess.check_output([whofreed, "report", "--format", "json", "trace"], cwd=folder)
        if json.loads(report)["findings"]:
            raise SystemExit(f"{program[0]} did not run clean:\n{job.stderr}")
    return Job(seconds, job.stdout, max((file.stat().st_size for file in folder.glob("trace/*")), default=0))


@contextlib.contextmanager
def empty_folder() -> Iterator[pathlib.Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield pathlib.Path(folder)


def take_turns(build: pathlib.Path, mpi: str, program: Command, runs: int,
               inputs: dict[str, str] | None = None) -> tuple[list[Job], list[Job]]:
    """Returns the plain jobs and the watched ones. Neither always goes first."""
    print(f"measuring {pathlib.Path(program[0]).name} under {mpi}", file=sys.stderr)
    jobs: dict[bool, list[Job]] = {False: [], True: []}
    for turn in range(runs):
        for watched in (False, True) if turn % 2 else (True, False):
            with empty_folder() as folder:
                for name, text in (inputs or {}).items():
                    (folder / name).write_text(text)
                jobs[watched].append(run_job(build, mpi, program, watched, folder))
    return jobs[False], jobs[True]


def latencies(jobs: list[Job]) -> dict[str, list[float]]:
    ways: dict[str, list[float]] = {}
    for job in jobs:
        for line in job.output.splitlines():
            way, nanoseconds = line.split("\t")
            ways.setdefault(way, []).append(float(nanoseconds))
    return ways


def paired_ratio(plain: list[float], watched: list[float]) -> float:
    """Neighbours in time share the machine's mood, such as how far apart its virtual cores are."""
    return median(over / under for over, under in zip(watched, plain))


def trace_kib(jobs: list[Job]) -> str:
    return f"{max(job.trace_bytes for job in jobs) / 1024:.0f}"


def time_ping_pong(build: pathlib.Path, runs: int) -> None:
    rows = []
    for library, mpi in LIBRARIES.items():
        with empty_folder() as folder:
            program = f"{folder}/ping_pong"
            source = TESTS / "bench/mpi_jobs/ping_pong.c"
            subprocess.check_call([f"mpicc.{mpi}", "-O2", "-g", source, "-o", program])
            plain_jobs, watched_jobs = take_turns(build, mpi, [program], runs * PING_PONGS_PER_RUN)
        for way, plain in latencies(plain_jobs).items():
            watched = latencies(watched_jobs)[way]
            rows.append([library, way, f"{median(plain):.0f}", f"{median(watched):.0f}",
                         f"{paired_ratio(plain, watched) - 1:.1%}", trace_kib(watched_jobs)])
    print_table("One-way latency of 8 bytes in ns",
                ["MPI", "calls and buffers", "plain", "watched", "added", "a rank's trace, KiB"], rows)


def time_applications(build: pathlib.Path, runs: int) -> None:
    rows = []
    hpcc_input = (TESTS / "e2e/software/hpccinf.txt").read_text().replace("\n200 ", f"\n{HPCC_ORDER} ")
    for program in (LAMMPS, ["hpcc"]):
        jobs = take_turns(build, "openmpi", program, runs, {"hpccinf.txt": hpcc_input})
        plain, watched = ([job.seconds for job in side] for side in jobs)
        rows.append([program[0], f"{median(plain):.2f}", f"{median(watched):.2f}",
                     f"{paired_ratio(plain, watched):.3f}", trace_kib(jobs[1])])
    print_table("Wall time of an Open MPI job in seconds",
                ["", "plain", "watched", "ratio", "a rank's trace, KiB"], rows)
