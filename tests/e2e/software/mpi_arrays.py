"""Passes arrays and objects between two ranks. With the argument `short`, one array is too short."""
import sys

import numpy
from mpi4py import MPI

world = MPI.COMM_WORLD
peer = 1 - world.rank

cells = numpy.arange(1000.0) * (world.rank + 1)
world.Allreduce(MPI.IN_PLACE, cells)
halo = numpy.empty(300)
MPI.Request.Waitall([world.Irecv(halo, peer), world.Isend(cells[700:], peer)])
request = world.isend({"from": world.rank, "cells": cells}, peer)
letter = world.recv(source=peer)
request.wait()
names = world.gather(f"rank {letter['from']}")
special = MPI.Alloc_mem(64)
world.Bcast(special)
MPI.Free_mem(special)

if sys.argv[1:] == ["short"]:
    # An address, as ctypes or a C extension gives it, hides the array's length from mpi4py.
    weights = numpy.ones(201 - world.rank)
    world.Bcast(MPI.memory.fromaddress(weights.ctypes.data, 201 * 8))
if world.rank == 0:
    print(names, halo.sum())
