"""`nightmare show`: draw a case and its route."""

import argparse
import os
import shutil

import numpy as np

from nightmare._cli import options
from nightmare._cli.cases import Case, file_name, read_parts
from nightmare._cli.console import emit
from nightmare._drawing.scene import compose
from nightmare._drawing.terminal import draw_text
from nightmare._extras import require
from nightmare._files import whole_file
from nightmare._rules import InputError, counted, shown

NARROWEST = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Draw a case and its route, with the timer along the way.\n"
        "With no route, shade what can be reached and give the smallest timer that would do."
    )
    parser.epilog = "example:\n  nightmare show examples/hdu.txt --case 3 -o route.png"
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="standard input if absent or -")
    options.add_puzzle_options(parser)
    options.add_ends(parser)
    options.add_start_timer(parser)
    parser.add_argument("--case", type=options.positive, default=1, metavar="K", help="counted from 1 (default 1)")
    parser.add_argument("-o", "--output", type=_png_path, metavar="PICTURE.png", help="write an image instead of text")


def run(args: argparse.Namespace) -> int:
    if args.output is not None:
        require("PIL.Image", "image", "a PNG picture")
    start_timer, ends = options.start_timer(args), options.ends(args)
    case = _chosen_case(args)
    scene = compose(np.asarray(case.cells), args.timer, start_timer, start=args.start, exit=case.exit, ends=ends)
    headline = f"case {case.number}: {scene.verdict}"
    if args.output is None:
        width = max(NARROWEST, shutil.get_terminal_size((100, 24)).columns)
        emit(f"{headline}\n\n{draw_text(scene, width, colour=_wants_colour())}")
    else:
        from nightmare._drawing.page import write_png

        with whole_file(args.output) as file:
            write_png(scene, headline, file)
        emit(f"{headline}\n")
    return 0


def _png_path(text: str) -> str:
    if not text.lower().endswith(".png"):
        raise argparse.ArgumentTypeError(f"expected a name that ends in .png, not {shown(text)}")
    return text


def _chosen_case(args: argparse.Namespace) -> Case:
    count = 0
    for part in read_parts(
        args.file, args.format, options.legend(args), args.array, has_exit=bool(args.exit or args.ends)
    ):
        count = part.before + part.batch.count
        if count >= args.case:
            part.reading.finish()
            return Case(part, args.case - 1 - part.before, args.start, args.exit, args.ends)
    name = file_name(args.file)
    raise InputError(f"{name}: there is no case {args.case}; it has {counted(count, 'case')}")


def _wants_colour() -> bool:
    # Windows' older console prints escape codes as they are; Windows Terminal sets WT_SESSION.
    is_capable = os.environ.get("TERM") != "dumb" and (os.name != "nt" or "WT_SESSION" in os.environ)
    return os.isatty(1) and is_capable and not os.environ.get("NO_COLOR")
