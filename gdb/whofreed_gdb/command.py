import gdb

from .legend import Legend
from .stop import show_error, show_fault
from .story import tell

ADDRESS_MASK = (1 << 64) - 1


def address_in(expression: str) -> int:
    value = gdb.parse_and_eval(expression)
    if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        value = value.referenced_value()
    if value.is_optimized_out:
        raise gdb.GdbError(f"{expression} is optimized out.")
    is_wide = value.type.sizeof >= 4  # a character is not meant as an address
    if value.type.strip_typedefs().code not in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_INT) or not is_wide:
        if value.address is None:
            raise gdb.GdbError(f"{expression} is no address, and is not in memory.")
        value = value.address
    return int(value) & ADDRESS_MASK


class Whofreed(gdb.Command):
    """Tell who allocated and who freed the block at an address.
Usage: whofreed [EXPRESSION]

A pointer or an integer is taken as the address, which may lie inside its block.
Any other value stands for the place where it is stored.
With no EXPRESSION, select the call at which `--on-error abort` has stopped the
program, and tell of its block; after a fault, tell of the block that it hit."""

    def __init__(self) -> None:
        super().__init__("whofreed", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        try:
            legend = Legend()
            address = address_in(argument) if argument else None
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None
        try:
            if address is not None:
                tell(legend, address)
            elif not show_error(legend) and not show_fault(legend):
                raise gdb.GdbError("No error has stopped the program. Usage: whofreed EXPRESSION")
        except gdb.error as error:
            raise gdb.GdbError(f"Cannot read whofreed's tables; is the core file whole? {error}") from None
