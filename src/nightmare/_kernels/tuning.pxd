"""Every threshold and cost that `auto` goes by. None of them can change an answer.

`python bench/crossovers.py NAME` times the workloads on either side of that number, at several values of it.
A state is one entry of the scalar search's queue. Work is counted in steps of one tile.
"""

from libc.stdint cimport int64_t

cdef struct Tuning:
    int64_t wave_cost, lane_step_cost, tile_search_cost, tile_cell_cost, detour_side_cost, scalar_cell_cost
    int64_t scalar_search_cost, question_cost, usual_reach, corridor_cells
    int64_t lane_cap, lane_reach, lane_room, lane_history
    int64_t cheap_timer, detour_timer, detour_work, detour_strain, tile_strain, detour_pairs, first_margin
    int64_t widest_margin, glance_way, glance_margin, chunk_lines, untimed_way
    int64_t hop_timer, hop_ends, word_density, narrow_density, wide_density, spare_resets
    int64_t slot_cells, spare_slots, flood_step_cost, straight_hops, spare_steps
    int64_t tile_side, tile_cells
    int64_t round_cost, bit_tile_cost, number_tile_cost, probe_cells
    int64_t allowance, allowance_share, byte_allowance_share
    int64_t lines_ahead, head_start, longest_lead
    int64_t least_beam, beam_way, beam_widening, beam_cells, beam_timer_cells, beam_work, beam_pace, detour_share
    int64_t whole_cells, whole_side, thinnest_drawn
    int64_t first_ceiling, ceiling_rise, ceiling_room


cdef inline Tuning measured_tuning(int vector_bytes) noexcept nogil:
    cdef Tuning tuning
    # Lanes, or one grid at a time
    tuning.wave_cost = 3 if vector_bytes == 64 else 2  # cycles to spread one vector of one wave
    tuning.lane_step_cost = 20  # cycles for a step, beyond its waves
    tuning.tile_search_cost = 6000  # cycles to begin and end a search on tiles
    tuning.tile_cell_cost = max(2, 64 // vector_bytes)  # cycles a cell
    tuning.detour_side_cost = 80  # cycles for each row and column
    tuning.scalar_cell_cost = 12  # cycles a cell
    tuning.scalar_search_cost = 768  # cycles to begin and end a scalar search
    tuning.question_cost = 2  # searches that a route, a map or a smallest timer is worth
    tuning.usual_reach = 50  # steps of a usual way, for each hundred rows and columns
    tuning.corridor_cells = 8  # of a grid of corridors, for each step of its way
    tuning.lane_cap = 3  # cycles a cell that lanes may spend on a grid before they hand it on
    tuning.lane_reach = 2  # steps for each row and column that they may take in any case
    tuning.lane_room = 120  # steps that they must have room to note, for each hundred that are expected
    tuning.lane_history = 1 << 20  # bytes of waves that lanes may keep for routes
    # Detours, or the rest
    tuning.cheap_timer = 12  # up to this, they take a way of any length, and come before hops
    tuning.detour_timer = 48  # above it, the largest timer
    tuning.detour_work = 40000  # and the most for the timer times the way
    tuning.detour_strain = 85  # the most, in hundredths, where lanes, hops or bit tiles would take the grid
    tuning.tile_strain = 115  # the most where other tiles would
    tuning.detour_pairs = 8  # of a start and an exit; the most, since each takes a search
    tuning.first_margin = 110  # hundredths of the detours that are likely
    tuning.widest_margin = 33  # hundredths of the straight way, beyond which it is not widened again
    tuning.glance_way = 200  # the shortest that repays a glance back from the exit
    tuning.glance_margin = 24  # and the least margin of that
    tuning.chunk_lines = 16  # of the next grid, that are fetched for each chunk
    tuning.untimed_way = 8  # the fewest steps that a start must have left, for its timer to be ignored at first
    # Hops, or tiles. A density is the resets in a hundred squares of the timer's side; the threshold is about 300.
    tuning.hop_timer = 6  # the smallest
    tuning.hop_ends = 32  # the most, since each takes a flood
    tuning.word_density = 460  # the most for hops, at timers up to 6
    tuning.narrow_density = 760  # up to 16
    tuning.wide_density = 1100  # and above that
    tuning.spare_resets = 4  # that may be seen beyond those, by chance
    tuning.slot_cells = 4  # the fewest cells read for each slot of a queue
    tuning.spare_slots = 4096  # that it may have beyond those
    tuning.flood_step_cost = 2  # states that take as long as a step of a narrow flood, or as four vectors of a wide one
    tuning.straight_hops = 8  # for each step, the most that a side may settle while its way is quite straight
    tuning.spare_steps = 64  # that it is credited with at the start
    # Which tiles, if any
    tuning.tile_side = 12  # cells; thinner grids are mostly padding
    tuning.tile_cells = 400  # the fewest cells
    # Tiles, or the scalar search
    tuning.round_cost = 8  # states that take as long as a round, beyond its tiles
    tuning.bit_tile_cost = 4  # states for a bit tile in a round
    tuning.number_tile_cost = 4 + 160 // vector_bytes  # states for a number tile in a round
    tuning.probe_cells = 65536  # the most cells for a grid that looks like corridors to skip the tiles
    tuning.allowance = 600  # states that tiles may fall behind the scalar search, before they hand the grid on
    tuning.allowance_share = 256  # cells of the grid for each further state
    tuning.byte_allowance_share = 48  # in its place for byte tiles, which are thin for long in a tree of corridors
    tuning.lines_ahead = 4  # of the next grid, that are fetched for each tile in a round, or eight steps of a flood
    # A beam, or both ends
    tuning.head_start = 16  # steps from the start, before a search from the exits joins in
    tuning.longest_lead = 8  # times as many steps as the other side has taken
    tuning.least_beam = 32  # steps behind its leader that a beam always keeps: the side of the largest tile
    tuning.beam_way = 360  # cells to cover for each step of the straight way, for a beam to be tried
    tuning.beam_widening = 4  # each time that a beam falls short
    tuning.beam_cells = 6144  # that the first beam keeps awake
    tuning.beam_timer_cells = 12  # more for each step of the timer
    tuning.beam_work = 512  # between looks at a beam's progress
    tuning.beam_pace = 56  # the least progress in a hundred steps, for a beam to go on
    tuning.detour_share = 8  # the straight way over the detour that a beam is forgiven
    # A survey's grids made whole, or drawn as they are searched
    tuning.whole_cells = 96 * 96  # the most for whole grids, which lanes can take
    tuning.whole_side = 128  # with no timer, the longest side
    tuning.thinnest_drawn = 32  # a thinner grid fills too little of what is drawn
    # Thresholds
    tuning.first_ceiling = 350  # the density of resets up to which a threshold is first sought
    tuning.ceiling_rise = 40  # hundredths that are added to a ceiling that proved too low
    tuning.ceiling_room = 112  # hundredths of the usual threshold, towards which the ceiling drifts
    return tuning
