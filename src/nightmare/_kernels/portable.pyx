include "vector/all.pxi"
