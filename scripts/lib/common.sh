# shellcheck shell=bash
# What every script needs: where things are, how to speak, and the lock on build/.
set -euo pipefail

root=$(CDPATH='' cd -P "${BASH_SOURCE[0]%/*}/../.." && pwd)
build=$root/build

say() {
    printf 'wattle: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 1
}

# quietly WHAT COMMAND...: runs the command, and shows its output only if it fails.
quietly() {
    local what=$1 log=$build/last-step.log
    shift
    # 9 is the lock, which a daemon that the command starts (a compiler cache) must not keep.
    "$@" </dev/null >"$log" 2>&1 9>&- && return
    cat "$log" >&2
    die "$what failed; the output above is also in $log"
}

# One script at a time may change build/. The kernel lets go if the script is killed.
lock_build() {
    command -v flock >/dev/null || die "flock is missing; it is part of util-linux"
    if ! mkdir -p "$build" || ! exec 9>>"$build/lock"; then
        die "cannot build in $build; if another user built there, have them remove it"
    fi
    if ! flock -n 9; then
        say "waiting for another build"
        flock 9
    fi
}

unlock_build() {
    exec 9>&-
}

processors() {
    # nproc heeds these, but they are meant for the program being measured.
    env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc
}
