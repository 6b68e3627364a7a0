"""Word lanes: a grid of up to 128 cells in each vector lane.

Invariant: after t steps, waves[k] is the set of cells on which the walker can stand at exactly
time t, having last refilled at most k steps ago. A step spreads each wave into the next older
one. The oldest wave holds all the others, so its spread is every cell entered alive: an exit
there ends the search, and a reset there joins every wave. Each reset fires once, because a later
refill on the same cell is never better; so the waves die out when there is no route.

Every step changes the walker's chessboard colour, so a wave needs only half the cells: bit p
stands for cell 2p or 2p + 1, whichever has the current colour. All lanes are on colour t % 2,
and a lane whose start has colour 1 begins one step late.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from nightmare._kernels.common cimport (
    DISTANCES, NO_MEMORY, NO_TIMER, ROUTE, STEPS, UNDECIDED, USUAL_TIMER, WALL, WAVE_TIMER, WORD_CELLS, Job, Point,
    Stack, first_timer, full_timer, is_steps, low_bits, lowest_bit, prefetch, rarely, require,
)
from nightmare._kernels.memory cimport Buffer, reserve
from nightmare._kernels.routes.trail cimport Trail
from nightmare._kernels.vector.lanes.notes cimport (
    LaneNotes, begin_stamps, lay_out_notes, note_lane_map, notes_size, stamp_lanes, stamps_to_bytes, trace_lane,
)
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, Shift, Vector, cell_planes, lanes_are_zero, lanes_double, lanes_fill, lanes_halve, lanes_left,
    lanes_right, lanes_shift, lanes_sub, v_and, v_andnot, v_any, v_or, v_or3, v_or_and, v_select,
)

# How to reach the cells of one colour from those of the other.
cdef struct Moves:
    Vector from_same, from_lower, from_higher  # the bits whose side neighbour is bit p, p - 1, p + 1
    Shift from_above, from_below

cdef struct Board:
    Vector open, resets, exits, start


cdef inline uint64_t plan_moves(int rows, int cols, int width, Moves* moves) noexcept nogil:
    """Fill moves[colour], and give the bits at which colour 0 has the odd cell of the pair."""
    cdef uint64_t odd_first = 0, odd
    cdef uint64_t[2] left_edge = [0, 0], right_edge = [0, 0]
    cdef int row, colour
    for row in range(rows):
        left_edge[row & 1] |= <uint64_t>1 << (row * cols >> 1)
        right_edge[(row + cols - 1) & 1] |= <uint64_t>1 << ((row + 1) * cols - 1 >> 1)
    if cols % 2 == 0:
        odd_first = left_edge[1] * low_bits(cols // 2)
    for colour in range(2):
        odd = ~odd_first if colour else odd_first
        moves[colour].from_same = lanes_fill(odd & ~left_edge[colour] | ~odd & ~right_edge[colour], width)
        moves[colour].from_lower = lanes_fill(~odd & ~left_edge[colour], width)
        moves[colour].from_higher = lanes_fill(odd & ~right_edge[colour], width)
        moves[colour].from_above = lanes_shift((cols + 1 - colour) >> 1, width)
        moves[colour].from_below = lanes_shift((cols + colour) >> 1, width)
    return odd_first


cdef inline Vector spread_word(Vector wave, const Moves* moves, int width) noexcept nogil:
    cdef Vector near = v_or(lanes_left(wave, moves.from_above, width), lanes_right(wave, moves.from_below, width))
    near = v_or_and(near, wave, moves.from_same)
    near = v_or_and(near, lanes_double(wave, width), moves.from_lower)
    return v_or_and(near, lanes_halve(wave, width), moves.from_higher)


cdef inline Vector load_boards(
    const Stack* stack, Py_ssize_t first, int count, uint64_t odd_first, int width, bint needs_start, Board* boards
) noexcept nogil:
    """Read `count` grids into boards[colour]; give all ones in the lanes whose grid is valid."""
    cdef Py_ssize_t size = stack.rows * stack.cols
    cdef Vector planes[6]
    cdef Vector pair[2]
    cdef Vector bits[3]
    cdef uint8_t padded[WORD_CELLS]
    cdef const uint8_t* cells
    cdef int lane, half, colour, bit
    cdef Vector faults = lanes_fill(0, width), odd = lanes_fill(odd_first, width), starts

    if count < VECTOR_BYTES // width:
        for bit in range(6):
            planes[bit] = faults
    for lane in range(count):
        cells = stack.cells + (first + lane) * size
        if rarely(stack.end - cells < 16 * width):
            memset(padded, WALL, WORD_CELLS)
            cells = <uint8_t*>memcpy(padded, cells, size)
        for half in range(width // 4):
            prefetch(cells, 2048 + 64 * half)
            cell_planes(cells + 64 * half, <uint8_t*>planes + lane * width + 4 * half, VECTOR_BYTES)

    for colour in range(2):
        for bit in range(3):
            pair[0] = v_and(planes[2 * bit], lanes_fill(low_bits((size + 1) // 2), width))
            pair[1] = v_and(planes[2 * bit + 1], lanes_fill(low_bits(size // 2), width))
            bits[bit] = v_select(odd, pair[1 - colour], pair[colour])
        boards[colour].open = v_or3(bits[0], bits[1], bits[2])
        boards[colour].resets = bits[2]
        boards[colour].exits = v_and(bits[1], bits[0])
        boards[colour].start = v_andnot(bits[1], bits[0])
        faults = v_or_and(faults, bits[2], v_or(bits[0], bits[1]))
    if not needs_start:
        return lanes_are_zero(faults, width)
    starts = v_or(boards[0].start, boards[1].start)
    faults = v_or_and(faults, boards[0].start, boards[1].start)
    faults = v_or_and(faults, starts, lanes_sub(starts, lanes_fill(1, width), width))
    return lanes_are_zero(v_or(faults, lanes_are_zero(starts, width)), width)


cdef inline Vector step_words(Vector* waves, int oldest, Board* board, const Moves* moves, int width) noexcept nogil:
    """Take one step onto the colour of `board`; give the cells entered alive."""
    cdef Vector entered = spread_word(waves[oldest], moves, width), refilled = v_and(entered, board.resets)
    cdef int age
    board.resets = v_andnot(board.resets, entered)
    for age in range(oldest, 0, -1):
        waves[age] = v_or_and(refilled, spread_word(waves[age - 1], moves, width), board.open)
    waves[0] = refilled
    return entered


cdef inline void note_step(
    const LaneNotes* notes, const Vector* waves, int oldest, Vector entered, int64_t step, int question
) noexcept nogil:
    cdef int age, slot
    if question == DISTANCES:
        entered = v_or(entered, waves[oldest])  # for the starts
        for age in range(oldest + 1):  # with a constant index, the waves can stay in registers
            if age == oldest + 1 - notes.spare:
                entered = waves[age]
        stamp_lanes(notes, &entered, 1, step)
    elif question == ROUTE:
        slot = <unsigned>(step + oldest) % <unsigned>(oldest + 1)
        for age in range(oldest + 1):
            notes.frames[step * (oldest + 1) + slot] = waves[age]
            slot = slot - 1 if slot else oldest


cdef inline Vector search_words(
    Board* boards, const Moves* moves, int oldest, int start_age, int64_t cap, const LaneNotes* notes, Vector* arrivals,
    int question, int width,
) noexcept nogil:
    """Give each lane's answer, or UNDECIDED after `cap` steps, and note the exits that it entered."""
    cdef Vector waves[WAVE_TIMER]
    cdef Vector nothing = lanes_fill(0, width), found = nothing, entered, searching = lanes_are_zero(found, width)
    cdef Vector steps = lanes_sub(nothing, lanes_are_zero(boards[1].start, width), width)
    cdef Vector unfound
    cdef int64_t step = 1
    cdef int age, colour
    # A start with part of the timer is a refill that happened earlier.
    for age in range(oldest + 1):
        waves[age] = boards[0].start if age >= start_age else nothing
    note_step(notes, waves, oldest, nothing, 0, question)
    entered = step_words(waves, oldest, &boards[1], &moves[1], width)
    for age in range(oldest + 1):
        waves[age] = v_or(waves[age], boards[1].start if age >= start_age else nothing)
    while True:
        for colour in range(1, -1, -1):
            note_step(notes, waves, oldest, entered, step, question)
            found = v_or_and(found, v_and(entered, searching) if question == ROUTE else entered, boards[colour].exits)
            searching = lanes_are_zero(found, width)
            steps = lanes_sub(steps, searching, width)
            if colour == 0 and (step >= cap - 1 or not v_any(v_and(searching, waves[oldest]))):
                arrivals[0] = found
                unfound = v_or(lanes_are_zero(waves[oldest], width), lanes_fill(<uint64_t>UNDECIDED, width))
                return v_select(searching, unfound, steps)  # all ones is NO_ROUTE
            entered, step = step_words(waves, oldest, &boards[1 - colour], &moves[1 - colour], width), step + 1


