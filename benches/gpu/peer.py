"""The peer's side of peer.rs: A·x or A·A, by cuSPARSE through CuPy, or by SciPy in a rehearsal.

Arguments: cupy or scipy, spmv or spgemm, the number of rows and the number of entries.
It prints its name, or "absent" and why. It reads the CSR arrays and x from standard input, and
prints the result's digest and entries. For each further line it prints a time in ms.
"""

import sys
import time

library, operation = sys.argv[1:3]
size, entries = map(int, sys.argv[3:])

try:
    import numpy

    if library == "cupy":
        import cupy
        from cupyx import cusparse
        from cupyx.scipy.sparse import csr_matrix

        upload, download = cupy.asarray, cupy.asnumpy
        finish = cupy.cuda.runtime.deviceSynchronize
        spmv, spgemm = cusparse.spmv, cusparse.spgemm
        card = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
        name = f"cuSPARSE through CuPy {cupy.__version__}, on {card}"
    else:
        import scipy
        from scipy.sparse import csr_matrix

        upload = download = numpy.asarray
        finish = lambda: None
        spmv = lambda a, x, y: a @ x
        spgemm = lambda a, b: a @ b
        name = f"SciPy {scipy.__version__}, on the host"
except Exception as error:
    print("absent", repr(error), flush=True)
    sys.exit()
print(name, flush=True)


def read(count, kind):
    return upload(numpy.frombuffer(sys.stdin.buffer.read(4 * count), kind, count))


def weights(count):
    mixed = numpy.arange(1, count + 1, dtype="u8") * numpy.uint64(0x9E3779B97F4A7C15)
    return mixed ^ mixed >> numpy.uint64(32) | numpy.uint64(1)


def digest(offsets, columns, values):
    """As in digest.rs."""
    running = numpy.zeros(len(values) + 1, "u8")
    running[1:] = values
    running[1:] *= weights(size)[columns]
    numpy.cumsum(running, out=running)
    return (numpy.diff(running[offsets]) * weights(size)).sum()


offsets, columns, values = read(size + 1, "<i4"), read(entries, "<i4"), read(entries, "<f4")
a = csr_matrix((values, columns, offsets), shape=(size, size))
a.has_canonical_format = True  # Rows are sorted, with no repeats.
x, y = read(size, "<f4"), upload(numpy.zeros(size, "f4"))

if operation == "spmv":
    # Several calls to a wait, so that Python's time is hidden behind the device's.
    call, calls = lambda: spmv(a, x, y), 10
    result = numpy.arange(size + 1), numpy.zeros(size, "i4"), download(call())
else:
    call, calls = lambda: spgemm(a, a), 1
    c = call()
    result = download(c.indptr), download(c.indices), download(c.data)
    del c
print(digest(*result), len(result[2]), flush=True)
del result

for _ in sys.stdin.buffer:
    finish()
    start = time.perf_counter()
    for _ in range(calls):
        call()
    finish()
    print((time.perf_counter() - start) * 1e3 / calls, flush=True)
