"""Importing this adds the extension to gdb, once."""
import os
import shlex

import gdb

from . import stop
from .command import Whofreed


def record_programs(command: str) -> None:
    """For `whofreed gdb`."""
    gdb.execute(f"set exec-wrapper {shlex.quote(command)} record --")
    loader = os.path.join(os.path.dirname(os.path.dirname(command)), "lib", "libwhofreed.so-gdb.py")
    # Only to spare the user gdb's warning. Its list has no way to quote these.
    if not set(loader) & set(":$*?[\\\n"):
        gdb.execute(f"add-auto-load-safe-path {loader}")


Whofreed()
gdb.events.stop.connect(stop.on_stop)
if "_WHOFREED_COMMAND" in os.environ:
    gdb.execute("unset environment _WHOFREED_COMMAND")
    record_programs(os.environ["_WHOFREED_COMMAND"])
