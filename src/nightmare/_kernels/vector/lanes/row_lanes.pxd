"""Row lanes: the search of word_lanes.pxd, for grids that need several words.

A row of one colour takes half its width in bits. With K words to a board, word j holds rows
j, j + K, j + 2K ... side by side, so the rows above and below are simply words j - 1 and j + 1;
only the first and last word need a shift. K is even, so the rows of a word all have their
current colour on the same columns, and one shift finds their second side neighbour.

The waves form a ring: each spreads in place, and the oldest is overwritten by the newest.
A lane takes the next grid as soon as its own is done, so a slow grid holds up no other.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from nightmare._kernels.common cimport (
    DISTANCES, NO_MEMORY, NO_ROUTE, NO_TIMER, ROUTE, ROW_CELLS, UNDECIDED, WAVE_TIMER, Job, Point, Stack, Timer,
    first_timer, full_timer, is_steps, low_bits, lowest_bit, prefetch, require,
)
from nightmare._kernels.memory cimport Buffer, reserve
from nightmare._kernels.routes.trail cimport Trail
from nightmare._kernels.vector.lanes.notes cimport (
    LaneNotes, begin_stamps, lay_out_notes, note_lane_map, notes_size, stamp_lanes, stamps_to_bytes, trace_lane,
)
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, Shift, Vector, cell_planes, lanes_are_zero, lanes_double, lanes_fill, lanes_halve, lanes_left,
    lanes_right, lanes_set, lanes_shift, v_and, v_andnot, v_or, v_or3, v_or_and, v_xor,
)

cdef enum:
    LANES = VECTOR_BYTES >> 3

cdef struct RowLayout:
    int words, fields, field_bits
    Vector not_first, not_last  # all but the first, and the last, bit of each row
    Vector* waves  # the current frame
    Vector* entered  # for maps; a wave of zeros follows it
    Vector* sources[2]  # for maps and crossings, by colour: the starts, or the exits
    Vector* open[2]  # by colour; exits are not open, since the search ends on them
    Vector* special[2]  # resets that have not fired, where open; exits elsewhere
    uint64_t* real[2]  # by column parity, for each word: the bits that stand for cells
    LaneNotes notes
    uint8_t* staged  # the cells of one grid in the order of the bits
    uint8_t* padded  # a copy of a grid that lies too near the end of its buffer

cdef struct Lane:
    Py_ssize_t grid
    int64_t began
    int start_word
    uint64_t start_bit


cdef inline bint plan_rows(
    const Stack* stack, const Job* job, int64_t cap, Buffer* scratch, RowLayout* layout
) noexcept nogil:
    cdef int bits = (stack.cols + 1) // 2, words, field, row, side
    cdef uint64_t firsts = 0
    layout.field_bits = bits
    layout.fields = 64 // bits
    layout.words = layout.notes.words = words = ((stack.rows + layout.fields - 1) // layout.fields + 1) & ~1
    cdef size_t size = 8 * words * VECTOR_BYTES + (words + 1) * 128 + words * 16
    cdef size_t notes_at = (size + stack.rows * stack.cols + 127) & -64
    if not reserve(scratch, notes_at + notes_size(stack, job, cap, &layout.notes), False):
        return False
    memset(scratch.data, 0, size)
    layout.entered = <Vector*>scratch.data + 4 * words
    layout.staged = scratch.data + 8 * words * VECTOR_BYTES
    layout.padded = scratch.data + size
    for side in range(2):
        layout.open[side] = <Vector*>scratch.data + side * words
        layout.special[side] = <Vector*>scratch.data + (2 + side) * words
        layout.sources[side] = <Vector*>scratch.data + (6 + side) * words
        layout.real[side] = <uint64_t*>(layout.staged + (words + 1) * 128) + side * words
        for field in range(layout.fields):
            firsts |= <uint64_t>1 << field * bits
            for row in range(field * words, min((field + 1) * words, stack.rows)):
                layout.real[side][row - field * words] |= low_bits((stack.cols + 1 - side) // 2) << field * bits
                layout.notes.places[row + 1] = 2 * ((row - field * words) * 8 * VECTOR_BYTES + field * bits)
    layout.not_first = lanes_fill(~firsts, 8)
    layout.not_last = lanes_fill(~(firsts << (bits - 1)), 8)
    lay_out_notes(stack, job, <Vector*>(scratch.data + notes_at), &layout.notes)
    layout.waves = <Vector*>memset(layout.notes.frames, 0, layout.notes.waves * words * VECTOR_BYTES)
    return True


cdef inline uint64_t* lane_of(Vector* vector, int lane) noexcept nogil:
    return <uint64_t*>vector + lane


cdef inline void stage_rows(const Stack* stack, const RowLayout* layout, Py_ssize_t grid) noexcept nogil:
    cdef Py_ssize_t rows = stack.rows, cols = stack.cols, words = layout.words, pitch = 2 * layout.field_bits
    cdef Py_ssize_t word, row
    cdef const uint8_t* cells = stack.cells + grid * rows * cols
    cdef uint8_t* target
    if stack.end - cells < rows * cols + 64:
        cells = <uint8_t*>memcpy(layout.padded, cells, rows * cols)
    for word in range(words):
        target = layout.staged + 128 * word
        row = word
        while row < rows:
            # Copies of fixed size overrun the row; the next row overwrites the excess, or `real` masks it.
            if cols <= 16:
                memcpy(target, cells + row * cols, 16)
            elif cols <= 32:
                memcpy(target, cells + row * cols, 32)
            else:
                memcpy(target, cells + row * cols, 64)
                if cols > 64:
                    memcpy(target + 64, cells + row * cols + 64, 64)
            prefetch(cells, (rows + row) * cols)
            target += pitch
            row += words


cdef inline uint64_t joined(const uint32_t* low, const uint32_t* high, int plane) noexcept nogil:
    return low[plane] | <uint64_t>high[plane] << 32


cdef inline int load_lane(const RowLayout* layout, const Job* job, int index, Lane* lane) noexcept nogil:
    """Put the staged grid in a lane. Give its start's colour (0 if it needs none), or -1 if it is invalid."""
    cdef uint32_t low[6]
    cdef uint32_t high[6]
    cdef uint64_t ones, twos, fours, start, exits, resets, passable, faults = 0
    cdef int words = layout.words, word, parity, colour, start_colour = 0 if job.from_exits or job.is_crossing else -1
    for word in range(words):
        cell_planes(layout.staged + 128 * word, low, 4)
        cell_planes(layout.staged + 128 * word + 64, high, 4)
        for parity in range(2):
            ones = joined(low, high, parity) & layout.real[parity][word]
            twos = joined(low, high, 2 + parity) & layout.real[parity][word]
            fours = joined(low, high, 4 + parity) & layout.real[parity][word]
            faults |= fours & (ones | twos)
            colour = (word + parity) & 1
            exits = ones & twos if job.question != DISTANCES else 0
            passable = (ones | twos | fours) ^ exits
            lane_of(layout.open[colour] + word, index)[0] = passable
            resets = passable if job.timer.full == NO_TIMER else fours
            lane_of(layout.special[colour] + word, index)[0] = exits | resets
            start = twos & ~ones
            if job.question == DISTANCES or job.is_crossing:
                lane_of(layout.sources[colour] + word, index)[0] = ones & twos if job.from_exits else start
            if job.is_crossing:
                start_colour |= colour if start else 0
            elif start and not job.from_exits:
                faults |= start & (start - 1) | (start_colour >= 0)
                start_colour, lane.start_word, lane.start_bit = colour, word, start
    for word in range(layout.notes.waves * words):
        lane_of(layout.waves + word, index)[0] = 0
    return -1 if faults else start_colour


