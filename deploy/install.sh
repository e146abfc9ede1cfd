#!/usr/bin/env bash
# Builds the package from this checkout and installs it, or removes it. See docs/reference/install.md.
set -euo pipefail
umask 022

DEPLOY=$(dirname "$(realpath "$0")")
[[ -d $DEPLOY/lib && -f $DEPLOY/../pyproject.toml && -d $DEPLOY/../companion ]] || {
    echo 'install.sh needs the rest of the project. Run deploy/install.sh in a whole copy of it.' >&2
    exit 2
}
# shellcheck source-path=SCRIPTDIR
source "$DEPLOY/lib/changes.sh"
source "$DEPLOY/lib/options.sh"
source "$DEPLOY/lib/paths.sh"

read_options "$@"
name_paths
"$DEPLOY/configure.sh" --check "$@"
PACKAGED=$ROOT/usr/lib/companion
export DEBIAN_FRONTEND=noninteractive

if $UNINSTALL; then
    "$DEPLOY/configure.sh" "$@"
    if [[ $ROOT ]]; then
        change rm -rf "$PACKAGED" "$ROOT/usr/share/doc/companion"
    elif dpkg-query --show companion &>/dev/null; then
        if $PURGE; then change dpkg --purge companion; else change dpkg --remove companion; fi >/dev/null
    fi
elif $DRY; then
    echo '   would build the package, and install it with apt'
    exec "$DEPLOY/configure.sh" "$@"
else
    # A new card may still be busy with apt's own first run.
    apt=(apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300)
    offline='Check the network, and that the date is right.'
    # Not /tmp, which on Trixie is in memory that a Zero cannot spare.
    mkdir -p "$ROOT/var/tmp"
    work=$(mktemp -d "$ROOT/var/tmp/companion.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    chmod 755 "$work"
    step 'building the package, which takes some minutes'
    [[ $ROOT ]] || { apt-get update -qq && "${apt[@]}" python3-venv; } || fail "apt could not install python3-venv. $offline"
    TMPDIR=$work "$PYTHON" "$DEPLOY/build_deb.py" "$work" "$(dpkg --print-architecture)" ||
        fail "The package could not be built, and nothing was changed. $offline"
    step 'installing the package'
    if [[ $ROOT ]]; then
        rm -rf "$PACKAGED"
        dpkg-deb --extract "$work"/companion_*.deb "$ROOT"
    else
        # The package's own script is left out, since it knows nothing of these options.
        COMPANION_CONFIGURE=later "${apt[@]}" --reinstall --allow-downgrades "$work"/companion_*.deb ||
            fail "apt could not install the package. $offline"
    fi
    "$PACKAGED/deploy/configure.sh" "$@"
fi
