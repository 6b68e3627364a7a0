# Nested lists: JSON, and also what Python and NumPy print. Nothing recurses, so depth is no danger.

cdef class Lists(Headed):
    cdef int take(self, int byte) except -1:
        """Move past `byte` if it comes next."""
        if self.skip_gaps(False) != byte:
            return False
        self.cursor.at += 1
        return True

    cdef int open_list(self) except -1:
        if not self.take(c"["):
            raise self.unexpected("bracket")
        return 0

    cdef int has_more(self) except -1:
        """After an item: move to the next one, or past the end of the list."""
        self.take(c",")
        return not self.take(c"]")

    cdef int64_t read_listed_row(self) except -1:
        """Read a row whose bracket is open, and give its length."""
        cdef Py_ssize_t first = self.used
        cdef int byte
        while True:
            byte = self.skip_gaps(False)
            if byte == c"[":
                raise self.fault("too deep", 0, ())
            if byte == c"]" or byte == c",":
                raise self.fault("empty cell", 0, ())
            self.cursor.at += is_quote(byte)
            self.add_cell(self.read_number(RESET, "cell"))
            if is_quote(byte) and not self.take(byte):
                raise self.unexpected("cell")
            if not self.has_more():
                return self.used - first

    cdef int open_grid(self, int64_t* line) except -1:
        """Move into the first row of the next grid; False if there is none."""
        while True:
            if self.cursor.in_list and self.has_more():
                line[0] = self.cursor.line
                self.open_list()
                self.open_list()
                return True
            self.cursor.in_list = False
            if self.skip_gaps(False) == END:
                return False
            line[0] = self.cursor.line
            self.open_list()
            if not self.take(c"]"):
                self.open_list()
                self.cursor.in_list = self.take(c"[")
                return True

    cdef int read_listed(self) except -1:
        cdef int64_t rows = 1, cols, found, line
        self.opening = self.cases > 0 and not self.cursor.in_list and self.skip_gaps(False) != c"["
        if not self.open_grid(&line):
            return False
        cols = self.read_listed_row()
        while self.has_more():
            self.open_list()
            found = self.read_listed_row()
            if found != cols:
                raise self.fault("row length", 1, (found, cols))
            rows += 1
        self.add_case(rows, cols, line)
        return True
