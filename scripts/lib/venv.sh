# shellcheck shell=bash
# The pinned Python tools, in a virtual environment under build/.
# shellcheck source=scripts/lib/packages.sh
source "${BASH_SOURCE[0]%/*}/packages.sh"

venv=$build/venv

# The caller holds the lock.
require_venv() {
    local pins=$root/scripts/lib/requirements.txt wanted
    wanted=$(echo "$venv" && cat "$pins") # its scripts hold its path, so it cannot move
    if [[ -x $venv/bin/python && -f $venv/made-from && $(<"$venv/made-from") == "$wanted" ]]; then
        return
    fi
    require "python3-venv python3:ensurepip"
    say "installing Python tools into build/venv"
    quietly "making $venv" python3 -m venv --clear "$venv"
    quietly "installing" "$venv/bin/python" -m pip install --only-binary :all: -r "$pins"
    echo "$wanted" >"$venv/made-from"
}
