"""The scanner's faults and doubts, put into words."""

from __future__ import annotations

from nightmare._formats.dialect import Dialect
from nightmare._rules import CELL_RULE, MAX_CELLS, InputError, LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nightmare._formats.legend import Legend
    from nightmare._formats.stream import Fault

FLOOR_HINT = "for spaces as floor, use --legend 'road= '"
LEGEND_HINT = "; for a maze drawn with other characters, name them with --legend, as in --legend start=A or 'road= '"
SYMBOL_RULE = f"cells are # wall, . road, S start, E exit, R reset{LEGEND_HINT}"

DOUBTS = {
    "gaps": f"read the spaces as gaps between cells; {FLOOR_HINT}",
    "floor": "read the spaces as floor; remove them if they are not, or confirm it with --legend 'road= '",
    "margin": f"left out the spaces round the grid; {FLOOR_HINT}",
    "quoted": "read the spaces within quotes as gaps between cells; remove the quotes if they are floor",
    "printed": "read each flat list as a row; for a grid on each line, write each as a list of lists",
    "column": "read this flat list as a grid of one column; if it is a row, put it in another list",
    "short row": "this row is short, so the rest of it was read as spaces",
}
_CAUSES = {
    "bracket": "expected '[' but found {0}; a grid is a list of rows, each a list of cells",
    "cell": "{0} is not a cell; {rule}",
    "count": "expected the number of cases but found {0}",
    "cut short": "the file is cut short, in the middle of this case",
    "elided": "NumPy left cells out here, as `...`; save the array itself, with numpy.save",
    "empty cell": "a cell is empty; {rule}",
    "filling": "the short rows would need over {0} cells of floor for each one drawn; draw the rows in full",
    "gap in a run": "there is a gap in a row of packed cells; {rule}",
    "labels": "the first grid has row labels, but this one lacks its line of column labels; give it a file of its own",
    "long header": "a case must begin with two numbers, its size, but this line has more{hint}",
    "long number": "the number that begins {0} is too long",
    "mixed gaps": "the cells of this row are separated in two different ways; put each row on a line of its own",
    "neither side": "this row has {0} cells, but the header says {1} by {2}{hint}",
    "no cells": "the header says {0} by {1}, but a grid needs a row and a column",
    "parenthesis": "expected ')' but found {0}",
    "row length": "this row has {0} cells, but {1} were expected{hint}",
    "short header": "a case must begin with two numbers, its size, but this line has one{hint}",
    "size": "expected the size of a case but found {0}",
    "striped": f"every other column is blank; for spaces as gaps, draw the floor as `.`; {FLOOR_HINT}",
    "symbol": f"{{0}} is not a cell; {SYMBOL_RULE}",
    "tab": "where spaces are cells, a tab is neither a cell nor a gap; replace it with spaces or remove it",
    "too deep": "the lists are nested too deeply; expected a grid, or a list of grids",
    "too large": f"the grid is past the limit of {MAX_CELLS} (2^30) cells",
}


def quoted(raw: bytes, legend: Legend | None) -> str:
    text = (raw.strip() or raw).decode(errors="replace")
    if legend:
        for symbol, stand_in in legend.swaps.items():
            text = text.replace(stand_in, symbol)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def explain(fault: Fault, case: int, dialect: Dialect, legend: Legend | None, hint: str) -> InputError:
    kind, line, column, details = fault.args
    rule = dialect.rule or (CELL_RULE if dialect.numeric and not legend else SYMBOL_RULE)
    if rule == CELL_RULE and kind == "cell" and not details[0].lstrip(b"+-")[:1].isdigit():
        rule += LEGEND_HINT
    details = [quoted(detail, legend) if isinstance(detail, bytes) else detail for detail in details]
    cause = _CAUSES[kind].format(*details, rule=rule, hint=hint)
    cause = cause.replace(" 1 cells", " 1 cell").replace(" 1 were", " 1 was")
    if kind in ("cut short", "row length") and rule == SYMBOL_RULE and " " not in dialect.symbols:
        cause += f"; {FLOOR_HINT}"
    if legend and kind in ("cell", "symbol"):
        cause += f"; the legend names only {legend.named!r}"
    if "\ufffd" in cause:
        cause += "; if the text looks right, save the file as UTF-8"
    error = LimitError if kind in ("too large", "filling") else InputError
    return error(f"line {line}, column {column}, case {case}: {cause}")
