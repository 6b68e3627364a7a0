"""Routes as lines of JSON, straight from their trails and a bounded piece at a time."""

from cpython.bytearray cimport PyByteArray_AS_STRING
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, strlen

from nightmare._formats.answers cimport write_line
from nightmare._kernels.common cimport Point, ahead
from nightmare._kernels.routes.trail cimport REFILLED, Track

cdef enum:
    PIECE = 1 << 16  # bytes
    LONGEST_ITEM = 128


cdef inline char* put_text(char* text, const char* words) noexcept:
    return <char*>memcpy(text, words, strlen(words)) + strlen(words)


cdef inline char* put_number(char* text, int64_t number, const char* after) noexcept:
    return put_text(text + write_line(number, text) - 1, after)


def json_lines(
    bytes answers not None,
    list trails not None,
    Py_ssize_t count,
    int64_t first_case,
    timer,
    start_timer,
    bytes origin not None,
):
    """Yield the text for the first `count` grids. `answers` holds int64, and `trails` is from `Searcher.answer`.

    `origin` is the members that each line has before its own, with a comma after each.
    """
    cdef const int64_t* steps = <const int64_t*><const char*>answers
    cdef Py_ssize_t known = len(answers) // sizeof(int64_t), first, index
    cdef bytearray places = bytearray(known * sizeof(void*)), piece = bytearray(PIECE + 4 * LONGEST_ITEM + len(origin))
    cdef const uint8_t** moves_of = <const uint8_t**>PyByteArray_AS_STRING(places)
    cdef char* begin = PyByteArray_AS_STRING(piece)
    cdef char* text = begin
    cdef const uint8_t* moves
    cdef const uint8_t* end
    cdef bytes trail
    cdef Track track
    cdef Point point
    cdef int64_t step, left, full = timer or 0
    cdef tuple held = tuple(trails)
    for first, trail in held:
        moves = <const uint8_t*><const char*>trail
        end = moves + len(trail)
        while end - moves > <Py_ssize_t>sizeof(Track):
            memcpy(&track, moves, sizeof(Track))
            moves, index = moves + sizeof(Track), first + track.number
            if not (0 <= index < known and 0 <= steps[index] < end - moves):  # past the first grid that failed
                break
            moves_of[index] = moves
            moves += steps[index] + 1

    for index in range(min(count, known)):
        moves = moves_of[index]
        text = put_text(put_text(text, "{"), origin)
        text = put_number(put_text(text, '"case": '), first_case + index, ', "answer": ')
        text = put_number(text, steps[index], ', "route": ')
        if moves:
            memcpy(&track, moves - sizeof(Track), sizeof(Track))
            point = Point(track.row, track.col)
            for step in range(steps[index] + 1):
                point = ahead(point, moves[step]) if step else point
                text = put_text(text, ", [") if step else put_text(text, "[[")
                text = put_number(put_number(text, point.row, ", "), point.col, "]")
                if text - begin > PIECE:
                    yield begin[: text - begin]
                    text = begin
        text = put_text(put_text(text, "]") if moves else put_text(text, "null"), ', "timer_left": ')
        if moves and full:
            left = (start_timer or full) + 1
            for step in range(steps[index] + 1):
                left -= 1
                if moves[step] & REFILLED and not 0 < step == steps[index]:  # an --exit takes the place of a reset
                    left = full
                text = put_number(put_text(text, ", ") if step else put_text(text, "["), left, "")
                if text - begin > PIECE:
                    yield begin[: text - begin]
                    text = begin
        text = put_text(text, "]}\n") if moves and full else put_text(text, "null}\n")
        if text - begin > PIECE:
            yield begin[: text - begin]
            text = begin
    yield begin[: text - begin]
