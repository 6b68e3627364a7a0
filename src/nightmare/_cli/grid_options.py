"""Arguments that describe random grids, for `generate`, `survey` and `thresholds`."""

import argparse
from collections.abc import Callable
from typing import TypeVar

from nightmare._cli.options import whole

Value = TypeVar("Value")


def size(text: str) -> tuple[int, int]:
    try:
        rows, cols = map(int, text.lower().split("x"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected ROWSxCOLS, such as 8x8, not {text[:40]!r}") from None
    return rows, cols


def share(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a share from 0 to 1, such as 0.2, not {text[:40]!r}")


def several(parse: Callable[[str], Value]) -> Callable[[str], list[Value]]:
    return lambda text: [parse(part.strip()) for part in text.split(",")]


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=whole, default=0, metavar="S", help="chooses the grids (default 0)")


def add_stream_options(parser: argparse.ArgumentParser, ends: tuple[str, ...]) -> None:
    parser.add_argument("--exact-shares", action="store_true", help="all shares good to 2^-32; gives other grids")
    add_seed(parser)
    parser.add_argument("--ends", choices=ends, default="random", help="where the start and exit lie (default random)")
