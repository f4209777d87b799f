"""One of PETSc's processes, which answers as `worker.rs` does."""

import os
import socket
import time

import numpy as np
from petsc4py import PETSc

WORLD = PETSc.COMM_WORLD


def read(path):
    """An AIJ matrix from a CSR file, with an equal range of rows in each process."""
    file = np.load(path)
    size, offsets = int(file["shape"][0]), file["indptr"]
    start, end = PETSc.Vec().createMPI(size).getOwnershipRange()
    own = slice(offsets[start], offsets[end])
    arrays = offsets[start : end + 1] - offsets[start], file["indices"][own], file["data"][own]
    return PETSc.Mat().createAIJ([(end - start, size)] * 2, csr=arrays)


def weighted(vector, period):
    """A vector like this one, which counts from 1 to `period` again and again."""
    weights = vector.duplicate()
    weights.setArray(np.arange(*vector.getOwnershipRange()) % period + 1.0)
    return weights


def spmv(a):
    x, y = weighted(a.createVecRight(), 3), a.createVecLeft()
    return lambda: a.mult(x, y), lambda: [y.getSize(), y.dot(weighted(y, 7))]


def spgemm(a):
    def digest():
        c = a.matMult(a)
        sums = c.getRowSum()
        entries = c.getInfo(PETSc.Mat.InfoType.GLOBAL_SUM)["nz_used"]
        c.destroy()
        return [entries, sums.dot(weighted(sums, 7))]

    return lambda: a.matMult(a).destroy(), digest


def milliseconds(run):
    WORLD.barrier()
    start = time.perf_counter()
    run()
    return (time.perf_counter() - start) * 1e3


with socket.socket(socket.AF_UNIX) as link:
    link.connect(os.environ["SPARSECL_BENCH_SOCKET"])
    for line in link.makefile():
        word, _, path = line.strip().partition(" ")
        if path:
            run, digest = {"spmv-f64": spmv, "spgemm-f64": spgemm}[word](read(path))
        numbers = digest() if word == "digest" else [milliseconds(run)]
        link.sendall((" ".join(map(str, numbers)) + "\n").encode())
