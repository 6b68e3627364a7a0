"""Independent random cells, a vector at a time. `drawn_cell` in common.pxd gives the same cells one by one."""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from nightmare._kernels.common cimport (
    EXIT, FIRST_CELL_WORD, LINE, POLL_WORK, RESET, START, STOPPED, CellStream, Series, Watch, drawn_cell, must_stop,
    prefetch, rarely,
)
from nightmare._kernels.random.dice cimport pick_two, series_key, straight_between, stream_for
from nightmare._kernels.random.splitmix cimport FIRST_FACTOR, SECOND_FACTOR, WORD_STRIDE, counter_for, draw
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, VECTOR_SHIFT, Vector, bytes_by_band, lanes_fill, numbers_equal, numbers_fill, v_any, v_load, v_or,
    words_add, words_fold, words_times,
)

cdef enum:
    KEYED_TOGETHER = 16  # grids
    SHORT_RUN = 64  # cells
    LONG_RUN = 512
    UNROLLED = 4  # vectors


cdef inline void draw_words(uint64_t key, uint64_t first, int vectors, Vector* words) noexcept nogil:
    """As `draw`, for the words from `first` on. They fill a power of two of vectors."""
    cdef uint64_t strides[8]
    cdef Vector counters
    cdef int together = min(vectors, <int>UNROLLED), group, at
    if VECTOR_BYTES == 16:  # two words are multiplied sooner apart
        for at in range(2 * vectors):
            (<uint64_t*>words)[at] = draw(key, first + at)
        return
    for at in range(8):
        strides[at] = at * WORD_STRIDE
    counters = words_add(lanes_fill(counter_for(key, first), 8), v_load(strides))
    for group in range(vectors // together):
        for at in range(together):
            words[group * together + at] = words_fold(words_times(words_fold(counters, 30), FIRST_FACTOR), 27)
            counters = words_add(counters, lanes_fill(VECTOR_BYTES // 8 * WORD_STRIDE, 8))
    for group in range(vectors // together):  # in a loop of its own, so that each has a short chain to wait for
        for at in range(together):
            words[group * together + at] = words_fold(words_times(words[group * together + at], SECOND_FACTOR), 31)


cdef inline void cells_from(
    const CellStream* stream, const Vector* draws, int count, int width, uint8_t* cells
) noexcept nogil:
    """Turn `count` draws of `width` bytes into cells. They fill a power of two of vectors."""
    cdef uint32_t last_wall = stream.last_wall, last_road = stream.last_road
    cdef uint32_t codes = stream.wall | stream.road << 8 | RESET << 16
    cdef Vector some
    cdef int together = min(count // VECTOR_BYTES, <int>UNROLLED), group, part, at
    for group in range(count // VECTOR_BYTES // together):
        for part in range(together):
            at = group * together + part
            some = bytes_by_band(draws + at * width, width, last_wall, last_road, codes)
            memcpy(cells + at * VECTOR_BYTES, &some, VECTOR_BYTES)


cdef inline bint has_boundary_draw(const CellStream* stream, const Vector* draws, int count) noexcept nogil:
    """Whether any of `count` draws of 2 bytes is one within which a share ends. One in 65,536 is."""
    cdef Vector wall = numbers_fill(stream.walls >> 16, 2), reset = numbers_fill(~stream.resets >> 16 & 0xFFFF, 2)
    cdef Vector found = lanes_fill(0, 8)
    cdef int at
    if stream.walls & 0xFFFF:
        for at in range(2 * count // VECTOR_BYTES):
            found = v_or(found, numbers_equal(draws[at], wall, 2))
    if stream.resets & 0xFFFF:
        for at in range(2 * count // VECTOR_BYTES):
            found = v_or(found, numbers_equal(draws[at], reset, 2))
    return v_any(found)


cdef inline void settle_boundaries(
    const CellStream* stream, const uint16_t* draws, Py_ssize_t place, int count, uint8_t* cells
) noexcept nogil:
    cdef int at
    for at in range(count):
        if rarely(draws[at] == stream.walls >> 16 or draws[at] == <uint16_t>(~stream.resets >> 16)):
            cells[at] = drawn_cell(stream, place + at)


cdef inline void draw_run(const CellStream* stream, size_t place, int count, int width, uint8_t* cells) noexcept nogil:
    cdef Vector draws[(4 * LONG_RUN) >> VECTOR_SHIFT]
    draw_words(stream.key, FIRST_CELL_WORD + place // (8 // width), count * width // VECTOR_BYTES, draws)
    cells_from(stream, draws, count, width, cells)
    if rarely(width == 2 and stream.is_fine) and has_boundary_draw(stream, draws, count):
        settle_boundaries(stream, <uint16_t*>draws, place, count, cells)


cdef inline int draw_grid(
    const CellStream* stream, Py_ssize_t size, int width, uint8_t* cells, const uint8_t* end, Watch* watch
) noexcept nogil:
    """Write `size` cells, and junk after them that stops short of `end`. Give 0 or STOPPED."""
    cdef uint8_t spill[SHORT_RUN]
    cdef Py_ssize_t at = 0, line
    while size - at >= LONG_RUN:
        for line in range(LONG_RUN // LINE):  # so that the stores need not wait
            prefetch(cells, at + LONG_RUN + line * LINE)
        draw_run(stream, at, LONG_RUN, width, cells + at)
        at += LONG_RUN
        if rarely(at % POLL_WORK == 0) and must_stop(watch, POLL_WORK):
            return STOPPED
    while at < size:
        if end - cells - at >= SHORT_RUN:
            draw_run(stream, at, SHORT_RUN, width, cells + at)
        else:
            draw_run(stream, at, SHORT_RUN, width, spill)
            memcpy(cells + at, spill, end - cells - at)
        at += SHORT_RUN
    return 0


cdef inline int draw_grids(const Series* asked, int width, uint8_t* cells, Watch* watch) noexcept nogil:
    cdef Series series = asked[0]  # a copy, which no store to a cell can change
    cdef CellStream stream = stream_for(&series.dice)
    cdef uint64_t key = series_key(&series.dice), start, exit
    cdef uint64_t keys[KEYED_TOGETHER]
    cdef int32_t starts[KEYED_TOGETHER]
    cdef int32_t exits[KEYED_TOGETHER]
    cdef Py_ssize_t size = series.rows * series.cols, done = 0, count, index
    cdef uint8_t* end = cells + series.count * size
    while done < series.count:
        count = min(<Py_ssize_t>KEYED_TOGETHER, series.count - done)
        for index in range(KEYED_TOGETHER):
            keys[index] = draw(key, series.first + done + index)
            pick_two(keys[index], size, &start, &exit)
            starts[index] = 0 if series.dice.corners else start
            exits[index] = size - 1 if series.dice.corners else exit
        if series.straight:
            for index in range(count):
                series.straight[done + index] = straight_between(&series, starts[index], exits[index])
        for index in range(count):
            stream.key = keys[index]
            if draw_grid(&stream, size, width, cells, end, watch):
                return STOPPED
            if not series.dice.bare:
                cells[starts[index]], cells[exits[index]] = START, EXIT
            cells += size
        done += KEYED_TOGETHER
    return 0


cdef inline int random_cells(const Series* series, uint8_t* cells, Watch* watch) noexcept nogil:
    """Write the series' grids. Give 0 or STOPPED."""
    if series.dice.exact:
        return draw_grids(series, 4, cells, watch)
    return draw_grids(series, 2, cells, watch)
