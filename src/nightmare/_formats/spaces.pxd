"""Whether the spaces of a drawing are cells. docs/formats.md states the rules.

This is sniffing, and reads no cell. It is compiled because each grid of a file is judged by itself.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from nightmare._formats.scanner cimport NO_SYMBOL, Scanner
from nightmare._formats.stream cimport END, Stream
from nightmare._kernels.common cimport MAX_CELLS, ROAD, START

cdef enum:
    WIDEST_CELL = 4  # columns, with its gap; a drawing larger than this allows is past the limit
    FEWEST_STRIPED = 6  # symbols; fewer may well leave every other column blank by chance

cdef enum:  # how far apart two symbols are, as bits
    TOUCHING = 1
    ONE_APART = 2
    TWO_APART = 4
    FAR_APART = 8

cdef enum:  # what a line is; the last two have a `.` or a separator, or something that is no symbol
    DRAWN, SPACES, BLANK, COMMENT, SEPARATED, FOREIGN

cdef struct Line:
    int64_t length, lead, reach, symbols  # `reach` is the column after its last symbol
    uint64_t places  # a hash of its symbols' columns
    int gaps, cells, parities  # as bits: the gaps, the cell codes, and the even and odd columns that it uses

cdef struct Outline:
    Line first, last, all  # `all` has the least lead, the greatest length and reach, and the sum of the rest
    int64_t rows, drawn_rows  # the others are all spaces
    int64_t characters  # in all the rows, with one for each line end
    bint is_ragged, is_staggered, is_shifted  # rows differ in length, in lead, or in places
    bint needs_floor  # without their spaces the rows make no rectangle, or some symbols in a row touch and others not
    bint has_spaces
    bint has_spare_line  # of spaces, as wide as the rows, which is not one of them

cdef struct Frame:  # where the cells are in a drawing with floor; there are no rows if it has none
    int64_t rows, cols, indent, length, characters


cdef inline bint may_have_floor(Scanner scan) noexcept:
    """A case that may not wait for input lies within what is to hand, which often has no space at all."""
    return not scan.numeric and (scan.is_space_named or scan.text.has_spaces or scan.text.may_wait)


cdef inline int measure_line(Scanner scan, Py_ssize_t start, Line* line) except -1:
    """Give what the line that begins `start` bytes ahead is."""
    cdef Stream text = scan.text
    cdef Line seen = Line(0, 0, 0, 0, 0, 0, 0, 0)
    cdef int byte, code, is_symbol
    cdef int dot = c"." if scan.codes[c"."] == ROAD and not scan.is_space_named else END
    while text.peek(start + seen.lead) in b" \t":
        seen.lead += 1
    seen.reach = seen.length = seen.lead
    while (start + seen.length) // WIDEST_CELL <= MAX_CELLS:
        byte = text.peek(start + seen.length)
        code = scan.floor_codes[<uint8_t>byte]
        if code == NO_SYMBOL or byte == dot:
            break
        is_symbol = byte != c" "  # as good as random, so a branch on it would be slow
        seen.gaps |= (is_symbol & (seen.symbols > 0)) << min(seen.length - seen.reach, 3)
        seen.cells |= is_symbol << code
        seen.parities |= is_symbol << (seen.length & 1)
        seen.symbols += is_symbol
        seen.length += 1
        seen.reach = max(seen.reach, is_symbol * seen.length)
        seen.places = seen.places * (1 + 1000002 * is_symbol) + is_symbol * seen.length
    line[0] = seen
    cdef Py_ssize_t at = start + seen.length
    if at // WIDEST_CELL > MAX_CELLS:
        raise text.fault("too large")
    at = text.past_spaces(at)
    if text.ends_line(at):
        if text.peek(at) == c"/":
            line.length = line.reach if line.symbols else 0
            return DRAWN if line.symbols else COMMENT
        if line.symbols:
            return DRAWN
        return SPACES if text.peek(start) == c" " else BLANK
    if not scan.is_space_named and (scan.is_symbol(at) or text.marks[text.peek(at)]):
        return SEPARATED
    return BLANK if not line.symbols and text.is_fence(at) else FOREIGN


cdef inline void add_row(Outline* outline, const Line* line) noexcept:
    cdef Line* all = &outline.all
    outline.is_ragged |= outline.rows and line.length != all.length
    outline.rows += 1
    outline.characters += line.length + 1
    outline.last = line[0]
    all.length = max(all.length, line.length)
    outline.has_spaces |= line.symbols < line.length
    if not line.symbols:
        return
    if not outline.drawn_rows:
        outline.first, all.lead = line[0], line.lead
    outline.drawn_rows += 1
    outline.is_staggered |= line.lead != outline.first.lead
    outline.is_shifted |= line.places != outline.first.places
    outline.needs_floor |= line.symbols != outline.first.symbols or outline.drawn_rows < outline.rows
    outline.needs_floor |= line.gaps & TOUCHING and line.gaps != TOUCHING
    all.lead, all.reach = min(all.lead, line.lead), max(all.reach, line.reach)
    all.symbols += line.symbols
    all.gaps |= line.gaps
    all.cells |= line.cells
    all.parities |= line.parities


cdef inline int measure_block(Scanner scan, Outline* outline) except -1:
    """Measure as far as a blank line, or one that settles the matter, and give what that line is.

    A line of spaces as wide as the row above goes on with the block, if that row has a space too.
    The block ends there after all if what follows cannot belong to it, such as a second start.
    """
    cdef Outline before_seam
    cdef Line line
    cdef Py_ssize_t at = 0
    cdef int kind
    before_seam.rows = 0
    while outline.rows * outline.all.length // WIDEST_CELL <= MAX_CELLS:
        kind = measure_line(scan, at, &line)
        if before_seam.rows and (kind in (SEPARATED, FOREIGN) or line.cells & outline.all.cells & 1 << START):
            outline[0] = before_seam
            return SPACES
        if kind == SPACES and line.length == outline.last.length:
            if outline.last.symbols == line.length and not scan.is_space_named:
                outline.has_spare_line = True
                return SPACES
            before_seam = outline[0]
        elif kind != DRAWN and kind != FOREIGN and (kind != COMMENT or not outline.rows):
            return kind
        if kind != COMMENT:
            add_row(outline, &line)
        if kind == FOREIGN:
            return kind
        if outline.all.cells & 1 << ROAD and outline.all.gaps and not outline.all.gaps & TOUCHING:
            if not scan.is_space_named:
                return SEPARATED  # a legend's road that stands apart says as much as a `.`
        at = scan.text.next_line(at + line.length)
    raise scan.text.fault("too large")


cdef inline int has_floor(Scanner scan, const Outline* outline) except -1:
    """The rules for a block that neither a legend nor a `.` settles. They may leave a doubt."""
    cdef const Line* all = &outline.all
    cdef bint has_road = all.cells & 1 << ROAD, has_gaps = all.gaps > TOUCHING
    cdef bint may_be_spaced = has_gaps and not outline.needs_floor
    cdef bint has_margin = outline.has_spare_line or not outline.is_ragged and all.reach - all.lead < all.length
    cdef bint is_aligned = not outline.is_shifted if outline.drawn_rows > 1 else all.gaps in (ONE_APART, TWO_APART)
    if may_be_spaced and (is_aligned or outline.is_ragged or has_road):
        scan.doubt = None if has_road else "gaps"
        return False
    if outline.rows > 1 and all.symbols >= FEWEST_STRIPED and all.parities != 3:
        if all.gaps & ONE_APART and not all.gaps & TOUCHING:
            raise scan.text.fault("striped")
    if has_gaps or outline.is_staggered and not outline.is_ragged:
        if has_margin:
            scan.doubt = "margin"
        elif has_road or may_be_spaced and all.gaps < FAR_APART:
            scan.doubt = "floor"
        return True
    if not has_road and (has_margin or outline.is_staggered or outline.drawn_rows < outline.rows):
        scan.doubt = "margin"
    return False


cdef inline int frame_block(Scanner scan, Frame* frame) except -1:
    """Frame the block that begins here. Give the lines of spaces just above it that are its first rows, now passed."""
    cdef Outline outline
    cdef Line* all = &outline.all
    cdef int64_t above = 0, width = 0
    cdef int kind
    while scan.text.peek(0) == c" " and measure_line(scan, 0, &outline.first) == SPACES:
        above = above + 1 if outline.first.length == width else 1
        width = outline.first.length
        scan.text.cursor.at += width
        scan.text.skip_line()
        scan.text.begin_line()
    memset(&outline, 0, sizeof(Outline))
    kind = measure_block(scan, &outline)
    frame.rows, scan.doubt_line = 0, scan.text.cursor.line
    if kind == SEPARATED or not outline.drawn_rows:
        return 0
    if width != outline.first.length:
        above = 0
    if not (scan.is_space_named or kind == FOREIGN or has_floor(scan, &outline)):  # the floor's reader finds any fault
        if above and not scan.doubt and not all.cells & 1 << ROAD:
            scan.doubt = "margin"
        return 0
    frame[0] = Frame(outline.rows, all.reach - all.lead, all.lead, all.length, outline.characters)
    if scan.is_space_named:
        frame.indent, frame.cols = 0, all.reach if outline.is_ragged else all.length
    if above + frame.rows > MAX_CELLS // frame.cols:
        raise scan.text.fault("too large")
    return above


cdef inline int frame_case(Scanner scan, Frame* frame, int64_t rows, int64_t cols) except -1:
    """Frame the rows under a size. Their spaces are cells if they need them to have that size."""
    cdef Outline outline
    cdef Line line
    cdef Line* all = &outline.all
    cdef Py_ssize_t at = 0
    cdef int64_t most = rows if scan.is_ordered else max(rows, cols), indent = 0
    cdef int kind
    memset(&outline, 0, sizeof(Outline))
    while outline.rows < most and scan.text.peek(at) != END:
        kind = measure_line(scan, at, &line)
        if kind == SEPARATED:
            return 0
        if kind == FOREIGN:
            break
        if kind == DRAWN or kind == SPACES and line.length in (rows, cols, outline.last.length):
            add_row(&outline, &line)
        if line.symbols == cols:  # which settles the order, with no wait for what follows the case
            most = rows
        if outline.rows < most:
            at = scan.text.next_line(at + line.length)
    if not scan.is_ordered and outline.rows == cols and all.reach - all.lead <= rows:
        rows, cols = cols, rows
    if not scan.is_space_named:
        if all.reach - all.lead == cols:
            indent = all.lead
        elif not all.reach <= cols <= all.length or all.lead and all.length > cols:
            return 0
        if all.symbols == min(outline.rows, rows) * cols or not (outline.has_spaces and all.symbols):
            return 0
    frame[0] = Frame(rows, cols, indent, all.length, outline.characters)
    return 0
