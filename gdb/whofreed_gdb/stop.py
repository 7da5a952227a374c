"""Explains a stop: a fault in a block, or the abort of `--on-error abort`."""
import signal
from typing import Optional

import gdb

from .allocators import blocks_at
from .legend import Legend, text_at
from .story import say, tell
from .threads import thread_with


def library_of(frame: gdb.Frame) -> Optional[str]:
    return gdb.solib_name(int(frame.pc()))


def call_that_aborted(legend: Legend) -> Optional[gdb.Frame]:
    """The selected thread's frame just outside the shim, if the shim has called abort."""
    shim = gdb.solib_name(legend.address)
    frame: Optional[gdb.Frame] = gdb.newest_frame()
    while frame is not None and not (frame.name() or "").endswith("abort"):
        frame = frame.older()
    frame = frame.older() if frame is not None else None
    if frame is None or library_of(frame) != shim:
        return None
    # The shim learns of an access to a guarded block in its signal handler.
    while frame is not None and (library_of(frame) == shim or frame.type() == gdb.SIGTRAMP_FRAME):
        frame = frame.older()
    return frame


def show_error(legend: Legend) -> bool:
    """Selects the faulty call, and tells of its block. False if no error has stopped the process."""
    stop = legend["stop"]
    tid = legend.get(stop, "Stop.tid")
    thread = thread_with(tid) if tid != 0 else None
    if thread is None:
        return False
    thread.switch()
    call = call_that_aborted(legend)
    if call is None:
        return False
    address = legend.get(stop, "Stop.address")
    say(f"whofreed stopped the program at an error: {text_at(legend.get(stop, 'Stop.kind'))}.")
    tell(legend, address)
    say("The call in which it came to light is selected:")
    call.select()
    gdb.write(gdb.execute("frame", to_string=True) or "")
    return True


def fault_address() -> Optional[int]:
    """If the selected thread has stopped at a bad access."""
    try:
        info = gdb.parse_and_eval("$_siginfo")
        is_fault = int(info["si_signo"]) == signal.SIGSEGV and int(info["si_code"]) > 0
        return int(info["_sifields"]["_sigfault"]["si_addr"]) if is_fault else None
    except gdb.error:
        return None


def show_fault(legend: Legend) -> bool:
    """False unless the selected thread has stopped at a bad access in or beside a block."""
    address = fault_address()
    if address is None or not blocks_at(legend, address):
        return False
    say("whofreed knows the address of this fault.")
    tell(legend, address)
    return True


def on_stop(event: object) -> None:
    stop_signal = getattr(event, "stop_signal", None)
    if stop_signal not in ("SIGABRT", "SIGSEGV"):
        return
    try:
        legend = Legend()
        if stop_signal == "SIGSEGV":
            show_fault(legend)
        elif legend.get(legend["stop"], "Stop.tid") == gdb.selected_thread().ptid[1]:
            show_error(legend)
    except (gdb.GdbError, gdb.error):
        pass  # nobody has asked, and the command says why
