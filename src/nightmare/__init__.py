"""The shortest way out of a grid when a timer runs down with each step and some cells refill it.

Cells are 0 wall, 1 road, 2 start, 3 exit and 4 reset. Coordinates are (row, col), from 0.

>>> import nightmare
>>> nightmare.solve([[2, 1, 1], [1, 1, 0], [1, 1, 3]])
4
"""

__version__ = "1.4.0"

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
    "steps_to_exit",
    "steps_to_exit_many",
    "survey",
    "thresholds",
    "write",
]

TYPE_CHECKING = False  # importing `typing` would double the command's start-up time
if TYPE_CHECKING:
    from nightmare import reference
    from nightmare._calls.bulk import distances_many, min_timer_many, route_many, solve_many, steps_to_exit_many
    from nightmare._calls.maze import Maze
    from nightmare._calls.read import read
    from nightmare._calls.routes import Route, Routes
    from nightmare._calls.single import distances, isa, min_timer, route, solve, steps_to_exit
    from nightmare._drawing.picture import draw
    from nightmare._formats.writing import write
    from nightmare._generators.series import generate
    from nightmare._rules import InputError, LimitError
    from nightmare._survey.running import survey
    from nightmare._survey.thresholds import thresholds
else:
    # Names load on first use, so that the command starts without NumPy.
    _NAMES_IN = {
        "_calls.single": ("distances", "isa", "min_timer", "route", "solve", "steps_to_exit"),
        "_calls.bulk": ("distances_many", "min_timer_many", "route_many", "solve_many", "steps_to_exit_many"),
        "_calls.maze": ("Maze",),
        "_calls.routes": ("Route", "Routes"),
        "_rules": ("InputError", "LimitError"),
        "_drawing.picture": ("draw",),
        "_generators.series": ("generate",),
        "_calls.read": ("read",),
        "_formats.writing": ("write",),
        "_survey.running": ("survey",),
        "_survey.thresholds": ("thresholds",),
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'nightmare' has no attribute {name!r}")
        from importlib import import_module

        if name == "reference":
            return import_module("nightmare.reference")
        home = next(module for module, names in _NAMES_IN.items() if name in names)
        value = globals()[name] = getattr(import_module(f"nightmare.{home}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
