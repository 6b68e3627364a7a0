"""The commonest `solve` command lines, run without argparse: importing it takes longer than starting Python."""

from nightmare._cli.commands import COMMANDS
from nightmare._formats import JUDGE_FORMATS, READ_FORMATS
from nightmare._rules import DEFAULT_TIMER


def _is_count(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 10 and int(word) > 0


def _is_simple(flag: str, value: str) -> bool:
    if flag in ("--timer", "--threads"):
        return _is_count(value)
    return value in {"--format": READ_FORMATS, "--judge": JUDGE_FORMATS}.get(flag, ())


def solve_if_simple(words: list[str]) -> int | None:
    """Give the exit status, or None if the line has anything but files, --format, --judge, --timer and --threads."""
    if words and words[0] in COMMANDS and words[0] != "solve":
        return None
    paths: list[str] = []
    flags: dict[str, str] = {}
    rest = iter(words[1:] if words[:1] == ["solve"] else words)
    for word in rest:
        if word == "-" or not word.startswith("-"):
            paths.append(word)
            continue
        value = next(rest, "")
        flag = "--format" if word == "--judge" else word
        if flag in flags or not _is_simple(word, value):
            return None
        flags[flag] = value
    timer = int(flags.get("--timer", DEFAULT_TIMER))
    threads = int(flags["--threads"]) if "--threads" in flags else None
    format = flags.get("--format", "auto")
    from nightmare._cli.solve import Answerer

    return Answerer(timer=timer, threads=threads).solve_files(paths or ["-"], format, None, None)
