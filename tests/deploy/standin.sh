#!/usr/bin/env bash
# Plays whichever command it is named after, on the scratch Pi at $PI. What it remembers is in $NOTES.
set -eu
name=${0##*/}
call="$name $*"
call=${call//$'\n'/ }
echo "$call" >>"$NOTES/calls"

# The call numbered $FAIL_AT fails, or with $SIGNAL the installer is sent that as it makes the call.
mapfile -t calls <"$NOTES/calls"
if [[ ${#calls[@]} == "${FAIL_AT-}" ]]; then
    [[ -z ${SIGNAL-} ]] || kill "-$SIGNAL" "$(<"$NOTES/pid")"
    echo "$name: made to fail" >&2
    exit 1
fi

UNIT=$PI/etc/systemd/system/companion.service
WANTED=$PI/etc/systemd/system/multi-user.target.wants/companion.service
SERVICE_UID=61234

die() {
    echo "$name: $2" >&2
    exit "$1"
}

has_user() {
    grep -q "^$1:" "$PI/etc/passwd"
}

start_service() {
    local release=$PI/opt/companion/current part
    [[ -e $NOTES/unit ]] || die 5 'Unit companion.service not found.'
    [[ $(<"$NOTES/state") != active ]] || return 0
    echo activating >"$NOTES/state"
    if [[ -e $release/broken ]]; then
        for part in '' -wal -new -draft; do echo 'in a format of the future' >"$PI/var/lib/companion/companion.db$part"; done
        die 1 'Job for companion.service failed.'
    fi
    [[ -x $release/bin/companion && ! -e $NOTES/unplugged ]] || die 1 'Job failed.'
    echo active >"$NOTES/state"
    readlink "$release" >"$NOTES/running"
}

play_systemctl() {
    if [[ ${*: -1} == *.socket ]]; then
        case $1 in
            is-enabled) [[ -e $NOTES/socket ]] && echo enabled ;;
            enable) touch "$NOTES/socket" ;;
            disable) rm -f "$NOTES/socket" ;;
        esac
        return
    fi
    case $1 in
        daemon-reload) if [[ -e $UNIT ]]; then echo "$(<"$UNIT")" >"$NOTES/unit"; else rm -f "$NOTES/unit"; fi ;;
        is-active) cat "$NOTES/state" && [[ $(<"$NOTES/state") == active ]] ;;
        is-enabled) if [[ -L $WANTED ]]; then echo enabled; else echo disabled && exit 1; fi ;;
        start) if [[ $2 == --no-block ]]; then (start_service) 2>/dev/null || true; else start_service; fi ;;
        stop)
            [[ -e $NOTES/unit ]] || die 5 'Unit companion.service not loaded.'
            echo inactive >"$NOTES/state"
            ;;
        enable | disable)
            [[ -e $UNIT ]] || die 1 'Unit file companion.service does not exist.'
            if [[ $1 == enable ]]; then ln -sf ../companion.service "$WANTED"; else rm -f "$WANTED"; fi
            ;;
        *) die 1 "Unknown command verb $1." ;;
    esac
}

# The system's Python, and a release's, which is only asked whether the release loads.
play_python() {
    if [[ $name == python ]]; then [[ ! -e ${0%/bin/*}/unsound ]]; else exec "$REAL_PYTHON" -I -S "$@"; fi
}

play_companion() {
    if [[ $1 == doctor ]]; then
        [[ $(<"$NOTES/state") == inactive ]] || die 2 'Another companion has the readers.'
        [[ ! -t 0 && -w . && ! -e $NOTES/unplugged ]] || die 1 'The pad does not answer.'
        die 3 'The buttons were not checked.'
    elif [[ ${REAL_COMPANION-} ]]; then
        exec "$REAL_PYTHON" -m companion "$@"
    elif [[ $* == 'settings --new'* ]]; then
        printf 'store = "%s"\nbuild = "%s"\n' "$6" "$8" >"$4"
    elif [[ $* == 'settings --json'* ]]; then
        echo "{\"listen\": \"127.0.0.1\", \"page_port\": 8413, $(sed -n 's/^\(.*\) = \(.*\)/"\1": \2,/p' "$4") \"file\": null}"
    fi
}

# Bookworm's, which does not depend on Xwayland and yet exits without it.
play_cage() {
    grep -qx xwayland "$NOTES/packages" || die 1 'Cannot create XWayland server'
    while [[ $1 != -- ]]; do shift; done
    exec "${0%/*}/${2##*/}" "${@:3}"
}

# Raspberry Pi's wrapper on a Zero 2 W. Assumed: it looks for its own options only before the browser's.
play_chromium() {
    [[ $1 == --no-memcheck ]] || die 1 'waiting at a dialog about too little memory'
    echo "showing ${*: -1}"
}

case $name in
    apt-get) [[ $1 == update ]] || printf '%s\n' "$@" | grep -xE 'python3.*|espeak-ng|dnsmasq-base|cage|xwayland|seatd|chromium' >>"$NOTES/packages" ;;
    dpkg-query) grep -qx "${*: -1}" "$NOTES/packages" && printf installed ;;
    dpkg) echo "${ARCHITECTURE-arm64}" ;;
    df) printf 'Avail\n %s\n' "${FREE_MB-9000}" ;;
    udevadm | sync | ip) ;;
    useradd)
        ! has_user "${*: -1}" || die 9 'user already exists'
        echo "${*: -1}:x:$SERVICE_UID:$SERVICE_UID::/var/lib/companion:/usr/sbin/nologin" >>"$PI/etc/passwd"
        ;;
    usermod) has_user "${*: -1}" || die 6 'user does not exist' ;;
    userdel)
        has_user "$1" || die 6 'user does not exist'
        [[ $(<"$NOTES/state") != active ]] || die 8 'user is currently used by a process'
        sed -i "/^$1:/d" "$PI/etc/passwd"
        ;;
    chown)
        has_user "${3%:}" || die 1 'invalid user'
        [[ -z ${REAL_USER-} ]] || command -p chown "$1" "$2" "$SERVICE_UID:$SERVICE_UID" "$4"
        ;;
    sudo)
        has_user "$2" || die 1 'unknown user'
        [[ -z ${REAL_USER-} ]] || exec setpriv --reuid $SERVICE_UID --regid $SERVICE_UID --clear-groups --reset-env "${@:4}"
        exec "${@:4}"
        ;;
    systemctl) play_systemctl "$@" ;;
    cage | chromium) "play_$name" "$@" ;;
    python3 | python) play_python "$@" ;;
    companion) play_companion "$@" ;;
    cp | mv) command -p "$name" "$@" ;; # only so that they can fail, as on a full card
    *) die 127 'there is no stand-in for this' ;;
esac
