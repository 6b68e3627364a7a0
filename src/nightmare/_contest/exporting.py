"""Standalone solutions: a language's solver, with the main function that reads a judge's input."""

from importlib.resources import files
from string import Template

from nightmare._contest.judges import Judge

SUFFIXES = {"c": "c", "python": "py"}


def solution_source(judge: Judge, language: str) -> str:
    solver, main = (
        (files("nightmare._contest") / "templates" / f"{part}.{SUFFIXES[language]}.tmpl").read_text("ascii")
        for part in ("solver", judge.name)
    )
    return Template(solver).substitute(title=judge.title, main=main.rstrip())
