# shellcheck shell=bash disable=SC2034
# Where an install keeps its files, and what kind of system it is on.

SERVICE_USER=_companion # no login can have this name
declare -A FILES=(
    [companion]=/usr/local/bin/companion
    [companion.service]=/etc/systemd/system/companion.service
    [companion-admin.socket]=/etc/systemd/system/companion-admin.socket
    [companion-admin@.service]=/etc/systemd/system/companion-admin@.service
    [companion-reset.service]=/etc/systemd/system/companion-reset.service
    [modprobe.conf]=/etc/modprobe.d/companion.conf
    [polkit.rules]=/etc/polkit-1/rules.d/60-companion.rules
    [journald@companion.conf]=/etc/systemd/journald@companion.conf
    [70-companion.rules]=/etc/udev/rules.d/70-companion.rules
    [modules.conf]=/etc/modules-load.d/companion.conf
)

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

is_our_state() {
    has_user || [[ -e $STATE/companion.db || -e $STATE/companion.db.lock ]]
}

# Raspberry Pi OS, whether it is running or being made into an image.
is_pi() {
    [[ -e $ROOT/etc/rpi-issue ]]
}

is_booted() {
    [[ -d $ROOT/run/systemd/system ]]
}

# Whether dpkg is running this. Then apt cannot be called, and nobody is asked anything.
in_dpkg() {
    [[ ${DPKG_MAINTSCRIPT_NAME-} ]]
}
