"""The kernels. Tests know each by its name here, as in "word-lanes"."""

# The first four are the public methods, in the order of METHODS in _rules.py.
cpdef enum:
    AUTO, BEST_TIMER, RESET_BFS, MEMO_DFS, WORD_LANES, ROW_LANES, BIT_TILES, BYTE_TILES, SHORT_TILES, HOPS, DETOURS
