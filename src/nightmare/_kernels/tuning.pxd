"""Every threshold and cost that `auto` goes by. None of them can change an answer.

`python bench/crossovers.py NAME` times the workloads on either side of that number, at several values of it.
Work is counted in scalar states or steps of one tile, which take about as long as each other.
"""

from libc.stdint cimport int64_t

cdef struct Tuning:
    int64_t wave_cost, lane_step_cost, tile_search_cost, tile_cell_cost, scalar_cell_cost, lane_cap, lane_history
    int64_t tile_side, tile_cells, bit_timer, wave_step_cost, number_step_cost, sparse_grace, probe_cells
    int64_t peek_cells, peek_share, second_peek_cells, walk_cells, walk_share
    int64_t beam_cells, beam_timer_cells, beam_worth


cdef inline Tuning measured_tuning(int vector_bytes) noexcept nogil:
    cdef Tuning tuning
    # Lanes, or one grid at a time
    tuning.wave_cost = 2  # cycles to spread one vector of one wave
    tuning.lane_step_cost = 20  # cycles for a step, beyond its waves
    tuning.tile_search_cost = 4500  # cycles to begin and end a search on tiles
    tuning.tile_cell_cost = max(3, 128 // vector_bytes)  # cycles a cell
    tuning.scalar_cell_cost = 12  # cycles a cell
    tuning.lane_cap = 3  # cycles a cell that lanes may spend on a grid before they hand it on
    tuning.lane_history = 1 << 20  # bytes of waves that lanes may keep for routes
    # Which tiles, if any
    tuning.tile_side = 12  # cells; thinner grids are mostly padding
    tuning.tile_cells = 400  # the fewest cells
    tuning.bit_timer = 8  # the largest timer for bit tiles
    tuning.wave_step_cost = 4  # sixteenths of a state, for each wave in a step of a bit tile
    tuning.number_step_cost = 24  # sixteenths of a state, for a step of a number tile
    tuning.sparse_grace = 256  # cells of the grid for each state that tiles may fall behind a scalar search
    tuning.probe_cells = 65536  # the most cells for a grid that looks like corridors to skip the tiles
    # Ways to search less
    tuning.peek_cells = 16384  # the least that a search must be about to cover, to look from the exit first
    tuning.peek_share = 4096  # of those cells for each unit of work on that look
    tuning.second_peek_cells = 1 << 20  # the least that those cells count as, once a beam has died
    tuning.walk_cells = 131072  # the least of those cells, to walk along the walls too
    tuning.walk_share = 128  # of those cells for each step of that walk
    tuning.beam_cells = 6144  # that the first beam keeps awake
    tuning.beam_timer_cells = 32  # more for each step of the timer
    tuning.beam_worth = 40  # the most cell steps that a beam may take, for each cell that a search is about to cover
    return tuning
