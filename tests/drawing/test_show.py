"""`nightmare show`. The routes are read back from the pictures and checked against the oracle."""

import io
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import oracle
import pytest
from support import COMMAND, ROOT, random_grids, run

import nightmare
from nightmare._drawing import colours, palette
from nightmare._drawing.scene import compose
from nightmare._drawing.terminal import draw_text

EXAMPLE = ROOT / "examples" / "revisit.txt"
MOVES = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}
ESCAPE = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)


def parse(*rows):
    return np.array([["#.SER".index(cell) for cell in row] for row in rows], np.uint8)


def drawn_lines(grid, timer=6, width=100):
    return draw_text(compose(grid, timer), width, colour=False).split("\n\n")[0].splitlines()


def fields(grid, timer):
    return [line.split()[1:] for line in drawn_lines(grid, timer, 200)[1:]]


def has(pixels, entry):
    return (pixels == palette.PALETTE[entry]).all(axis=-1)


def corridor(rows, cols):
    """Walls, but for a route along the top and down the right side."""
    grid = np.zeros((rows, cols), np.uint8)
    grid[0] = grid[:, -1] = 4
    grid[0, 0], grid[-1, -1] = 2, 3
    return grid


def test_a_small_case_shows_each_visit():
    assert run("show", "--timer", 4, stdin="S...E\n##R##\n")[1].splitlines() == [
        "case 1: 6 steps with timer 4",
        "",
        "   0    1    2    3    4",
        "0 S4>   3>  2v3>  2>   E1",
        "1 #### #### R4^  #### ####",
        "",
        "# wall   S start   E exit   R reset   5> timer left, next move   2v4> two visits",
    ]


@pytest.mark.parametrize("timer", [3, 4, 6, 12, None])
def test_the_text_holds_a_shortest_route_or_what_can_be_reached(timer):
    routes = failures = 0
    for grid in random_grids(5, 300, 7, 8, walls=0.3, exits=2):
        drawn, steps = fields(grid, timer), oracle.solve(grid, timer)
        if steps < 0:
            failures += 1
            shaded = [[":" in field or field == "S" for field in row] for row in drawn]
            assert shaded == (np.array(oracle.distances(grid, timer)) >= 0).tolist()
            continue
        routes += 1
        visits = [[re.findall(r"(\d*)([<>^v])", field) for field in row] for row in drawn]
        cells, timers = [tuple(np.argwhere(grid == 2)[0].tolist())], []
        while here := visits[cells[-1][0]][cells[-1][1]]:
            left, arrow = here.pop(0)
            timers.append(left)
            cells.append((cells[-1][0] + MOVES[arrow][0], cells[-1][1] + MOVES[arrow][1]))
        timers.append(drawn[cells[-1][0]][cells[-1][1]].removeprefix("E"))
        timer_left = None if timer is None else np.array(timers, int)
        oracle.replay(grid, SimpleNamespace(steps=steps, cells=np.array(cells), timer_left=timer_left), timer)
        assert not any(visit for row in visits for visit in row)
    assert routes > 20 and failures > 5


@pytest.mark.parametrize(
    ("grid", "arguments", "verdict"),
    [
        ("S......E", [], "no route with timer 6; the smallest timer that would do is 8"),
        ("S...", [], "no route with timer 6; the grid has no exit"),
        ("S.#E", [], "no route with timer 6; walls are in the way, so no timer would do"),
        ("S.#E", ["--timer", "none"], "no route with no timer; walls are in the way, so no timer would do"),
        ("S......E", ["--timer", "none"], "7 steps with no timer"),
        ("RS...E", ["--start-timer", "3"], "6 steps with timer 6, starting with 3"),
        ("RS...E", ["--start-timer", "1", "--start", "0,0"], "5 steps with timer 6"),
        ("S......E", ["--start", "0,6"], "1 step with timer 6"),
        ("S......E", ["--start", "0,2", "--exit", "0,2"], "0 steps; the start is the exit"),
    ],
)
def test_verdicts(grid, arguments, verdict):
    status, output, _ = run("show", *arguments, stdin=grid + "\n")
    assert (status, output.splitlines()[0]) == (0, f"case 1: {verdict}")


def test_choosing_a_case():
    cases = "2\n1 2\n2 3\n1 3\n2 1 3\n"
    assert run("show", "--case", 2, stdin=cases)[1].startswith("case 2: 2 steps")
    assert run("show", "--case", 3, stdin=cases) == (
        2,
        "",
        "nightmare: <stdin>: there is no case 3; it has 2 cases\n",
    )
    assert run("show", "--case", 0, stdin=cases)[0] == 2


def test_a_narrow_terminal_gets_a_character_a_cell():
    grid = parse("S...R..R..R.E", "##R##########")
    assert drawn_lines(grid, 4, width=20) == ["S3*2@32@32@3E", "##@##########"]
    assert drawn_lines(grid, None, width=20)[0] == "S>>>>>>>>>>>E"
    assert drawn_lines(parse("S.R.....R..E"), 4, width=20) == ["S:r:::..R..E"]


