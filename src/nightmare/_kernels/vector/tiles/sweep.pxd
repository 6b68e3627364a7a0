"""A sweep of tiles: a front from the starts, which runs until it enters an exit or meets a front from the exits.

A route reversed is a route. So a front that has taken f steps and one from the exits that has taken b make a route
of f + b steps, if they share a cell and the stretch between their last refills is shorter than the timer. A shortest
route shows itself so at every f and b that sum to its length. That sum grows by one at a time, and the test follows
each step, so the first meeting is on a shortest route, whichever side is stepped when.
"""

from libc.stdint cimport UINT32_MAX, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from nightmare._kernels.common cimport (
    ARRIVALS, HANDED_ON, NO_MEMORY, NO_ROUTE, PAST_BOUND, REFILLS, STOPPED, UNBOUNDED, UNDECIDED, Grid, Point, Points,
    Trip, Watch, colour_of, fetch_ahead, full_timer, has_few_exits, have_one_colour, is_sound, must_stop, nearest_exit,
    rarely, require, reversed_trip, straight_way, take_colour,
)
from nightmare._kernels.memory cimport SPARE_BYTES, release, reserve, reserve_scattered
from nightmare._kernels.names cimport BIT_TILES, BYTE_TILES, SHORT_TILES
from nightmare._kernels.tiles.state cimport Front, Offsets, Sweep, Tile, Tiles, colour_now, largest_timer, steps_taken
from nightmare._kernels.vector.simd cimport Vector
from nightmare._kernels.vector.tiles.bit_tiles cimport bit_record_planes, bit_refilled_at, first_shared_bit
from nightmare._kernels.vector.tiles.fronts cimport (
    load_tile, place_exits, place_starts, regroup, step_bit_front, step_byte_front, step_short_front,
)
from nightmare._kernels.vector.tiles.layout cimport (
    ACTIVE, COUNTED_ROUNDS, ROUND, as_seen, cell_index, cell_of, plane_bytes, plane_of, tile_cols, tile_holding,
    tile_rows,
)
from nightmare._kernels.vector.tiles.number_tiles cimport meet_number_tiles, number_refilled_at
from nightmare._kernels.vector.tiles.stamps cimport clear_stamps, renew_stamps, write_map, write_tile


