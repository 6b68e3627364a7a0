"""The subcommands. Each is a module here, imported only when it is run."""

COMMANDS = {
    "solve": "print the fewest steps for each case (the default command)",
    "show": "draw a case and its route",
    "generate": "write seeded random grids",
    "survey": "measure how many random grids can be solved",
    "thresholds": "find the share of resets at which random grids can be crossed",
    "export": "write a standalone solution for a judge",
    "stress": "find the smallest input that breaks a program",
    "testset": "write a set of judge tests",
    "validate": "check a file against a judge's format and limits",
    "bench": "time pure Python against the compiled methods",
}
