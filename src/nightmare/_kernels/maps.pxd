"""Writing distances into a Map, whatever its width."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from nightmare._kernels.common cimport STOPPED, Map, Watch, must_stop

ctypedef fused distance_t:
    uint8_t
    uint16_t
    uint32_t
    uint64_t

cdef enum:
    MAP_BLOCK = 1 << 16  # cells between checks for Ctrl-C


cdef inline uint64_t too_far(const Map* map) noexcept nogil:
    """The least distance that does not fit, which stands for all the others."""
    return <uint64_t>1 << (8 * map.width - 1)


cdef inline uint64_t number_at(const void* numbers, int width, Py_ssize_t index) noexcept nogil:
    if width == 8:
        return (<const uint64_t*>numbers)[index]
    if width == 4:
        return (<const uint32_t*>numbers)[index]
    return (<const uint16_t*>numbers)[index] if width == 2 else (<const uint8_t*>numbers)[index]


cdef inline void note_distance(Map* map, Py_ssize_t index, uint64_t steps) noexcept nogil:
    if map.width == 8:
        (<uint64_t*>map.cells)[index] = min(steps, (<uint64_t*>map.cells)[index])
        return
    map.may_overflow |= steps >= too_far(map)
    steps = min(steps, too_far(map), number_at(map.cells, map.width, index))
    if map.width == 4:
        (<uint32_t*>map.cells)[index] = steps
    elif map.width == 2:
        (<uint16_t*>map.cells)[index] = steps
    else:
        (<uint8_t*>map.cells)[index] = steps


cdef inline bint has_overflowed(const Map* map, Py_ssize_t cells) noexcept nogil:
    cdef Py_ssize_t index
    if not map.may_overflow:
        return False
    for index in range(cells):
        if number_at(map.cells, map.width, index) == too_far(map):
            return True
    return False


cdef inline int clear_map(Map* map, Py_ssize_t cells, Watch* watch) noexcept nogil:
    """Write -1 everywhere, if the map is blank. Give 0 or STOPPED."""
    cdef Py_ssize_t first = 0, count
    while map.is_blank and first < cells:
        count = min(cells - first, <Py_ssize_t>MAP_BLOCK)
        memset(<uint8_t*>map.cells + first * map.width, 0xFF, count * map.width)
        if must_stop(watch, count):
            return STOPPED
        first += count
    map.is_blank = False
    return 0
