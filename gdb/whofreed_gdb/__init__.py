"""The command `whofreed` in gdb. It only reads memory, so it works on core files too.

It keeps to Python 3.6, which the gdb of RHEL 8 has.
"""