def test_a_short_route_in_a_large_grid_is_cropped():
    grid = np.ones((900, 700), np.uint8)
    grid[500, 300], grid[500, 302] = 2, 3
    text = draw_text(compose(grid, 6), 80, colour=False)
    assert re.search(r"^500( +\.){3} +S6> +5> +E4", text, re.MULTILINE)
    assert text.endswith("rows 497-503, columns 297-305 of 900x700\n")


@pytest.mark.parametrize("shape", [(1, 2), (1, 81), (1, 5000), (5000, 1), (131, 30), (2, 79), (600, 600)])
@pytest.mark.parametrize("width", [20, 80])
@pytest.mark.parametrize("timer", [1, 6])
def test_every_shape_fits_the_terminal(shape, width, timer):
    lines = drawn_lines(corridor(*shape), timer, width)
    assert max(map(len, lines)) <= width and len(lines) <= 131
    assert "".join(lines).count("S") == 1
    assert timer == 1 or "".join(lines).count("E") == 1


def test_an_overview_follows_the_route():
    grid = corridor(480, 480)
    grid[grid == 4], grid[0, 105] = 1, 4
    lines = drawn_lines(grid, 900, width=50)
    assert lines[1] == "|S" + "o" * 9 + "R" + "o" * 37 + "|"
    assert set(lines[2:-2]) == {"|" + "#" * 47 + "o|"}


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("variables", "coloured"),
    [({}, True), ({"NO_COLOR": ""}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)],
)
def test_colour_is_for_terminals_that_want_it(variables, coloured):
    ours, theirs = os.openpty()
    try:
        subprocess.run([*COMMAND, "show", EXAMPLE], stdout=theirs, env=os.environ | variables, check=True, timeout=60)
        output = b""
        while b"two visits" not in output:
            output += os.read(ours, 1 << 16)
    finally:
        os.close(ours)
        os.close(theirs)
    assert bool(ESCAPE.search(output.decode())) == coloured
    plain = draw_text(compose(parse(*EXAMPLE.read_text().split()), 6), 80, colour=False)
    assert ESCAPE.sub("", output.decode()).partition("\n")[2].split() == plain.split()


def test_a_missing_pillow_gets_a_hint(tmp_path):
    script = "import sys; sys.modules['PIL'] = None; from nightmare._cli import main; sys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", script, "show", EXAMPLE, "-o", tmp_path / "a.png"], capture_output=True
    )
    assert done.returncode == 2 and b'".[image]"' in done.stderr and done.stderr.count(b"\n") == 1
    assert not list(tmp_path.iterdir())


