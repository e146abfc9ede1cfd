# shellcheck shell=bash
# Makes changes so that each can be shown instead of made, and taken back if a later one fails.

MARK="# Installed by companion's install.sh"
undos=()
doing='getting ready'

refuse() {
    printf '%s\n' "$*" >&2
    exit 2
}

fail() {
    printf '%s\n' "$*" >&2
    exit 1
}

step() {
    doing=$1
    echo "== ${doing^}"
}

# A scratch root must never reach this machine's packages, users or services, so it has only its own commands.
has() {
    [[ -z $ROOT || $(command -v "$1") == "$ROOT"/* ]]
}

change() {
    if $DRY; then echo "   would run: $*"; else "$@"; fi
}

# A change by one of the system's own commands. A system that is not booted has no daemon to tell.
system() {
    if [[ $1 == udevadm || ($1 == systemctl && $2 != *able) ]] && ! is_booted; then return; fi
    if has "$1"; then change "$@"; else echo "   left out in a scratch root: $*"; fi
}

# Call it before the change, so that half of one is taken back too.
on_failure() {
    $DRY || undos+=("${*@Q}")
}

keep_changes() {
    undos=()
}

take_back() {
    local status=$? at whole=true
    ((status)) || return 0
    set +e
    trap '' INT TERM HUP PIPE # a dropped SSH connection must not cut this short
    echo "Failed while $doing." >&2
    for ((at = ${#undos[@]} - 1; at >= 0; at--)); do
        eval "${undos[at]}" >/dev/null || {
            whole=false
            echo "This could not be put back: ${undos[at]}" >&2
        }
    done
    if $whole && ((${#undos[@]})); then echo 'The install is as it was before.' >&2; fi
    echo 'Deal with the cause above, then run this again.' >&2
    exit 1
}

begin_changes() {
    if ! $DRY; then
        exec 9<"$ROOT/"
        flock --nonblock 9 || refuse 'Another install.sh is running. Wait for it to end.'
    fi
    trap take_back EXIT
    trap 'exit 1' INT TERM HUP PIPE
}

is_ours() {
    grep -qsF "$MARK" "$1"
}

remove_if_empty() {
    [[ ! -d $1 ]] || rmdir --ignore-fail-on-non-empty "$1"
}

make_folder() {
    if $DRY || [[ -z $1 || -d $1 ]]; then return; fi
    make_folder "${1%/*}"
    on_failure remove_if_empty "$1"
    mkdir "$1"
}

# Copies are numbered, since a Pi may not know the date. Sets $copy.
keep_copy() {
    local number=1
    while [[ -e $BACKUPS${1#"$ROOT"}.$number ]]; do ((number++)); done
    copy=$BACKUPS${1#"$ROOT"}.$number
    $DRY || mkdir -p "${copy%/*}"
    change cp -p "$1" "$copy"
}

# A pulled plug leaves the old file or the new one. With no mode, as on the boot partition, none is set.
write_whole() {
    local from=$1 file=$2 mode=${3-}
    (
        [[ -z $mode ]] || umask 077 # it may hold a password
        cat "$from" >"$file.new"
    ) || return
    [[ -z $mode ]] || chmod "$mode" "$file.new" || return
    sync "$file.new" && mv -f "$file.new" "$file"
}

put_file() {
    local from=$1 file=$2 mode=${3-} copy
    make_folder "${file%/*}"
    if [[ -e $file ]]; then
        keep_copy "$file"
        on_failure write_whole "$copy" "$file" "$mode"
    else
        on_failure rm -f "$file"
    fi
    on_failure rm -f "$file.new"
    if $DRY; then echo "   would write $file"; else write_whole "$from" "$file" "$mode"; fi
}

put_if_changed() {
    [[ -r $2 && $(<"$2") == "$1" ]] || put_file <(printf '%s\n' "$1") "$2" "${3-644}"
}

put_link() {
    ln -sfn "$1" "$2.new" && mv -fT "$2.new" "$2"
}
