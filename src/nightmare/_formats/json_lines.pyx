"""Routes as lines of JSON, straight from their trails and a bounded piece at a time."""

from cpython.bytearray cimport PyByteArray_AS_STRING
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, strlen

from nightmare._formats.answers cimport write_line
from nightmare._kernels.common cimport NO_TIMER, Timer
from nightmare._kernels.routes.trail cimport REFILLED, Track, Walker, make_move, read_track, walker_on_start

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
    cdef Walker walker
    cdef Timer rules = Timer(full=timer or NO_TIMER, first=start_timer or timer or NO_TIMER, spare=0)
    cdef int64_t step
    cdef tuple held = tuple(trails)
    for first, trail in held:
        moves = <const uint8_t*><const char*>trail
        end = moves + len(trail)
        while moves := read_track(moves, end, &track):
            index = first + track.number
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
            walker = walker_on_start(moves, rules)
            for step in range(steps[index] + 1):
                if step:
                    make_move(&walker, moves[step], rules)
                text = put_text(text, ", [") if step else put_text(text, "[[")
                text = put_number(put_number(text, walker.row, ", "), walker.col, "]")
                if text - begin > PIECE:
                    yield begin[: text - begin]
                    text = begin
        text = put_text(put_text(text, "]") if moves else put_text(text, "null"), ', "timer_left": ')
        if moves and rules.full != NO_TIMER:
            walker = walker_on_start(moves, rules)
            for step in range(steps[index] + 1):
                if step:  # an --exit takes the place of a reset
                    make_move(&walker, moves[step] if step < steps[index] else moves[step] & ~REFILLED, rules)
                text = put_number(put_text(text, ", ") if step else put_text(text, "["), walker.left, "")
                if text - begin > PIECE:
                    yield begin[: text - begin]
                    text = begin
        text = put_text(text, "]}\n") if moves and rules.full != NO_TIMER else put_text(text, "null}\n")
        if text - begin > PIECE:
            yield begin[: text - begin]
            text = begin
    yield begin[: text - begin]
