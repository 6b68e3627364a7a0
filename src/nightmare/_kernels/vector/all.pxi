# The vector kernels, compiled once for each instruction set and handed to `_core` in a capsule.

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from nightmare._kernels.common cimport *
from nightmare._kernels.dice cimport draw, pick_two, series_key

from nightmare._kernels.vector.simd cimport *

include "word_lanes.pxi"
include "row_lanes.pxi"
include "census.pxi"
include "tiles.pxi"
include "random_cells.pxi"

cdef Kernels table = Kernels(ISA_NAME, VECTOR_BYTES, word_lanes, row_lanes, census, sweep_tiles, random_cells)
prepare_tile_tables()
kernels = PyCapsule_New(&table, "nightmare.kernels", NULL)
