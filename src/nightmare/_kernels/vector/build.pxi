from cpython.pycapsule cimport PyCapsule_New

from nightmare._kernels.hops.settling cimport settle_bucket
from nightmare._kernels.vector.census cimport census
from nightmare._kernels.vector.detours.passes cimport run_passes
from nightmare._kernels.vector.hops.blocks cimport read_block
from nightmare._kernels.vector.hops.floods cimport flood_narrow, flood_words
from nightmare._kernels.vector.hops.wide_flood cimport flood_wide
from nightmare._kernels.vector.index_table cimport fill_columns
from nightmare._kernels.vector.lanes.row_lanes cimport row_lanes
from nightmare._kernels.vector.lanes.word_lanes cimport word_lanes
from nightmare._kernels.vector.random_cells cimport random_cells
from nightmare._kernels.vector.simd cimport ISA_NAME, VECTOR_BYTES
from nightmare._kernels.vector.tiles.sweep cimport begin_sweep, run_sweep, tile_refilled_at
from nightmare._kernels.workspace cimport Kernels

# The vector kernels of one instruction set, handed to cpu.pyx in a capsule. The compiler's flags choose the set.
cdef Kernels table = Kernels(
    name=ISA_NAME, vector_bytes=VECTOR_BYTES, census=census, random_cells=random_cells, fill_columns=fill_columns,
    word_lanes=word_lanes, row_lanes=row_lanes,
    run_passes=run_passes,
    read_block=read_block, settle_bucket=settle_bucket,
    flood_words=flood_words, flood_narrow=flood_narrow, flood_wide=flood_wide,
    begin_sweep=begin_sweep, run_sweep=run_sweep, tile_refilled_at=tile_refilled_at,
)
kernels = PyCapsule_New(&table, "nightmare.kernels", NULL)
