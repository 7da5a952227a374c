"""Loads whofreed's extension. gdb runs a copy of this with libwhofreed.so, and `source` takes it too."""
import importlib
import os
import sys

import gdb


def load_whofreed() -> None:
    library = gdb.current_objfile()
    folder = os.path.dirname(os.path.realpath(__file__))
    if library is not None and library.filename is not None:
        folder = os.path.join(os.path.dirname(os.path.realpath(library.filename)), "../share/whofreed/gdb")
    sys.path.insert(0, folder)
    try:
        importlib.import_module("whofreed_gdb.start")
    finally:
        sys.path.remove(folder)


load_whofreed()