cdef inline int64_t lane_value(const Vector* vector, int lane, int width) noexcept nogil:
    return (<const int32_t*>vector)[lane] if width == 4 else (<const int64_t*>vector)[lane]


cdef inline Vector start_from_exits(Board* boards, bint is_second, int width) noexcept nogil:
    """Take the exits of one colour as the starts: colour 0 if there are any. Give the lanes that have both."""
    cdef Vector lacks_even = lanes_are_zero(boards[0].exits, width)
    cdef Vector has_both = lanes_are_zero(v_or(lacks_even, lanes_are_zero(boards[1].exits, width)), width)
    boards[0].start = lanes_fill(0, width) if is_second else boards[0].exits
    boards[1].start = v_and(boards[1].exits, has_both if is_second else lacks_even)
    return has_both


cdef inline int ask_words(
    const Stack* stack, const Job* job, int64_t cap, const LaneNotes* notes, Trail* trail, int question, int width
) noexcept nogil:
    cdef int lanes = VECTOR_BYTES // width, oldest = full_timer(job.timer) - 2, count, lane, colour
    cdef int start_age = full_timer(job.timer) - first_timer(job.timer)
    cdef bint from_exits = question == DISTANCES and job.from_exits
    cdef Moves moves[2]
    cdef Board boards[2]
    cdef Vector valid, steps, arrivals, late, has_both = lanes_fill(0, width)
    cdef Py_ssize_t first = 0
    cdef int64_t* answers = job.answers
    cdef int64_t step
    cdef uint32_t cell
    cdef bint is_second = False
    # One row lies in memory as one column does, and a column's shifts stay within the lane.
    cdef int cols = stack.cols if stack.rows > 1 else 1
    cdef uint64_t odd_first = plan_moves(stack.rows * stack.cols // cols, cols, width, moves)

    while first < stack.count:
        count = min(lanes, stack.count - first)
        valid = load_boards(stack, first, count, odd_first, width, not (from_exits or job.is_crossing), boards)
        if from_exits:
            has_both = start_from_exits(boards, is_second, width)
        for colour in range(2):
            if job.timer.full == NO_TIMER:
                boards[colour].resets = boards[colour].open
            if question == DISTANCES:
                boards[colour].exits = lanes_fill(0, width)
                begin_stamps(notes, 0, colour, boards[colour].open)
        if oldest == USUAL_TIMER - 2:  # with a constant count of waves, the compiler keeps them in registers
            steps = search_words(boards, moves, USUAL_TIMER - 2, start_age, cap, notes, &arrivals, question, width)
        else:
            steps = search_words(boards, moves, oldest, start_age, cap, notes, &arrivals, question, width)
        steps = v_select(valid, steps, lanes_fill(<uint64_t>UNDECIDED, width))
        late = lanes_are_zero(boards[0].start, width)
        if question == DISTANCES:
            stamps_to_bytes(notes, late)
            for lane in range(count):
                if not is_second or lane_value(&has_both, lane, width):
                    step = lane_value(&steps, lane, width)
                    note_lane_map(stack, job, notes, first + lane, lane * width, step, is_second)
            is_second = not is_second and v_any(has_both)
            first += 0 if is_second else count
            continue
        for lane in range(count):
            answers[first + lane] = step = lane_value(&steps, lane, width)
            if question == ROUTE and is_steps(step):
                step -= lane_value(&late, lane, width)
                cell = lowest_bit(lane_value(&arrivals, lane, width))
                cell = 2 * cell + ((odd_first >> cell ^ step) & 1)
                if trace_lane(
                    stack, notes, first + lane, lane * width,
                    Point(cell // <uint32_t>stack.cols, cell % <uint32_t>stack.cols), step, answers[first + lane], trail
                ):
                    return NO_MEMORY
        first += count
    return 0


cdef inline int ask_words_of_width(
    const Stack* stack, const Job* job, int64_t cap, Buffer* scratch, Trail* trail, int width
) noexcept nogil:
    cdef LaneNotes notes
    cdef Py_ssize_t row
    if job.question == STEPS:
        return ask_words(stack, job, cap, NULL, NULL, STEPS, width)
    notes.words = 1
    if not reserve(scratch, notes_size(stack, job, cap, &notes), False):
        return NO_MEMORY
    for row in range(stack.rows):
        notes.places[row + 1] = row * stack.cols
    lay_out_notes(stack, job, <Vector*>scratch.data, &notes)
    if job.question == ROUTE:
        return ask_words(stack, job, cap, &notes, trail, ROUTE, width)
    return ask_words(stack, job, cap, &notes, trail, DISTANCES, width)


cdef inline int word_lanes(
    const Stack* stack, const Job* job, int64_t cap, Buffer* scratch, Trail* trail
) noexcept nogil:
    """Answer each grid, or leave it UNDECIDED if it is invalid or may take over `cap` steps. Give 0 or NO_MEMORY."""
    require(stack.rows * stack.cols <= WORD_CELLS and cap >= 2)
    require(2 <= first_timer(job.timer) <= full_timer(job.timer) <= WAVE_TIMER)
    if stack.rows * stack.cols <= 64:
        return ask_words_of_width(stack, job, cap, scratch, trail, 4)
    return ask_words_of_width(stack, job, cap, scratch, trail, 8)
