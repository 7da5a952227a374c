"""Names the shim's threads, whose numbers are those of the reports and not gdb's."""
from typing import Optional

import gdb

from .legend import Legend, text_of


def thread_with(tid: int) -> Optional[gdb.InferiorThread]:
    return next((thread for thread in gdb.selected_inferior().threads() if thread.ptid[1] == tid), None)


def describe_thread(legend: Legend, number: int) -> str:
    if number == 0:
        return "an unknown thread"
    entry = legend["threads"] + number % legend["Thread.count"] * legend["Thread.size"]
    if legend.get(entry, "Thread.id") != number:
        return f"thread {number} (ended long ago)"
    tid, pid = legend.get(entry, "Thread.tid"), legend.get(entry, "Thread.pid")
    name = text_of(legend.raw(entry, "Thread.name"))
    thread = thread_with(tid)
    if pid != gdb.selected_inferior().pid:
        state = f"in process {pid}"
    elif legend.get(entry, "Thread.is_running") == 0 or thread is None:
        state = "ended"
    else:
        state, name = f"gdb's thread {thread.num}", thread.name or name
    return f'thread {number} "{name}" (LWP {tid}, {state})'
