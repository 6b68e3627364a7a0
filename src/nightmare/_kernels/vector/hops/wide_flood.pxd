"""A flood of any reach. It lists the resets in its window first, and spreads only where a way to one of them can lie.

A bit that is set has truly been reached, whatever was left out, so a cell outside that box may be spread or not.
"""

from libc.stdint cimport INT32_MAX, uint32_t, uint64_t
from libc.string cimport memset

from nightmare._kernels.common cimport HANDED_ON, NO_MEMORY, count_bits, load64, lowest_bit, rarely
from nightmare._kernels.hops.planes cimport BLOCK, OPEN, Flood, Layout, Planes, read_around
from nightmare._kernels.hops.queue cimport Hop, Hops, enqueue, make_room_for, straight_steps
from nightmare._kernels.memory cimport reserve
from nightmare._kernels.vector.hops.window cimport LANES, corner_of, hop_to, shift_of, take_bit
from nightmare._kernels.vector.simd cimport (
    Vector, lanes_double, lanes_halve, lanes_left, lanes_right, lanes_set, lanes_shift, turned_rows, v_and, v_any,
    v_load, v_or, v_or3,
)

cdef enum:
    STAGE = 8  # steps between looks at which resets are still sought

# Each plane of the window is in columns of 32 bits, with a margin of zeros all round.
cdef struct Window:
    uint32_t* reached[2]
    uint32_t* open[2]
    int size, pitch

# Bounds on the steps from the hop to the sought resets, along the window's rows and along its bits.
cdef struct Box:
    int low[2]
    int high[2]


cdef inline int diagonal(Hop hit, Hop hop, int axis) noexcept nogil:
    """Each step adds or takes 1 on both axes. Half of it, from the window's middle, is the row or the bit."""
    return hit.row - hop.row + (hop.col - hit.col if axis else hit.col - hop.col)


