"""Routes and distance maps out of the lanes, for word lanes and row lanes alike.

For routes, the waves of every step are kept, a frame to a step. The wave that was filled at step t stays in slot
(t - 1) % waves as it ages. For maps, each word has 8 planes of stamps for each colour: its open cells, and a count
of the steps onto that colour for which each stayed unseen. The count is in Gray code, so a step changes one plane.
"""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t

from nightmare._kernels.common cimport (
    DISTANCES, NO_MEMORY, RESET, ROUTE, ROW_CELLS, Job, Point, Stack, ahead, full_timer, lowest_bit, prefetch,
)
from nightmare._kernels.maps cimport distance_t
from nightmare._kernels.routes.trail cimport REFILLED, Track, Trail, add_track
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, Vector, bytes_fill, numbers_equal, numbers_fill, numbers_sub, transpose_shorts, v_and, v_andnot,
    v_xor,
)

cdef struct LaneNotes:
    # A cell is bit (places[row + 1] + col) // 2 of a lane's wave, counted through whole vectors.
    int32_t places[ROW_CELLS + 2]
    Py_ssize_t words, waves, depth  # vectors in a wave, waves in a frame, and frames before they are reused
    Vector* frames
    Vector* unseen  # for each colour, then each word
    Vector* stamps
    Py_ssize_t spare  # as in a Timer
    uint32_t* offsets  # of each cell's stamp in lane 0, once they are bytes


cdef inline size_t notes_size(const Stack* stack, const Job* job, int64_t cap, LaneNotes* notes) noexcept nogil:
    """The bytes for `lay_out_notes`, once `words` is set."""
    notes.waves, notes.depth = full_timer(job.timer) - 1, cap + 3 if job.question == ROUTE else 1
    cdef size_t size = (2 + notes.depth * notes.waves * notes.words) * VECTOR_BYTES
    if job.question == DISTANCES:
        size += 18 * notes.words * VECTOR_BYTES + stack.rows * stack.cols * sizeof(uint32_t)
    return size


