"""Uses extension modules from threads, forked workers and subprocesses."""
import bz2
import concurrent.futures
import ctypes
import decimal
import hashlib
import json
import lzma
import multiprocessing
import sqlite3
import subprocess
import zlib


def digest(seed: int) -> str:
    data = json.dumps({str(n): str(decimal.Decimal(n * seed).sqrt()) for n in range(300)}).encode()
    data = zlib.decompress(zlib.compress(data))
    data = bz2.decompress(bz2.compress(data))
    data = lzma.decompress(lzma.compress(data, preset=0))
    database = sqlite3.connect(":memory:")
    (text,) = database.execute("select upper(?)", [data.decode()]).fetchone()
    database.close()
    return hashlib.sha256(text.encode()).hexdigest()


def main() -> None:
    with multiprocessing.get_context("fork").Pool(2) as workers:
        print(workers.map(digest, range(4)))
    with concurrent.futures.ThreadPoolExecutor(4) as threads:
        print(list(threads.map(digest, range(16))))
    libc = ctypes.CDLL("libc.so.6")
    libc.strdup.restype = ctypes.c_void_p
    copy = ctypes.c_void_p(libc.strdup(b"through ctypes"))
    print(ctypes.string_at(copy))
    libc.free(copy)
    print(subprocess.check_output(["/usr/bin/env"], env={"ONLY": "this"}))


if __name__ == "__main__":
    main()
