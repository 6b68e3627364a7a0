"""A ledger on disk, from which an unfinished survey goes on. docs/surveys.md describes the format."""

import dataclasses
import json
import os
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nightmare._files import whole_file
from nightmare._rules import InputError, shown
from nightmare._survey.ledger import Entry, Ledger
from nightmare._survey.tally import Tally

FORMAT = "nightmare survey"
FORMAT_VERSION = 3
SUFFIX = ".resume"
SAVE_SECONDS = 1.0
PATIENT_SECONDS = 60.0  # for which saves may go on failing while there is work to do
LAST_TRY_SECONDS = 5.0  # for which a write is tried again once there is none


class Checkpoint:
    def __init__(self, output: str, ledger: Ledger, warn: Callable[[str], None]) -> None:
        self.path = (os.path.realpath(output) if os.path.islink(output) else output) + SUFFIX
        self.ledger, self.warn = ledger, warn
        self.due = time.monotonic() + SAVE_SECONDS
        self.failing_since: float | None = None

    def load(self) -> None:
        """Put any saved work in the ledger. A file that is not this survey's is refused, and left as it is."""
        try:
            state = json.loads(Path(self.path).read_bytes())
        except FileNotFoundError:
            return
        except (ValueError, RecursionError):
            state = None
        if not isinstance(state, dict) or state.get("format") != FORMAT:
            raise self.refusal("is damaged, or is not a saved survey")
        if state.get("version") not in range(1, FORMAT_VERSION + 1):
            version = shown(state.get("version"))
            raise self.refusal(f"has format version {version}, and this release reads versions 1 to {FORMAT_VERSION}")
        if state.pop("checksum", None) != checksum(state):
            raise self.refusal("is damaged: its checksum does not match")
        upgrade(state)
        self.ledger.study = dataclasses.replace(self.ledger.study, rounded=state["study"]["rounded"])
        for name, value in json.loads(json.dumps(dataclasses.asdict(self.ledger.study))).items():
            if (saved := state["study"].get(name)) != value:
                difference = f"{name} {shown(saved)}, not {shown(value)}"
                raise self.refusal(f"holds an unfinished survey with other parameters ({difference})")
        self.ledger.entries = [
            Entry([(first, last) for first, last in spans], [Tally(*tally) for tally in tallies])
            for spans, tallies in state["points"]
        ]

    def save(self) -> None:
        study = dataclasses.asdict(self.ledger.study)
        state = {"format": FORMAT, "version": FORMAT_VERSION, "study": study, "points": self.ledger.entries}
        with whole_file(self.path) as file:
            file.write(json.dumps({**state, "checksum": checksum(state)}).encode() + b"\n")

    def save_if_due(self) -> None:
        """A passing fault, such as another program holding the file, gets a note. One that lasts is an error."""
        if (now := time.monotonic()) < self.due:
            return
        try:
            self.save()
            self.failing_since = None
        except OSError as error:
            if self.failing_since is None:
                self.failing_since = now
                self.warn(f"could not save {self.path} ({error.strerror or error}); going on, and trying again")
            elif now - self.failing_since > PATIENT_SECONDS:
                raise
        self.due = time.monotonic() + SAVE_SECONDS

    def discard(self) -> None:
        try:
            insist(lambda: Path(self.path).unlink(missing_ok=True))
        except OSError as error:
            self.warn(f"the survey is complete, but {self.path} could not be deleted ({error.strerror or error})")

    def refusal(self, cause: str) -> InputError:
        return InputError(f"{self.path} {cause}; delete it to start again, or name another output file")


def upgrade(state: dict[str, Any]) -> None:
    """Bring saved work of an earlier format version up to this one."""
    study = state["study"]
    if state["version"] < 2:
        study["exact_shares"] = False
    if state["version"] < 3:
        study["question"], study["rounded"] = "steps", not study["exact_shares"]


def insist(write: Callable[[], object]) -> None:
    """Try for a while before giving up, when there will be no later chance."""
    deadline = time.monotonic() + LAST_TRY_SECONDS
    while True:
        try:
            write()
            return
        except OSError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(LAST_TRY_SECONDS / 25)


def checksum(state: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(state, sort_keys=True).encode())
