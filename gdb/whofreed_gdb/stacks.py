"""The stacks of sites, which shim/stacks/sites.h stores, with gdb's symbols and lines."""
import linecache
from typing import Iterator, List, NamedTuple, Optional

import gdb

from .legend import WRONG_FILE, Legend, number_at, pointer_in, text_at, text_of

FRAME_BYTES = 8
PIECE_ID_BYTES = 4


class Module(NamedTuple):
    path: str
    bias: int
    is_shim: bool
    problem: str  # why gdb's symbols for its addresses would be wrong


class Frame(NamedTuple):
    function: str
    place: str
    source: str = ""


def module_by_id(legend: Legend, number: int) -> Optional[Module]:
    module = pointer_in(legend["modules"], number)
    if module == 0:
        return None
    build_id = legend.view(module, "Module.build_id").hex()
    problem = ""
    if legend.get(module, "Module.is_loaded") == 0:
        problem = "unloaded since"
    elif build_id and all(each.build_id != build_id for each in gdb.objfiles()):
        problem = "gdb does not have this build of it"
    return Module(text_of(legend.view(module, "Module.path")), legend.get(module, "Module.bias"),
                  legend.get(module, "Module.is_shim") != 0, problem)


def unit_at(legend: Legend, number: int) -> int:
    segment, unit = divmod(number, legend["SiteTable.segment_units"])
    segments = legend["sites"] + legend["SiteTable.segments_"]
    return pointer_in(segments, segment) + unit * legend["SiteTable.unit"]


def function_of(legend: Legend, site: int) -> str:
    return text_at(legend.get(legend.get(unit_at(legend, site), "Site.function"), "Function.name"))


def raw_frames(legend: Legend, site: int) -> Iterator[int]:
    record = unit_at(legend, site)
    for position in range(legend.get(record, "Site.frame_count")):
        piece, within = divmod(position, legend["SiteTable.piece_frames"])
        number = number_at(record + legend["Site.first_piece"] + piece * PIECE_ID_BYTES, PIECE_ID_BYTES)
        yield number_at(unit_at(legend, number) + within * FRAME_BYTES)


def functions_around(address: int) -> Iterator[gdb.Symbol]:
    """The inlined ones first."""
    try:
        block = gdb.block_for_pc(address)
    except RuntimeError:  # what older versions give for None
        return
    # A nested function's block has its parent's around it, though not its addresses.
    while block is not None and block.start <= address < block.end:
        if block.function is not None:
            yield block.function
        block = block.superblock


def symbol_at(address: int) -> str:
    answer = gdb.execute(f"info symbol {address}", to_string=True) or ""
    name, is_found, _ = answer.partition(" in section ")
    return name.rsplit(" + ", 1)[0] if is_found else "??"


def at_line(function: str, table: Optional[gdb.Symtab], line: int, otherwise: str) -> Frame:
    if table is None or line == 0:
        return Frame(function, otherwise)
    text = linecache.getline(table.fullname(), line).strip()
    return Frame(function, f"{table.filename}:{line}", f"{line} | {text}" if text else "")


def frames_at(address: int, module: Optional[Module]) -> List[Frame]:
    if module is None:
        return [Frame("??", hex(address))]
    offset = f"{module.path}+{address - module.bias:#x}"
    if module.problem:
        return [Frame("??", f"{offset} ({module.problem})")]
    here = gdb.find_pc_line(address)
    table: Optional[gdb.Symtab] = here.symtab
    line = here.line
    frames = []
    for function in functions_around(address):
        frames.append(at_line(function.print_name, table, line, offset))
        # gdb places an inlined function where it was called.
        table, line = function.symtab, function.line
    return frames or [at_line(symbol_at(address), table, line, offset)]


def stack_of(legend: Legend, site: int) -> List[Frame]:
    """Up to main, as gdb's backtraces are."""
    linecache.checkcache()
    frames: List[Frame] = []
    for raw in raw_frames(legend, site):
        module = module_by_id(legend, legend.bits(raw, "frame_module"))
        if module is None or not module.is_shim:
            frames += frames_at(legend.bits(raw, "frame_address"), module)
        if frames and frames[-1].function.partition("(")[0] == "main":
            break
    return frames


def require_the_right_shim(legend: Legend) -> None:
    """A core file leaves out the shim's constants, such as names, so gdb takes them from the file."""
    number = 1
    module = module_by_id(legend, number)
    while module is not None and not (module.is_shim and module.path):
        number += 1
        module = module_by_id(legend, number)
    if module is not None and module.problem:
        raise gdb.GdbError(WRONG_FILE)