cdef inline void lay_out_notes(const Stack* stack, const Job* job, Vector* memory, LaneNotes* notes) noexcept nogil:
    """`places` is set for the grid's rows. The frames have a vector to spare on each side, for looks off its edge."""
    cdef Py_ssize_t row, col
    cdef uint32_t bit, vector_bits = 8 * VECTOR_BYTES
    notes.places[0] = notes.places[stack.rows + 1] = 0
    notes.frames = memory + 1
    if job.question != DISTANCES:
        return
    notes.spare = job.timer.spare
    notes.unseen = notes.frames + notes.waves * notes.words + 1
    notes.stamps = notes.unseen + 2 * notes.words
    notes.offsets = <uint32_t*>(notes.stamps + 16 * notes.words)
    for row in range(stack.rows):
        for col in range(stack.cols):
            bit = (notes.places[row + 1] + col) >> 1
            notes.offsets[row * stack.cols + col] = (
                (bit // vector_bits * 16 + bit % 16) * VECTOR_BYTES + bit % vector_bits // 16 * 2 + (row + col & 1)
            )


cdef inline unsigned holds(const uint8_t* wave, int32_t place) noexcept nogil:
    return wave[place >> 4] >> (place >> 1 & 7) & 1


cdef inline int trace_lane(
    const Stack* stack, const LaneNotes* notes, Py_ssize_t grid, Py_ssize_t lane_offset, Point point, int64_t step,
    int64_t steps, Trail* trail,
) noexcept nogil:
    """Add the route that entered `point` at `step`, after `steps` of its own. Give 0 or NO_MEMORY.

    A walker that is in a wave came from the same wave a step before. So did one that has just refilled, since the
    newest wave takes the slot of the oldest.
    """
    cdef uint8_t* moves = add_track(trail, grid, point, steps)
    cdef const uint8_t* cells = stack.cells + grid * stack.rows * stack.cols
    cdef const int32_t* places = notes.places + 1
    cdef Py_ssize_t wave_bytes = notes.words * VECTOR_BYTES, frame_bytes = notes.waves * wave_bytes
    cdef Py_ssize_t newest = <uint32_t>(step - 1) % <uint32_t>notes.waves * wave_bytes, slot = newest
    cdef const uint8_t* first_frame = <const uint8_t*>notes.frames + lane_offset
    cdef const uint8_t* frame = first_frame + <uint32_t>step % <uint32_t>notes.depth * frame_bytes
    cdef int32_t place
    cdef unsigned ways
    cdef int back
    if not moves:
        return NO_MEMORY
    while steps:
        place = places[point.row] + point.col
        slot = newest if holds(frame + newest, place) else slot
        frame += (notes.depth - 1) * frame_bytes if frame == first_frame else -frame_bytes
        newest = (newest or frame_bytes) - wave_bytes
        ways = (
            holds(frame + slot, places[point.row - 1] + point.col) & (point.row > 0)
            | (holds(frame + slot, place + 1) & (point.col + 1 < stack.cols)) << 1
            | (holds(frame + slot, places[point.row + 1] + point.col) & (point.row + 1 < stack.rows)) << 2
            | 8  # left is the only way that remains
        )
        back = lowest_bit(ways)
        moves[steps] = back ^ 2 | REFILLED * (cells[point.row * stack.cols + point.col] == RESET)
        point, steps = ahead(point, back), steps - 1
    moves[0] = 0
    (<Track*>moves - 1).row, (<Track*>moves - 1).col = point.row, point.col
    return 0


cdef inline void begin_stamps(const LaneNotes* notes, Py_ssize_t word, int colour, Vector passable) noexcept nogil:
    cdef int plane
    notes.unseen[colour * notes.words + word] = passable
    for plane in range(8):
        notes.stamps[16 * word + 8 * colour + plane] = bytes_fill(0) if plane else passable


cdef inline void stamp_lanes(
    const LaneNotes* notes, const Vector* entered, Py_ssize_t words, int64_t step
) noexcept nogil:
    """Call this once for each step, from 0."""
    cdef Vector* unseen = notes.unseen + (step & 1) * words
    cdef Vector* flipped = notes.stamps + 8 * (step & 1) + 1 + lowest_bit(step // 2 + 1)
    cdef Py_ssize_t word
    for word in range(words):
        unseen[word] = v_andnot(unseen[word], entered[word])
        flipped[16 * word] = v_xor(flipped[16 * word], unseen[word])


cdef inline void stamps_to_bytes(const LaneNotes* notes, Vector late) noexcept nogil:
    """Leave distance + 1 in a byte for each cell. `late` has all ones in the lanes that began at step 1."""
    cdef Vector shortfall = numbers_sub(numbers_fill(0xFF00, 2), late, 1)  # less the colour, plus the delay
    cdef Vector seen, binary
    cdef Vector* stamps
    cdef Py_ssize_t word, colour, at
    for word in range(notes.words):
        for colour in range(2):
            stamps, binary = notes.stamps + 16 * word + 8 * colour, bytes_fill(0)
            stamps[0] = seen = v_xor(stamps[0], notes.unseen[colour * notes.words + word])
            for at in range(7, 0, -1):
                binary = v_xor(binary, stamps[at])
                stamps[at] = v_and(binary, seen)
        stamps = notes.stamps + 16 * word
        transpose_shorts(stamps)
        for at in range(16):
            stamps[at] = numbers_sub(stamps[at], v_andnot(shortfall, numbers_equal(stamps[at], bytes_fill(0), 1)), 1)


cdef inline void copy_distances(
    const uint8_t* stamps, const uint32_t* offsets, Py_ssize_t cells, bint is_second, distance_t* map
) noexcept nogil:
    cdef Py_ssize_t at = 0, next
    if is_second:
        for at in range(cells):
            map[at] = min(map[at], <distance_t>(<int64_t>stamps[offsets[at]] - 1))
        return
    while at + 8 <= cells:  # in eights, which compilers unroll and leave scalar; their gathers are slower
        prefetch(map + at, 1024)
        for next in range(8):
            map[at + next] = <distance_t>(<int64_t>stamps[offsets[at + next]] - 1)
        at += 8
    for next in range(at, cells):
        map[next] = <distance_t>(<int64_t>stamps[offsets[next]] - 1)


cdef inline void write_lane_map(
    const Stack* stack, const Job* job, const LaneNotes* notes, Py_ssize_t grid, Py_ssize_t lane_offset, bint is_second
) noexcept nogil:
    """A grid with exits of both colours has a second search, which only lowers its map."""
    cdef Py_ssize_t cells = stack.rows * stack.cols
    cdef const uint8_t* stamps = <const uint8_t*>notes.stamps + lane_offset
    if job.map_width == 8:
        copy_distances(stamps, notes.offsets, cells, is_second, <uint64_t*>job.maps + grid * cells)
    elif job.map_width == 4:
        copy_distances(stamps, notes.offsets, cells, is_second, <uint32_t*>job.maps + grid * cells)
    elif job.map_width == 2:
        copy_distances(stamps, notes.offsets, cells, is_second, <uint16_t*>job.maps + grid * cells)
    else:
        copy_distances(stamps, notes.offsets, cells, is_second, job.maps + grid * cells)


cdef inline void note_lane_map(
    const Stack* stack, const Job* job, const LaneNotes* notes, Py_ssize_t grid, Py_ssize_t lane_offset,
    int64_t outcome, bint is_second,
) noexcept nogil:
    """`outcome` is NO_ROUTE for a search that has ended, and UNDECIDED for one that must be done another way."""
    job.answers[grid] = min(job.answers[grid], outcome) if is_second else outcome
    write_lane_map(stack, job, notes, grid, lane_offset, is_second)