cdef inline Vector spread_row(
    Vector above, Vector row, Vector below, bint odd_columns, Vector not_first, Vector not_last
) noexcept nogil:
    if odd_columns:
        return v_or_and(v_or3(above, row, below), lanes_halve(row, 8), not_last)
    return v_or_and(v_or3(above, row, below), lanes_double(row, 8), not_first)


cdef inline Vector spread_wave(
    const RowLayout* layout, const Vector* wave, Vector* target, const Vector* refilled, bint is_oldest, int colour,
    Vector* alive,
) noexcept nogil:
    """Spread a wave onto `colour`. The oldest becomes the resets and exits entered, and gives the exits."""
    cdef Vector* passable = layout.open[colour]
    cdef Vector* special = layout.special[colour]
    cdef Vector not_first = layout.not_first, not_last = layout.not_last
    cdef Shift rest = lanes_shift(layout.field_bits - 1, 8)  # in two shifts, since a row may fill the lane
    cdef Py_ssize_t words = layout.words, pair, word, side
    cdef Vector row = wave[0], below, near, hit, exits = lanes_fill(0, 8), seen = exits
    cdef Vector above = lanes_left(lanes_double(wave[words - 1], 8), rest, 8)
    cdef Vector wrapped = lanes_right(lanes_halve(row, 8), rest, 8)
    for pair in range(0, words, 2):
        for side in range(2):
            word = pair + side
            below = wave[word + 1] if side == 0 or word + 1 < words else wrapped
            near = spread_row(above, row, below, (side + colour) & 1, not_first, not_last)
            if is_oldest:
                hit = v_and(near, special[word])
                special[word] = v_xor(special[word], hit)
                exits = v_or(exits, v_andnot(hit, passable[word]))
                target[word] = hit
                seen = v_or(seen, row)
            else:
                target[word] = v_or_and(refilled[word], near, passable[word])
            above, row = row, below
    if is_oldest:
        alive[0] = seen
    return exits


