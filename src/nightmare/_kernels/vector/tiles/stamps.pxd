"""From the tiles' stamps to the distance map.

A stamp is 0, or how many steps before the tile's `stamp_end` its cell was reached. The map is many times larger
than the stamps, so it is written once, in order, after the search. Only a tile that is still awake when its
stamps run out is written before that.
"""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from nightmare._kernels.common cimport STOPPED, Map, Point, Watch, must_stop, rarely
from nightmare._kernels.maps cimport distance_t, too_far
from nightmare._kernels.names cimport BYTE_TILES, SHORT_TILES
from nightmare._kernels.tiles.state cimport Front, Tile
from nightmare._kernels.vector.simd cimport VECTOR_BYTES, VECTOR_SHIFT, Vector, bytes_fill, copy_between, v_any, v_or
from nightmare._kernels.vector.tiles.layout cimport (
    ROUND, TILE_CELLS, WRITTEN, row_position, stamps_of, tile_cols, tile_holding, tile_rows,
)
from nightmare._kernels.vector.tiles.number_tiles cimport unpack_byte_stamps


cdef inline void write_row(
    distance_t* distances, const uint8_t* times, Py_ssize_t count, uint64_t end, uint8_t least, bint is_blank
) noexcept nogil:
    cdef Py_ssize_t at
    cdef distance_t steps
    for at in range(count):
        steps = <distance_t>(<distance_t>end - max(times[at], least)) | <distance_t>-<int64_t>(times[at] == 0)
        distances[at] = steps if is_blank else min(distances[at], steps)


cdef inline void write_rows(
    const Front* front, const Tile* tile, const uint8_t* times, uint64_t end, distance_t* map, int kind
) noexcept nogil:
    cdef Py_ssize_t width = tile_cols(kind), cols = front.trip.grid.cols, row, col, first, last
    cdef bint is_blank = front.trip.map.is_blank and not front.tiles.flags[tile.id] & WRITTEN
    cdef uint64_t limit = too_far(front.trip.map)
    cdef uint8_t stamps[32]
    end = min(end, limit + 255)
    cdef uint8_t least = end - min(end, limit)  # a smaller stamp is a distance that does not fit
    front.trip.map.may_overflow |= least != 0
    for row in range(tile.top, min(tile.top + tile_rows(kind), front.trip.grid.rows)):
        copy_between(stamps, times + row_position(row - tile.top, kind) * width, 0, width, width)
        col = tile.left - row
        first, last = max(0, -col), min(width, cols - col)
        if last - first == width:  # a constant count, for the compiler
            write_row(map + row * cols + col, stamps, width, end, least, is_blank)
        elif first < last:
            write_row(map + row * cols + col + first, stamps + first, last - first, end, least, is_blank)


cdef inline void write_of_kind(const Front* front, const Tile* tile, int kind) noexcept nogil:
    cdef Vector unpacked[TILE_CELLS >> VECTOR_SHIFT]
    cdef Vector* stamps = stamps_of(front, tile.id, kind)
    cdef uint8_t* times = <uint8_t*>unpacked
    cdef Map* map = front.trip.map
    cdef int64_t end = front.tiles.stamp_ends[front.tiles.offsets[tile.id].order]
    if kind == BYTE_TILES:
        unpack_byte_stamps(stamps, times)
    else:
        times = <uint8_t*>stamps
    if map.width == 8:
        write_rows(front, tile, times, end, <uint64_t*>map.cells, kind)
    elif map.width == 4:
        write_rows(front, tile, times, end, <uint32_t*>map.cells, kind)
    elif map.width == 2:
        write_rows(front, tile, times, end, <uint16_t*>map.cells, kind)
    else:
        write_rows(front, tile, times, end, <uint8_t*>map.cells, kind)


cdef inline void write_tile(const Front* front, const Tile* tile) noexcept nogil:
    if front.tiles.kernel == BYTE_TILES:
        write_of_kind(front, tile, BYTE_TILES)
    else:
        write_of_kind(front, tile, SHORT_TILES)


cdef inline bint has_stamps(const Front* front, uint32_t tile_id, int kind) noexcept nogil:
    cdef Vector stamped = bytes_fill(0)
    cdef int at
    for at in range(tile_rows(kind) * tile_cols(kind) // VECTOR_BYTES):
        stamped = v_or(stamped, stamps_of(front, tile_id, kind)[at])
    return v_any(stamped)


cdef inline void clear_stamps(const Front* front, uint32_t tile_id, int kind) noexcept nogil:
    front.tiles.stamp_ends[front.tiles.offsets[tile_id].order] = front.step + 256
    memset(stamps_of(front, tile_id, kind), 0, tile_rows(kind) * tile_cols(kind))


cdef inline void renew_stamps(const Front* front, int kind) noexcept nogil:
    """See that every awake tile has stamps for another round."""
    cdef const Tile* tile
    cdef Py_ssize_t index
    for index in range(front.count):
        tile = front.awake + index
        if rarely(front.step + ROUND >= front.tiles.stamp_ends[front.tiles.offsets[tile.id].order]):
            if has_stamps(front, tile.id, kind):
                front.write_tile(front, tile)
                front.tiles.flags[tile.id] |= WRITTEN
            clear_stamps(front, tile.id, kind)


cdef inline int write_map(const Front* front, Watch* watch, int kind) noexcept nogil:
    """Write every tile; one that was never loaded has the stamps of tile 0. Give 0 or STOPPED."""
    cdef Py_ssize_t top = 0
    cdef Tile tile
    while top < front.trip.grid.rows:
        tile = tile_holding(front.tiles, front.layer, Point(top, 0), kind)
        top = min(top + tile_rows(kind), front.trip.grid.rows)
        while tile.left < top - 1 + front.trip.grid.cols:
            if front.trip.map.is_blank or front.tiles.offsets[tile.id].order:
                front.write_tile(front, &tile)
            if must_stop(watch, TILE_CELLS):
                return STOPPED
            tile.id, tile.left = tile.id + 1, tile.left + tile_cols(kind)
    front.trip.map.is_blank = False
    return 0
