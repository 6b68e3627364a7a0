"""Rows in which each space is a cell, read as a Frame says."""

from libc.stdint cimport int64_t
from libc.string cimport memset

from nightmare._formats.scanner cimport Scanner
from nightmare._formats.spaces cimport Frame
from nightmare._formats.stream cimport END, Stream
from nightmare._kernels.common cimport MAX_CELLS

cdef enum:
    MOST_FILLING = 100  # cells for each character that was drawn


cdef inline int add_floor(Scanner scan, int64_t count) except -1:
    scan.make_room(count)
    memset(scan.out + scan.used, scan.floor_codes[c" "], count)
    scan.used += count
    return 0


cdef inline int read_floor_rows(Scanner scan, const Frame* frame) except -1:
    cdef Stream text = scan.text
    cdef int64_t rows = 0, lead, found, end
    cdef bint may_be_floor
    while rows < frame.rows:
        text.begin_line()
        if text.peek(0) == END:
            raise text.fault("cut short")
        lead = text.past_spaces(0)
        may_be_floor = scan.is_headless or lead in (frame.indent + frame.cols, frame.length)
        if text.ends_line(lead) and (text.peek(lead) == c"/" or not may_be_floor):
            text.skip_line()
            continue
        text.cursor.at += min(lead, frame.indent)
        found = scan.take_run(scan.floor_codes, frame.cols)
        if not text.ends_line(lead := text.past_spaces(0)):
            if text.peek(0) == c"\t" and scan.is_space_named:
                raise text.fault("tab")
            if found == frame.cols and scan.is_symbol(lead):
                end = text.column()
                found += scan.take_run(scan.floor_codes, MAX_CELLS)
                raise text.fault("row length", 0, end, (found, frame.cols))
            if found == frame.cols:
                text.cursor.at += lead
            raise text.unexpected("cell")
        rows += 1
        scan.opening = False
        if found < frame.cols:
            if rows * frame.cols > MOST_FILLING * frame.characters:
                raise text.fault("filling", 0, 0, (MOST_FILLING,))
            add_floor(scan, frame.cols - found)
            if scan.doubt != "short row":
                scan.doubt, scan.doubt_line = "short row", text.cursor.line
        text.skip_line()
    return 0
