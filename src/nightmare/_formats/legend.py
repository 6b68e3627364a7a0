"""Which characters stand for which cells."""

from collections.abc import Iterable, Mapping

from nightmare._formats.decoding import PLAIN
from nightmare._rules import SYMBOLS, InputError, check_choice, shown

Legend = dict[str, int]  # a cell code for each character

KINDS = ("wall", "road", "start", "exit", "reset")  # by cell code
USUAL: Legend = {symbol: code for code, symbol in enumerate(SYMBOLS)}


def check_legend(legend: object, format: str) -> Legend | None:
    if legend is None:
        return None
    if not isinstance(legend, Mapping):
        raise InputError(f'legend must be a dict such as {{"start": "A"}}, not {shown(legend)}')
    return legend_of(legend.items(), format)


def legend_of(entries: Iterable[tuple[object, object]], format: str) -> Legend:
    """The usual symbols, with each (kind, characters) added or put in their place."""
    if format not in ("auto", "ascii"):
        raise InputError(f"a legend is for the ascii format, not {format}")
    named: Legend = {}
    for kind, characters in entries:
        code = KINDS.index(check_choice("each kind in a legend", kind, KINDS))
        plain = characters.translate(PLAIN) if isinstance(characters, str) else ""
        if not plain or "\n" in plain or "\r" in plain:
            raise InputError(f"the legend needs one or more characters for {kind}, not {shown(characters)}")
        for character in plain:
            if named.setdefault(character, code) != code:
                raise InputError(f"the legend has {character!r} as both {KINDS[named[character]]} and {kind}")
    return USUAL | named
