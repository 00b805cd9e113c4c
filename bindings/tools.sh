# What the packages' scripts share. It is sourced, with one package's folder as the current one.

checkout=$(cd ../.. && pwd)
target=${CARGO_TARGET_DIR:-$checkout/target}
toolchains=${MURO_TOOLCHAINS:-$checkout/target/toolchains}
export MURO_TOOLCHAINS=$toolchains

source "$checkout/web/tools/toolchain.sh"

# Sets $quick from a script's arguments.
read_options() {
    case "$*" in
    "") quick=false ;;
    --quick) quick=true ;;
    *) echo "usage: $0 [--quick]" >&2 && exit 2 ;;
    esac
}

# Builds the generator, the golden scene and the C library for this machine, in the dev profile. After `cargo test --workspace`,
# MURO_WHOLE_WORKSPACE=1 asks for the features that that had, so that nothing is compiled twice.
build_tools() {
    local selection=(-p muro-generator -p muro-bindings -p muro-c)
    [[ -z ${MURO_WHOLE_WORKSPACE:-} ]] || selection=(--workspace)
    (cd "$checkout" && cargo build --locked --quiet "${selection[@]}" --lib --bin muro-generator --example golden)
}

# Writes the generated sources of the language $1 to the folder $2.
generate() {
    if $quick; then
        build_tools
    else
        cargo build --locked -p muro-generator
    fi
    "$target/debug/muro-generator" "$1" "$checkout" "$2"
}

# Builds the C library, and sets $native to its folder.
build_native() {
    if $quick; then
        build_tools
        native=$target/debug
    else
        cargo build --locked -p muro-c --release
        native=$target/release
    fi
}

# Makes $scratch, an empty folder outside the checkout that goes when the script ends, with the levels and the golden results.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cp -r "$checkout/bindings/levels" "$scratch"
    build_tools
    "$target/debug/examples/golden" "$scratch/levels" "$scratch/golden"
}

# Prints the examples in the language $1 of the page $2. With $3, only the one of that number.
examples_in() {
    awk -v fence='```'"$1" -v only="${3:-0}" \
        '/^```/ { inside = $0 == fence && (++count == only || !only); next } inside { print; found = 1 } END { exit !found }' "$2"
}

# As root on Debian, installs the packages after $1 unless the program $1 is there.
use_debian() {
    has "$1" && return
    [[ $EUID == 0 ]] && has apt-get || fail "$1 is missing; install it"
    apt-get -o DPkg::Lock::Timeout=600 update -qq
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -qq -y --no-install-recommends "${@:2}" >/dev/null
}
