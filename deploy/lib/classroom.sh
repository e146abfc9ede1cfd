# shellcheck shell=bash
# --kiosk and --hdmi. Once given, each stays through upgrades until --uninstall.

KIOSK_DROP_IN=/etc/systemd/system/companion.service.d/kiosk.conf
HOTSPOT=/etc/NetworkManager/system-connections/companion.nmconnection
SCREEN_DROP_IN=/etc/systemd/system/companion.service.d/screen.conf
SCREEN_UNIT=/etc/systemd/system/companion-screen.service
CLASSROOM_FILES=("$KIOSK_DROP_IN" "$HOTSPOT" "$SCREEN_DROP_IN" "$SCREEN_UNIT")
HOTSPOT_ADDRESS=10.42.0.1
BROWSER_MB=800

settle_classroom() {
    local path
    if is_ours "$ROOT$KIOSK_DROP_IN"; then KIOSK=true; fi
    if is_ours "$ROOT$SCREEN_UNIT"; then HDMI=true; fi
    $KIOSK || $HDMI || return 0
    for path in "${CLASSROOM_FILES[@]/#/$ROOT}"; do
        # Only root can read the hotspot's file, and a dry run needs no root.
        [[ ! -r $path ]] || is_ours "$path" || refuse "$path was not put there by this installer. Move it away first."
    done
    if $KIOSK; then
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

# With none of the characters that look alike on the OLED.
random_text() {
    "$PYTHON" -c 'import secrets, sys
print("".join(secrets.choice("acdefhjkmnprtuvwxy347") for _ in range(int(sys.argv[1]))))' "$1"
}

hotspot_profile() {
    cat <<END
$MARK, which keeps your changes to ssid and psk.

[connection]
id=companion
type=wifi
autoconnect=true
autoconnect-priority=100
autoconnect-retries=0

[wifi]
mode=ap
band=bg
ssid=Companion-$1

[wifi-security]
key-mgmt=wpa-psk
proto=rsn;
pairwise=ccmp;
group=ccmp;
# Off, since the Pi's own Wi-Fi chip is reported to refuse it in a hotspot.
pmf=1
psk=$2

[ipv4]
method=shared
address1=$HOTSPOT_ADDRESS/24

[ipv6]
method=disabled
END
}

# NetworkManager is not told. It finds the file at the next boot, so the Wi-Fi that this install uses stays up.
add_hotspot() {
    local name password
    [[ ! -e $ROOT$HOTSPOT ]] || return 0
    name=$(random_text 4)
    password=$(random_text 12)
    make_folder "$ROOT${HOTSPOT%/*}"
    umask 077
    put_file <(hotspot_profile "$name" "$password") "$ROOT$HOTSPOT" 600
    umask 022
}

put_if_changed() {
    [[ -e $2 && $(<"$2") == "$1" ]] || put_file <(printf '%s\n' "$1") "$2" 644
}

# Comes before install_files, which has systemd read its files again.
install_classroom() {
    local unit
    if $KIOSK; then
        step 'setting kiosk mode, and a hotspot from the next boot'
        add_hotspot
        put_if_changed "$(<"$DEPLOY/files/kiosk.conf")" "$ROOT$KIOSK_DROP_IN"
    fi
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
    $KIOSK || return 0
    step "setting the teacher's PIN"
    if $DRY || [[ -t 0 ]]; then
        change "$ROOT${FILES[companion]}" pin --unless-set || echo "   No PIN was set. $later"
    else
        echo "   There is no terminal to ask for one. $later"
    fi
}

sum_up_classroom() {
    if $DRY || ! $KIOSK; then return; fi
    echo "From the next boot the Pi's Wi-Fi is the hotspot $(sed -n 's/^ssid=//p' "$ROOT$HOTSPOT"), and joins no other network."
    echo "The teacher's card shows its password. The teacher's page is then at http://$HOTSPOT_ADDRESS:$page_port/teacher"
    echo 'The hotspot takes about 8 devices at once. For more, use a cable to a Wi-Fi router, as in docs/install.md.'
    grep -qs 'ieee80211_regdom=' "$ROOT/boot/firmware/cmdline.txt" ||
        echo 'Wi-Fi stays off until it has a country. Set one under Localisation Options in: sudo raspi-config'
}

# A hotspot that is up stays so until the next boot, since whoever is uninstalling may be on it.
remove_classroom() {
    local path
    for path in "${CLASSROOM_FILES[@]/#/$ROOT}"; do
        ! is_ours "$path" || change rm "$path"
    done
    $DRY || remove_if_empty "$ROOT${KIOSK_DROP_IN%/*}"
}
