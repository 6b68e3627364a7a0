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
    NO_TIMER, UNDECIDED, USUAL_TIMER, WALL, WAVE_TIMER, WORD_CELLS, Stack, Timer, full_timer, low_bits, prefetch,
    rarely,
)
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, Shift, Vector, cell_planes, lanes_are_zero, lanes_double, lanes_fill, lanes_halve, lanes_left,
    lanes_right, lanes_shift, lanes_sub, v_and, v_andnot, v_any, v_or, v_or3, v_or_and, v_select, v_store,
)

ctypedef fused lane_t:
    uint32_t
    uint64_t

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
    const Stack* stack, Py_ssize_t first, int count, uint64_t odd_first, int width, Board* boards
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
    starts = v_or(boards[0].start, boards[1].start)
    faults = v_or_and(faults, boards[0].start, boards[1].start)
    faults = v_or_and(faults, starts, lanes_sub(starts, lanes_fill(1, width), width))
    return lanes_are_zero(v_or(faults, lanes_are_zero(starts, width)), width)


cdef inline Vector step_words(
    Vector* waves, int oldest, Board* board, const Moves* moves, Vector late_start, int width
) noexcept nogil:
    """Take one step onto the colour of `board`; give the exits entered."""
    cdef Vector entered = spread_word(waves[oldest], moves, width)
    cdef Vector refilled = v_or_and(late_start, entered, board.resets)
    cdef int age
    board.resets = v_andnot(board.resets, entered)
    for age in range(oldest, 0, -1):
        waves[age] = v_or_and(refilled, spread_word(waves[age - 1], moves, width), board.open)
    waves[0] = refilled
    return v_and(entered, board.exits)


cdef inline Vector search_words(Board* boards, const Moves* moves, int oldest, int width) noexcept nogil:
    """Give each lane's answer."""
    cdef Vector waves[WAVE_TIMER]
    cdef Vector nothing = lanes_fill(0, width), late_start = boards[1].start
    cdef Vector found = nothing, searching
    cdef Vector steps = lanes_sub(nothing, lanes_are_zero(late_start, width), width)
    cdef int age, colour
    for age in range(oldest + 1):
        waves[age] = boards[0].start
    while True:
        for colour in range(1, -1, -1):
            found = v_or(found, step_words(waves, oldest, &boards[colour], &moves[colour], late_start, width))
            late_start = nothing
            searching = lanes_are_zero(found, width)
            steps = lanes_sub(steps, searching, width)
        if not v_any(v_and(searching, waves[oldest])):
            return v_or(steps, searching)  # all ones is NO_ROUTE


cdef inline void solve_in_words(const Stack* stack, Timer timer, int64_t* answers, lane_t* results) noexcept nogil:
    cdef int width = sizeof(lane_t), lanes = VECTOR_BYTES // width, count, lane
    cdef Moves moves[2]
    cdef Board boards[2]
    cdef Vector valid, steps
    cdef Py_ssize_t first = 0
    # One row lies in memory as one column does, and a column's shifts stay within the lane.
    cdef int cols = stack.cols if stack.rows > 1 else 1
    cdef uint64_t odd_first = plan_moves(stack.rows * stack.cols // cols, cols, width, moves)

    while first < stack.count:
        count = min(lanes, stack.count - first)
        valid = load_boards(stack, first, count, odd_first, width, boards)
        if timer.full == NO_TIMER:
            boards[0].resets = boards[0].open
            boards[1].resets = boards[1].open
        if timer.full == USUAL_TIMER:  # with a constant count of waves, the compiler keeps them in registers
            steps = search_words(boards, moves, USUAL_TIMER - 2, width)
        else:
            steps = search_words(boards, moves, full_timer(timer) - 2, width)
        v_store(results, v_select(valid, steps, lanes_fill(<uint64_t>UNDECIDED, width)))
        for lane in range(count):
            answers[first + lane] = <int32_t>results[lane]
        first += count


cdef inline void word_lanes(const Stack* stack, Timer timer, int64_t* answers) noexcept nogil:
    """Answer each grid, or leave it UNDECIDED if it is invalid. The timer is not 1."""
    cdef uint32_t narrow[16]
    cdef uint64_t wide[8]
    if stack.rows * stack.cols <= 64:
        solve_in_words(stack, timer, answers, &narrow[0])
    else:
        solve_in_words(stack, timer, answers, &wide[0])