cdef inline bint prepare_tiles(Tiles* tiles, const Trip* trip, int fronts, int kind) noexcept nogil:
    """Tidy up after the last sweep, and lay out the memory for this one; False if there is not enough."""
    cdef int64_t rows = trip.grid.rows, cols = trip.grid.cols, height = tile_rows(kind), width = tile_cols(kind)
    cdef int64_t down = (rows + height - 1) // height, entry_bytes = sizeof(Offsets) + sizeof(uint16_t)
    cdef Py_ssize_t index
    for index in range(tiles.loaded_count):
        tiles.offsets[tiles.loaded[index]], tiles.flags[tiles.loaded[index]] = Offsets(0, 0), 0
    tiles.loaded_count = 0
    tiles.kernel, tiles.pitch = kind, (3 * height + cols) // width + 4
    tiles.layer_size = (down + 3) * tiles.pitch + rows // width + 8
    tiles.most = down * ((height + cols) // width + 2) + 1
    if kind == BIT_TILES:
        tiles.record_bytes = bit_record_planes(trip.notes) * plane_bytes(kind)
    else:
        tiles.record_bytes = (4 if trip.notes == REFILLS else 2) * plane_bytes(kind)
    cdef uint64_t most = <uint64_t>fronts * tiles.most, stamp_bytes = height * width if trip.notes == ARRIVALS else 0
    if not (
        most * tiles.record_bytes // 8 <= UINT32_MAX
        and reserve_scattered(&tiles.directory, fronts * entry_bytes * tiles.layer_size)
        and reserve(&tiles.records, most * tiles.record_bytes, True)
        and reserve(&tiles.stamps, most * stamp_bytes, True)
        and reserve(&tiles.lists, most * (sizeof(uint32_t) + 2 * sizeof(Tile) + sizeof(int64_t)), False)
    ):
        return False
    tiles.offsets = <Offsets*>tiles.directory.data
    tiles.flags = <uint16_t*>(tiles.offsets + tiles.directory.size // entry_bytes)
    tiles.stamp_ends = <int64_t*>tiles.lists.data
    tiles.awake_lists = <Tile*>(tiles.stamp_ends + most)
    tiles.loaded = <uint32_t*>(tiles.awake_lists + 2 * most)
    memset(tiles.records.data, 0, tiles.record_bytes)
    return True


cdef inline Point aim_of(const Trip* trip) noexcept nogil:
    return trip.exits.at[nearest_exit(trip)] if trip.exits.count else trip.starts.at[0]


cdef inline void add_front(Sweep* sweep, const Trip* trip, Tiles* tiles) noexcept nogil:
    """It has no tiles until it is first stepped."""
    cdef Front* front = &sweep.fronts[sweep.front_count]
    front.trip, front.tiles = trip[0], tiles
    front.start, front.aim = as_seen(tiles, &trip.grid, trip.starts.at[0]), as_seen(tiles, &trip.grid, aim_of(trip))
    front.layer = sweep.front_count * tiles.layer_size
    front.awake = tiles.awake_lists + 2 * sweep.front_count * tiles.most
    front.spare = front.awake + tiles.most
    front.bound, front.beam = sweep.bound, sweep.beam
    front.least_beam = sweep.tuning.least_beam
    front.count = front.step = front.activity = 0
    front.beam_edge = front.least_skipped = UNBOUNDED
    front.load_tile, front.write_tile = load_tile, write_tile
    if sweep.kernel == BIT_TILES:
        front.take_step = step_bit_front
    elif sweep.kernel == BYTE_TILES:
        front.take_step = step_byte_front
    else:
        front.take_step = step_short_front
    sweep.front_count += 1


cdef inline int begin_sweep(Sweep* sweep, const Trip* trip, Tiles* tiles) noexcept nogil:
    """Get ready to search. Give 0 or NO_MEMORY."""
    cdef Point start = trip.starts.at[0], aim = aim_of(trip)
    cdef Points exits = Points(trip.exits.at, trip.exits.count if sweep.from_both_ends else 0)
    cdef Trip backwards
    cdef int fronts = 1
    require(is_sound(trip) and have_one_colour(trip.starts) and (not exits.count or has_few_exits(trip)))
    require(2 <= full_timer(trip.timer) <= largest_timer(sweep.kernel))
    require(sweep.kernel != BIT_TILES or trip.notes != ARRIVALS)
    if exits.count:
        fronts = 2 if colour_of(exits.at[0]) == colour_of(exits.at[exits.count - 1]) else 3
    if not prepare_tiles(tiles, trip, fronts, sweep.kernel):
        return NO_MEMORY
    tiles.mirrored = (aim.row < start.row) != (aim.col < start.col)
    sweep.front_count = sweep.work = sweep.cost = sweep.scalar_cost = sweep.met = 0
    add_front(sweep, trip, tiles)
    while sweep.front_count < fronts:
        backwards = reversed_trip(trip, take_colour(&exits))
        add_front(sweep, &backwards, tiles)
    if trip.notes == ARRIVALS:
        clear_stamps(&sweep.fronts[0], 0, sweep.kernel)
    return 0


cdef inline bint is_near(const Front* front, const Front* other) noexcept nogil:
    """Whether a front has any tile awake in which one that rests is active."""
    cdef const uint16_t* twins = front.tiles.flags + (other.layer - front.layer)
    cdef unsigned flags = 0
    cdef Py_ssize_t index
    for index in range(front.count):
        flags |= twins[front.awake[index].id]
    return flags & ACTIVE


cdef inline bint meets(Front* front, const Front* other, int kind) noexcept nogil:
    """Whether a front that has just stepped makes a route with one that rests. If so, note where."""
    cdef Py_ssize_t index, cell, tile_id, twin
    cdef int colour = colour_now(front)
    cdef const Vector* ours
    cdef const Vector* theirs
    if colour != colour_now(other):
        return False
    for index in range(front.count):
        tile_id = front.awake[index].id
        twin = tile_id - front.layer + other.layer
        if not front.tiles.flags[twin] & ACTIVE:
            continue
        ours, theirs = plane_of(front, tile_id, colour, kind), plane_of(other, twin, colour, kind)
        if kind == BIT_TILES:
            cell = first_shared_bit(ours, theirs)
        else:
            cell = meet_number_tiles(ours, theirs, full_timer(front.trip.timer) - 1, kind)
        if cell >= 0:
            front.arrival = cell_of(front.awake + index, cell, colour, kind)
            return True
    return False


cdef inline int64_t arrive(Sweep* sweep, const Front* front, int met) noexcept nogil:
    sweep.arrival, sweep.met = as_seen(front.tiles, &front.trip.grid, front.arrival), met
    return steps_taken(sweep)


cdef inline bint is_turn_of_exits(const Sweep* sweep) noexcept nogil:
    """The side with fewer tiles awake goes next, which takes a fifth less work than turn and turn about.

    But neither is left far behind, since it may be about to die out, or to show that tiles are worth their cost.
    """
    cdef const Front* fronts = &sweep.fronts[0]
    if sweep.front_count == 1 or fronts[0].step < max(1, sweep.tuning.head_start):
        return False
    if sweep.tuning.longest_lead * min(fronts[0].step, fronts[1].step) < max(fronts[0].step, fronts[1].step):
        return fronts[1].step < fronts[0].step
    cdef Py_ssize_t count = fronts[1].count + (fronts[2].count if sweep.front_count > 2 else 0)
    return count < fronts[0].count or (count == fronts[0].count and fronts[1].step < fronts[0].step)


cdef inline int64_t run_round(Sweep* sweep, int first, int last, bint may_meet, int kind) noexcept nogil:
    """Step the fronts of one side, `first` to `last` - 1. Give the steps of a route, PAST_BOUND or UNDECIDED."""
    cdef int steps = min(<int64_t>ROUND, sweep.bound - steps_taken(sweep)), index, own, back
    cdef Front* fronts = sweep.fronts
    for index in range(steps):
        for own in range(first, last):
            if fronts[own].take_step(&fronts[own], index == ROUND - 1):
                sweep.front_count = 1  # the exits' steps are no part of this route
                return arrive(sweep, &fronts[own], 0)
        if not may_meet:
            continue
        for back in range(1, sweep.front_count):
            own = back if first else 0
            if meets(&fronts[own], &fronts[back - own], kind):
                return arrive(sweep, &fronts[own], back)
    return UNDECIDED if steps == ROUND else PAST_BOUND


cdef inline int place_ends(Sweep* sweep, int index, Watch* watch, int kind) noexcept nogil:
    """As `place_starts`. Only the first front stops at its exits."""
    cdef Front* front = &sweep.fronts[index]
    if index == 0 and not front.trip.marked and place_exits(front, watch, kind):
        return STOPPED
    cdef int outcome = place_starts(front, watch, kind)
    return arrive(sweep, front, 0) if outcome == 0 else outcome


cdef inline int64_t ready_front(Sweep* sweep, int index, int kind) noexcept nogil:
    """Settle which of a front's tiles are awake for the next round, and give how many."""
    cdef Front* front = &sweep.fronts[index]
    sweep.scalar_cost += ROUND * COUNTED_ROUNDS * front.activity
    front.activity = 0
    regroup(front, kind)
    if kind != BIT_TILES and front.trip.notes == ARRIVALS:
        renew_stamps(front, kind)
    return front.count


cdef inline int64_t run_fronts(Sweep* sweep, Watch* watch, int kind) noexcept nogil:
    cdef int64_t straight = straight_way(&sweep.fronts[0].trip), outcome, awake, least_skipped
    cdef Front* fronts = sweep.fronts
    cdef int first, last, index
    cdef bint may_meet
    while sweep.work < sweep.pause:
        if sweep.cost - sweep.scalar_cost > sweep.allowance:
            return HANDED_ON
        first, last, awake, may_meet = 0, 1, 0, False
        if is_turn_of_exits(sweep):
            first, last = 1, sweep.front_count
        for index in range(first, last):
            if rarely(not fronts[index].step) and (outcome := place_ends(sweep, index, watch, kind)) != UNDECIDED:
                return outcome
            awake += ready_front(sweep, index, kind)
        if not awake:
            least_skipped = min(fronts[first].least_skipped, fronts[last - 1].least_skipped)
            return NO_ROUTE if least_skipped == UNBOUNDED else PAST_BOUND
        if must_stop(watch, 8 * ROUND * awake):
            return STOPPED
        fetch_ahead(watch, sweep.tuning.lines_ahead * awake)
        sweep.work += ROUND * awake
        sweep.cost += sweep.tuning.round_cost + sweep.tile_cost * awake
        if steps_taken(sweep) + ROUND >= straight:
            for index in range(1, sweep.front_count):
                may_meet |= is_near(&fronts[index], &fronts[0]) if first else is_near(&fronts[0], &fronts[index])
        outcome = run_round(sweep, first, last, may_meet, kind)
        if outcome != UNDECIDED:
            return outcome
    return UNDECIDED


cdef inline int64_t run_kind(Sweep* sweep, Watch* watch, int kind) noexcept nogil:
    cdef int64_t outcome = run_fronts(sweep, watch, kind)
    cdef Front* front = &sweep.fronts[0]
    if kind == BIT_TILES or front.trip.notes != ARRIVALS:
        return outcome
    if outcome != NO_ROUTE and not (outcome == PAST_BOUND and front.trip.map.is_bounded):
        return outcome
    if front.tiles.records.size > SPARE_BYTES:  # so that the records and the map are not held at once
        release(&front.tiles.records)
    return write_map(front, watch, kind) or NO_ROUTE


cdef inline int64_t run_sweep(Sweep* sweep, Watch* watch) noexcept nogil:
    """Give the steps of a route, or another outcome. After UNDECIDED it can be run again, and goes on.

    With a beam, there may be a shorter route if the steps are above the front's `least_skipped`.
    """
    if sweep.kernel == BIT_TILES:
        return run_kind(sweep, watch, BIT_TILES)
    if sweep.kernel == BYTE_TILES:
        return run_kind(sweep, watch, BYTE_TILES)
    return run_kind(sweep, watch, SHORT_TILES)


cdef inline bint tile_refilled_at(
    const Tiles* tiles, const Grid* grid, int front, Point point, int64_t step
) noexcept nogil:
    """Whether a front of the last sweep, which noted REFILLS, first reached this reset at this step."""
    cdef int kind = tiles.kernel
    point = as_seen(tiles, grid, point)
    cdef size_t word = tiles.offsets[tile_holding(tiles, front * tiles.layer_size, point, kind).id].record
    cdef const Vector* record = <const Vector*>(<const uint64_t*>tiles.records.data + word)
    if kind == BIT_TILES:
        return bit_refilled_at(record, cell_index(point, BIT_TILES), step)
    return number_refilled_at(record, cell_index(point, kind), step, kind)
