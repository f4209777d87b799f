"""The peers from PyPI. Arguments: the name of a function below, and a folder with its input.

The first result goes to the file `result` there. Then each line of standard input asks for a call,
and is answered with its milliseconds.
"""

import os
import sys
import time
from pathlib import Path
from typing import Any, Callable

import numpy
import scipy.io
import scipy.sparse

CORES = len(os.sched_getaffinity(0))
# The call to time, and what turns its result into numbers.
Side = tuple[Callable[[], Any], Callable[[Any], Any]]


def read_csr(folder: Path) -> scipy.sparse.csr_matrix:
    offsets, columns = (numpy.fromfile(folder / name, "<i4") for name in ["offsets", "columns"])
    shape = (len(offsets) - 1,) * 2
    return scipy.sparse.csr_matrix((numpy.fromfile(folder / "values", "<f4"), columns, offsets), shape)


def read_undirected(folder: Path) -> Any:
    import networkit

    networkit.setNumberOfThreads(CORES)
    lower = scipy.sparse.tril(read_csr(folder), -1)
    graph = networkit.Graph(lower.shape[0])
    graph.addEdges((lower.row.astype("u8"), lower.col.astype("u8")))
    return graph


def mmread(folder: Path) -> Side:
    return lambda: scipy.io.mmread(folder / "a.mtx"), lambda a: numpy.column_stack([a.row, a.col, a.data])


def load_npz(folder: Path) -> Side:
    def numbers(a: Any) -> Any:
        a = a.tocoo()
        return numpy.column_stack([a.row, a.col, a.data])

    return lambda: scipy.sparse.load_npz(folder / "a.npz"), numbers


def load_deflated_npz(folder: Path) -> Side:
    scipy.sparse.save_npz(folder / "a.npz", scipy.sparse.load_npz(folder / "a.npz"))
    return load_npz(folder)


def strong_components(folder: Path) -> Side:
    # It would copy any other type.
    graph = read_csr(folder).astype("f8")
    find = scipy.sparse.csgraph.connected_components
    return lambda: find(graph, connection="strong"), lambda found: found[1]


def core_numbers(folder: Path) -> Side:
    from networkit.centrality import CoreDecomposition

    graph = read_undirected(folder)
    return lambda: CoreDecomposition(graph).run(), lambda found: found.scores()


def communities(folder: Path) -> Side:
    from networkit.community import PLM

    graph = read_undirected(folder)
    return lambda: PLM(graph, refine=True).run(), lambda found: found.getPartition().getVector()


def top_ten(folder: Path) -> Side:
    from sparse_dot_topn import sp_matmul_topn

    a = read_csr(folder)
    turned = a.T.tocsr()
    return lambda: sp_matmul_topn(a, turned, 10, n_threads=CORES), lambda best: best.sum(axis=1)


def main(name: str, folder: Path) -> None:
    call, numbers = globals()[name](folder)
    numpy.asarray(numbers(call()), "<f8").tofile(folder / "result")
    print(scipy.__version__, flush=True)
    for _ in sys.stdin:
        start = time.perf_counter()
        call()
        print(1e3 * (time.perf_counter() - start), flush=True)


main(sys.argv[1], Path(sys.argv[2]))
