# shellcheck shell=bash
# A release is one venv under /opt/companion/releases. The link `current` names the one in use.

PAD_LIBRARY='mfrc522==0.0.7'

# The version number does not change with every commit. A new Python needs a new venv too.
fingerprint() {
    {
        "$PYTHON" -c 'import sys; print(sys.version_info[:2])'
        cd "$SOURCE" || exit
        find pyproject.toml constraints.txt companion firmware/nfchub -type f -not -name '*.pyc' -print0 |
            LC_ALL=C sort -z | xargs -0 sha256sum
    } | sha256sum | cut -c1-12
}

pip_install() {
    # Not /tmp, which on Trixie is in memory that a Zero cannot spare. Nothing is compiled, for the same reason.
    change env TMPDIR="$release/tmp" "$release/bin/python" -m pip install \
        --quiet --no-input --no-cache-dir --disable-pip-version-check --only-binary :all: "$@" ||
        fail 'pip could not install the companion. Check the network, and that the date is right.'
}

# It only looks for the GPIO libraries: importing them would disturb a game.
is_sound() {
    local libraries=(mfrc522)
    if has apt-get; then libraries+=(lgpio RPi spidev); fi
    "$1/bin/python" -I -c '
import importlib.util, sys
import companion.cli.run, gpiozero, luma.oled.device, serial, uvicorn
missing = [name for name in sys.argv[1:] if not importlib.util.find_spec(name)]
sys.exit("Not installed: " + ", ".join(missing) if missing else 0)' "${libraries[@]}"
}

# Sets $release.
build_release() {
    local print number=1
    print=$(fingerprint)
    release=$OPT/$old_release
    if [[ $old_release == releases/$print-* ]] && is_sound "$release" 2>/dev/null; then
        echo '   This version is built already.'
        return
    fi
    while [[ -e $OPT/releases/$print-$number ]]; do ((number++)); done
    release=$OPT/releases/$print-$number # built in place, since a venv cannot be moved
    $DRY || echo '   This takes some minutes.'
    make_folder "$OPT/releases"
    on_failure rm -rf "$release"
    change mkdir -p "$release/tmp"
    change env TMPDIR="$release/tmp" "$PYTHON" -m venv --system-site-packages "$release"
    pip_install -c "$SOURCE/constraints.txt" "${SOURCE}[print]"
    pip_install --no-deps "$PAD_LIBRARY" # it asks for RPi.GPIO, which would hide rpi-lgpio and break a Pi 5
    change rm -rf "$release/tmp"
    $DRY || is_sound "$release" || fail 'The new version does not load.'
}

switch_release() {
    [[ $release != "$OPT/$old_release" ]] || return 0
    [[ ! -e $store ]] || copy_store
    system sync --file-system "$OPT" # the venv must be on the card before anything points to it
    if [[ $old_release ]]; then
        on_failure put_link "$old_release" "$OPT/current"
    else
        on_failure rm -f "$OPT/current"
    fi
    on_failure rm -f "$OPT/current.new"
    if $DRY; then echo "   would point $OPT/current to $release"; else put_link "${release#"$OPT"/}" "$OPT/current"; fi
}

remove_other_releases() {
    local other
    for other in "$OPT"/releases/*; do
        [[ $other == "$release" || ! -e $other ]] || change rm -rf "$other"
    done
}
