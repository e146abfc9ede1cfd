#!/usr/bin/env bash
# Installs, upgrades or removes the companion on 64-bit Raspberry Pi OS. See docs/reference/install.md.
set -euo pipefail
shopt -s inherit_errexit
umask 022
export PYTHONDONTWRITEBYTECODE=1

DEPLOY=$(dirname "$(realpath "$0")")
SOURCE=${DEPLOY%/*}
[[ -d $DEPLOY/lib ]] || {
    echo 'install.sh needs the rest of the project. Run deploy/install.sh in a whole copy of it.' >&2
    exit 2
}
# shellcheck source-path=SCRIPTDIR
source "$DEPLOY/lib/changes.sh"
source "$DEPLOY/lib/checks.sh"
source "$DEPLOY/lib/boot_config.sh"
source "$DEPLOY/lib/release.sh"
source "$DEPLOY/lib/store_copy.sh"
source "$DEPLOY/lib/hotspot.sh"
source "$DEPLOY/lib/classroom.sh"
source "$DEPLOY/lib/uninstall.sh"

PACKAGES=(python3-venv python3-lgpio python3-rpi-lgpio python3-spidev espeak-ng)
SERVICE_USER=_companion # no login can have this name
DEVICE_GROUPS=spi,i2c,gpio,dialout,audio,video # video lets the doctor ask about the power supply
declare -A FILES=(
    [companion]=/usr/local/bin/companion
    [companion.service]=/etc/systemd/system/companion.service
    [journald@companion.conf]=/etc/systemd/journald@companion.conf
    [70-companion.rules]=/etc/udev/rules.d/70-companion.rules
    [modules.conf]=/etc/modules-load.d/companion.conf
)
LOGS='journalctl --namespace=+companion -u companion'
DOCTOR_S=180
DOCTOR_LEFT_SOME=3 # its status when nothing failed, but not everything was checked
NEEDS_ATTENTION=3

usage() {
    cat <<'END'
Usage: sudo deploy/install.sh [OPTION]...
Installs the companion as a service, or upgrades it. Games, tags and settings are kept.

  --build BUILD  pad, tray or tray+track, for a first install (pad)
  --kiosk        run as a classroom kiosk, with a teacher's PIN and a Wi-Fi hotspot
  --hdmi         show the public page full screen on HDMI
  --dry-run      change nothing, and print what would be done
  --uninstall    remove it, but keep games, tags and settings
  --purge        with --uninstall, delete those too
  --root DIR     work in a scratch root, and touch nothing outside it
END
}

read_options() {
    BUILD='' ROOT='' DRY=false UNINSTALL=false PURGE=false KIOSK=false HDMI=false
    while (($#)); do
        case $1 in
            --build=* | --root=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
            --build | --root)
                [[ ${2-} && $2 != -* ]] || refuse "$1 needs a value. See --help."
                if [[ $1 == --build ]]; then BUILD=${2,,}; else ROOT=$(realpath -m -- "$2"); fi
                shift
                ;;
            --kiosk) KIOSK=true ;;
            --hdmi) HDMI=true ;;
            --dry-run) DRY=true ;;
            --uninstall) UNINSTALL=true ;;
            --purge) PURGE=true ;;
            -h | --help) usage && exit ;;
            *) refuse "There is no option $1. See --help." ;;
        esac
        shift
    done
    [[ $BUILD =~ ^(|pad|tray|tray\+track)$ ]] || refuse "There is no build called $BUILD. Choose pad, tray or tray+track."
    $UNINSTALL || ! $PURGE || refuse '--purge goes with --uninstall. Add that, or leave it out.'
    ! $UNINSTALL || ! { $KIOSK || $HDMI; } || refuse '--uninstall removes everything. Leave out --kiosk and --hdmi.'
    [[ $ROOT != / ]] || refuse '--root is for a scratch folder. To install on this machine, leave it out.'
    [[ -z $ROOT || -d $ROOT ]] || refuse "There is no folder $ROOT. Make it first."
    [[ $ROOT ]] || $DRY || ((EUID == 0)) || refuse "This needs root. Run it with sudo, or add --dry-run."
}

name_paths() {
    OPT=$ROOT/opt/companion
    STATE=$ROOT/var/lib/companion
    SETTINGS=$ROOT/etc/companion/settings.toml
    BACKUPS=$ROOT/var/backups/companion
    BOOT_CONFIG=$ROOT/boot/firmware/config.txt
    REBOOT_DUE=$ROOT/run/companion-reboot-due # which a reboot removes
    PYTHON=/usr/bin/python3                   # the one that apt's GPIO libraries are for
    [[ -z $ROOT ]] || PYTHON=python3
}

has_user() {
    grep -qs "^$SERVICE_USER:" "$ROOT/etc/passwd"
}

as_service() {
    if has sudo; then sudo -u "$SERVICE_USER" -- env -C / "$@"; else env -C / "$@"; fi
}

install_packages() {
    local package missing=()
    for package in "${PACKAGES[@]}"; do
        has dpkg-query && [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    export DEBIAN_FRONTEND=noninteractive
    # A new card may still be busy with apt's own first run.
    if ! system apt-get update -qq ||
        ! system apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"; then
        fail "apt could not install ${missing[*]}. Check the network, and that the date is right."
    fi
}

remove_user() {
    ! has_user || system userdel "$SERVICE_USER"
}

add_user() {
    if ! has_user; then
        on_failure remove_user
        system useradd --system --user-group --no-create-home --home-dir /var/lib/companion \
            --shell /usr/sbin/nologin "$SERVICE_USER"
    fi
    system usermod --append --groups "$DEVICE_GROUPS" "$SERVICE_USER"
    make_folder "$STATE"
    make_folder "$ROOT/run/lock"
    make_folder "$ROOT/tmp"
    change chmod 700 "$STATE"
    # Also mends a store that was copied in by hand.
    if has useradd; then change chown -R -h "$SERVICE_USER:" "$STATE"; fi
}

# Sets $store, $listen and $page_port.
settle_settings() {
    local in_force build
    store=$STATE/companion.db listen=127.0.0.1 page_port=8413
    if [[ ! -e $SETTINGS && ! -L $SETTINGS ]]; then
        make_folder "${SETTINGS%/*}"
        on_failure rm -f "$SETTINGS"
        change "$release/bin/companion" settings --new --settings "$SETTINGS" --store "$store" --build "${BUILD:-pad}"
        change sync "$SETTINGS"
    fi
    if $DRY; then return; fi
    in_force=$(as_service XDG_DATA_HOME="$ROOT/var/lib" "$release/bin/companion" settings --json --settings "$SETTINGS") ||
        fail "The service could not start with $SETTINGS."
    in_force=$("$PYTHON" -c 'import json, sys; s = json.loads(sys.argv[1])
print(s["build"], s["listen"], s["page_port"], s["store"])' "$in_force")
    read -r build listen page_port store <<<"$in_force"
    store=$(realpath -m "$store")
    [[ -z $BUILD || $BUILD == "$build" ]] ||
        fail "$SETTINGS has the $build build, and is never overwritten. Set build = \"$BUILD\" in it, or leave out --build."
    [[ -z $ROOT || $store == "$ROOT"/* ]] || fail "The store $store is outside $ROOT. Change store in $SETTINGS."
    [[ $store == "$(realpath "$STATE")"/* ]] || grep -qsr '^ReadWritePaths=' "$ROOT${FILES[companion.service]}.d" ||
        fail "The service may write only in $STATE. Move the store $store there, and change store in $SETTINGS."
}

install_files() {
    local name mode
    on_failure system udevadm control --reload
    for name in "${!FILES[@]}"; do
        if [[ $name == companion ]]; then mode=755; else mode=644; fi
        cmp -s "$DEPLOY/files/$name" "$ROOT${FILES[$name]}" || put_file "$DEPLOY/files/$name" "$ROOT${FILES[$name]}" $mode
    done
    system systemctl daemon-reload
    system udevadm control --reload
    system udevadm trigger --subsystem-match=tty --sysname-match='ttyACM*'
}

switch_on_buses() {
    if has_boot_lines; then return; fi
    rewrite_boot_config with_boot_lines
    [[ -e $REBOOT_DUE ]] || on_failure rm -f "$REBOOT_DUE"
    $DRY || touch "$REBOOT_DUE"
}

service_state() {
    ! has systemctl || systemctl "$1" companion 2>/dev/null || true
}

# Comes early, so that it is taken back late: once the old files and the old release are in place again.
remember_service() {
    was=$(service_state is-active)
    stopped=false
    on_failure resume_service
}

resume_service() {
    system systemctl daemon-reload
    if $stopped && [[ $was == active ]]; then
        system systemctl start companion
    elif $stopped && [[ $was == activating ]]; then # it was waiting for a part, and goes on waiting
        system systemctl start --no-block companion
    fi
}

stop_service() {
    stopped=true
    system systemctl stop companion
}

enable_service() {
    [[ $(service_state is-enabled) != enabled ]] || return 0
    on_failure system systemctl disable --quiet companion
    system systemctl enable --quiet companion
}

# The doctor needs the readers, so it goes before the service. What it finds is no reason to take an install back.
check_and_start() {
    if has sudo; then
        step 'running companion doctor'
        change timeout --foreground "$DOCTOR_S" "$ROOT${FILES[companion]}" doctor --unattended </dev/null ||
            verdict=$?
    fi
    step 'starting the service'
    [[ -z $store_copy ]] || $DRY || echo '   If the store has a new format, this takes a while for each game in it.'
    on_failure system systemctl stop companion
    if system systemctl start companion; then return; fi
    [[ $was != active ]] || fail "The service ran before, but does not start now. See why with: $LOGS"
    started=false
}

install() {
    local verdict=0 started=true
    late_rules='' store_copy=''
    old_release=$(readlink "$OPT/current") || true

    step 'installing system packages' && install_packages
    step "adding the user $SERVICE_USER" && add_user
    step 'building the new version' && build_release
    step 'checking the settings' && settle_settings
    remember_service
    install_classroom
    step 'installing the service, the command and the udev rules' && install_files
    step 'switching on SPI, and I2C at 400 kHz' && switch_on_buses
    step 'switching to the new version' && stop_service
    switch_release
    ask_for_pin
    enable_service
    if [[ -e $REBOOT_DUE && $was != active ]] && ! [[ -e $ROOT/dev/spidev0.0 && -e $ROOT/dev/i2c-1 ]]; then
        started=later
    else
        check_and_start
    fi
    keep_changes
    step 'tidying up' && add_late_rules
    remove_old_store_copy
    remove_other_releases
    trap - EXIT
    sum_up_hotspot
    sum_up
}

sum_up() {
    local doctor='sudo systemctl stop companion; companion doctor; sudo systemctl start companion'
    if $DRY; then
        echo 'Nothing was changed.'
    elif ! has systemctl; then
        echo "Installed in $ROOT."
    elif [[ $started == later ]]; then
        echo 'Installed. Reboot first, to switch on SPI and I2C: sudo reboot'
        echo "The companion then starts by itself. To check the wiring: $doctor"
    else
        [[ ! -e $REBOOT_DUE ]] || echo 'Reboot when you can, to bring I2C up to 400 kHz: sudo reboot'
        if $started; then
            echo 'Installed, and running.'
        else
            echo "Installed, but the service does not start yet, and keeps trying. See why with: $LOGS"
        fi
        if ((verdict == DOCTOR_LEFT_SOME)); then
            echo "The doctor found no fault, but the buttons, picture and cards need you. To try them: $doctor"
        elif ((verdict)); then
            echo "The doctor found something to mend, above. To check again: $doctor"
            exit $NEEDS_ATTENTION
        fi
        $started || exit $NEEDS_ATTENTION
    fi
}

read_options "$@"
name_paths
[[ -z $ROOT ]] || check_scratch_root
if $UNINSTALL; then
    begin_changes
    uninstall
else
    check_source
    check_system
    check_names
    settle_classroom
    check_room
    begin_changes
    install
fi
