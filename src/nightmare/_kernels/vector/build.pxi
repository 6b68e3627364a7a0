from cpython.pycapsule cimport PyCapsule_New

from nightmare._kernels.detours.passes cimport run_passes
from nightmare._kernels.hops.blocks cimport read_block
from nightmare._kernels.hops.floods cimport flood_narrow, flood_words
from nightmare._kernels.hops.settling cimport settle_bucket
from nightmare._kernels.hops.wide_flood cimport flood_wide
from nightmare._kernels.index.table cimport fill_columns
from nightmare._kernels.lanes.row_lanes cimport row_lanes
from nightmare._kernels.lanes.word_lanes cimport word_lanes
from nightmare._kernels.random.cells cimport random_cells
from nightmare._kernels.tiles.sweep cimport begin_sweep, run_sweep, tile_refilled_at
from nightmare._kernels.vector.census cimport census
from nightmare._kernels.vector.simd cimport ISA_NAME, VECTOR_BYTES
from nightmare._kernels.workspace cimport Kernels

# The vector kernels of one instruction set, handed to cpu.pyx in a capsule. The compiler's flags choose the set.
cdef Kernels table = Kernels(
    ISA_NAME, VECTOR_BYTES, word_lanes, row_lanes, census, begin_sweep, run_sweep, tile_refilled_at, read_block,
    settle_bucket, flood_words, flood_narrow, flood_wide, run_passes, fill_columns, random_cells,
)
kernels = PyCapsule_New(&table, "nightmare.kernels", NULL)
