"""From whatever the caller has to cells, with errors that say where it went wrong.

NumPy is imported only for what is neither lists nor a buffer. Typed memoryviews would slow the command's start.
"""

cimport cython
from cpython.buffer cimport PyBUF_RECORDS_RO, PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from cpython.long cimport PyLong_AsLongAndOverflow
from libc.stdint cimport int8_t, uint8_t, uintptr_t
from libc.string cimport memcpy

from nightmare._intake.bytearrays cimport PyByteArray_Resize, new_bytearray
from nightmare._intake.narrowing cimport Numbers, is_contiguous, narrow, read_numbers
from nightmare._intake.turning cimport SQUARE, turn_square, turned_axis
from nightmare._kernels.common cimport RESET, START, WORD_CELLS, Entry, Grid, cell_at, packed_grid, rarely

from nightmare import _rules
from nightmare._rules import InputError, check_size, counted, shown, start_error

cdef extern from "Python.h":
    void** PySequence_Fast_ITEMS(object sequence)

cdef enum:
    ADDRESS_SLOTS = 16
    BLOCK_CELLS = 1 << 16  # between checks for Ctrl-C

cdef object array_type = None, byte_type = None  # numpy.ndarray and its uint8, once NumPy has been needed

# Python has one object for each small int, so most cells can be told by their address alone.
cdef tuple code_objects = tuple(range(RESET + 1))
cdef uintptr_t known_addresses[ADDRESS_SLOTS]  # of two that share a slot, one takes the slow way
cdef uint8_t known_codes[ADDRESS_SLOTS]
cdef uintptr_t address
cdef int known
for known in range(RESET + 1):
    address = <uintptr_t><void*>code_objects[known]
    known_addresses[address // 16 % ADDRESS_SLOTS] = address
    known_codes[address // 16 % ADDRESS_SLOTS] = known

cdef int8_t symbol_codes[128]
for known in range(128):
    symbol_codes[known] = _rules.SYMBOLS.find(chr(known))


@cython.final
@cython.freelist(8)
@cython.no_gc
cdef class Borrowed:
    """A buffer, held until this object is dropped."""

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


cdef Borrowed borrow(source, int flags, Py_ssize_t count=0, Py_ssize_t item_size=1):
    """Hold a buffer with room for `count` items."""
    cdef Borrowed borrowed = Borrowed.__new__(Borrowed)
    PyObject_GetBuffer(source, &borrowed.view, flags)
    if not 0 <= count <= borrowed.view.len // item_size:
        raise ValueError("the buffer is too small")
    return borrowed


cdef Borrowed borrow_numbers(source, Numbers* numbers):
    """None unless this is a buffer of a type that has a compiled loop."""
    cdef Borrowed borrowed
    if type(source) is array_type and source.dtype is byte_type:  # spelling out a format takes NumPy as long again
        borrowed = borrow(source, PyBUF_STRIDES)
        return borrowed if read_numbers(&borrowed.view, numbers) else None
    try:
        borrowed = borrow(source, PyBUF_RECORDS_RO)
    except (BufferError, TypeError, ValueError):
        return None
    return borrowed if read_numbers(&borrowed.view, numbers) else None


cdef Borrowed borrow_or_cast(source, Numbers* numbers):
    """As borrow_numbers, but NumPy converts an array of rarer numbers, or of symbols. Check its size first."""
    cdef Borrowed held = borrow_numbers(source, numbers)
    if held is not None:
        return held
    from nightmare._intake.casting import cast_to_bytes, is_castable

    if not is_castable(source):
        return None
    held = borrow_numbers(cast_to_bytes(source), numbers)
    if held is not None:
        held.original = source
    return held


cdef void narrow_cells(const Numbers* numbers, Py_ssize_t first, Py_ssize_t count, uint8_t* cells) noexcept nogil:
    narrow(numbers, first, count, cells)


cdef Py_ssize_t count_good(const uint8_t* cells, Py_ssize_t count) noexcept nogil:
    """How many cells come before the first that is no cell code."""
    cdef uint8_t largest = 0
    cdef Py_ssize_t at
    for at in range(count):
        largest = max(largest, cells[at])
    if largest > RESET:
        for at in range(count):
            if cells[at] > RESET:
                return at
    return count


cdef int turn_bytes(const Numbers* numbers, int axis, uint8_t* cells) except -1:
    cdef Py_ssize_t first, other, col, squares = 0
    for first in range(0, numbers.shape[axis], <Py_ssize_t>SQUARE):
        for col in range(0, numbers.shape[2], <Py_ssize_t>SQUARE):
            for other in range(numbers.shape[1 - axis]):
                turn_square(numbers, axis, first, other, col, cells)
                squares += 1
                if squares % 1024 == 0:
                    let_others_in()
    return 0


cdef Py_ssize_t copy_numbers(const Numbers* numbers, uint8_t* cells) except -1:
    """Convert up to the first bad cell, and give how many came before it. With no `cells`, only check."""
    cdef Py_ssize_t total = numbers.shape[0] * numbers.shape[1] * numbers.shape[2], done = 0, count, good
    cdef uint8_t spare[BLOCK_CELLS >> 3]
    cdef bint is_bytes = numbers.size == 1 and is_contiguous(numbers)
    cdef uint8_t* target
    cdef int axis = turned_axis(numbers) if cells and not is_bytes else -1
    if axis >= 0:
        turn_bytes(numbers, axis, cells)
    while done < total:
        count = min(total - done, <Py_ssize_t>BLOCK_CELLS if cells or is_bytes else <Py_ssize_t>sizeof(spare))
        target = cells + done if cells else spare
        if not is_bytes and axis < 0:
            narrow_cells(numbers, done, count, target)
        elif is_bytes and cells:
            memcpy(target, numbers.data + done, count)
        good = count_good(numbers.data + done if is_bytes and not cells else target, count)  # the source may change
        done += good
        if good < count:
            break
        if done < total:
            let_others_in()
    return done


cdef int let_others_in() except -1:
    """Other threads, and Ctrl-C."""
    with nogil:
        pass
    return PyErr_CheckSignals()


cdef object cell_error(Py_ssize_t row, Py_ssize_t col, value):
    rule = _rules.TEXT_RULE if isinstance(value, str) else _rules.CELL_RULE
    return InputError(f"cell ({row}, {col}) is {shown(value)}; {rule}")


cdef inline int symbol_code(Py_UCS4 symbol) noexcept:
    return symbol_codes[symbol] if symbol < 128 else -1


cdef int code_of(value) except -2:
    """The cell code that a symbol stands for or any kind of number equals, or -1."""
    if isinstance(value, str):
        return symbol_code((<str>str(value))[0]) if len(value) == 1 else -1
    try:
        if hasattr(value, "ndim"):
            return -1 if value.ndim else range(RESET + 1).index(value)
        return range(RESET + 1).index(value.__index__() if hasattr(value, "__index__") else value)
    except (ArithmeticError, TypeError, ValueError):
        return -1


cdef object plain_row(row, Py_ssize_t index):
    """A row that is no list or tuple, as one that has a length and can be indexed."""
    from collections.abc import Mapping, Set, Sized

    import numpy as np

    if isinstance(row, str):
        return str(row)
    if isinstance(row, bytes | Set | Mapping) or not isinstance(row, Sized) or getattr(row, "ndim", 1) == 0:
        raise InputError(f"a grid must have 2 dimensions, but row {index} is {shown(row)}, not a list of cells")
    if np.ma.is_masked(row):
        raise InputError(f"row {index} has masked cells; fill them first")
    return row


ctypedef fused row_t:
    list
    tuple


cdef inline bint copy_small_ints(row_t row, Py_ssize_t cols, uint8_t* cells) except -1:
    """False unless the row is just so many cell codes."""
    cdef uintptr_t* addresses
    cdef uintptr_t address, slot, differences = 0
    cdef bint fits
    cdef Py_ssize_t col
    with cython.critical_section(row):
        addresses, fits = <uintptr_t*>PySequence_Fast_ITEMS(row), len(row) == cols
        if fits:
            for col in range(cols):
                address = addresses[col]
                slot = address // 16 % ADDRESS_SLOTS
                differences |= address ^ known_addresses[slot]
                cells[col] = known_codes[slot]
    return fits and not differences


@cython.boundscheck(True)
cdef int copy_objects(row_t row, Py_ssize_t index, Py_ssize_t cols, uint8_t* cells) except -1:
    cdef Py_ssize_t col
    cdef long code
    cdef int overflow
    for col in range(cols):
        value = row[col]
        if type(value) is int:
            code = PyLong_AsLongAndOverflow(value, &overflow)
        elif type(value) is float and 0 <= <double>value <= <double>RESET:
            code = <long><double>value if <long><double>value == <double>value else -1
        else:
            code = code_of(value)
        if rarely(not 0 <= code <= RESET):
            raise cell_error(index, col, value)
        cells[col] = code
        if rarely(col % BLOCK_CELLS == BLOCK_CELLS - 1):
            let_others_in()
    return 0


cdef int copy_symbols(str row, Py_ssize_t index, uint8_t* cells) except -1:
    cdef Py_ssize_t col
    cdef int code
    for col in range(len(row)):
        code = symbol_code(row[col])
        if rarely(code < 0):
            raise cell_error(index, col, row[col : col + 1])
        cells[col] = code
        if rarely(col % BLOCK_CELLS == BLOCK_CELLS - 1):
            let_others_in()
    return 0


cdef int copy_row(row, Py_ssize_t index, Py_ssize_t cols, uint8_t* cells) except -1:
    cdef Numbers numbers
    cdef Py_ssize_t good
    if not (type(row) is list or type(row) is tuple or type(row) is str or type(row) is array_type and row.ndim):
        row = plain_row(row, index)
    if len(row) != cols:
        raise InputError(f"row {index} has {counted(len(row), 'cell')}, but row 0 has {cols}")
    if type(row) is list:
        copy_objects(<list>row, index, cols, cells)
    elif type(row) is str:
        copy_symbols(row, index, cells)
    elif type(row) is tuple:
        if not copy_small_ints(<tuple>row, cols, cells):
            copy_objects(<tuple>row, index, cols, cells)
    else:
        held = borrow_or_cast(row, &numbers) if getattr(row, "ndim", 1) == 1 else None
        if held is None or (<Borrowed>held).view.ndim != 1 or numbers.shape[2] != cols:
            copy_objects(tuple(row), index, cols, cells)
        elif (good := copy_numbers(&numbers, cells)) < cols:
            raise cell_error(index, good, row[good])
    return 0


@cython.boundscheck(True)
cdef int copy_rows(rows, Py_ssize_t count, Py_ssize_t cols, uint8_t* cells) except -1:
    """The sizes are those that there is room for, whatever another thread does to the lists."""
    cdef Py_ssize_t index, since_pause = 0
    for index in range(count):
        row = (<list>rows)[index] if type(rows) is list else rows[index]
        if not (type(row) is list and copy_small_ints(<list>row, cols, cells)):
            copy_row(row, index, cols, cells)
        cells, since_pause = cells + cols, since_pause + cols
        if since_pause > BLOCK_CELLS:
            let_others_in()
            since_pause = 0
    return 0


cdef object dimensions_error(found, int dimensions, str bulk_call):
    hint = f"; use {bulk_call} for a stack of grids" if dimensions == 3 and bulk_call else ""
    return InputError(f"a grid must have 2 dimensions, rows and columns, not {found}{hint}")


def refuse_file(source):
    """Iterating over one gives its lines or the names of its arrays, and an error about those would mislead."""
    if type(source) is array_type:
        return
    from collections.abc import Mapping
    from io import IOBase
    from os import PathLike

    if isinstance(source, (Mapping, IOBase, PathLike)):
        remedy = "for the grids of a file, use nightmare.read(path)"
        if isinstance(source, Mapping):
            remedy += ", or pass this one's values"
        raise InputError(f"expected cells, not {type(source).__name__}; {remedy}")


cdef object as_array(grid, str bulk_call):
    global array_type, byte_type
    import numpy as np

    array_type, byte_type = np.ndarray, np.dtype(np.uint8)
    if np.ma.is_masked(grid):
        raise InputError("the grid has masked cells; fill them first")
    refuse_file(grid)
    try:
        array = np.asarray(grid)
    except (BufferError, TypeError, ValueError) as error:
        raise InputError(f"the grid is not an array of numbers: {error}") from None
    if hasattr(grid, "__next__") and not array.ndim:
        raise dimensions_error("an iterator", 3, bulk_call)
    if isinstance(grid, str):
        raise InputError(
            "a grid must have 2 dimensions, rows and columns, not str; split it into lines, "
            "and where many grids are expected put a single grid in a list"
        )
    if array.ndim != 2:
        raise dimensions_error(f"shape {array.shape}" if array.ndim else type(grid).__name__, array.ndim, bulk_call)
    return array


@cython.boundscheck(True)
cdef inline object first_item(items, default):
    try:
        return (<list>items)[0] if type(items) is list else next(iter(items), default)
    except IndexError:
        return default


cdef bint is_text_array(grid) except -1:
    """Whether this is a column of strings, in NumPy or pandas."""
    return getattr(grid, "ndim", 0) == 1 and hasattr(grid, "tolist") and isinstance(first_item(grid, None), str)


cdef object open_grid(grid, Numbers* numbers, str bulk_call):
    """Check a grid's shape, and put it in `numbers`. Give its buffer if it has one of numbers, and else its rows."""
    cdef Borrowed held = None
    if type(grid) is array_type or type(grid) is memoryview:
        held = borrow_numbers(grid, numbers)
    if held is None or held.view.ndim != 2:
        if type(grid) is not list and is_text_array(grid):
            check_size(len(grid), len(first_item(grid, "")))
            grid = grid.tolist()
        if not isinstance(grid, (list, tuple)):
            grid = as_array(grid, bulk_call)
            check_size(*grid.shape)
            held = borrow_or_cast(grid, numbers)
            if held is None or held.view.ndim != 2:
                held, (numbers.shape[1], numbers.shape[2]) = None, grid.shape
        else:
            row = first_item(grid, ())
            if type(row) is not list and type(row) is not tuple and type(row) is not str:
                row = plain_row(row, 0)
            numbers.shape[1], numbers.shape[2], cell = len(grid), len(row), first_item(row, 0)
            if type(cell) is not int and (isinstance(cell, (list, tuple)) or getattr(cell, "ndim", 0)):
                raise dimensions_error("3 or more", 3, bulk_call)
    if not is_valid_shape(numbers.shape[1], numbers.shape[2]):
        check_size(numbers.shape[1], numbers.shape[2])
    return grid if held is None else held


cdef int copy_grid(opened, const Numbers* numbers, uint8_t* cells) except -1:
    """Check and copy what open_grid gave. A buffer may be only checked, with no `cells`."""
    cdef Py_ssize_t rows = numbers.shape[1], cols = numbers.shape[2], good
    if type(opened) is not Borrowed:
        try:
            return copy_rows(opened, rows, cols, cells)
        except IndexError:
            raise InputError("the grid changed while it was being read") from None
    good = copy_numbers(numbers, cells)
    if good < rows * cols:
        row, col = divmod(good, cols)
        source = (<Borrowed>opened).original
        if source is None:
            source = as_array((<Borrowed>opened).view.obj, None)
        raise cell_error(row, col, source[row, col])
    return 0


cdef object hold_grid(grid, Grid* cells, str bulk_call, uint8_t* room=NULL):
    """Describe a grid as bytes, which last as long as what this gives. Bytes are neither copied nor checked.

    `room` is WORD_CELLS bytes, which spare a tiny grid an allocation.
    """
    cdef Numbers numbers
    opened = open_grid(grid, &numbers, bulk_call)
    cdef Py_ssize_t rows = numbers.shape[1], cols = numbers.shape[2]
    if type(opened) is Borrowed and numbers.size == 1:
        cells[0] = Grid(numbers.data, rows, cols, numbers.strides[1], numbers.strides[2], NULL)
        return opened
    copy = None
    if not room or rows * cols > WORD_CELLS:
        copy = new_bytearray(rows * cols)
        room = <uint8_t*>PyByteArray_AS_STRING(copy)
    cells[0] = packed_grid(room, rows, cols)
    copy_grid(opened, &numbers, room)
    return copy


def checked_copy(grid):
    """A contiguous copy of the grid as a 2-D memoryview, every cell a code from 0 to 4."""
    cdef Numbers numbers
    opened = open_grid(grid, &numbers, None)
    copy = new_bytearray(numbers.shape[1] * numbers.shape[2])
    copy_grid(opened, &numbers, <uint8_t*>PyByteArray_AS_STRING(copy))
    return memoryview(copy).cast("B", (numbers.shape[1], numbers.shape[2]))


def checked_stack(stack):
    """Give a 3-D array of numbers as bytes, and how many of its grids come before the first with a bad cell."""
    cdef Numbers numbers
    cdef Borrowed held = borrow_or_cast(stack, &numbers)
    if held is None or not is_valid_shape(numbers.shape[1], numbers.shape[2]):
        raise ValueError("expected a stack of numbers within the size limit")
    cdef Py_ssize_t cells = numbers.shape[1] * numbers.shape[2]
    if numbers.size == 1 and is_contiguous(&numbers):
        return <object>held.view.obj, copy_numbers(&numbers, NULL) // cells
    copy = new_bytearray(numbers.shape[0] * cells)
    return copy, copy_numbers(&numbers, <uint8_t*>PyByteArray_AS_STRING(copy)) // cells


def is_numbers(array):
    return array.dtype.kind in "biuf"


def has_compiled_loop(array):
    cdef Numbers numbers
    return borrow_numbers(array, &numbers) is not None


def find_starts(grid):
    """The first five starts of a grid, which is enough for a message. Every cell is checked."""
    cdef Grid cells
    cdef Numbers numbers
    cdef Py_ssize_t row, col
    held = hold_grid(grid, &cells, None)
    if type(held) is Borrowed and read_numbers(&(<Borrowed>held).view, &numbers):  # bytes, which are not yet checked
        copy_grid(held, &numbers, NULL)
    starts = []
    for row in range(cells.rows):
        for col in range(cells.cols):
            if cell_at(&cells, row, col) == START and len(starts) < 5:
                starts.append((row, col))
        if row % 64 == 63:
            PyErr_CheckSignals()
    return starts


def grid_error(grid):
    """Why a kernel refused this grid."""
    try:
        starts = find_starts(grid)
    except InputError as error:
        return error
    return InputError("the grid changed while it was being solved") if len(starts) == 1 else start_error(starts)


def refuse_lone_row(grid):
    """Among many grids, ["#", "."] may be one of a single column, but is far more often a row of the only grid."""
    if is_text_array(grid):
        grid = grid.tolist()
    if not isinstance(grid, (list, tuple)):
        return
    if all(isinstance(row, str) and code_of(row) not in (-1, START) for row in grid):
        raise InputError("these symbols hold no start, so they may be one row; put a single grid in a list")


def pack(grids, Py_ssize_t enough_cells, Py_ssize_t enough_grids):
    """Take grids from an iterator until there are enough of both. Each is copied as it comes, since the next may be
    the same array again. Give the arguments of a Batch, and the error of the grid that came after those, or None.
    """
    cdef bytearray cells = bytearray(), table = bytearray()
    cdef Py_ssize_t used = 0, count = 0, size
    cdef Numbers numbers
    cdef Entry* entries = NULL
    cdef bint is_uniform = True
    error = None
    for grid in grids:
        try:
            opened = open_grid(grid, &numbers, None)
            size = numbers.shape[1] * numbers.shape[2]
            if used + size > len(cells):
                PyByteArray_Resize(cells, max(used + size, min(4 * used, enough_cells + size)))
            copy_grid(opened, &numbers, <uint8_t*>PyByteArray_AS_STRING(cells) + used)
            if numbers.shape[2] == 1:
                refuse_lone_row(grid)
        except InputError as invalid:
            error = invalid
            break
        if (count + 1) * <Py_ssize_t>sizeof(Entry) > len(table):
            PyByteArray_Resize(table, (2 * count + 64) * sizeof(Entry))
            entries = <Entry*>PyByteArray_AS_STRING(table)
        entries[count] = Entry(used, numbers.shape[1], numbers.shape[2], 0)
        is_uniform &= entries[count].rows == entries[0].rows and entries[count].cols == entries[0].cols
        used, count = used + size, count + 1
        if used + 16 * count >= enough_cells and count >= enough_grids:  # tiny grids would be mostly table
            break
    PyByteArray_Resize(cells, used)
    return (cells, count, (entries[0].rows, entries[0].cols) if count and is_uniform else None, table), error
