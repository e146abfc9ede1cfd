# shellcheck shell=bash
# Removes only what is ours. It can be run again if it is cut short.

uninstall() {
    local path copy
    if is_ours "$ROOT${FILES[companion.service]}"; then
        step 'stopping the service'
        system systemctl stop companion
        system systemctl disable --quiet companion
    fi
    if is_ours "$ROOT${FILES[companion-admin.socket]}"; then
        system systemctl stop companion-admin.socket
        system systemctl disable --quiet companion-admin.socket
    fi

    step 'removing the program and its system files'
    if grep -qsF "$BEGIN" "$BOOT_CONFIG"; then rewrite_boot_config without_boot_lines; fi
    keep_changes
    remove_classroom
    for path in "${FILES[@]/#/$ROOT}"; do
        is_ours "$path" || continue
        keep_copy "$path"
        change rm "$path"
    done
    [[ ! -d $OPT/releases && ! -L $OPT/current ]] || change rm -rf "$OPT"
    system systemctl daemon-reload
    system udevadm control --reload

    if $PURGE; then
        purge
    elif ! $DRY; then
        echo "Uninstalled. Games and tags are still in $STATE, and settings in $SETTINGS."
        echo 'Installing again takes them up. To delete them, add --purge, or purge the package.'
    fi
}

purge() {
    local own_store
    own_store=$(grep -isE '^\s*store\s*=' "$SETTINGS" | grep -vF "$STATE/") || true
    step 'deleting games, tags, settings, logs and copies'
    if is_our_state; then change rm -rf "$STATE"; fi
    change rm -rf "$SETTINGS"{,.before} "$STATE-admin" "$BACKUPS" "$ROOT"/var/log/journal/*.companion
    $DRY || remove_if_empty "${SETTINGS%/*}" # the owner's own packs may be there
    if has_user; then system userdel "$SERVICE_USER"; fi
    if [[ $own_store ]]; then
        echo "Games and tags outside $STATE are not deleted. The settings had: $own_store"
    elif ! $DRY; then
        echo 'Uninstalled, and games, tags and settings are deleted.'
    fi
}
