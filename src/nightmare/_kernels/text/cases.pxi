# The batch that cases are read into.

cdef class Cases(Stream):
    """Gathers cases into batches. A subclass reads one case."""

    cdef bytearray cells, table
    cdef uint8_t* out
    cdef Entry* entries
    cdef Py_ssize_t used, case_start, count
    cdef readonly int64_t cases  # read so far, in all batches
    cdef readonly bint opening  # nothing has been read of this case beyond its first line

    @cython.final
    cdef inline int make_room(self, Py_ssize_t more) except -1:
        if rarely(self.used + more + 8 > PyByteArray_GET_SIZE(self.cells)):
            if self.used - self.case_start > max_cells:
                raise self.fault("too large", 0, ())
            PyByteArray_Resize(self.cells, self.used + self.used // 8 + more + 64)
            self.out = <uint8_t*>PyByteArray_AS_STRING(self.cells)
        return 0

    @cython.final
    cdef inline int add_cell(self, uint8_t cell) except -1:
        self.make_room(1)
        self.out[self.used] = cell
        self.used += 1
        return 0

    @cython.final
    cdef inline int add_case(self, int64_t rows, int64_t cols, int64_t line) except -1:
        if rarely(rows * cols > max_cells):
            raise self.fault("too large", 0, ())
        if rarely((self.count + 1) * sizeof(Entry) > <size_t>PyByteArray_GET_SIZE(self.table)):
            PyByteArray_Resize(self.table, (2 * self.count + 64) * sizeof(Entry))
            self.entries = <Entry*>PyByteArray_AS_STRING(self.table)
        self.entries[self.count] = Entry(self.case_start, rows, cols, line)
        self.count += 1
        self.cases += 1
        self.case_start = self.used
        return 0

    cdef int read_case(self) except -1:
        """Read one case or more; False if there are no more."""
        raise NotImplementedError

    def read_batch(self):
        """Give (cells, count, common shape or None, table) for the cases that are to hand, or None at the end.

        Only the first case may wait for input or raise a Fault. A later one is left for the next call.
        """
        cdef Cursor before = self.cursor
        cdef Py_ssize_t index
        cdef int64_t differences = 0
        self.cells, self.table = bytearray(), bytearray()
        self.used = self.case_start = self.count = 0
        self.make_room((self.end - self.cursor.at) // 2)
        try:
            while True:
                before, self.opening = self.cursor, True
                if not self.read_case():
                    break
                self.may_wait = False
        except (Fault, Starved):
            if not self.count:
                raise
            self.cursor = before
        finally:
            self.may_wait = True
        if not self.count:
            return None
        for index in range(self.count):
            differences |= self.entries[index].rows ^ self.entries[0].rows
            differences |= self.entries[index].cols ^ self.entries[0].cols
        shape = None if differences else (self.entries[0].rows, self.entries[0].cols)
        PyByteArray_Resize(self.cells, self.case_start)
        batch = self.cells, self.count, shape, self.table
        self.cells = self.table = None
        return batch
