"""Each vector primitive, on each instruction set, against what the top of simd.h says it does.

A case is a C statement beside its meaning. Both see the input as the vectors `a`, `b` and `c`, or whole as `vectors`,
`bytes`, `ints` or `words`. The statement writes to `out`; the meaning gives an array, or arrays by their byte offset.
"""

import ctypes
import functools
import itertools
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest
from support import ROOT

from nightmare._kernels import cpu
from nightmare._rules import RESET, WALL

HEADERS = ROOT / "src" / "nightmare" / "_kernels" / "vector"
AVX2 = "-mavx2 -mbmi -mbmi2 -mpopcnt"
BUILDS = {  # the bytes in a vector, and the compiler's flags
    "portable": (16, "-DNIGHTMARE_PORTABLE"),
    "plain_c": (16, "-DNIGHTMARE_PORTABLE -DNIGHTMARE_PLAIN_C"),
    "avx2": (32, f"-DNIGHTMARE_AVX2 {AVX2}"),
    "avx512": (64, f"-DNIGHTMARE_AVX512 {AVX2} -mavx512f -mavx512bw -mavx512dq -mavx512vl"),
}
BUFFER_BYTES = 1024
UNTOUCHED = 0xA5  # fills the output first, so that a stray write shows
WORD = 0x9E3779B97F4A7C15  # no two of its bytes are alike

PRELUDE = """
#include "simd.h"
#define a vectors[0]
#define b vectors[1]
#define c vectors[2]
#define bytes ((const uint8_t *)vectors)
#define ints ((const uint32_t *)vectors)
#define words ((const uint64_t *)vectors)
"""


def declared_primitives():
    block = re.search(r"^cdef extern .*\n((?: .*\n|\n)*)", (HEADERS / "simd.pxd").read_text(), re.MULTILINE)
    return re.findall(r"(\w+)\(", block[1])


# Inputs


def aligned(content):
    room = np.empty(BUFFER_BYTES + 64, np.uint8)
    buffer = room[-room.ctypes.data % 64 :][:BUFFER_BYTES]
    buffer[:] = content
    return buffer


class Input:
    def __init__(self, content, size):
        self.bytes = aligned(content)
        self.ints, self.words = unsigned(self.bytes, 4), unsigned(self.bytes, 8)
        self.vectors = self.bytes.reshape(-1, size)
        self.a, self.b, self.c = self.vectors[:3]


