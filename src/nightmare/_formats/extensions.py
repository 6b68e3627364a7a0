"""What the name of an output file says of its content."""

import os

from nightmare._rules import InputError

GRID_EXTENSIONS = ("csv", "tsv", "json", "npy", "npz")
TABLE_EXTENSIONS = ("csv", "tsv", "json")

# Other programs expect such a file to hold what nothing here writes.
FOREIGN_EXTENSIONS = (
    *("xls", "xlsx", "ods", "doc", "docx", "odt", "pdf", "html", "xml", "yaml", "yml", "toml", "jsonl", "map"),
    *("pkl", "pickle", "parquet", "feather", "arrow", "h5", "hdf5", "nc", "mat", "pt", "sqlite", "db"),
    *("png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp", "pbm", "pgm", "ppm", "svg"),
    *("zip", "tar", "tgz", "bz2", "xz", "lzma", "zst", "lz4", "7z", "rar"),
)


def extension_of(name: object) -> str:
    """In lower case, with no dot, and looking past a final ".gz"."""
    path = os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else ""
    return os.path.splitext(path.lower().removesuffix(".gz"))[1][1:]


def grid_format_of(name: object) -> str:
    """The format for a file of grids, when none is named."""
    extension = extension_of(name)
    if extension in FOREIGN_EXTENSIONS:
        raise InputError(
            f"grids cannot be written as .{extension}; use {_listed(GRID_EXTENSIONS)} or .txt, "
            "or keep the name and choose its content with --format (format=)"
        )
    return extension if extension in GRID_EXTENSIONS else "hdu"


def table_format_of(name: str) -> str:
    """The format for a table of results."""
    extension = extension_of(name)
    if extension in TABLE_EXTENSIONS:
        return extension
    if extension in FOREIGN_EXTENSIONS or extension in GRID_EXTENSIONS:
        raise InputError(f"{name}: a table cannot be written as .{extension}; use one of {_listed(TABLE_EXTENSIONS)}")
    return "csv"


def _listed(extensions: tuple[str, ...]) -> str:
    return ", ".join(f".{extension}" for extension in extensions)
