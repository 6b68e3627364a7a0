"""From an array of a usual type of number to bytes. Whatever is not a cell code becomes a byte above 4."""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t, uintptr_t
from libc.string cimport memcpy

from nightmare._kernels.common cimport prefetch

ctypedef fused whole_t:
    uint8_t
    uint16_t
    uint32_t
    uint64_t

ctypedef fused real_t:
    float
    double

cdef enum:
    NOT_A_CELL = 255
    RUN_CELLS = 512  # converted at a time

# A row, a grid or a stack, always with three dimensions.
cdef struct Numbers:
    const uint8_t* data
    Py_ssize_t shape[3]
    Py_ssize_t strides[3]
    Py_ssize_t size  # of one number
    bint is_real


cdef inline bint read_numbers(const Py_buffer* view, Numbers* numbers) noexcept:
    """False unless the buffer holds integers, floats or doubles in this machine's byte order, in up to 3 dimensions."""
    cdef const char* code = "B"
    if view.format:
        code = view.format
    cdef int axis, missing = 3 - view.ndim
    code += code[0] in b"@=<^"
    numbers.data, numbers.size, numbers.is_real = <const uint8_t*>view.buf, view.itemsize, code[0] in b"fd"
    if not (0 <= missing < 3 and (numbers.is_real or code[0] in b"?bBhHiIlLqQnN") and not code[1]):
        return False
    cdef Py_ssize_t packed = view.itemsize  # ctypes gives no strides, even when asked
    for axis in range(2, -1, -1):
        numbers.shape[axis] = view.shape[axis - missing] if axis >= missing else 1
        numbers.strides[axis] = view.strides[axis - missing] if view.strides and axis >= missing else packed
        packed *= numbers.shape[axis]
    return True


cdef inline bint is_contiguous(const Numbers* numbers) noexcept nogil:
    cdef Py_ssize_t stride = numbers.size
    cdef int axis
    for axis in range(2, -1, -1):
        if numbers.shape[axis] > 1 and numbers.strides[axis] != stride:
            return False
        stride *= numbers.shape[axis]
    return True


cdef inline void narrow_wholes(const whole_t* values, Py_ssize_t count, uint8_t* cells) noexcept nogil:
    """Read as unsigned, a negative number is just a large one."""
    cdef whole_t seen = 0, value
    cdef Py_ssize_t at
    for at in range(count):
        value = values[at]
        cells[at], seen = <uint8_t>value, seen | value
    if seen >> 4:
        for at in range(count):
            cells[at] = min(values[at], <whole_t>NOT_A_CELL)


cdef inline void narrow_reals(const real_t* values, Py_ssize_t count, uint8_t* cells) noexcept nogil:
    cdef real_t value, code
    cdef Py_ssize_t at
    for at in range(count):
        value = values[at]
        code = value if value == 0 else NOT_A_CELL
        code = value if value == 1 else code
        code = value if value == 2 else code
        code = value if value == 3 else code
        code = value if value == 4 else code
        cells[at] = <uint8_t><int32_t>code


cdef inline void gather(const uint8_t* source, Py_ssize_t stride, Py_ssize_t count, whole_t* target) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(count):
        memcpy(target + at, source + at * stride, sizeof(whole_t))


cdef inline void narrow_run(
    const Numbers* numbers, const uint8_t* source, Py_ssize_t stride, Py_ssize_t count, uint8_t* cells
) noexcept nogil:
    cdef uint64_t room[RUN_CELLS]
    cdef uint8_t* aligned = <uint8_t*>room
    cdef Py_ssize_t size = numbers.size, at
    if stride == size and not <uintptr_t>source & (size - 1):
        aligned = <uint8_t*>source
        for at in range(0, count * size, 64):
            prefetch(source, 4096 + at)
    elif size == 1:
        gather(source, stride, count, aligned)
    elif size == 2:
        gather(source, stride, count, <uint16_t*>aligned)
    elif size == 4:
        gather(source, stride, count, <uint32_t*>aligned)
    else:
        gather(source, stride, count, <uint64_t*>aligned)

    if size == 1:
        memcpy(cells, aligned, count)
    elif not numbers.is_real:
        if size == 2:
            narrow_wholes(<const uint16_t*>aligned, count, cells)
        elif size == 4:
            narrow_wholes(<const uint32_t*>aligned, count, cells)
        else:
            narrow_wholes(<const uint64_t*>aligned, count, cells)
    elif size == 4:
        narrow_reals(<const float*>aligned, count, cells)
    else:
        narrow_reals(<const double*>aligned, count, cells)


cdef inline void narrow(const Numbers* numbers, Py_ssize_t first, Py_ssize_t count, uint8_t* cells) noexcept nogil:
    """Convert `count` cells, from the one that is `first` in reading order."""
    cdef bint contiguous = is_contiguous(numbers)
    cdef Py_ssize_t rows = numbers.shape[1], cols = first + count if contiguous else numbers.shape[2]
    cdef Py_ssize_t stride = numbers.size if contiguous else numbers.strides[2]
    cdef Py_ssize_t grid = 0, row = 0, col = first, run, offset
    if not contiguous:
        grid, row, col = first // cols // rows, first // cols % rows, first % cols
    while count:
        run = min(count, cols - col, <Py_ssize_t>RUN_CELLS)
        offset = grid * numbers.strides[0] + row * numbers.strides[1] + col * stride
        narrow_run(numbers, numbers.data + offset, stride, run, cells)
        cells, count, col = cells + run, count - run, col + run
        if col == cols:
            row, col = row + 1, 0
        if row == rows:
            grid, row = grid + 1, 0
