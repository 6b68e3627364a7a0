#!/bin/sh
# Fuzz the readers under AddressSanitizer and UBSan:  tools/fuzz.sh [SECONDS]
# It needs clang with its runtime, and the environment that ./test makes with `pip install --group build atheris`.
# The corpus, and any input that fails, are kept in build/fuzz.
set -eu
cd "$(dirname -- "$0")/.."
python=${PYTHON:-.venv/bin/python}
CC=clang LDSHARED='clang -shared' CFLAGS=-fsanitize=fuzzer-no-link NIGHTMARE_BUILD=checked \
    "$python" setup.py --quiet build --build-temp build/fuzz/temp --build-lib build/fuzz/lib >&2
mkdir -p build/fuzz/corpus
LD_PRELOAD=$("$python" -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so \
    ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc PYTHONPATH="$PWD/build/fuzz/lib" \
    exec "$python" tools/fuzz_readers.py build/fuzz/corpus -artifact_prefix=build/fuzz/ \
    -max_total_time="${1:-600}" -max_len=1500 -timeout=20
