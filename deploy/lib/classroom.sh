# shellcheck shell=bash
# --kiosk, --hotspot and --hdmi. Once given, each stays through upgrades until --uninstall.

KIOSK_DROP_IN=/etc/systemd/system/companion.service.d/kiosk.conf
PORTAL_DROP_IN=/etc/systemd/system/companion.service.d/portal.conf
SCREEN_DROP_IN=/etc/systemd/system/companion.service.d/screen.conf
SCREEN_UNIT=/etc/systemd/system/companion-screen.service
CLASSROOM_FILES=("$KIOSK_DROP_IN" "$PORTAL_DROP_IN" "$HOTSPOT" "$HOTSPOT_DNS" "$SCREEN_DROP_IN" "$SCREEN_UNIT")
BROWSER_MB=800

settle_classroom() {
    local path
    if is_ours "$ROOT$KIOSK_DROP_IN"; then KIOSK=true; fi
    if is_ours "$ROOT$SCREEN_UNIT"; then HDMI=true; fi
    if is_ours "$ROOT$PORTAL_DROP_IN"; then PORTAL=true; fi
    $KIOSK || $PORTAL || $HDMI || return 0
    for path in "${CLASSROOM_FILES[@]/#/$ROOT}"; do
        # Only root can read the hotspot's file, and a dry run needs no root.
        [[ ! -r $path ]] || is_ours "$path" || refuse "$path was not put there by this installer. Move it away first."
    done
    if $KIOSK || $PORTAL; then
        PACKAGES+=(dnsmasq-base)
        # Installing it now could take over the connection that this install came in by.
        [[ -d $ROOT/etc/NetworkManager || ! -e $ROOT/etc/os-release ]] ||
            refuse "The hotspot needs NetworkManager, which is not installed. $USE_IMAGER"
    fi
    if $HDMI; then
        PACKAGES+=(cage xwayland seatd chromium) # Bookworm's cage exits without xwayland, but does not depend on it
        [[ -e $ROOT/usr/bin/chromium ]] || ((NEEDED_MB += BROWSER_MB))
        [[ ! -L $ROOT/etc/systemd/system/display-manager.service ||
            $(readlink "$ROOT/etc/systemd/system/default.target") == */multi-user.target ]] ||
            refuse 'The desktop has the screen. Run sudo systemctl set-default multi-user.target, and reboot.'
    fi
}

# Comes before install_files, which has systemd read its files again.
install_classroom() {
    local unit
    if $KIOSK || $PORTAL; then step 'setting up a hotspot, from the next boot' && install_hotspot; fi
    if $KIOSK; then put_if_changed "$(<"$DEPLOY/files/kiosk.conf")" "$ROOT$KIOSK_DROP_IN"; fi
    if $PORTAL; then put_if_changed "$(<"$DEPLOY/files/portal.conf")" "$ROOT$PORTAL_DROP_IN"; fi
    if $HDMI; then
        step 'showing the public page on HDMI'
        ((page_port)) || fail "The screen cannot find a page whose port changes. Remove page_port from $SETTINGS."
        unit=$(<"$DEPLOY/files/companion-screen.service")
        put_if_changed "${unit/PAGE_PORT=8413/PAGE_PORT=$page_port}" "$ROOT$SCREEN_UNIT"
        put_if_changed "$(<"$DEPLOY/files/screen.conf")" "$ROOT$SCREEN_DROP_IN"
    fi
}

# The service must be stopped. The PIN goes from the keyboard to the command, and this script never holds it.
ask_for_pin() {
    local later='Set it with the teacher'\''s card, or with the service stopped: companion pin'
    if ! $KIOSK || in_dpkg; then return; fi
    step "setting the teacher's PIN"
    if $DRY || [[ -t 0 ]]; then
        change "$ROOT${FILES[companion]}" pin --unless-set || echo "   No PIN was set. $later"
    else
        echo "   There is no terminal to ask for one. $later"
    fi
}

# A hotspot that is up stays so, with its rules, until the next boot, since whoever is uninstalling may be on it.
remove_classroom() {
    local path copy
    for path in "${CLASSROOM_FILES[@]/#/$ROOT}"; do
        is_ours "$path" || continue
        keep_copy "$path" # the hotspot's file may hold the owner's own name and password
        change rm "$path"
    done
    change rm -f "$ROOT${HOTSPOT%.*}-home.nmconnection" "$ROOT/boot/firmware/companion-wifi.txt"
    $DRY || remove_if_empty "$ROOT${KIOSK_DROP_IN%/*}"
}
