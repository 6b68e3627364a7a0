#!/usr/bin/env bash
# The differential check and the quick tests elsewhere:  tools/platforms.sh [PLATFORM ...]
# The platforms are listed at the end. It needs x86-64 Debian with AVX2, micromamba, and the packages clang, libsimde-dev,
# qemu-user, gcc-aarch64-linux-gnu, libc6-dev-arm64-cross, gcc-i686-linux-gnu and libc6-dev-i386-cross.
# Each builds a copy of the tracked files. Emulation says nothing about speed.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
CORE_TESTS=(tests/{kernels,formats,generators} tests/test_{bulk,core,intake,maze,platforms,released}.py)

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
    CC=aarch64-linux-gnu-gcc PYTHONPATH=$PWD/src check "$PWD/arm/bin/emulated" "${CORE_TESTS[@]}"
}

old_gcc() {
    conda "$PWD/gcc" gcc_impl_linux-64=9
    export CC=$PWD/gcc/bin/x86_64-conda-linux-gnu-gcc
    LDSHARED="$CC -shared" native python=3.11
}

# SIMDe spells each AVX-512 intrinsic in AVX2, so the widest build can be checked on a CPU that lacks it.
avx512_on_avx2() {
    cat >cc <<'END'
#!/bin/bash
[[ "$*" == *-DNIGHTMARE_AVX512* ]] || exec cc "$@"
for word; do [[ $word == -mavx512* ]] || words+=("$word"); done
exec cc "${words[@]}" -O1 -w -Wno-psabi -include "$(dirname "$0")/tools/avx512_on_avx2.h"
END
    chmod +x cc
    CC=$PWD/cc CPPFLAGS=-DNIGHTMARE_CPU_LEVEL=2 native python=3.11
}

# Debian's i386 Python 3.14, whose small ints are aligned to only 4 bytes. It is unpacked here, and not installed.
thirty_two_bits() {
    local mirror apt
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -1)
    mkdir -p apt/{lists,archives}/partial root
    echo "deb [trusted=yes] $mirror forky main" >apt/sources.list
    touch apt/status
    apt=(apt-get -qq -o APT::Architecture=i386 -o APT::Architectures=i386 -o "Dir::State::Lists=$PWD/apt/lists"
        -o "Dir::State::status=$PWD/apt/status" -o "Dir::Cache=$PWD/apt" -o "Dir::Etc::SourceList=$PWD/apt/sources.list"
        -o Dir::Etc::SourceParts=- -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends python3.14 libpython3.14-dev python3-{numpy,pandas,pil,pytest,hypothesis}
    for package in apt/archives/*.deb; do dpkg -x "$package" root; done
    conda "$PWD/host" 'python=3.14.*=*_cp314' 'cython>=3.3' setuptools
    _PYTHON_HOST_PLATFORM=linux-i686 CC=i686-linux-gnu-gcc LDSHARED='i686-linux-gnu-gcc -shared' \
        CFLAGS="-DNDEBUG -msse2 -I$PWD/root/usr/include/python3.14 -idirafter $PWD/root/usr/include" \
        SETUPTOOLS_EXT_SUFFIX=.cpython-314-i386-linux-gnu.so host/bin/python setup.py --quiet build_ext --inplace
    local libraries=$PWD/root/usr/lib/i386-linux-gnu
    printf '#!/bin/sh\nexec %s --library-path %s --argv0 "$0" %s "$@"\n' "$libraries/ld-linux.so.2" \
        "$libraries:$libraries/blas:$libraries/lapack" "$PWD/root/usr/bin/python3.14" >root/usr/bin/loaded
    chmod +x root/usr/bin/loaded
    CC=i686-linux-gnu-gcc PYTHONPATH=$PWD/src check "$PWD/root/usr/bin/loaded" "${CORE_TESTS[@]}"
}

[ $# -gt 0 ] || set -- clang gcc9 plain no-avx avx512 3.14 3.14t aarch64 i386
for platform; do
    echo "== $platform"
    mkdir "$scratch/$platform"
    git ls-files -z | xargs -0 cp --parents --target-directory "$scratch/$platform"
    (
        cd "$scratch/$platform"
        case $platform in
            clang) CC=clang LDSHARED='clang -shared' native python=3.11 ;;
            plain) NIGHTMARE_BUILD=plain native python=3.11 ;;  # the C that MSVC gets
            gcc9) old_gcc ;;
            no-avx) CPPFLAGS=-DNIGHTMARE_CPU_LEVEL=0 native python=3.11 ;;
            avx512) avx512_on_avx2 ;;
            i386) thirty_two_bits ;;
            3.14) native 'python=3.14.*=*_cp314' ;;
            3.14t) native python-freethreading=3.14 ;;
            aarch64) emulated ;;
            *) echo "unknown platform: $platform" >&2 && exit 2 ;;
        esac
    )
done
