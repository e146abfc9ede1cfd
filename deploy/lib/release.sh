# shellcheck shell=bash
# A release is one copy of the package's program under /opt/companion/releases. The link `current` names the one in use.

# Loading it also compiles what the service will load, which that user could not write.
is_sound() {
    $DRY || PYTHONDONTWRITEBYTECODE='' "$1/bin/python" -c 'import companion.cli.run, companion.web.app, luma.oled.device, serial, uvicorn'
}

# Sets $release.
copy_release() {
    local print=new number=1
    [[ ! -e $PROGRAM/fingerprint ]] || print=$(<"$PROGRAM/fingerprint") # a dry run has built no program
    release=$OPT/$old_release
    if [[ $old_release == releases/$print-* ]] && is_sound "$release" 2>/dev/null; then
        echo '   This version is there already.'
        return
    fi
    while [[ -e $OPT/releases/$print-$number ]]; do ((number++)); done
    release=$OPT/releases/$print-$number
    make_folder "$OPT/releases"
    on_failure rm -rf "$release"
    change cp -a "$PROGRAM" "$release"
    is_sound "$release" || fail 'The new version does not load.'
}

switch_release() {
    [[ $release != "$OPT/$old_release" ]] || return 0
    [[ ! -e $store ]] || copy_store
    system sync --file-system "$OPT" # the release must be on the card before anything points to it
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
