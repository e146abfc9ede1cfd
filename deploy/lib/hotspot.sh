# shellcheck shell=bash
# The box's Wi-Fi hotspot, and the rules that keep it apart from every other network.

HOTSPOT=/etc/NetworkManager/system-connections/companion.nmconnection
HOTSPOT_DNS=/etc/NetworkManager/dnsmasq-shared.d/companion.conf
HOTSPOT_ADDRESS=10.42.0.1
ISOLATING_KERNEL=6.18 # the first whose driver for the Pi's Wi-Fi chip passes ap-isolation on to it

# With none of the characters that look alike on the OLED.
random_text() {
    "$PYTHON" -c 'import secrets, sys
print("".join(secrets.choice("acdefhjkmnprtuvwxy347") for _ in range(int(sys.argv[1]))))' "$1"
}

new_profile() {
    cat <<END
$MARK, which keeps your changes to ssid, psk and address1.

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

profile_value() {
    sed -n "/^$1 *=/ { s/^[^=]*= *//; s/\r\$//; p; q }"
}

# Prints the rules for an address such as 10.42.0.1/24, as both NetworkManager and `ip rule` read them.
# The first forwards nothing. The others let that address answer only the hotspot: Linux takes packets for it from any side.
routing_rules() {
    local network
    network=$("$PYTHON" -c 'import ipaddress, sys; print(ipaddress.IPv4Interface(sys.argv[1]).network)' "$1" 2>/dev/null) ||
        fail "$ROOT$HOTSPOT needs a line such as address1=$HOTSPOT_ADDRESS/24. Put that right, or delete the file."
    echo 'priority 10 not from 0.0.0.0/0 iif lo type prohibit'
    echo "priority 11 from ${1%/*} to $network table 254"
    echo "priority 12 from ${1%/*} type prohibit"
}

# Copies a profile with isolation and these rules in it. Being part of the profile, they are in force before the hotspot
# has an address. There is no firewall that could fail to load, or be flushed, while the hotspot runs on.
with_rules() {
    awk -v rules="$1" '
        { sub(/\r$/, "") }
        /^(ap-isolation|routing-rule10[1-3]) *=/ { next }
        { print }
        /^\[(wifi|802-11-wireless)\]/ { print "ap-isolation=1" }
        /^\[ipv4\]/ { for (n = 1; n <= split(rules, rule, "\n"); n++) print "routing-rule" 100 + n "=" rule[n] }
    '
}

# NetworkManager is not told. It finds the files at the next boot, so the Wi-Fi that this install uses stays up.
# Sets $hotspot_address, and $late_rules if a hotspot that may be up already has been given new rules.
install_hotspot() {
    local name password old profile rules dns
    if [[ -r $ROOT$HOTSPOT ]]; then
        old=$(<"$ROOT$HOTSPOT")
    else
        name=$(random_text 4)
        password=$(random_text 12)
        old=$(new_profile "$name" "$password")
        # A box with no screen cannot show a password, and every card from one image is alike. Its set-up gives it one.
        $KIOSK || old=$(sed '/^\[wifi-security\]/,/^$/d; s/^ssid=.*/ssid=Companion/' <<<"$old")
    fi
    hotspot_address=$(profile_value address1 <<<"$old")
    rules=$(routing_rules "${hotspot_address%,*}")
    hotspot_address=${hotspot_address%/*}
    dns=$(<"$DEPLOY/files/hotspot-dns.conf")
    ! $PORTAL || dns+=$'\n'"address=/#/$hotspot_address" # every name leads to the captive portal
    put_if_changed "$dns" "$ROOT$HOTSPOT_DNS"
    profile=$(with_rules "$rules" <<<"$old")
    [[ ! -e $ROOT$HOTSPOT || $profile == "$old" ]] || late_rules=$rules
    put_if_changed "$profile" "$ROOT$HOTSPOT" 600
}

# Closes a hotspot that came up without the rules. Restarting it would cut off whoever is installing over it.
add_late_rules() {
    local rule
    [[ $late_rules ]] || return 0
    while read -ra rule; do
        system ip -4 rule add "${rule[@]}" 2>/dev/null || true # it may be there already
    done <<<"$late_rules"
}

sum_up_hotspot() {
    local kernel
    if $DRY || ! { $KIOSK || $PORTAL; }; then return; fi
    if ! $KIOSK; then
        echo "From the next boot, join the Wi-Fi $(profile_value ssid <"$ROOT$HOTSPOT"), and open http://$hotspot_address/"
        return
    fi
    echo "From the next boot the Pi's Wi-Fi is a hotspot, and joins no other network. Write this down, to log in over it:"
    echo "   Name:     $(profile_value ssid <"$ROOT$HOTSPOT")"
    echo "   Password: $(profile_value psk <"$ROOT$HOTSPOT")"
    echo "   Log in:   ssh ${SUDO_USER:-USER}@$hotspot_address"
    echo "The teacher's card shows the password too. The teacher's page is at http://$hotspot_address:$page_port/teacher"
    [[ $listen == 127.* || $listen == localhost || $listen == ::1 || $listen == "$hotspot_address" ]] ||
        echo "The pages also answer beyond the hotspot, since $SETTINGS has listen = \"$listen\"."
    echo 'The hotspot takes about 8 devices at once. For more, use a cable to a Wi-Fi router, as in docs/reference/install.md.'
    [[ -z $late_rules ]] || echo "Reboot now, to isolate the hotspot's devices from each other: sudo reboot"
    kernel=$(cat "$ROOT/proc/sys/kernel/osrelease" 2>/dev/null) || kernel=$ISOLATING_KERNEL
    printf '%s\n' "$ISOLATING_KERNEL" "$kernel" | sort --version-sort --check=quiet ||
        echo "Linux ${kernel%%[+-]*} cannot isolate the hotspot's devices from each other. That needs $ISOLATING_KERNEL or later:" \
            'run sudo apt full-upgrade, or install on the newest Raspberry Pi OS.'
    grep -qs 'ieee80211_regdom=' "$ROOT/boot/firmware/cmdline.txt" ||
        echo 'Wi-Fi stays off until it has a country. Set one under Localisation Options in: sudo raspi-config'
}