class TestImages:
    @pytest.fixture(autouse=True)
    def pillow(self):
        self.Image = pytest.importorskip("PIL.Image")

    def pixels(self, grid, timer=6):
        from nightmare._drawing.page import write_png

        file = io.BytesIO()
        write_png(compose(grid, timer), "a headline", file)
        return np.array(self.Image.open(file).convert("RGB"))

    def test_the_command_writes_a_picture(self, tmp_path):
        path = tmp_path / "a route.PNG"
        assert run("show", EXAMPLE, "-o", path) == (0, "case 1: 23 steps with timer 6\n", "")
        with self.Image.open(path) as image:
            pixels = np.array(image)
        grid = parse(*EXAMPLE.read_text().split())
        corners = pixels[18 + 74 :: 80, 18 + 5 :: 80][: grid.shape[0], : grid.shape[1]]
        assert corners.tolist() == [[list(colours.CELLS[code]) for code in row] for row in grid.tolist()]
        revisited = (np.argwhere((pixels[: 18 + 80 * len(grid)] == colours.REVISIT).all(axis=2)) - 18) // 80
        assert np.unique(revisited, axis=0).tolist() == [[1, 3], [1, 5]]

    @pytest.mark.parametrize("shape", [(4, 5), (150, 200)])
    def test_draw_gives_the_commands_picture(self, tmp_path, shape):
        nightmare.write([corridor(*shape)], tmp_path / "in")
        assert run("show", tmp_path / "in", "--timer", 9, "--start-timer", 2, "-o", tmp_path / "out.png")[0] == 0
        drawn = nightmare.draw(corridor(*shape).tolist(), timer=9, start_timer=2)
        with self.Image.open(tmp_path / "out.png") as image:
            assert np.array_equal(drawn.convert("RGB"), image.convert("RGB"))
        assert drawn._repr_png_().startswith(b"\x89PNG")

    def test_a_large_picture_shows_the_resets_that_are_used(self):
        grid = np.ones((2000, 2000), np.uint8)
        grid[900, [100, 500, 900, 1300]], grid[100, 100] = (2, 4, 4, 3), 4
        dots = np.argwhere((self.pixels(grid, 401)[33:2033, 33:] == colours.REFILL).all(axis=2))
        assert len(dots) > 200 and np.unique((dots + 25) // 50 * 50, axis=0).tolist() == [[900, 500], [900, 900]]

    @pytest.mark.parametrize("exit", [3, 1], ids=["route", "no route"])
    def test_resets_that_are_not_used_are_dots(self, exit):
        grid, lonely = np.ones((1000, 1000), np.uint8), [(100, 700), (950, 31)]
        grid[500, [100, 900]], grid[700:800, 700:800] = (2, exit), 4  # a crowd elsewhere does not shrink them
        grid[tuple(np.transpose(lonely))] = 4
        green = has(self.pixels(grid, 900)[18:, 18:], 4)
        assert all(green[row - 2 : row + 3, col - 2 : col + 3].all() for row, col in lonely)

    def test_resets_that_abound_hide_no_cell(self):
        (grid,) = random_grids(1, 1, 1000, 1000, resets=0.05, exits=0)
        grid[grid == 2], grid[0, 0] = 1, 2
        shown = self.pixels(grid, 1)[18:1018, 18:1018]
        assert all((has(shown, code) == (grid == code))[30:].all() for code in (0, 1, 4))

    def test_a_reset_is_seen_though_its_cell_is_not_in_the_sample(self):
        grid = np.ones((60, 9000), np.uint8)
        grid[0, 0], grid[30, 4501] = 2, 4
        assert has(self.pixels(grid), 4)[50 + 30, 50 + 1495 : 50 + 1505].all()

    def test_exits_too_many_to_ring_are_dots(self):
        grid = np.ones((1000, 1000), np.uint8)
        grid[0, 0], grid[500, 100:900:20] = 2, 3
        assert has(self.pixels(grid), 3)[18 + 502, 18 + 100 : 18 + 900 : 20].all()

    def test_the_band_has_the_colour_of_the_timer(self):
        grid = np.ones((1000, 1000), np.uint8)
        grid[501, [100, 500, 900]] = 2, 4, 3
        beside = self.pixels(grid, 401)[18 + 503, 18:]
        assert beside[[130, 480, 530, 870]].tolist() == [list(colours.FULL_TIMER), list(colours.LOW_TIMER)] * 2
        assert (np.diff(beside[130:480, 1].astype(int)) <= 0).all() and len(set(beside[130:480, 1])) == 8

    def test_a_failure_leaves_files_as_they_were(self, tmp_path):
        old = tmp_path / "old.png"
        old.write_bytes(b"kept")
        assert run("show", "-o", old, stdin="..E\n")[0] == 2
        status, _, errors = run("show", EXAMPLE, "-o", tmp_path / "route.jpg")
        assert status == 2 and "ends in .png" in errors
        status, _, errors = run("show", EXAMPLE, "-o", tmp_path / "absent" / "route.png")
        assert status == 2 and "route.png: No such file" in errors
        assert list(tmp_path.iterdir()) == [old] and old.read_bytes() == b"kept"

    def test_rings_do_not_hide_a_short_route(self):
        grid = np.ones((2000, 2000), np.uint8)
        grid[900, 900], grid[900, 930] = 2, 3
        margin, route = 2000 // 60, palette.PALETTE[palette.BANDED_ROUTE_SHADES + palette.TIMER_SHADES // 2]
        line = self.pixels(grid, None)[margin + 900, margin + 900 : margin + 931].tolist()
        assert line == [list(colours.CELLS[2]), *[list(route)] * 29, list(colours.CELLS[3])]

    def test_a_large_picture_shades_exactly_what_can_be_reached(self):
        grid = random_grids(2, 1, 150, 150, resets=0.1, exits=0)[0]
        reached = np.array(oracle.distances(grid)) >= 0
        centres = self.pixels(grid)[30 + 6 :: 12, 30 + 6 :: 12][:150, :150]
        shaded = has(centres, palette.REACHED_LAYER + 1) | has(centres, palette.REACHED_LAYER + 4)
        is_clear_of_the_ring = np.abs(np.indices(grid.shape).T - np.argwhere(grid == 2)[0]).max(axis=2).T > 3
        assert 100 < reached.sum() < (grid > 0).sum()
        assert (shaded == reached)[is_clear_of_the_ring].all()

    @pytest.mark.parametrize("shape", [(1, 2), (1, 100), (101, 1), (3, 3000), (2, 9000)])
    @pytest.mark.parametrize("timer", [1, 2**31 - 1])
    def test_thin_grids_show_both_ends_in_a_picture_of_usable_size(self, shape, timer):
        pixels = self.pixels(corridor(*shape), timer)
        assert min(pixels.shape[:2]) >= 100 and max(pixels.shape) < 9000
        key_height = 4 * max(18, min(max(pixels.shape), 4096) // 60)
        for end in (2, 3):
            assert (pixels[:-key_height] == colours.CELLS[end]).all(axis=2).any()


def test_an_earlier_case_needs_no_start():
    status, out, _ = run("show", "--case", "2", stdin="...\n\nS.E\n")
    assert (status, out.splitlines()[0]) == (0, "case 2: 2 steps with timer 6")
