"""The progress bar."""

import contextlib
import shutil
import time
from collections.abc import Callable, Iterator

from nightmare._extras import require
from nightmare._survey.pace import Pace

LAYOUT = "{percentage:3.0f}%|{bar}| {elapsed} gone, {desc} left"


def import_tqdm() -> type:
    bar: type = require("tqdm", "progress", "the progress bar").tqdm
    return bar


@contextlib.contextmanager
def progress_bar(pace: Pace, visible: bool) -> Iterator[Callable[[], object]]:
    """Give a function to call after each task. The bar shows the share of the time, as far as that is known."""
    if not visible:
        yield lambda: None
        return
    # Left to itself, tqdm draws nothing on a terminal that gives its size as 0, as some consoles do.
    width, height = shutil.get_terminal_size()
    began = time.monotonic()
    with import_tqdm()(total=1.0, ncols=width - 1, nrows=height, miniters=0, bar_format=LAYOUT) as bar:

        def advance() -> None:
            # What is left takes as long, for each second of a thread's work, as what has been done here so far.
            seconds_left = pace.seconds_left * (time.monotonic() - began) / max(pace.seconds_timed, 1e-9)
            bar.n, bar.desc = pace.share_done(), bar.format_interval(max(0, seconds_left))
            bar.update(0)

        bar.n, bar.desc = pace.share_done(), "?"
        bar.refresh()
        yield advance
