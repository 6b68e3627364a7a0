"""Clean rows: a byte for each cell, and either no gaps or the same gap throughout.

Each function gives the place after what it has read, or NULL for anything else. The text is followed by zero bytes,
which match nothing, and `cells` has room for a cell for each byte of it, and 8 to spare.
"""

from libc.stdint cimport int64_t, uint8_t

from nightmare._kernels.common cimport rarely

cdef extern from "_formats/digits.h" nogil:
    unsigned take_digits(const uint8_t* text, uint8_t gap, uint8_t* cells)

cdef enum:  # what a byte is, if it is no cell code; symbols.py has the same two
    GAP = 254
    FOREIGN = 255

cdef struct Alphabet:
    uint8_t codes[256]
    bint is_digits  # the usual ones, which can be read a vector at a time

# A list may break its lines anywhere.
cdef struct Lines:
    int64_t number
    const uint8_t* first  # of that line's bytes, or NULL if it is still the one on which the reading began


cdef inline const uint8_t* past_spaces(const uint8_t* text) noexcept nogil:
    while text[0] == c" ":
        text += 1
    return text


cdef inline const uint8_t* past_break(const uint8_t* text) noexcept nogil:
    if text[0] == c"\n":
        return text + 1
    if text[0] == c"\r" and text[1] == c"\n":
        return text + 2
    return text + 3 if text[0] == text[1] == c"\r" and text[2] == c"\n" else NULL


cdef inline uint8_t gap_of(const uint8_t* text, const Alphabet* alphabet) noexcept nogil:
    """The gap after the first cell of a row, or 0."""
    text = past_spaces(text)
    return text[1] if alphabet.codes[text[1]] == GAP else 0


cdef inline const uint8_t* past_row(
    const uint8_t* text, const Alphabet* alphabet, uint8_t gap, uint8_t* cells, int64_t* found
) noexcept nogil:
    """A line of as many cells as there are. A `gap` of 0 is for cells that touch."""
    cdef int64_t count = 0
    if gap:
        text = past_spaces(text)
        while alphabet.is_digits and not take_digits(text, gap, cells + count):
            text, count = text + 16, count + 8
    while alphabet.codes[text[0]] < GAP:
        cells[count] = alphabet.codes[text[0]]
        text, count = text + 1, count + 1
        if gap:
            if text[0] != gap:
                break
            text = past_spaces(text + 1)
    found[0] = count
    return past_break(past_spaces(text) if gap else text) if count else NULL


cdef inline const uint8_t* past_short_rows(
    const uint8_t* text, int64_t rows, int64_t cols, uint8_t* cells
) noexcept nogil:
    """Up to 8 digits a row, as the judges have them. Each row is one vector."""
    cdef int64_t length = 2 * cols - 1
    cdef unsigned mask = (1U << length) - 1
    for _ in range(rows):
        if rarely(take_digits(text, c" ", cells) & mask):
            return NULL
        text, cells = text + length, cells + cols
        if text[0] == c"\n":
            text += 1
        elif not (text := past_break(past_spaces(text))):
            return NULL
    return text


cdef inline const uint8_t* past_rows(
    const uint8_t* text, const Alphabet* alphabet, int64_t rows, int64_t cols, uint8_t* cells
) noexcept nogil:
    cdef int64_t found
    if alphabet.is_digits and cols <= 8:
        return past_short_rows(text, rows, cols, cells)
    for _ in range(rows):
        text = past_row(text, alphabet, gap_of(text, alphabet), cells, &found)
        if not text or found != cols:
            return NULL
        cells += cols
    return text


cdef inline const uint8_t* past_side(const uint8_t* text, int64_t* side) noexcept nogil:
    """A number from 1 to 9999."""
    cdef int digits
    if not c"1" <= text[0] <= c"9":
        return NULL
    side[0] = text[0] - c"0"
    for digits in range(1, 5):
        if not c"0" <= text[digits] <= c"9":
            return text + digits
        side[0] = 10 * side[0] + text[digits] - c"0"
    return NULL


cdef inline const uint8_t* past_size(const uint8_t* text, int64_t* sides) noexcept nogil:
    text = past_side(text, &sides[0])
    if not text or text[0] != c" ":
        return NULL
    text = past_side(text + 1, &sides[1])
    return past_break(past_spaces(text)) if text else NULL


cdef inline const uint8_t* past_blanks(const uint8_t* text, Lines* lines) noexcept nogil:
    text = past_spaces(text)
    while rarely(text[0] <= c"\r") and past_break(text):
        lines[0] = Lines(lines.number + 1, past_break(text))
        text = past_spaces(lines.first)
    return text


cdef inline const uint8_t* past_mark(const uint8_t* text, uint8_t mark, Lines* lines) noexcept nogil:
    """Any blanks, and then this byte. `text` may be NULL too."""
    if text:
        text = past_blanks(text, lines)
    return text + 1 if text and text[0] == mark else NULL


cdef inline const uint8_t* past_listed_row(
    const uint8_t* text, const Alphabet* alphabet, uint8_t* cells, int64_t* found, Lines* lines
) noexcept nogil:
    """Digits with commas between them, in brackets. `text` may be NULL too."""
    cdef int64_t count = 0
    if not (text := past_mark(text, c"[", lines)):
        return NULL
    while alphabet.is_digits and not take_digits(text, c",", cells + count):
        text, count = text + 16, count + 8
    while True:
        text = past_blanks(text, lines)
        if not c"0" <= text[0] <= c"9" or alphabet.codes[text[0]] >= GAP:
            return NULL
        cells[count] = alphabet.codes[text[0]]
        found[0] = count = count + 1
        if text[1] != c",":
            return past_mark(text + 1, c"]", lines)
        text += 2


cdef inline const uint8_t* past_listed_rows(
    const uint8_t* text, const Alphabet* alphabet, int64_t cols, uint8_t* cells, int64_t* rows, Lines* lines
) noexcept nogil:
    """As many more rows of a list as are clean, which may be none, each after its comma."""
    cdef Lines ahead = lines[0]
    cdef const uint8_t* past
    cdef int64_t found
    while past := past_listed_row(past_mark(text, c",", &ahead), alphabet, cells + rows[0] * cols, &found, &ahead):
        if found != cols:
            break
        text, rows[0], lines[0] = past, rows[0] + 1, ahead
    return text
