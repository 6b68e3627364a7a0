"""The shape of a tile, and the move from one colour to the other. Bit tiles and number tiles share both.

The grid is sheared: a cell is at (row, u), with u = row + col. Its colour is u % 2, and its place in that colour's
plane is u // 2. Every row then moves the same way. Colour 1 at (row, place) is entered from places `place` in this
row and the one above, and `place + 1` in this row and the one below; colour 0 is the mirror image. A frontier
that heads down and to the right crosses such a tile in half the steps that it needs for a square one.

A plane's row is 16 bits, or 16 bytes of numbers. With N vectors to a plane, vector j holds rows j, j + N, j + 2N ...
side by side, so the next row is simply the next vector, and only the first and last need a slide.

`kind` is BIT_TILES, BYTE_TILES or SHORT_TILES. Inlining makes it a constant everywhere.
"""

from libc.stdint cimport uint32_t, uint64_t

from nightmare._kernels.common cimport Grid, Point, count_bits, load64, low_bits, rarely
from nightmare._kernels.names cimport BIT_TILES, SHORT_TILES
from nightmare._kernels.tiles.state cimport Front, Tile, Tiles
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, Vector, bytes_differing, bytes_fill, numbers_fill, numbers_max, rim_of_shorts, rows_slide,
    shorts_left, shorts_right, v_and, v_or, v_slide,
)
from nightmare._kernels.vector.staging cimport folded

cdef enum:
    ROUND = 4  # steps between looks at which tiles should be awake; rim_of_shorts is for this number
    COUNTED_ROUNDS = 4  # one in so many has its active cells counted
    TILE_CELLS = 1024  # at most

# A tile's flags. The low nine bits are those of its 3x3 neighbourhood that its activity can reach within a round.
cdef enum:
    NEEDS = 0x1FF
    ACTIVE = 1 << 4  # the tile itself
    WRITTEN = 1 << 13  # to the map
    HAS_EXIT = 1 << 14
    AWAKE = 1 << 15

# The planes that one step of a tile reads: its own, and those of the tiles that its cells can be entered from.
cdef struct Sources:
    const Vector* own
    const Vector* side
    const Vector* behind
    const Vector* ahead
    const Vector* corner


cdef inline int tile_rows(int kind) noexcept nogil:
    return 32 if kind == BIT_TILES else 16


cdef inline int tile_cols(int kind) noexcept nogil:
    return 16 if kind == SHORT_TILES else 32


cdef inline int number_bytes(int kind) noexcept nogil:
    return 2 if kind == SHORT_TILES else 1


cdef inline int row_bytes(int kind) noexcept nogil:
    return 2 if kind == BIT_TILES else 16


cdef inline int plane_bytes(int kind) noexcept nogil:
    return tile_rows(kind) * row_bytes(kind)


cdef inline int plane_vectors(int kind) noexcept nogil:
    return plane_bytes(kind) // VECTOR_BYTES


cdef inline size_t row_position(size_t row, int kind) noexcept nogil:
    """How many rows come before this one in a plane's memory."""
    return folded(row, tile_rows(kind), plane_vectors(kind))


cdef inline size_t row_at(size_t position, int kind) noexcept nogil:
    cdef size_t lanes = VECTOR_BYTES // row_bytes(kind)
    return position % lanes * plane_vectors(kind) + position // lanes


cdef inline Vector* record_of(const Front* front, Py_ssize_t tile_id) noexcept nogil:
    return <Vector*>(<uint64_t*>front.tiles.records.data + front.tiles.offsets[tile_id].record)


cdef inline Vector* stamps_of(const Front* front, Py_ssize_t tile_id, int kind) noexcept nogil:
    """For ARRIVALS: a byte for each cell, in a layout that is the kind's own."""
    cdef size_t order = front.tiles.offsets[tile_id].order
    return <Vector*>(front.tiles.stamps.data + order * tile_rows(kind) * tile_cols(kind))


cdef inline Point as_seen(const Tiles* tiles, const Grid* grid, Point point) noexcept nogil:
    """From the grid's coordinates to the tiles', or back."""
    return Point(grid.rows - 1 - point.row if tiles.mirrored else point.row, point.col)


cdef inline Tile tile_holding(const Tiles* tiles, Py_ssize_t layer, Point point, int kind) noexcept nogil:
    """Tile rows overlap in the directory only where they have no cells, so the shear wastes none of it."""
    cdef size_t down = <size_t>point.row // tile_rows(kind), along = <size_t>(point.row + point.col) // tile_cols(kind)
    cdef size_t place = layer + (down + 1) * tiles.pitch + along + 1
    return Tile(place, down * tile_rows(kind), along * tile_cols(kind), 0, 0)


