# shellcheck shell=bash
# Debian packages without root: unpacked under build/packages, and used from there.
# shellcheck source=scripts/lib/common.sh
source "${BASH_SOURCE[0]%/*}/common.sh"

unpacked=$build/packages
downloads=$build/downloads
# The packages in $unpacked. It is absent while they change, so an interrupted try starts again.
unpacked_list=$unpacked/contents

# With lists of its own: the system's may be old or absent, and only root can refresh them.
private_apt() {
    LC_ALL=C apt-get -o Dir::State::Lists="$downloads/lists" -o Dir::Cache="$downloads/cache" \
        -o Debug::NoLocking=true "$@"
}

# Downloads the packages and what they depend on, less what is installed or unpacked already.
download_packages() (
    cd "$downloads" || exit
    private_apt update || true # as in install_with_apt
    private_apt install --simulate --no-install-recommends "$@" >plan || { cat plan && exit 1; }
    # Upgrades ("Inst libc6 [old] (new)") are left out: a second libc would not suit the loader.
    sed -n 's/^Inst \([^ ]*\) (.*/\1/p' plan | grep -vxFf known >wanted || exit 0
    mapfile -t wanted <wanted
    private_apt download "${wanted[@]}"
)

extract_packages() {
    local file
    for file in "$downloads"/*.deb; do
        [[ ! -f $file ]] || dpkg -x "$file" "$unpacked" || return
    done
}

# A link was made for a system with everything in one tree. Its target may now be in either.
mend_links() {
    local link target
    while IFS= read -rd '' link && IFS= read -rd '' target; do
        if [[ $target == /* ]]; then
            [[ ! -e $unpacked$target ]] || ln -sfnr "$unpacked$target" "$unpacked/$link"
        elif [[ ! -e $unpacked/$link && ! -L $unpacked/${link%/*}/$target ]]; then
            target=/${link%/*}/$target
            target=$(realpath -ms "$target")
            [[ ! -e $target ]] || ln -sfn "$target" "$unpacked/$link"
        fi
    done < <(find "$unpacked" -path '*/usr/share/doc' -prune -o -type l -printf '%P\0%l\0')
}

# libc.so is a linker script that names an archive by its full path. A bare name is searched for.
mend_linker_scripts() {
    local script
    for script in "$unpacked"/usr/lib/*/lib[cm].so; do
        if [[ -f $script && ! -L $script ]]; then
            sed -i 's|/usr/lib/[^ ]*/\([^ /]*\.a\)|\1|g' "$script"
        fi
    done
}

unpack_packages() {
    [[ $unpacked != *[:\;]* ]] || die "a path with : or ; cannot be searched; move $root"
    [[ -f $unpacked_list ]] || rm -rf "$unpacked"
    rm -rf "$downloads"
    mkdir -p "$unpacked" "$downloads/lists/partial" "$downloads/cache/archives/partial"
    touch "$unpacked_list"
    cp "$unpacked_list" "$downloads/known"
    quietly "downloading" download_packages "$@"

    rm "$unpacked_list"
    quietly "unpacking" extract_packages
    mend_links
    mend_linker_scripts
    cat "$downloads/known" "$downloads/wanted" >"$unpacked_list"
    rm -rf "$downloads"
}

# search_too VARIABLE FOLDER...: puts those that exist on a search path, after what is there.
search_too() {
    local variable=$1 folder
    shift
    for folder; do
        if [[ -d $folder && :${!variable-}: != *":$folder:"* ]]; then
            export "$variable=${!variable:+${!variable}:}$folder"
        fi
    done
}

# Lets the shell, the loader, the compiler and CMake find what has been unpacked, if anything has.
use_unpacked() {
    [[ -s $unpacked_list ]] || return 0
    local libraries=("$unpacked"/{usr/,}lib/*-linux-*)
    search_too PATH "$unpacked/usr/bin"
    search_too LD_LIBRARY_PATH "${libraries[@]}"
    search_too LIBRARY_PATH "${libraries[@]}"
    search_too C_INCLUDE_PATH "$unpacked"/usr/include{/*-linux-*,}
    search_too CMAKE_PREFIX_PATH "$unpacked/usr"
    # CMake learns of these folders from the linker's command, but not if its path has a space.
    search_too CMAKE_LIBRARY_PATH "${libraries[@]}" "${libraries[@]#"$unpacked"}"
}
