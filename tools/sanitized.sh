#!/bin/sh
# Run Python on a bounds-checked build under AddressSanitizer and UBSan:  tools/sanitized.sh -m pytest ...
# It needs GCC, and the environment that ./test makes (or PYTHON) with `pip install --group build`.
set -eu
cd "$(dirname -- "$0")/.."
python=${PYTHON:-.venv/bin/python}
NIGHTMARE_BUILD=checked "$python" setup.py --quiet build --build-lib build/checked/lib >&2
# Python leaks at exit by design, and its own allocator would hide overruns.
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
    ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=${PYTHONMALLOC:-malloc} \
    PYTHONPATH="$PWD/build/checked/lib" \
    exec "$python" "$@"
