"""Words what is known about an address."""
from typing import Iterator

import gdb

from .allocators import Found, blocks_at
from .ledger import Actor
from .legend import Legend
from .stacks import function_of, require_the_right_shim, stack_of
from .threads import describe_thread


def in_bytes(count: int) -> str:
    return "1 byte" if count == 1 else f"{count:,} bytes"


def describe_block(address: int, found: Found) -> str:
    block = found.block
    state = "live" if block.freed is None else "freed"
    origin = f'from the pool "{found.allocator}"' if found.is_pool else f"from {found.allocator}"
    device = f" on device {found.device}" if found.device is not None else ""
    what = f"a {state} block of {in_bytes(block.size)} {origin}{device}"
    if address == block.address:
        return f"{address:#x} is the {'handle' if found.is_handle else 'start'} of {what}."
    where = f"{in_bytes(address - block.address)} into"
    if address < block.address:
        where = f"{in_bytes(block.address - address)} before"
    elif address >= block.end:
        where = f"{in_bytes(address - block.end)} past the end of" if address > block.end else "just past"
    return f"{address:#x} is {where} {what}, which starts at {block.address:#x}."


def describe_event(legend: Legend, verb: str, actor: Actor, whose: str = "") -> Iterator[str]:
    thread = whose + describe_thread(legend, actor.thread)
    if actor.site == 0:
        yield f"  {verb} by {thread}; its stack was not kept."
        return
    yield f"  {verb} with {function_of(legend, actor.site)} by {thread}:"
    for number, frame in enumerate(stack_of(legend, actor.site)):
        yield f"    #{number:<2} {frame.function} at {frame.place}"
        if frame.source:
            yield f"          {frame.source}"


def story_of(legend: Legend, address: int) -> Iterator[str]:
    blocks = blocks_at(legend, address)
    if not blocks:
        yield f"{address:#x} is in no block that whofreed knows, live or freed."
    for found in blocks:
        yield describe_block(address, found)
        if found.block.freed is not None:
            yield from describe_event(legend, "Freed", found.block.freed)
        yield from describe_event(legend, "Allocated", found.block.allocated, "its owner, ")
        earlier = found.earlier
        if earlier is not None and earlier.freed is not None:
            yield from describe_event(legend, "The earlier block there was freed", earlier.freed)
            yield from describe_event(legend, "The earlier block there was allocated", earlier.allocated)


def say(line: str) -> None:
    """Names and source lines must not steer the terminal."""
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line.expandtabs(2))
    try:
        gdb.write(shown + "\n")
    except UnicodeError:
        gdb.write(shown.encode("ascii", "backslashreplace").decode() + "\n")


def tell(legend: Legend, address: int) -> None:
    require_the_right_shim(legend)
    for line in story_of(legend, address):
        say(line)
