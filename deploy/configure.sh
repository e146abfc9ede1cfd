#!/usr/bin/env bash
# Puts the package's program into service, or takes it out. The package's own scripts and install.sh both run this.
# dpkg never writes to the release that is in use, so a failure or a power cut leaves the old version or the new.
set -euo pipefail
shopt -s inherit_errexit
umask 022
export PYTHONDONTWRITEBYTECODE=1

DEPLOY=$(dirname "$(realpath "$0")")
PROGRAM=${DEPLOY%/*}/program
# shellcheck source-path=SCRIPTDIR
source "$DEPLOY/lib/changes.sh"
source "$DEPLOY/lib/options.sh"
source "$DEPLOY/lib/paths.sh"
source "$DEPLOY/lib/checks.sh"
source "$DEPLOY/lib/boot_config.sh"
source "$DEPLOY/lib/release.sh"
source "$DEPLOY/lib/store_copy.sh"
source "$DEPLOY/lib/hotspot.sh"
source "$DEPLOY/lib/classroom.sh"
source "$DEPLOY/lib/uninstall.sh"

PACKAGES=() # beyond those that the package depends on
DEVICE_GROUPS=(dialout audio)
LOGS='journalctl --namespace=+companion -u companion'
DOCTOR_S=180
DOCTOR_LEFT_SOME=3 # its status when nothing failed, but not everything was checked
NEEDS_ATTENTION=3

as_service() {
    if has sudo; then sudo -u "$SERVICE_USER" -- env -C / "$@"; else env -C / "$@"; fi
}

install_packages() {
    local package missing=()
    for package in "${PACKAGES[@]}"; do
        has dpkg-query && [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    if in_dpkg || ! ((${#missing[@]})); then return; fi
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
    local group
    if ! has_user; then
        on_failure remove_user
        system useradd --system --user-group --no-create-home --home-dir /var/lib/companion \
            --shell /usr/sbin/nologin "$SERVICE_USER"
    fi
    for group in "${DEVICE_GROUPS[@]}"; do
        ! grep -qs "^$group:" "$ROOT/etc/group" || system usermod --append --groups "$group" "$SERVICE_USER"
    done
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
    system udevadm trigger --subsystem-match=input
}

switch_on_buses() {
    if has_boot_lines || [[ ! -e $BOOT_CONFIG ]]; then return; fi
    rewrite_boot_config with_boot_lines
    [[ -e $REBOOT_DUE ]] || on_failure rm -f "$REBOOT_DUE"
    $DRY || touch "$REBOOT_DUE"
}

service_state() {
    ! has systemctl || systemctl "$1" "${2-companion}" 2>/dev/null || true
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
    local unit
    for unit in companion companion-admin.socket; do
        [[ $(service_state is-enabled $unit) != enabled ]] || continue
        on_failure system systemctl disable --quiet $unit
        system systemctl enable --quiet $unit
    done
    system systemctl start companion-admin.socket
}

waits_for_buses() {
    [[ -e $REBOOT_DUE ]] && ! [[ -e $ROOT/dev/spidev0.0 && -e $ROOT/dev/i2c-1 ]]
}

# The doctor needs the readers, so it goes before the service. What it finds is no reason to take an install back.
check_and_start() {
    if has sudo && is_booted && ! in_dpkg && ! waits_for_buses; then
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
    step 'copying the new version' && copy_release
    step 'checking the settings' && settle_settings
    remember_service
    install_classroom
    step 'installing the service, the command and the udev rules' && install_files
    step 'switching on SPI, and I2C at 400 kHz' && switch_on_buses
    step 'switching to the new version' && stop_service
    switch_release
    ask_for_pin
    enable_service
    check_and_start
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
    elif ! has systemctl || ! is_booted; then
        echo "Installed in ${ROOT:-this root}, to start when that is booted."
    elif waits_for_buses; then
        echo 'Installed. Reboot first if you have an RC522 or an OLED, to switch on SPI and I2C: sudo reboot'
        echo "The companion then starts by itself. To check the wiring: $doctor"
    else
        [[ ! -e $REBOOT_DUE ]] || echo 'Reboot when you can, to bring I2C up to 400 kHz: sudo reboot'
        if $started; then
            echo 'Installed, and running.'
            is_pi || echo "For the screen and buttons, open http://localhost:$page_port/panel/"
        else
            echo "Installed, but the service does not start yet, and keeps trying. See why with: $LOGS"
        fi
        if ((verdict == DOCTOR_LEFT_SOME)); then
            echo "The doctor found no fault, but the buttons, picture and cards need you. To try them: $doctor"
        elif ((verdict)); then
            echo "The doctor found something to mend, above. To check again: $doctor"
            exit $NEEDS_ATTENTION
        fi
        $started || in_dpkg || exit $NEEDS_ATTENTION
    fi
}

read_options "$@"
name_paths
[[ -z $ROOT ]] || check_scratch_root
if is_pi; then
    PACKAGES+=(python3-lgpio python3-rpi-lgpio python3-spidev)
    # With video the doctor can ask about the power supply. Only on a Pi may the service read any keyboard.
    DEVICE_GROUPS+=(spi i2c gpio video input)
fi
if ! $UNINSTALL; then
    check_system
    check_names
    settle_classroom
    check_room
fi
if $CHECK; then exit; fi
begin_changes
if $UNINSTALL; then uninstall; else install; fi
