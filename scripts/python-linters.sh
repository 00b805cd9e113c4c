# Installs Ruff and mypy once, for both bindings/python/check and .ci/manual. It is sourced.

# Sets $linters to the folder that holds the two programs. $1 is the checkout.
use_python_linters() {
    local python=${PYTHON:-python3} wanted=$1/scripts/python-linters.txt
    local prefix=${MURO_TOOLCHAINS:-$1/target/toolchains}/python-linters
    linters=$prefix/bin
    # A virtual environment stops working when it is moved, or when its Python is removed.
    cmp -s "$wanted" "$prefix/installed.txt" && "$linters/mypy" --version >/dev/null 2>&1 && return
    "$python" -m venv --clear --without-pip "$prefix"
    "$python" -m pip --python "$linters/python" install --quiet --disable-pip-version-check --no-compile -r "$wanted"
    cp "$wanted" "$prefix/installed.txt"
}
