"""Reading and writing grids. The text readers do not import NumPy."""

JUDGE_FORMATS = ("hdu", "luogu", "zoj", "cases")
WRITE_FORMATS = (*JUDGE_FORMATS, "matrix", "ascii", "json", "npy")
READ_FORMATS = ("auto", *WRITE_FORMATS, "npz", "movingai", "trimmed", "rows")
