include "vector/build.pxi"