cdef inline unsigned step_rows(
    const RowLayout* layout, Vector* frame, int oldest, int colour, unsigned* alive
) noexcept nogil:
    """Take one step, into `frame`. Give the lanes that entered an exit, and note those that still had a wave."""
    cdef Py_ssize_t words = layout.words, wave
    cdef Vector* refilled = frame + oldest * words
    cdef Vector seen
    cdef Vector exits = spread_wave(layout, layout.waves + oldest * words, refilled, NULL, True, colour, &seen)
    for wave in range(layout.notes.waves):
        if wave != oldest:
            spread_wave(layout, layout.waves + wave * words, frame + wave * words, refilled, False, colour, NULL)
    alive[0] = lanes_set(seen)
    return lanes_set(exits)


cdef inline void put_start(
    const RowLayout* layout, Timer timer, int oldest, int index, const Lane* lane
) noexcept nogil:
    """A start with part of the timer is a refill that happened earlier, so it is in the oldest waves alone."""
    cdef int _
    for _ in range(first_timer(timer) - 1):
        lane_of(layout.waves + oldest * layout.words + lane.start_word, index)[0] = lane.start_bit
        oldest = oldest + 1 if oldest + 1 < layout.notes.waves else 0


cdef inline void put_edge(const RowLayout* layout, int colour, int index) noexcept nogil:
    """The starts of a crossing have a full timer, so they are in every wave."""
    cdef int words = layout.words, wave, word
    for wave in range(layout.notes.waves):
        for word in range(words):
            lane_of(layout.waves + wave * words + word, index)[0] = lane_of(layout.sources[colour] + word, index)[0]


cdef inline Point exit_entered(const RowLayout* layout, int newest, int colour, int index) noexcept nogil:
    cdef uint64_t exits = 0
    cdef int word = -1
    while not exits:
        word += 1
        exits = lane_of(layout.waves + newest * layout.words + word, index)[0]
        exits &= ~lane_of(layout.open[colour] + word, index)[0]
    cdef int row = lowest_bit(exits) // layout.field_bits * layout.words + word
    return Point(row, lowest_bit(exits) % layout.field_bits * 2 + (row + colour & 1))


