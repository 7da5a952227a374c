"""Reads the shim's memory by the names in its legend, which shim/debugger/legend.cpp writes."""
import re
import struct
from typing import Dict, Tuple

import gdb

SYMBOL = "whofreed_legend"
MAGIC = b"WHOFREED"
VERSION = 1
HEAD = struct.Struct("<8sIIQ")
ENTRY = struct.Struct("<31sBQ")
MOST_ENTRIES = 1000
POINTER_BYTES = 8
PAGE_BYTES = 4096
WRONG_FILE = "The libwhofreed.so that gdb has read is not the one that this process ran with."

NAMES = frozenset("""
    heap pools runtime_allocators guarded_regions sites threads modules shapes
    stop Stop.tid Stop.kind Stop.address
    Allocator.size Allocator.name Allocator.has_handles Allocator.ledger
    Pool.all_levels Pool.earlier_lives Pool.remarks Pool.deepest Pool.next
    RuntimeAllocator.handle_sizes RuntimeAllocator.next GpuAllocator.earlier_lives GpuAllocator.devices
    Shape.count Shape.size Shape.granule_bits Shape.reach_bits Shape.slot_bytes Shape.is_small
    Ledger.tiers_ Tier.size Tier.root_ Tier.address_bits Tier.branch_bits Tier.leaf_bits
    Slot.status Slot.origin Slot.address Slot.size State.live
    mask.state mask.low_address mask.small_size mask.site mask.thread mask.source mask.qualifier
    SiteTable.segments_ SiteTable.unit SiteTable.segment_units SiteTable.piece_frames
    Site.function Site.frame_count Site.first_piece Function.name mask.frame_module mask.frame_address
    Thread.count Thread.size Thread.id Thread.tid Thread.pid Thread.is_running Thread.name
    Module.is_shim Module.is_loaded Module.bias Module.path Module.build_id View.data View.size
""".split())


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def number_at(address: int, size: int = POINTER_BYTES) -> int:
    return int.from_bytes(read(address, size), "little")


def pointer_in(table: int, index: int) -> int:
    """0 if there is no table."""
    return number_at(table + index * POINTER_BYTES) if table != 0 else 0


def text_of(raw: bytes) -> str:
    return raw.partition(b"\0")[0].decode(errors="backslashreplace")


def text_at(address: int) -> str:
    # The page after its end may not be there.
    raw = read(address, PAGE_BYTES - address % PAGE_BYTES)
    return text_of(raw if b"\0" in raw else raw + read(address + len(raw), PAGE_BYTES))


def find_legend() -> int:
    if gdb.selected_inferior().pid == 0:
        raise gdb.GdbError("There is no process or core file.")
    try:
        # Unlike an expression, this is the same in every language.
        place = re.search(r"\b0x[0-9a-f]+", gdb.execute(f"info address {SYMBOL}", to_string=True) or "")
    except gdb.error:
        place = None
    if place is None:
        raise gdb.GdbError("This process is not watched, or gdb has not found its libwhofreed.so: "
                           "see `info sharedlibrary`.")
    return number_at(int(place.group(), 16))


class Legend:
    def __init__(self) -> None:
        self.address = find_legend()
        try:
            magic, version, count, written_at = HEAD.unpack(read(self.address, HEAD.size))
        except gdb.MemoryError:
            raise gdb.GdbError(WRONG_FILE) from None
        if magic == MAGIC and count == 0:
            raise gdb.GdbError("whofreed has not started in this process, or does not record it.")
        if magic != MAGIC or written_at != self.address:
            raise gdb.GdbError(WRONG_FILE)
        self.entries: Dict[str, Tuple[int, int]] = {}
        if version == VERSION and count <= MOST_ENTRIES:
            for name, size, value in ENTRY.iter_unpack(read(self.address + HEAD.size, count * ENTRY.size)):
                self.entries[text_of(name)] = (value, size)
        if self.entries.keys() != NAMES:
            raise gdb.GdbError("This process has another version of libwhofreed.so, whose tables this "
                               "extension cannot read. Use the extension that came with it.")

    def __getitem__(self, name: str) -> int:
        """A number, or a member's offset."""
        return self.entries[name][0]

    def raw(self, owner: int, member: str) -> bytes:
        offset, size = self.entries[member]
        return read(owner + offset, size)

    def get(self, owner: int, member: str) -> int:
        return int.from_bytes(self.raw(owner, member), "little")

    def view(self, owner: int, member: str) -> bytes:
        """Of a member that is a std::string_view."""
        view = owner + self[member]
        size = self.get(view, "View.size")
        return read(self.get(view, "View.data"), size) if size != 0 else b""

    def bits(self, word: int, field: str) -> int:
        mask = self["mask." + field]
        return (word & mask) // (mask & -mask)
