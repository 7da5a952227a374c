"""The heap, the pools, and the allocators of MPI and of GPU runtimes."""
from typing import Iterator, List, NamedTuple, Optional

from .ledger import Block, Ledger
from .legend import Legend, number_at, text_at

# The heap keeps at least this many guard bytes after each block.
GUARD_BYTES = 8


class Allocator(NamedTuple):
    """By the addresses of its parts, or 0 for those that it lacks."""
    address: int
    is_pool: bool = False
    handle_sizes: int = 0
    earlier_lives: int = 0
    devices: int = 0


class Found(NamedTuple):
    allocator: str
    is_pool: bool
    is_handle: bool
    device: Optional[int]
    block: Block
    earlier: Optional[Block]  # at the same address


def listed(legend: Legend, head: str, link: str) -> Iterator[int]:
    seen = {0}  # a damaged list may be a ring
    item = number_at(legend[head])
    while item not in seen:
        seen.add(item)
        yield item
        item = legend.get(item, link)


def name_of(legend: Legend, allocator: int) -> str:
    return text_at(legend.get(allocator, "Allocator.name"))


def each_allocator(legend: Legend) -> Iterator[Allocator]:
    for pool in listed(legend, "pools", "Pool.next"):
        for level in reversed(range(legend.get(pool, "Pool.deepest") + 1)):
            yield Allocator(pool + legend["Pool.all_levels"] + level * legend["Allocator.size"], is_pool=True,
                            handle_sizes=pool + legend["Pool.remarks"],
                            earlier_lives=pool + legend["Pool.earlier_lives"])
    for address in listed(legend, "runtime_allocators", "RuntimeAllocator.next"):
        allocator = Allocator(address, handle_sizes=address + legend["RuntimeAllocator.handle_sizes"])
        vendor, _, family = name_of(legend, address).partition("-")
        if vendor in ("cuda", "hip"):
            allocator = allocator._replace(earlier_lives=address + legend["GpuAllocator.earlier_lives"])
            if family not in ("pinned", "registered"):
                allocator = allocator._replace(devices=address + legend["GpuAllocator.devices"])
        yield allocator
    yield Allocator(legend["heap"])


def block_in(legend: Legend, allocator: Allocator, address: int) -> Optional[Block]:
    ledger = Ledger(legend, allocator.address + legend["Allocator.ledger"])
    if allocator.address != legend["heap"]:
        return ledger.around(address, 0)
    # The pages around a block of --guard belong to it. Their remark is how far into them it starts.
    region = Ledger(legend, legend["guarded_regions"]).around(address, 0)
    if region is not None:
        return ledger.find(region.address + region.remark)
    return ledger.around(address, GUARD_BYTES)


def find_in(legend: Legend, allocator: Allocator, address: int) -> Optional[Found]:
    block = block_in(legend, allocator, address)
    if block is None:
        return None
    is_handle = legend.get(allocator.address, "Allocator.has_handles") != 0
    if is_handle:
        block = block._replace(size=Ledger(legend, allocator.handle_sizes).remark(block.address))
    name = name_of(legend, allocator.address)
    device = Ledger(legend, allocator.devices).remark(block.address) if allocator.devices else None
    earlier = Ledger(legend, allocator.earlier_lives).find(block.address) if allocator.earlier_lives else None
    return Found(name, allocator.is_pool and name != "heap", is_handle, device, block, earlier)


def blocks_at(legend: Legend, address: int) -> List[Found]:
    """One for each allocator that knows the address, with a block before the one that it was cut from."""
    found = (find_in(legend, allocator, address) for allocator in each_allocator(legend))
    return sorted((each for each in found if each is not None),
                  key=lambda each: 0 if each.is_handle else each.block.size)