cdef inline int search_rows(
    const Stack* stack, const Job* job, int64_t cap, RowLayout* layout, Trail* trail
) noexcept nogil:
    cdef Lane lanes[LANES]
    cdef unsigned idle = (1 << LANES) - 1, running = 0, escaped, alive, done
    cdef unsigned waiting[2]  # loaded lanes, by the colour on which they will begin
    cdef Py_ssize_t taken = 0, frame_size = layout.notes.waves * layout.words
    cdef int64_t step = 0, steps, deadline = cap
    cdef int oldest = 0, index, colour
    cdef Vector* frame
    waiting[0] = waiting[1] = 0
    stage_rows(stack, layout, 0)

    while True:
        while idle and taken < stack.count:
            index = lowest_bit(idle)
            colour = load_lane(layout, job, index, &lanes[index])
            job.answers[taken] = UNDECIDED
            lanes[index].grid = taken
            taken += 1
            if taken < stack.count:  # ahead of time: reading bytes just after they are written stalls
                stage_rows(stack, layout, taken)
            if colour >= 0:
                idle ^= 1 << index
                waiting[colour] |= 1 << index
        if idle == (1 << LANES) - 1:
            return 0
        while waiting[step & 1]:
            index = lowest_bit(waiting[step & 1])
            waiting[step & 1] ^= 1 << index
            running |= 1 << index
            lanes[index].began = step
            if job.is_crossing:
                put_edge(layout, step & 1, index)
            else:
                put_start(layout, job.timer, oldest, index, &lanes[index])

        step, frame = step + 1, layout.waves + frame_size
        if frame == layout.notes.frames + layout.notes.depth * frame_size:
            frame = layout.notes.frames
        if step & 1:  # two calls, so that each is compiled for a constant colour
            escaped = step_rows(layout, frame, oldest, 1, &alive)
        else:
            escaped = step_rows(layout, frame, oldest, 0, &alive)
        layout.waves = frame

        done = running & (escaped | ~alive)
        running ^= done
        idle |= done
        while done:
            index = lowest_bit(done)
            done &= done - 1
            steps = job.answers[lanes[index].grid] = step - lanes[index].began if escaped >> index & 1 else NO_ROUTE
            if job.question == ROUTE and is_steps(steps) and trace_lane(
                stack, &layout.notes, lanes[index].grid, 8 * index, exit_entered(layout, oldest, step & 1, index), step,
                steps, trail
            ):
                return NO_MEMORY
        oldest = oldest + 1 if oldest + 1 < layout.notes.waves else 0
        if step == deadline:
            deadline = step + cap
            for index in range(LANES):
                if running >> index & 1 and step - lanes[index].began == cap:
                    running ^= 1 << index
                    idle |= 1 << index
                elif running >> index & 1:
                    deadline = min(deadline, lanes[index].began + cap)


cdef inline unsigned step_for_map(const RowLayout* layout, int oldest, int colour) noexcept nogil:
    """Take a step, and fill `entered`. Give the lanes that still had a wave."""
    cdef Py_ssize_t words = layout.words, spare = layout.notes.spare
    cdef unsigned alive
    if not spare:
        spread_wave(layout, layout.waves + oldest * words, layout.entered, layout.entered + words, False, colour, NULL)
    step_rows(layout, layout.waves, oldest, colour, &alive)
    if spare:
        memcpy(layout.entered, layout.waves + (oldest + spare) % layout.notes.waves * words, words * VECTOR_BYTES)
    return alive


cdef inline Vector lacks_sources(const RowLayout* layout, int colour) noexcept nogil:
    cdef Vector sources = lanes_fill(0, 8)
    cdef int word
    for word in range(layout.words):
        sources = v_or(sources, layout.sources[colour][word])
    return lanes_are_zero(sources, 8)


