"""Measurements as tables, in plain text or Markdown.

A measurement is a dict: `table`, `row`, `column`, `grids`, `job` and `seconds`; and where they apply,
`peak_bytes`, or an `outcome` in place of a time.
"""

FIRST_TABLES = (
    "Batches",
    "Other questions",
    "Input",
    "Judge file",
    "Random grids",
    "Near the threshold",
    "Thresholds",
    "Surveys",
    "Real maps",
    "Prepared maps",
    "Hard families",
    "Threads",
    "Peak memory",
)


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def ratio(value):
    return f"{value:,.0f}x" if value >= 9.95 else f"{value:.2g}x"


def per_grid(measurement):
    return measurement["seconds"] / measurement["grids"]


def by_table(measurements):
    """{table: {row: {column: measurement}}}, with rows and columns in the order that they were measured."""

    def rank(measurement):
        ranks = (rank for rank, name in enumerate(FIRST_TABLES) if measurement["table"].startswith(name))
        return next(ranks, len(FIRST_TABLES))

    tables = {}
    for each in sorted(measurements, key=rank):
        if each["job"]:
            seconds = min(other["seconds"] for other in measurements if other["job"] == each["job"])
            each = each | {"seconds": seconds}
        tables.setdefault(each["table"], {}).setdefault(each["row"], {})[each["column"]] = each
    return tables


def _entry(measurement, baseline):
    if "outcome" in measurement:
        return measurement["outcome"]
    if "peak_bytes" in measurement:
        return f"{measurement['peak_bytes'] / 2**20:,.1f} MiB"
    time = duration(per_grid(measurement))
    if baseline is None or baseline is measurement or "outcome" in baseline:
        return time
    return f"{time} ({ratio(per_grid(measurement) / per_grid(baseline))})"


def _cells(measurements):
    """Yield each table as rows of text. The first row holds the title and the column names."""
    for title, rows in by_table(measurements).items():
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        body = []
        for name, row in rows.items():
            body.append([name, *(_entry(row[col], row.get(columns[0])) if col in row else "-" for col in columns)])
        yield [[title, *columns], *body]


def _aligned(table):
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in table]


def as_text(measurements):
    return "\n\n".join("\n".join("  ".join(row) for row in _aligned(table)) for table in _cells(measurements))


def as_markdown(measurements):
    blocks = []
    for header, *body in _cells(measurements):
        rows = [header, ["---", *["--:"] * (len(header) - 1)], *body]
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join(blocks)
