"""The shortest way out of a grid when a timer runs down with each step and some cells refill it.

Cells are 0 wall, 1 road, 2 start, 3 exit and 4 reset. Coordinates are (row, col), from 0.

>>> import nightmare
>>> nightmare.solve([[2, 1, 1], [1, 1, 0], [1, 1, 3]])
4
"""

__version__ = "1.1.0"

__all__ = [
    "InputError",
    "LimitError",
    "Maze",
    "Route",
    "Routes",
    "distances",
    "distances_many",
    "draw",
    "generate",
    "isa",
    "min_timer",
    "min_timer_many",
    "read",
    "reference",
    "route",
    "route_many",
    "solve",
    "solve_many",
    "survey",
    "write",
]

TYPE_CHECKING = False  # importing `typing` would double the command's start-up time
if TYPE_CHECKING:
    from nightmare import reference
    from nightmare._bulk import distances_many, min_timer_many, route_many, solve_many
    from nightmare._drawing.picture import draw
    from nightmare._formats.arrays import read
    from nightmare._formats.writing import write
    from nightmare._generators.series import generate
    from nightmare._maze import Maze
    from nightmare._route import Route, Routes
    from nightmare._rules import InputError, LimitError
    from nightmare._solver import distances, isa, min_timer, route, solve
    from nightmare._survey.running import survey
else:
    # Names load on first use, so that the command starts without NumPy.
    _HOMES = {
        **dict.fromkeys(("distances", "isa", "min_timer", "route", "solve"), "_solver"),
        **dict.fromkeys(("distances_many", "min_timer_many", "route_many", "solve_many"), "_bulk"),
        **dict.fromkeys(("Route", "Routes"), "_route"),
        **dict.fromkeys(("InputError", "LimitError"), "_rules"),
        "Maze": "_maze",
        "draw": "_drawing.picture",
        "generate": "_generators.series",
        "read": "_formats.arrays",
        "survey": "_survey.running",
        "write": "_formats.writing",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'nightmare' has no attribute {name!r}")
        from importlib import import_module

        if name == "reference":
            return import_module("nightmare.reference")
        value = globals()[name] = getattr(import_module(f"nightmare.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
