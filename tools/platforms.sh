#!/usr/bin/env bash
# The differential check and the quick tests elsewhere:  tools/platforms.sh [clang] [plain] [3.14] [3.14t] [aarch64]
# It needs x86-64 Linux, micromamba, and Debian's clang, qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross.
# Each builds a copy of the tracked files. Emulation says nothing about speed.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

conda() { micromamba create --quiet --yes --channel conda-forge --prefix "$@"; }

check() {
    "$1" tools/differential.py --grids 3000000
    "$1" tools/differential.py --large --grids 1000
    "$1" -m pytest -q -m 'not slow' "${@:2}"
}

native() {
    conda "$PWD/env" "$1" pip
    env/bin/python -m pip install --quiet --editable '.[image]' --group test
    check env/bin/python
}

emulated() {
    conda "$PWD/host" python=3.13 'cython>=3.3' setuptools
    CONDA_OVERRIDE_GLIBC=2.36 conda "$PWD/arm" --platform linux-aarch64 python=3.13 numpy pandas pillow pytest hypothesis
    _PYTHON_HOST_PLATFORM=linux-aarch64 CC=aarch64-linux-gnu-gcc LDSHARED='aarch64-linux-gnu-gcc -shared' \
        CFLAGS="-DNDEBUG -I$PWD/arm/include/python3.13" SETUPTOOLS_EXT_SUFFIX=.cpython-313-aarch64-linux-gnu.so \
        host/bin/python setup.py --quiet build_ext --inplace
    # The wrapper names itself as the program, so that the Pythons which the tests start are emulated too.
    printf '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu -0 "$0" %s "$@"\n' "$PWD/arm/bin/python3.13" >arm/bin/emulated
    chmod +x arm/bin/emulated
    CC=aarch64-linux-gnu-gcc PYTHONPATH=$PWD/src check "$PWD/arm/bin/emulated" \
        tests/{kernels,formats,generators} tests/test_{bulk,core,intake,maze,platforms,released}.py
}

[ $# -gt 0 ] || set -- clang plain 3.14 3.14t aarch64
for platform; do
    echo "== $platform"
    mkdir "$scratch/$platform"
    git ls-files -z | xargs -0 cp --parents --target-directory "$scratch/$platform"
    (
        cd "$scratch/$platform"
        case $platform in
            clang) CC=clang LDSHARED='clang -shared' native python=3.11 ;;
            plain) NIGHTMARE_BUILD=plain native python=3.11 ;;  # the C that MSVC gets
            3.14) native 'python=3.14.*=*_cp314' ;;
            3.14t) native python-freethreading=3.14 ;;
            aarch64) emulated ;;
            *) echo "unknown platform: $platform" >&2 && exit 2 ;;
        esac
    )
done
