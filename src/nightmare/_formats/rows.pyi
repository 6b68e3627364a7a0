from typing_extensions import disjoint_base

from nightmare._formats.stream import Cases

@disjoint_base
class Rows(Cases):
    has_dots: bool
    indexed: bool
    numeric: bool
    may_use_symbols: dict[str, int] | None
    def use_symbols(self, symbols: dict[str, int] | None) -> None: ...
