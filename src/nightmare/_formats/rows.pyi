from typing_extensions import disjoint_base

from nightmare._formats.stream import Cases

@disjoint_base
class Rows(Cases):
    indexed: bool
    def use_symbols(self, symbols: dict[str, int] | None) -> None: ...