cdef inline size_t cell_index(Point point, int kind) noexcept nogil:
    """Which bit or number of its tile stands for a cell. The plane of colour 1 follows that of colour 0."""
    cdef size_t u = <size_t>(point.row + point.col) % tile_cols(kind)
    cdef size_t row = u % 2 * tile_rows(kind) + row_position(<size_t>point.row % tile_rows(kind), kind)
    return row * (tile_cols(kind) // 2) + u // 2


cdef inline Point cell_of(const Tile* tile, size_t index, int colour, int kind) noexcept nogil:
    """The cell that a bit or number of one plane stands for."""
    cdef Py_ssize_t row = tile.top + row_at(index // (tile_cols(kind) // 2), kind)
    return Point(row, tile.left + <Py_ssize_t>(index % (tile_cols(kind) // 2) * 2) + colour - row)


cdef inline const Vector* plane_of(const Front* front, Py_ssize_t tile_id, int colour, int kind) noexcept nogil:
    return record_of(front, tile_id) + colour * plane_vectors(kind)


cdef inline Sources sources_of(const Front* front, Py_ssize_t tile_id, int colour, int kind) noexcept nogil:
    """For a step onto `colour`."""
    cdef Py_ssize_t along = 1 if colour else -1, down = along * front.tiles.pitch
    return Sources(
        plane_of(front, tile_id, 1 - colour, kind),
        plane_of(front, tile_id + along, 1 - colour, kind),
        plane_of(front, tile_id - down, 1 - colour, kind),
        plane_of(front, tile_id + down, 1 - colour, kind),
        plane_of(front, tile_id + down + along, 1 - colour, kind),
    )


cdef inline Vector best_of(Vector a, Vector b, int kind) noexcept nogil:
    return v_or(a, b) if kind == BIT_TILES else numbers_max(a, b, number_bytes(kind))


cdef inline Vector next_places(Vector rows, Vector beside, bint forward, int kind) noexcept nogil:
    """Each place takes the value of the next, or going backward of the one before."""
    if kind != BIT_TILES:
        return rows_slide(rows, beside, number_bytes(kind), forward)
    if forward:
        return v_or(shorts_right(rows, 1), shorts_left(beside, 15))
    return v_or(shorts_left(rows, 1), shorts_right(beside, 15))


cdef inline void spread(const Sources* sources, bint forward, int kind, Vector* near) noexcept nogil:
    """Give each cell the best of its four neighbours. Colour 1 is entered `forward`.

    Two rows in a row share a pair of those neighbours, so each pair is compared once.
    """
    cdef int count = plane_vectors(kind), index, now
    cdef Py_ssize_t first = 0 if forward else count - 1, last = count - 1 - first, following
    cdef Vector slanted = next_places(sources.own[first], sources.side[first], forward, kind), pair, next_pair
    cdef Vector beyond = next_places(sources.ahead[first], sources.corner[first], forward, kind)
    beyond = v_slide(slanted, beyond, row_bytes(kind), forward)
    pair = best_of(v_slide(sources.own[last], sources.behind[last], row_bytes(kind), not forward), slanted, kind)
    for index in range(count - 1):
        now = index if forward else count - 1 - index
        following = now + (1 if forward else -1)
        slanted = next_places(sources.own[following], sources.side[following], forward, kind)
        next_pair = best_of(sources.own[now], slanted, kind)
        near[now], pair = best_of(pair, next_pair, kind), next_pair
    near[last] = best_of(pair, best_of(sources.own[last], beyond, kind), kind)


cdef inline unsigned needs_in_row(uint64_t anywhere, uint64_t left, uint64_t right) noexcept nogil:
    return (left != 0) | (anywhere != 0) << 1 | (right != 0) << 2


cdef inline int count_active(const Vector* active, int kind) noexcept nogil:
    cdef int count = 0, at
    cdef uint64_t changed
    if kind == BIT_TILES:
        for at in range(8):
            count += count_bits(load64(<const uint64_t*>active + at))
        return count
    for at in range(plane_vectors(kind)):
        changed = bytes_differing(active[at], bytes_fill(0))
        if kind == SHORT_TILES:  # once each, whichever of its bytes differ
            changed = (changed | changed >> 1) & 0x5555555555555555ULL
        count += count_bits(changed)
    return count


cdef inline void note_activity(Front* front, uint32_t tile_id, const Vector* active, int kind) noexcept nogil:
    """Set a tile's NEEDS from a plane that is not zero wherever something has just happened."""
    cdef int count = plane_vectors(kind), size = row_bytes(kind), index
    if rarely(<uint64_t>front.step % (ROUND * COUNTED_ROUNDS) == 2 * ROUND):
        front.activity += count_active(active, kind)
    if kind == BIT_TILES and count <= 2:
        front.tiles.flags[tile_id] = front.tiles.flags[tile_id] & ~NEEDS | rim_of_shorts(active)
        return
    cdef Vector zero = bytes_fill(0), top = zero, bottom = zero, every = zero
    for index in range(count):
        every = v_or(every, active[index])
        top = v_or(top, active[index]) if index < ROUND else top
        bottom = v_or(bottom, active[index]) if index >= count - ROUND else bottom
    # From here on, a bit stands for a byte of a vector.
    cdef int rim_bytes = (ROUND + count - 1) // count * size
    cdef int side_bytes = 1 if kind == BIT_TILES else ROUND // 2 * number_bytes(kind)
    cdef uint64_t top_rows = low_bits(rim_bytes), bottom_rows = top_rows << VECTOR_BYTES - rim_bytes
    cdef uint64_t left = ~<uint64_t>0 // low_bits(size) * low_bits(side_bytes), right = left << size - side_bytes
    cdef uint64_t anywhere = bytes_differing(every, zero), sides = anywhere
    cdef uint64_t above = bytes_differing(top, zero) & top_rows, below = bytes_differing(bottom, zero) & bottom_rows
    cdef uint64_t top_sides = above, bottom_sides = below
    cdef int side_bits = low_bits(ROUND // 2) | low_bits(ROUND // 2) << (16 - ROUND // 2)
    if kind == BIT_TILES:  # the sides are parts of bytes
        sides = bytes_differing(v_and(every, numbers_fill(side_bits, 2)), zero)
        top_sides, bottom_sides = sides & above, sides & below
    front.tiles.flags[tile_id] = (
        front.tiles.flags[tile_id] & ~NEEDS
        | needs_in_row(above, top_sides & left, top_sides & right)
        | needs_in_row(anywhere, sides & left, sides & right) << 3
        | needs_in_row(below, bottom_sides & left, bottom_sides & right) << 6
    )
