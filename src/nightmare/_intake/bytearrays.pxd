"""Bytearrays that are filled afterwards, and so need not be cleared."""

cdef extern from "Python.h":
    int PyByteArray_Resize(object array, Py_ssize_t size) except -1


cdef inline bytearray new_bytearray(Py_ssize_t size):
    """Out of memory, PyByteArray_FromStringAndSize frees a half-made object, and Python 3.11 prints a SystemError."""
    cdef bytearray array = bytearray()
    PyByteArray_Resize(array, size)
    return array