cdef inline void put_sources(const RowLayout* layout, Timer timer, int oldest, int colour, Vector lanes) noexcept nogil:
    """As put_start, for all the sources of one colour in these lanes."""
    cdef int words = layout.words, word, wave, age
    cdef Vector sources
    for word in range(words):
        sources = v_and(layout.sources[colour][word], lanes)
        layout.entered[word] = v_or(layout.entered[word], sources)
        for age in range(first_timer(timer) - 1):
            wave = oldest + age if oldest + age < layout.notes.waves else oldest + age - layout.notes.waves
            layout.waves[wave * words + word] = v_or(layout.waves[wave * words + word], sources)


cdef inline void map_lanes(
    const RowLayout* layout, Timer timer, int64_t cap, Vector late, unsigned* alive
) noexcept nogil:
    """Search from the sources of colour 0, or in the `late` lanes of colour 1."""
    cdef Py_ssize_t words = layout.words
    cdef int64_t step = 0
    cdef int index, oldest = 0
    for index in range(2 * words):
        begin_stamps(&layout.notes, index // 2, index % 2, layout.open[index % 2][index // 2])
    memset(layout.entered, 0, words * VECTOR_BYTES)
    while True:
        if step < 2:
            put_sources(layout, timer, oldest, step, late if step else lanes_are_zero(late, 8))
        stamp_lanes(&layout.notes, layout.entered, words, step)
        if step == cap or step >= 2 and not alive[0]:
            break
        step += 1
        alive[0] = step_for_map(layout, oldest, 1) if step & 1 else step_for_map(layout, oldest, 0)
        oldest = oldest + 1 if oldest + 1 < layout.notes.waves else 0
    stamps_to_bytes(&layout.notes, late)


cdef inline void map_rows(const Stack* stack, const Job* job, int64_t cap, RowLayout* layout) noexcept nogil:
    """Every map takes about as many steps as another, so here the lanes all begin together."""
    cdef Lane lane
    cdef Py_ssize_t first = 0, count
    cdef int64_t outcome
    cdef unsigned alive = 0, invalid, has_both
    cdef bint is_second = False
    cdef Vector late
    cdef int index
    while first < stack.count:
        count, invalid = min(<Py_ssize_t>LANES, stack.count - first), 0
        for index in range(LANES):  # a spare lane repeats the last grid
            stage_rows(stack, layout, first + min(index, count - 1))
            invalid |= (load_lane(layout, job, index, &lane) < 0) << index
        late = lacks_sources(layout, 0)
        has_both = lanes_set(lanes_are_zero(v_or(late, lacks_sources(layout, 1)), 8))
        map_lanes(layout, job.timer, cap, lanes_fill(~<uint64_t>0, 8) if is_second else late, &alive)
        for index in range(count):
            if not is_second or has_both >> index & 1:
                outcome = UNDECIDED if (invalid | alive) >> index & 1 else NO_ROUTE
                note_lane_map(stack, job, &layout.notes, first + index, 8 * index, outcome, is_second)
        is_second = not is_second and has_both != 0
        first += 0 if is_second else count


cdef inline int row_lanes(
    const Stack* stack, const Job* job, int64_t cap, Buffer* scratch, Trail* trail
) noexcept nogil:
    """As word_lanes."""
    cdef RowLayout layout
    require(stack.count > 0 and max(stack.rows, stack.cols) <= ROW_CELLS and cap >= 2)
    require(2 <= first_timer(job.timer) <= full_timer(job.timer) <= WAVE_TIMER)
    if not plan_rows(stack, job, cap, scratch, &layout):
        return NO_MEMORY
    if job.question != DISTANCES:
        return search_rows(stack, job, cap, &layout, trail)
    map_rows(stack, job, cap, &layout)
    return 0
