"""Fills a folder for each reader with inputs to start from, most of them recorded from the test programs."""
import itertools
import pathlib
import struct
import subprocess
import sys
import tempfile

ROOT = pathlib.Path(__file__).resolve().parent.parent.parent
SLAB = ROOT / "tests/e2e/programs/slab.toml"
# Options of `whofreed run`, and a test program with its arguments.
RUNS = [
    ("--leaks", "gcc/assorted_bugs twice invalid leak hand-off"),
    (f"--pools={SLAB}", "gcc/slab_freed_twice"),
    ("", "gcc/swap_in_freed_block"),
    ("--guard=size=1-999", "gcc/crash_just_past_a_block"),
    ("--leaks", "hip/waits_and_pauses"),
    ("", "hip/launch_fails"),
]
PACK_HEADER_SIZE = 16
PACK_ENTRY = struct.Struct("<IIQQQQ")
TRACE, HISTORY, SYMBOLS = 1, 2, 4


def entries_of(pack: bytes) -> dict[int, bytes]:
    """The last of each type, unpacked."""
    entries, offset = {}, PACK_HEADER_SIZE
    while offset < len(pack):
        kind, name_size, size, *_ = PACK_ENTRY.unpack_from(pack, offset)
        offset += PACK_ENTRY.size + name_size + size
        data = pack[offset - size:offset]
        if kind != HISTORY:  # zstd objects to the padding only once it has written all
            data = subprocess.run(["zstd", "-dc"], input=data, capture_output=True, check=False).stdout
        entries[kind] = data
    return entries


def main(build: pathlib.Path, corpus: pathlib.Path) -> None:
    numbers = itertools.count()

    def add(reader: str, *seeds: bytes) -> None:
        (corpus / reader).mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            (corpus / reader / f"seed-{next(numbers)}").write_bytes(seed)

    def output_of(*command: str | pathlib.Path, **environment: str) -> bytes:
        return subprocess.run(command, env={"PATH": "/usr/bin", **environment}, capture_output=True,
                              check=False).stdout

    whofreed, programs = build / "bin/whofreed", build / "tests/e2e/programs"
    for rank, (options, command) in enumerate(RUNS):
        program, *arguments = command.split()
        if not (programs / program).exists():
            continue
        with tempfile.TemporaryDirectory() as folder:
            trace, pack = f"{folder}/trace", pathlib.Path(folder, "pack")
            job = {"PMI_RANK": str(rank), "PMI_SIZE": "8"} if rank % 2 else {}
            output_of(whofreed, "record", "--history", "-o", trace, *options.split(), programs / program,
                      *arguments, **job)
            output_of(whofreed, "pack", "-o", pack, trace)
            entries = entries_of(pack.read_bytes())
            add("pack", pack.read_bytes())
            add("report", entries[TRACE], entries[TRACE] + entries[SYMBOLS])
            add("history", entries[TRACE] + entries.get(HISTORY, b""))
            add("suppressions", output_of(whofreed, "report", "--format", "suppressions", trace))
    binary = programs / "gcc/slab_freed_twice"
    with tempfile.NamedTemporaryFile() as copy:
        output_of("objcopy", "--compress-debug-sections", binary, copy.name)
        add("elf", binary.read_bytes(), pathlib.Path(copy.name).read_bytes())
    add("device-code", b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<QQQQ", 1, 128, 8, 31)
        + b"hipv4-amdgcn-amd-amdhsa--gfx906", b"CCOB" + bytes(64),
        struct.pack("<IHHQHHIQ", 0xBA55ED50, 1, 16, 128, 2, 0x101, 64, 64) + bytes(112))
    add("pools", *(file.read_bytes() for file in [SLAB, *ROOT.glob("pools/*/*.toml")]))
    add("source", b"\xef\xbb\xbfint main() {\r\n\treturn 0;\r}\n")


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]))
