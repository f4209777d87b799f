"""SciPy's side of reading.rs: reads the file argv[1] once for each line of standard input.

The first result goes to the file argv[2], as a row, a column and a value for each entry.
"""

import sys

import numpy
import scipy
import scipy.io

path, dump = sys.argv[1:]
matrix = scipy.io.mmread(path)
numpy.column_stack([matrix.row, matrix.col, matrix.data]).astype("<f8").tofile(dump)
del matrix
print(scipy.__version__, flush=True)
for _ in sys.stdin:
    scipy.io.mmread(path)
    print(flush=True)
