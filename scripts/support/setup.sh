# shellcheck shell=bash
# What the scripts share: installing Debian's packages, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build_folder=${HOWDAH_BUILD:-$root/build}
build_target=all
# Debian's own, which sees the python3-* packages.
export python=/usr/bin/python3
export PYTHONPATH="$root/scripts/support" PYTHONDONTWRITEBYTECODE=1

build_packages=(g++ cmake make libboost1.81-dev libboost-filesystem1.81-dev libboost-url1.81-dev libpoco-dev libpq-dev
    libspdlog-dev libsimdjson-dev libpg-query-dev libprotobuf-c-dev libssl-dev libcrypt-dev postgresql-15
    postgresql-server-dev-15 python3 libre2-dev libzstd-dev zlib1g-dev pkgconf
    libmimalloc-dev)

install_packages() {
    local missing=() package as_root=()
    for package in "${build_packages[@]}" "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Arguments go to cmake.
build() {
    echo "Building in $build_folder" >&2
    cmake -S "$root" -B "$build_folder" --log-level=WARNING "$@" >/dev/null
    cmake --build "$build_folder" --target "$build_target" --parallel "$(nproc)" >"$build_folder/build.log" ||
        { tail -n 50 "$build_folder/build.log" >&2; return 1; }
}

# Those that the folder's lock file lists.
install_npm_packages() {
    command -v npm >/dev/null || install_packages nodejs npm
    local folder=$root/$1
    if [[ ! $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]]; then
        npm --prefix "$folder" ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
    fi
}

# Takes a folder and a package, for what Debian 12 does not have.
install_from_conda() {
    command -v micromamba >/dev/null || {
        echo "This needs $2, which is installed with micromamba. Put that on the PATH." >&2
        exit 69
    }
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "$2" >&2
}

test_packages=(libgtest-dev libgmock-dev python3-pytest python3-pytest-xdist python3-psycopg2 python3-jsonschema
    python3-cryptography curl python3-zstandard pgbouncer nginx-light prometheus chromium fonts-dejavu-core dpkg-dev file)

# Arguments go to cmake.
# shellcheck disable=SC2120
build_for_tests() {
    install_packages "${test_packages[@]}"
    install_npm_packages tests/clients
    build -DHOWDAH_TESTS=ON -DHOWDAH_WERROR=ON "$@"
}

# Arguments go to pytest.
run_tests() {
    npm --prefix "$root/tests/clients" run --silent build
    "$build_folder/tests/unit-tests" --gtest_brief=1 || return
    # The tests mostly wait, so two at a time take half as long.
    (cd "$root" && "$python" -m pytest --numprocesses 2 --dist loadfile "$@")
}
