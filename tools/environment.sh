# Sourced by ./run and ./test. `prepare NAME [PIP ARGUMENTS]` makes .venv and builds the package there,
# unless that has been done for NAME since the compiled sources last changed.
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
venv=$root/.venv

prepare() (
    stamp=$venv/prepared-$1
    shift
    cd "$root"
    if [ -e "$stamp" ] && [ -z "$(find pyproject.toml setup.py src -newer "$stamp" \
        \( -name '*.toml' -o -name setup.py -o -name '*.pyx' -o -name '*.px[di]' -o -name '*.h' \))" ]; then
        return
    fi
    echo "nightmare: building in $venv, which takes a minute" >&2
    # Standard input may hold the grids, and standard output is for the answers.
    exec </dev/null >&2
    "${PYTHON:-python3}" -c 'import sys; sys.exit("nightmare needs Python 3.11 or later; set PYTHON" if sys.version_info < (3, 11) else 0)'
    [ -x "$venv/bin/pip" ] || "${PYTHON:-python3}" -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check 'pip>=25.2'
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
    "$venv/bin/python" -m compileall -q src  # an editable install leaves this to every run that may not write
    touch "$stamp" "$venv/prepared-run"
)
