# shellcheck shell=bash
# Keeps build/ up to date.
# shellcheck source=scripts/lib/packages.sh
source "${BASH_SOURCE[0]%/*}/packages.sh"

# All that the installable targets are made from. Not the whole tree, where users save results.
inputs=(CMakeLists.txt cmake include src load exporter packaging profiles scripts/lib)
# Their fingerprint at the start of the last build, if that succeeded.
stamp=$build/inputs
cuda=${WATTLE_CUDA:-AUTO}

# find_inputs TEST...: leaves out editors' backups, and folders that do not exist.
find_inputs() (
    cd "$root" || exit
    find "${inputs[@]}" -name '.*' -prune -o -type f ! -name '*~' "$@" 2>/dev/null || true
)

# Far quicker than asking the build system, and it needs no tools. Being a list of files, it also
# changes when one is added or removed.
fingerprint() {
    TZ=UTC LC_ALL=C find_inputs -exec stat -c '%n %s %y' {} +
}

is_fresh() {
    [[ -x $build/wattle && -f $stamp && $(fingerprint) == "$(<"$stamp")" ]]
}

# The build system goes by dates, and would miss a file put back with an old one (mv, tar, cp -p).
has_backdated_input() {
    [[ -n $(find_inputs -cnewer "$build/started" ! -newer "$build/started") ]]
}

# CMake refuses a cache that was made in another place.
forget_moved_cache() {
    local cache=$build/CMakeCache.txt made_in
    [[ -f $cache ]] || return 0
    made_in=$(sed -n 's/^CMAKE_CACHEFILE_DIR:INTERNAL=//p' "$cache")
    [[ $made_in -ef $build ]] || rm -rf "$cache" "$build/CMakeFiles"
}

configure() {
    forget_moved_cache
    # Ninja is the quicker, and unlike make it can itself live in a path with spaces.
    if [[ ! -f $build/CMakeCache.txt && -z ${CMAKE_GENERATOR-} ]] && has ninja; then
        set -- -G Ninja "$@"
    fi
    quietly "configuring" cmake -S "$root" -B "$build" "$@"
}

# build_all BUILD-OPTION...: a toolkit that fails on wattle-load-cuda costs only that program, unless
# WATTLE_CUDA insists on it.
build_all() {
    local log=$build/cuda-failure.log
    rm -f "$log"
    cmake --build "$build" "$@" 2>&1 | tee "$build/building.log" && return
    [[ $cuda == AUTO ]] || return
    grep -qE '(FAILED:|\*\*\*|ninja: error:) .*(load/cuda|load-cuda)' "$build/building.log" || return
    mv "$build/building.log" "$log"
    cmake -S "$root" -B "$build" -DWATTLE_CUDA=OFF && cmake --build "$build" "$@"
}

# compile CMAKE-OPTION...: the caller holds the lock.
compile() {
    local options=(--parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(processors)}")
    say "building in $build$([[ -x $build/wattle ]] || echo ', which can take a few minutes this once')"
    if has_backdated_input; then
        options+=(--clean-first)
    fi
    rm -f "$stamp"
    # Taken first, so that a file edited during the build is stale after it.
    fingerprint >"$stamp.next"
    configure -DWATTLE_CUDA="$cuda" -DWATTLE_WERROR="${WATTLE_WERROR:-OFF}" "$@"
    quietly "building" build_all "${options[@]}"
    if [[ -f $build/cuda-failure.log ]]; then
        say "left out wattle-load-cuda, which failed to build; see $build/cuda-failure.log"
    fi
    touch -r "$stamp.next" "$build/started"
    mv "$stamp.next" "$stamp"
}

build_if_stale() {
    is_fresh && return
    lock_build
    if ! is_fresh; then # whoever held the lock may have done the work
        require "${build_needs[@]}"
        compile -DWATTLE_TESTS=OFF
    fi
    unlock_build
}

build_with_tests() {
    lock_build
    require "${build_needs[@]}" "${test_needs[@]}"
    compile -DWATTLE_TESTS=ON
    unlock_build
}