cdef inline void window_rows(
    Layout layout, int plane, Hop hop, int size, int column, int group, Vector* even, Vector* odd
) noexcept nogil:
    """One vector of one column of the window, for colour 0 and for colour 1."""
    cdef unsigned shift = shift_of(hop, size) + group * LANES
    cdef const uint32_t* words = corner_of(layout, plane, hop, size) + 2 * group * LANES
    turned_rows(words + (column + shift // BLOCK) * layout.pitch, layout.pitch, shift % BLOCK, 32, even, odd)


cdef inline bint list_sought(Planes* planes, const Flood* flood, int index, int size) noexcept nogil:
    """List all that might be reached. False if there is no memory."""
    cdef Layout layout = planes.layout
    cdef Hops* sought = &planes.sought
    cdef Hop hop = flood.log[index], hit
    cdef Vector rows[2]
    cdef uint64_t filled
    cdef int column, group, at, bit, row
    sought.count = 0
    for group in range((size + LANES - 1) // LANES):
        for column in range((size + 31) // 32):
            window_rows(layout, flood.plane, hop, size, column, group, &rows[0], &rows[1])
            if not rarely(v_any(v_or(rows[0], rows[1]))):
                continue
            if not make_room_for(sought, 64 * LANES):
                return False
            filled = lanes_set(rows[0]) | lanes_set(rows[1]) << LANES // 2
            while filled:
                at = lowest_bit(filled)
                bit = take_bit(<uint64_t*>rows, at, &filled)
                row = 2 * at + bit // 32
                bit = 32 * column + bit % 32
                hit = hop_to(flood.log, index, size, row // LANES, group * LANES + row % LANES, bit, 0)
                sought.at[sought.count] = hit
                sought.count += 0 < straight_steps(hit, hop) <= flood.reach
    return True


cdef inline Box review(Hop* sought, Py_ssize_t count, Hop hop, int last_step, Py_ssize_t* near) noexcept nogil:
    """Give the box round the sought. Those that could be reached by `last_step` are put first, and counted."""
    cdef Box box
    cdef Py_ssize_t at
    cdef int axis
    near[0] = 0
    for axis in range(2):
        box.low[axis], box.high[axis] = INT32_MAX, -INT32_MAX
    for at in range(count):
        for axis in range(2):
            box.low[axis] = min(box.low[axis], diagonal(sought[at], hop, axis))
            box.high[axis] = max(box.high[axis], diagonal(sought[at], hop, axis))
        if straight_steps(sought[at], hop) <= last_step:
            sought[at], sought[near[0]] = sought[near[0]], sought[at]
            near[0] += 1
    return box


cdef inline int first_place(const Box* box, int axis, int step, int reach, int size) noexcept nogil:
    """The first row or bit that is within `step` steps of the hop, and within the rest of the reach of the box."""
    return (size + max(-step, box.low[axis] - (reach - step))) >> 1


cdef inline int last_place(const Box* box, int axis, int step, int reach, int size) noexcept nogil:
    return (size + min(step, box.high[axis] + (reach - step))) >> 1


cdef inline bint open_window(Planes* planes, Hop hop, Window* window) noexcept nogil:
    """False if there is no memory."""
    cdef int size = window.size, columns = (size + 31) // 32, colour, column, group
    cdef Layout layout = planes.layout
    window.pitch = (size // 16 + 3 | 1) * 16  # an odd count of lines, to spread the columns over the cache
    cdef size_t words = (columns + 2) * window.pitch
    if not reserve(&planes.window, 4 * words * sizeof(uint32_t), False):
        return False
    memset(planes.window.data, 0, 2 * words * sizeof(uint32_t))
    for colour in range(2):
        window.reached[colour] = <uint32_t*>planes.window.data + colour * words + window.pitch + 16
        window.open[colour] = window.reached[colour] + 2 * words
    for group in range((size + LANES - 1) // LANES):
        for column in range(columns):
            window_rows(
                layout, OPEN, hop, size, column, group, <Vector*>(window.open[0] + column * window.pitch) + group,
                <Vector*>(window.open[1] + column * window.pitch) + group,
            )
    window.reached[0][size // 64 * window.pitch + size // 2] = 1U << size // 2 % 32
    return True


cdef inline int spread_box(const Window* window, const Box* box, int step, int reach, int colour) noexcept nogil:
    """Take a step, and give how many vectors that took."""
    cdef int size = window.size
    cdef Py_ssize_t first_row = first_place(box, 0, step, reach, size) & -LANES
    cdef Py_ssize_t groups = (last_place(box, 0, step, reach, size) - first_row) // LANES + 1
    cdef Py_ssize_t first = first_place(box, 1, step, reach, size) >> 5  # column
    cdef Py_ssize_t last = last_place(box, 1, step, reach, size) >> 5
    cdef Py_ssize_t onward = 1 if colour else -1, pitch = window.pitch, at, group, _
    cdef const uint32_t* before = window.reached[1 - colour]
    cdef const uint32_t* open = window.open[colour]
    cdef uint32_t* after = window.reached[colour]
    cdef Vector rows, beside, near
    for group in range(groups):
        at = (last if colour else first) * pitch + first_row + group * LANES
        beside = v_or(v_load(before + at + onward * pitch), v_load(before + at + onward * pitch + onward))
        for _ in range(first, last + 1):
            rows = v_or(v_load(before + at), v_load(before + at + onward))
            if colour:
                near = v_or3(rows, lanes_halve(rows, 4), lanes_left(beside, lanes_shift(31, 4), 4))
            else:
                near = v_or3(rows, lanes_double(rows, 4), lanes_right(beside, lanes_shift(31, 4), 4))
            (<Vector*>(after + at))[0] = v_and(near, v_load(open + at))
            beside, at = rows, at - onward * pitch
    return groups * (last + 1 - first)


cdef inline bint is_reached(const Window* window, Hop hit, Hop hop) noexcept nogil:
    cdef int row = window.size + diagonal(hit, hop, 0), bit = (window.size + diagonal(hit, hop, 1)) >> 1
    return window.reached[row & 1][(bit >> 5) * window.pitch + (row >> 1)] >> (bit & 31) & 1


cdef inline int flood_window(Planes* planes, const Flood* flood, int index) noexcept nogil:
    cdef Hop hop = flood.log[index]
    cdef Py_ssize_t near = 0, found = 0, at, vectors = 0, cells = 0
    cdef int reach = flood.reach, step
    cdef Window window
    cdef Box box
    window.size = reach + 2 & -2
    if not read_around(planes, hop, reach):
        return HANDED_ON
    if not list_sought(planes, flood, index, window.size):
        return NO_MEMORY
    cdef Hop* sought = planes.sought.at  # from `found` on
    cdef Py_ssize_t count = planes.sought.count
    if not count:
        return 0
    if not open_window(planes, hop, &window):
        return NO_MEMORY
    for step in range(1, reach + 1):
        if step % STAGE == 1:
            box = review(sought + found, count - found, hop, step + STAGE - 1, &near)
            near += found
        vectors += spread_box(&window, &box, step, reach, 1) if step & 1 else spread_box(&window, &box, step, reach, 0)
        for at in range(found, near):
            if rarely(is_reached(&window, sought[at], hop)):
                sought[at].steps += step
                if not enqueue(flood.queue, sought[at]):
                    return NO_MEMORY
                sought[at] = sought[found]
                found += 1
        if found == count:
            break
    for at in range((window.size + 31) // 32 * window.pitch // 2):
        cells += count_bits(load64(window.reached[0] + 2 * at))
    planes.balance += 2 * cells - (2 * reach + reach * reach // 256 + vectors // 4) * planes.step_cost
    return 0


cdef inline int flood_wide(Planes* planes, const Flood* flood) noexcept nogil:
    cdef int index, outcome
    for index in range(flood.first, flood.last):
        if outcome := flood_window(planes, flood, index):
            return outcome
    return 0
