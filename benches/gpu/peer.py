"""The peer's side of peer.rs: cuSPARSE on CuPy's arrays, or SciPy in a rehearsal.

Arguments: cupy or scipy, the number of rows and the number of entries.
It prints its name, or "absent" and why, and reads the CSR arrays from standard input. A line that
names an operation then gets its result's digest and entries, or "failed" and why. An empty line gets
that operation's time in ms.
"""

import ctypes
import sys
import time

library = sys.argv[1]
size, entries = map(int, sys.argv[2:])
FEATURES, PERIOD = 64, 251  # As in features.rs.

try:
    import numpy

    if library == "cupy":
        import cupy
        from cupyx import cusparse
        from cupyx.scipy.sparse import csr_matrix

        upload, download = cupy.asarray, cupy.asnumpy
        finish = cupy.cuda.runtime.deviceSynchronize
        card = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
        name = f"cuSPARSE through CuPy {cupy.__version__}, on {card}"
    else:
        import scipy
        from scipy.sparse import csr_matrix

        upload = download = numpy.asarray
        finish = lambda: None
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


def digest(result):
    """As in digest.rs, with the number of entries."""
    if hasattr(result, "indptr"):
        running = numpy.zeros(result.nnz + 1, "u8")
        running[1:] = download(result.data)
        running[1:] *= weights(size)[download(result.indices)]
        rows, count = numpy.diff(numpy.cumsum(running)[download(result.indptr)]), result.nnz
    else:
        cells = download(result).reshape(size, -1)
        bands = numpy.array_split(cells, 64)
        rows = numpy.concatenate([band.astype("u8") @ weights(cells.shape[1]) for band in bands])
        count = cells.size
    return (rows * weights(size)).sum(), count


def features():
    i, k = numpy.ogrid[:PERIOD, :FEATURES]
    return upload(numpy.resize((1 + i * (k + 1) % PERIOD % 4).astype("f4"), (size, FEATURES)))


def generic(routine, transposes_right, operands, algorithm):
    """A call that writes into the last operand. CuPy wraps no SDDMM, nor an SpMM by rows."""
    handle, pointer = cupy.cuda.device.get_cusparse_handle(), ctypes.c_void_p
    with open("/proc/self/maps") as maps:
        loaded = ctypes.CDLL(next(line.split()[-1] for line in maps if "/libcusparse.so" in line))
    kept, f32, by_rows = [], 0, 2

    def run(function, *arguments):
        if status := getattr(loaded, "cusparse" + function)(*arguments):
            raise RuntimeError(f"cusparse{function} gave status {status}")

    def describe(operand):
        if hasattr(operand, "indptr"):
            kept.append(cusparse.SpMatDescriptor.create(operand))
            return pointer(kept[-1].desc)
        dense, sizes = pointer(), map(ctypes.c_int64, (size, FEATURES, FEATURES))
        run("CreateDnMat", ctypes.byref(dense), *sizes, pointer(operand.data.ptr), f32, by_rows)
        return dense

    left, right, out = map(describe, operands)
    one, zero = (ctypes.pointer(ctypes.c_float(factor)) for factor in (1, 0))
    arguments = pointer(handle), 0, transposes_right, one, left, right, zero, out, f32, algorithm
    needed = ctypes.c_size_t()
    run(routine + "_bufferSize", *arguments, ctypes.byref(needed))
    kept.append(cupy.empty(needed.value + 1, "u1"))
    run(routine + "_preprocess", *arguments, pointer(kept[-1].data.ptr))
    return lambda: run(routine, *arguments, pointer(kept[-1].data.ptr)) or operands[-1]


def spmv():
    x, y = upload((1 + numpy.arange(size) % 3).astype("f4")), upload(numpy.zeros(size, "f4"))
    return (lambda: cusparse.spmv(a, x, y)) if library == "cupy" else lambda: a @ x


def spgemm():
    return (lambda: cusparse.spgemm(a, a)) if library == "cupy" else lambda: a @ a


def spmm():
    x, csr_alg2 = features(), 6
    return generic("SpMM", 0, (a, x, x.copy()), csr_alg2) if library == "cupy" else lambda: a @ x


def sddmm():
    x, out = features(), a.copy()
    if library == "cupy":
        return generic("SDDMM", 1, (x, x, out), 0)
    rows = a.tocoo().row
    return lambda: csr_matrix((numpy.einsum("ij,ij->i", x[rows], x[columns]), columns, offsets), a.shape)


offsets, columns, values = read(size + 1, "<i4"), read(entries, "<i4"), read(entries, "<f4")
a = csr_matrix((values, columns, offsets), shape=(size, size))
a.has_canonical_format = True  # Rows are sorted, with no repeats.

for line in sys.stdin.buffer:
    try:
        if operation := line.decode().strip():
            call = {it.__name__: it for it in (spmv, spgemm, spmm, sddmm)}[operation]()
            # Several calls to a wait, so that Python's time is hidden behind the device's.
            calls = 10 if operation == "spmv" else 1
            print(*digest(call()), flush=True)
        else:
            finish()
            start = time.perf_counter()
            for _ in range(calls):
                call()
            finish()
            print((time.perf_counter() - start) * 1e3 / calls, flush=True)
    except Exception as error:
        print("failed", repr(error), flush=True)