@functools.cache
def any_bytes(size):
    rng = np.random.default_rng(1)
    contents = [0x00, 0x01, 0x7F, 0x80, 0xFF, *rng.integers(0, 256, (8, BUFFER_BYTES))]
    contents.append(np.resize(rng.integers(0, 256, size), BUFFER_BYTES))  # equal operands
    for width in (1, 2, 4, 8):
        top = 1 << (8 * width - 1)
        edges = np.array([0, 1, top - 1, top, top + 1, 2 * top - 1], f"u{width}")
        contents += list(rng.choice(edges, (6, BUFFER_BYTES // width)).view(np.uint8))
    contents += [np.packbits(rng.random(8 * BUFFER_BYTES) < share) for share in (0.003, 0.01, 0.03, 0.99)]
    return [Input(content, size) for content in contents]


@functools.cache
def lone_bits(size):
    """For primitives that sum up many bits in one, where any other set bit would hide a missed one."""
    return any_bytes(size) + [Input(np.packbits(np.arange(8 * BUFFER_BYTES) == bit), size) for bit in range(512)]


@functools.cache
def legal_cells(size):
    contents = [*range(5), *np.random.default_rng(2).integers(0, 5, (12, BUFFER_BYTES))]
    return [Input(content, size) for content in contents]


@functools.cache
def any_cells(size):
    return any_bytes(size) + [Input(row, size) for row in np.random.default_rng(3).integers(0, 10, (8, BUFFER_BYTES))]


@functools.cache
def every_first_byte(size):
    return [Input(byte, size) for byte in range(256)]


# Terms for the meanings


def unsigned(data, width):
    return data.view(f"u{width}")


def signed(data, width):
    return data.view(f"i{width}")


def ones_where(truths, width):
    return np.where(truths, -1, 0).astype(f"i{width}")


def bits_of(truths):
    """A number with a bit for each truth, the first lowest."""
    return sum(1 << at for at, truth in enumerate(truths) if truth)


def packed(rows):
    """A byte for each column of 8 rows of truths, the first row lowest."""
    return np.packbits(rows, axis=0, bitorder="little")


def bit_field(parts, first, count):
    """Some bits of the parts, taken as one long number."""
    return (int.from_bytes(parts.tobytes(), "little") >> first) % (1 << count)


# Cases


class Case(NamedTuple):
    code: str
    meaning: Callable
    inputs: Callable = any_bytes


def vector(expression, meaning, inputs=any_bytes):
    return Case(f"out[0] = {expression};", meaning, inputs)


def number(expression, meaning, inputs=any_bytes):
    return Case(f"store64(out, {expression});", lambda x: np.array([meaning(x)], np.uint64), inputs)


TABLE = []


def cases(**choices):
    """Put in the table what a function yields, given the vector's size and each combination of the choices."""

    def add(function):
        for chosen in itertools.product(*choices.values()):
            TABLE.append(functools.partial(function, **dict(zip(choices, chosen, strict=True))))
        return function

    return add


@cases()
def whole_vectors(size):
    yield vector("v_load(bytes)", lambda x: x.a)
    yield vector("v_load(bytes + 3)", lambda x: x.bytes[3 : 3 + size])
    yield vector("v_and(a, b)", lambda x: x.a & x.b)
    yield vector("v_or(a, b)", lambda x: x.a | x.b)
    yield vector("v_xor(a, b)", lambda x: x.a ^ x.b)
    yield vector("v_andnot(a, b)", lambda x: x.a & ~x.b)
    yield vector("v_or3(a, b, c)", lambda x: x.a | x.b | x.c)
    yield vector("v_or_and(a, b, c)", lambda x: x.a | (x.b & x.c))
    yield vector("v_and_or(a, b, c)", lambda x: x.a & (x.b | x.c))
    yield vector("v_select(a, b, c)", lambda x: (x.a & x.b) | (~x.a & x.c))
    yield number("v_any(a)", lambda x: x.a.any(), lone_bits)


@cases(width=[4, 8])
def lanes(size, width):
    yield vector(f"lanes_sub(a, b, {width})", lambda x: unsigned(x.a, width) - unsigned(x.b, width))
    yield vector(f"lanes_double(a, {width})", lambda x: unsigned(x.a, width) * 2)
    yield vector(f"lanes_halve(a, {width})", lambda x: unsigned(x.a, width) // 2)
    yield vector(f"lanes_are_zero(a, {width})", lambda x: ones_where(unsigned(x.a, width) == 0, width), lone_bits)
    yield vector(f"lanes_fill(words[0], {width})", lambda x: np.tile(x.a[:width], size // width))


@cases(width=[4, 8], count=[0, 1, 13, 31, 32, 63])
def lane_shifts(size, width, count):
    if count < 8 * width:
        by = f"lanes_shift({count}, {width})"
        yield vector(f"lanes_left(a, {by}, {width})", lambda x: unsigned(x.a, width) << count)
        yield vector(f"lanes_right(a, {by}, {width})", lambda x: unsigned(x.a, width) >> count)


@cases()
def ints_and_words(size):
    count = size // 8
    yield vector("ints_min(a, b)", lambda x: np.minimum(signed(x.a, 4), signed(x.b, 4)))
    yield number("lanes_set(a)", lambda x: bits_of(unsigned(x.a, 8) != 0), lone_bits)
    yield vector("words_add(a, b)", lambda x: unsigned(x.a, 8) + unsigned(x.b, 8))
    yield vector(f"words_times(a, {WORD:#x})", lambda x: unsigned(x.a, 8) * np.uint64(WORD))
    yield vector("words_times(b, words[0])", lambda x: unsigned(x.b, 8) * x.words[0])
    yield number("first_word(a)", lambda x: x.words[0])
    yield vector("words_slide(b, words[0])", lambda x: np.append(unsigned(x.b, 8)[1:], x.words[0]))
    yield number("words_tops(a)", lambda x: bits_of(signed(x.a, 8) < 0))
    yield Case("fours_split(words + 1, out);", lambda x: x.words[1 : 1 + 4 * count].reshape(count, 4).T)
    yield vector(
        f"words_of_bits(bytes[0] % {1 << count})",
        lambda x: np.unpackbits(x.bytes[:1], bitorder="little")[:count].astype(np.uint64),
        every_first_byte,
    )


@cases(by=[0, 1, 27, 32, 63])
def folds(size, by):
    yield vector(f"words_fold(a, {by})", lambda x: unsigned(x.a, 8) ^ (unsigned(x.a, 8) >> by))


@cases(width=[2, 4], limits=[(0, 0), (0, 1), (1, "half"), ("half", "half"), ("half", "all"), ("all", "all")])
def bands(size, width, limits):
    named = {"half": 256**width // 2 - 1, "all": 256**width - 1}
    low, high = (named.get(limit, limit) for limit in limits)

    def meaning(x):
        values = unsigned(x.bytes, width)[:size]
        return np.select([values <= low, values <= high], [0x11, 0x82], 0xF3).astype(np.uint8)

    yield vector(f"bytes_by_band(vectors, {width}, {low}u, {high}u, 0xF38211)", meaning)


@cases(width=[1, 2])
def numbers(size, width):
    def s(data):
        return signed(data, width)

    def u(data):
        return unsigned(data, width)

    lowest = -(256**width // 2)
    yield vector(f"numbers_fill((int)ints[0], {width})", lambda x: np.tile(x.a[:width], size // width))
    yield vector(f"numbers_max(a, b, {width})", lambda x: np.maximum(s(x.a), s(x.b)))
    yield vector(f"numbers_max_unsigned(a, b, {width})", lambda x: np.maximum(u(x.a), u(x.b)))
    yield vector(f"numbers_min_unsigned(a, b, {width})", lambda x: np.minimum(u(x.a), u(x.b)))
    yield vector(f"numbers_sub(a, b, {width})", lambda x: s(x.a) - s(x.b))
    yield vector(f"numbers_abs(a, {width})", lambda x: np.where(s(x.a) == lowest, s(x.a), abs(s(x.a))))
    yield vector(f"numbers_less_one(a, {width})", lambda x: np.where(s(x.a) == lowest, s(x.a), s(x.a) - 1))
    yield vector(f"numbers_equal(a, b, {width})", lambda x: ones_where(s(x.a) == s(x.b), width))
    yield vector(f"numbers_greater(a, b, {width})", lambda x: ones_where(s(x.a) > s(x.b), width))


@cases(by=[0, 1, 2, 4, 8, 15])
def short_shifts(size, by):
    yield vector(f"shorts_left(a, {by})", lambda x: unsigned(x.a, 2) << by)
    yield vector(f"shorts_right(a, {by})", lambda x: unsigned(x.a, 2) >> by)


@cases()
def single_bytes(size):
    yield vector("bytes_fill(bytes[0])", lambda x: np.full(size, x.a[0]))
    yield vector("bytes_max_unsigned(a, b)", lambda x: np.maximum(x.a, x.b))
    yield vector("bytes_min_unsigned(a, b)", lambda x: np.minimum(x.a, x.b))
    yield number("bytes_differing(a, b)", lambda x: bits_of(x.a != x.b))
    yield Case("bytes_to_words(vectors, (uint32_t *)out);", lambda x: x.vectors[:4, :32].T)


def slid(v, beside, by, forward, span):
    v, beside = v.reshape(-1, span), beside.reshape(-1, span)
    return np.hstack([v[:, by:], beside[:, :by]] if forward else [beside[:, -by:], v[:, :-by]])


@cases(by=[2, 4, 16], forward=[0, 1])
def vector_slides(size, by, forward):
    yield vector(f"v_slide(a, b, {by}, {forward})", lambda x: slid(x.a, x.b, by, forward, size))


@cases(by=[1, 2, 4], forward=[0, 1])
def row_slides(size, by, forward):
    yield vector(f"rows_slide(a, b, {by}, {forward})", lambda x: slid(x.a, x.b, by, forward, 16))


@cases()
def rims(size):
    def meaning(x):
        if size == 16:  # only for AVX; elsewhere it is there just to compile
            return 0
        # A tile deals its rows out to the vectors of a plane in turn.
        rows = unsigned(x.vectors[: 64 // size], 2).T.ravel()
        parts = itertools.product([rows[:4], rows, rows[-4:]], [0x0003, 0xFFFF, 0xC000])
        return bits_of((some & columns).any() for some, columns in parts)

    yield number("rim_of_shorts(vectors)", meaning, lone_bits)


@cases(count=[16, 32, 64], ends=[(0, 64), (0, 0), (64, 64), (64, 0), (1, 15), (7, 8), (9, 3), (15, 33), (31, 63)])
def copies(size, count, ends):
    first, last = (min(end, count) for end in ends)
    if count in (16, 32, size):
        kept = np.array([first <= at < last for at in range(count)])
        yield Case(
            f"copy_between((uint8_t *)out + 1, bytes + 3, {first}, {last}, {count});",
            lambda x: {1: x.bytes[3 : 3 + count] * kept},
        )


@cases(stride=[16, 37, -19])
def split_rows(size, stride):
    def meaning(x):
        rows = np.concatenate([x.bytes[201 + row * stride :][:16] for row in range(size // 8)])
        return np.stack([rows[0::2], rows[1::2]])

    yield Case(f"rows_split(bytes + 201, {stride}, out, out + 1);", meaning)


@cases(bits=[16, 32], wanted_shift=[0, 1, 15, 16, 31, 32, 33, 63])
def turned_rows(size, bits, wanted_shift):
    count, pitch = size // 4, 37
    shift = min(wanted_shift, 32 + bits - count)  # the most that the last lane allows

    def meaning(x):
        def lane(k, odd):
            return bit_field(x.ints[1 + 2 * k + odd :: pitch][:3], shift + k + odd, bits)

        return np.array([[lane(k, odd) for k in range(count)] for odd in (0, 1)], np.uint32)

    # Nothing is promised of a lane's other bits.
    mask = f"lanes_fill({(1 << bits) - 1}u, 4)"
    yield Case(
        f"turned_rows(ints + 1, {pitch}, {shift}, {bits}, out, out + 1);"
        f" out[0] = v_and(out[0], {mask}); out[1] = v_and(out[1], {mask});",
        meaning,
    )


@cases(shift=[0, 1, 16, 17, 24, 31])
def turned_words(size, shift):
    further, pitch = 101, 19

    def meaning(x):
        def word(ints, odd):
            return [bit_field(ints[2 * k + odd :: pitch][:3], shift + k + odd, 8) for k in range(8)]

        return np.array([word(x.ints[1 + start :], odd) for start in (0, further) for odd in (0, 1)], np.uint8)

    yield Case(f"turned_words(ints + 1, {further}, {pitch}, {shift}, (uint64_t *)out);", meaning)


@cases(pitch=[11, -11], wanted_shift=[0, 1, 31, 32, 63])
def words_across(size, pitch, wanted_shift):
    count = size // 8
    shift = min(wanted_shift, 64 - count)  # the most that the last word allows

    def meaning(x):
        return np.array([bit_field(x.words[[13 + k, 13 + k + pitch]], shift + k, 64) for k in range(count)], np.uint64)

    yield vector(f"words_across(words + 13, {pitch}, {shift})", meaning)


@cases(stride=[0, 1, 64, 67, -65])
def rows_to_bits(size, stride):
    def meaning(x):
        rows = np.stack([x.bytes[461 + row * stride :][:size] for row in range(8)])
        return np.stack([packed(rows != WALL), packed(rows == RESET)])

    yield Case(f"rows_to_bits(bytes + 461, {stride}, out, out + 1);", meaning, legal_cells)


@cases(skew=[1, -1], scale=[1, 1000])
def columns(size, skew, scale):
    def meaning(x):
        first = (int(x.bytes[0]) - 128) * scale
        k, i = np.indices((8, size))
        return packed(first + i + k * skew >= 0)

    yield vector(f"columns_from((bytes[0] - 128) * {scale}, {skew})", meaning, every_first_byte)


@cases(reverse=[0, 1], pitch=[32, 41])
def diagonals(size, reverse, pitch):
    def meaning(x):
        words = x.vectors[:8].T[:: -1 if reverse else 1]
        return {0: words[0::2], 8 * pitch: words[1::2]}

    yield Case(f"bytes_to_diagonals(vectors, {reverse}, (uint64_t *)out, {pitch});", meaning)


@cases(stride=[4, 7, 128])
def cell_planes(size, stride):
    def meaning(x):
        cells = np.minimum(x.bytes[3 : 3 + 64], 7)
        return {
            (2 * bit + parity) * stride: np.packbits(cells[parity::2] >> bit & 1, bitorder="little")
            for bit in range(3)
            for parity in range(2)
        }

    yield Case(f"cell_planes(bytes + 3, out, {stride});", meaning, any_cells)


def all_cases(size):
    return [case for function in TABLE for case in function(size)]


# Running them


def calls(case, primitive):
    return re.search(rf"\b{primitive}\(", case.code) is not None


def expected_output(case, given):
    meant = case.meaning(given)
    output = bytearray([UNTOUCHED]) * BUFFER_BYTES
    for offset, array in meant.items() if isinstance(meant, dict) else [(0, meant)]:
        output[offset : offset + array.nbytes] = array.tobytes()
    return output


@pytest.fixture(scope="session")
def compiler():
    command = shlex.split(os.environ.get("CC", "cc"))
    if shutil.which(command[0]) is None:
        pytest.skip(f"{command[0]} is not installed")
    return command


@pytest.fixture(scope="session", params=[*cpu.available_isas(), "plain_c"])
def build(request, compiler, tmp_path_factory):
    """Give the size of a vector, and each case with its compiled function."""
    size, flags = BUILDS[request.param]
    table = all_cases(size)
    folder = tmp_path_factory.mktemp(request.param)
    source, target = folder / "cases.c", folder / "cases.so"
    lines = [f"void case_{at}(const Vector *vectors, Vector *out) {{ {case.code} }}\n" for at, case in enumerate(table)]
    source.write_text(PRELUDE + "".join(lines))
    includes = [f"-I{sysconfig.get_path('include')}", f"-I{HEADERS}"]
    command = [*compiler, "-O1", "-shared", "-fPIC", *flags.split(), *includes, source, "-o", target]
    subprocess.run(command, check=True, timeout=300)
    library = ctypes.CDLL(str(target))
    signature = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
    return size, [(case, signature((f"case_{at}", library))) for at, case in enumerate(table)]


@pytest.mark.parametrize("primitive", declared_primitives())
def test_a_primitive_does_what_is_documented(build, primitive):
    size, compiled = build
    output = aligned(UNTOUCHED)
    for case, function in compiled:
        if calls(case, primitive):
            for index, given in enumerate(case.inputs(size)):
                output[:] = UNTOUCHED
                function(given.bytes.ctypes.data, output.ctypes.data)
                assert output.tobytes() == expected_output(case, given), f"{case.code} on input {index}"


@pytest.mark.parametrize("size", [16, 32, 64])
def test_every_primitive_has_a_case(size):
    table, primitives = all_cases(size), declared_primitives()
    assert primitives
    assert [name for name in primitives if not any(calls(case, name) for case in table)] == []


def test_only_a_vector_build_can_use_them(compiler):
    done = subprocess.run([*compiler, "-fsyntax-only", HEADERS / "simd.h"], capture_output=True, text=True)
    assert done.returncode and "only build.pxi may cimport" in done.stderr
