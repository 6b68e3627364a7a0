"""simd.h says what each of these does."""

from libc.stdint cimport uint32_t, uint64_t, uint8_t

cdef extern from "vector/simd.h" nogil:
    const char* ISA_NAME
    enum: VECTOR_BYTES, VECTOR_SHIFT
    ctypedef struct Vector:
        pass
    ctypedef struct Shift:
        pass

    Vector v_load(const void* source)
    Vector v_and(Vector a, Vector b)
    Vector v_or(Vector a, Vector b)
    Vector v_xor(Vector a, Vector b)
    Vector v_andnot(Vector a, Vector b)
    Vector v_or3(Vector a, Vector b, Vector c)
    Vector v_or_and(Vector a, Vector b, Vector c)
    Vector v_and_or(Vector a, Vector b, Vector c)
    Vector v_select(Vector mask, Vector a, Vector b)
    bint v_any(Vector v)

    Vector lanes_fill(uint64_t value, int width)
    Vector lanes_sub(Vector a, Vector b, int width)
    Shift lanes_shift(int count, int width)
    Vector lanes_left(Vector v, Shift by, int width)
    Vector lanes_right(Vector v, Shift by, int width)
    Vector lanes_double(Vector v, int width)
    Vector lanes_halve(Vector v, int width)
    Vector lanes_are_zero(Vector v, int width)
    unsigned lanes_set(Vector v)
    Vector ints_min(Vector a, Vector b)
    Vector words_add(Vector a, Vector b)
    Vector words_times(Vector v, uint64_t factor)
    Vector words_fold(Vector v, int by)
    Vector bytes_by_band(const Vector* numbers, int width, uint32_t low, uint32_t high, uint32_t bytes)

    Vector numbers_fill(int value, int width)
    Vector numbers_max(Vector a, Vector b, int width)
    Vector numbers_max_unsigned(Vector a, Vector b, int width)
    Vector numbers_min_unsigned(Vector a, Vector b, int width)
    Vector numbers_sub(Vector a, Vector b, int width)
    Vector numbers_abs(Vector v, int width)
    Vector numbers_less_one(Vector v, int width)
    Vector numbers_equal(Vector a, Vector b, int width)
    Vector numbers_greater(Vector a, Vector b, int width)
    Vector shorts_left(Vector v, int by)
    Vector shorts_right(Vector v, int by)
    Vector bytes_fill(int value)
    Vector bytes_max_unsigned(Vector a, Vector b)
    Vector bytes_min_unsigned(Vector a, Vector b)
    uint64_t bytes_differing(Vector a, Vector b)

    unsigned rim_of_shorts(const Vector* plane)
    Vector v_slide(Vector v, Vector beside, int bytes, bint forward)
    Vector rows_slide(Vector v, Vector beside, int bytes, bint forward)
    void copy_between(uint8_t* target, const uint8_t* source, Py_ssize_t first, Py_ssize_t last, int size)
    void rows_split(const uint8_t* source, Py_ssize_t stride, Vector* even, Vector* odd)
    void bytes_to_words(const Vector* bytes, uint32_t* target)
    void turned_rows(const uint32_t* words, Py_ssize_t pitch, int shift, int size, Vector* even, Vector* odd)
    void turned_words(const uint32_t* words, Py_ssize_t further, Py_ssize_t pitch, int shift, uint64_t* target)
    void fours_split(const uint64_t* words, Vector* target)
    uint64_t first_word(Vector v)
    Vector words_slide(Vector v, uint64_t word)
    unsigned words_tops(Vector v)
    Vector words_of_bits(unsigned bits)
    Vector words_across(const uint64_t* words, Py_ssize_t pitch, int shift)
    void rows_to_bits(const uint8_t* cells, Py_ssize_t stride, Vector* open, Vector* resets)
    Vector columns_from(Py_ssize_t first, Py_ssize_t skew)
    void bytes_to_diagonals(const Vector* bytes, bint reversed, uint64_t* target, Py_ssize_t pitch)
    void cell_planes(const uint8_t* source, void* target, int stride)


cdef inline void swap_bits(Vector* planes, int apart, int mask) noexcept nogil:
    cdef Vector differing
    cdef int pair, low
    for pair in range(8):
        low = pair // apart * 2 * apart + pair % apart
        differing = v_and(v_xor(shorts_right(planes[low], apart), planes[low + apart]), numbers_fill(mask, 2))
        planes[low] = v_xor(planes[low], shorts_left(differing, apart))
        planes[low + apart] = v_xor(planes[low + apart], differing)


cdef inline void transpose_shorts(Vector* planes) noexcept nogil:
    """In each 16 bits of 16 vectors, swap bit i of vector j with bit j of vector i."""
    swap_bits(planes, 8, 0x00FF)
    swap_bits(planes, 4, 0x0F0F)
    swap_bits(planes, 2, 0x3333)
    swap_bits(planes, 1, 0x5555)
