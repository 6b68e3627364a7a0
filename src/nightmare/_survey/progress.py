"""The progress bar."""

import contextlib
import shutil
from collections.abc import Callable, Iterator

from nightmare._extras import require
from nightmare._survey.ledger import Ledger


def import_tqdm() -> type:
    bar: type = require("tqdm", "progress", "the progress bar").tqdm
    return bar


@contextlib.contextmanager
def progress_bar(ledger: Ledger, visible: bool) -> Iterator[Callable[[int], object]]:
    """Give a function to call with each task's work. Cells foretell the time better than grids of mixed sizes do."""
    if not visible:
        yield lambda work: None
        return
    # Left to itself, tqdm draws nothing on a terminal that gives its size as 0, as some consoles do.
    width, height = shutil.get_terminal_size()
    work = {"total": ledger.work_in_all(), "initial": ledger.work_done(), "unit": "cell", "unit_scale": True}
    with import_tqdm()(ncols=width - 1, nrows=height, **work) as bar:
        yield bar.update
