"""Argument parsing for the subcommands."""

import argparse
from importlib import import_module

import nightmare
from nightmare._cli.commands import COMMANDS
from nightmare._cli.console import emit, note
from nightmare._cli.signals import tidy_termination
from nightmare._rules import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

OVERVIEW = """\
usage: nightmare [COMMAND] [ARGUMENTS]

Find the shortest way out of a grid, against a timer that resets refill.

commands:
{commands}

`nightmare COMMAND --help` describes a command, and `nightmare --version` names the instruction set.

example:
  nightmare < input.txt
"""


class Store(argparse.Action):
    """A repeated flag adds to a list. Any other value is replaced, as in most commands, but with a note."""

    def __call__(self, parser: "Any", namespace: argparse.Namespace, value: "Any", flag: str | None = None) -> None:
        if flag is not None and self.dest in parser.given:
            earlier = getattr(namespace, self.dest)
            if isinstance(value, list):
                value = earlier + value
            elif value != earlier and self.dest in ("start", "exit"):  # the last alone may not be the nearest
                parser.error(f"{flag} takes one cell, but was given several")
            elif value != earlier:
                note(f"{flag} was given more than once, and only the last counts")
        parser.given.add(self.dest)
        setattr(namespace, self.dest, value)


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str) -> None:
        layout = argparse.RawDescriptionHelpFormatter
        super().__init__(prog=f"nightmare {command}", allow_abbrev=False, formatter_class=layout)
        self.register("action", None, Store)
        self.given: set[str] = set()

    def print_help(self, file: object = None) -> None:
        emit(self.format_help())

    def error(self, message: str) -> "NoReturn":
        raise InputError(f"{message} (see {self.prog} --help)")


def dispatch(words: list[str]) -> int:
    """Run the command that `words` name. Only that command's module is imported."""
    if words[0] in ("-h", "--help"):
        emit(OVERVIEW.format(commands="\n".join(f"  {name:12}{summary}" for name, summary in COMMANDS.items())))
        return 0
    if words[0] == "--version":
        from nightmare._kernels import cpu

        emit(f"nightmare {nightmare.__version__} ({cpu.isa()})\n")
        return 0
    name, arguments = (words[0], words[1:]) if words[0] in COMMANDS else ("solve", words)
    command = import_module(f"nightmare._cli.{name}")
    parser = Parser(name)
    command.configure(parser)
    # Intermixed parsing lets flags stand between file names, but it mishandles `--`.
    is_intermixed = name in ("solve", "validate") and "--" not in arguments
    parse = parser.parse_intermixed_args if is_intermixed else parser.parse_args
    with tidy_termination():
        status: int = command.run(parse(arguments))
    return status
