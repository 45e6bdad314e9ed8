# Set-up shared by the launcher, tests/run and .ci/run. The caller sets $root to the checkout.
# All of it writes to standard error, so that the program's own output stays clean.

# install_packages PURPOSE...: those of packages.txt that are missing.
install_packages() {
    local purpose names name wanted=() missing=() as_root=()
    while read -r purpose names; do
        [[ " $* " != *" $purpose "* ]] || read -ra wanted <<<"${wanted[*]} $names"
    done <"$root/scripts/packages.txt"

    # On other systems, CMake says what is missing.
    command -v dpkg-query >/dev/null || return 0
    local states
    states=$(dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' "${wanted[@]}" 2>/dev/null) || true
    for name in "${wanted[@]}"; do
        [[ $'\n'$states$'\n' == *$'\n'"$name installed"$'\n'* ]] || missing+=("$name")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "herdsim: installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    # One unreachable source fails the update, though the rest may have what is needed.
    "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
    if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null; then
        echo "herdsim: cannot install them; as root, run: apt-get install ${missing[*]}" >&2
        exit 3
    fi
}

# build_tree NAME [CMAKE_OPTION...]: brings build/NAME up to date, and shows its log only on failure.
# Without options, it is configured by the preset of that name.
build_tree() {
    local tree=$root/build/$1 options=(-S "$root" --preset "$1")
    (($# == 1)) || options=(-B "$tree" -G Ninja "${@:2}")
    mkdir -p "$tree"
    (
        # Several commands may start at once.
        flock 9
        [[ -x $tree/herdsim ]] || echo "herdsim: building in $tree" >&2
        {
            { [[ -f $tree/build.ninja ]] || cmake "${options[@]}"; } &&
                cmake --build "$tree"
        } >"$tree/build.log" 2>&1 </dev/null && exit 0
        cat "$tree/build.log" >&2
        echo "herdsim: the build failed" >&2
        exit 3
    ) 9>"$tree/build.lock"
}
