# shellcheck shell=bash
# The copy of the store from before an upgrade, since the old version could not read a store in a new format.
# It lies beside the store, under a name that the store's erase deletes. Only the service's user touches these files,
# since root would follow whatever links that user had put there.

# What may lie beside a store and be taken for part of it. See companion/store/side_files.py.
STORE_PARTS=(-wal -shm -journal -draft -new -repaired -suspect)

# The service must be stopped. Sets $store_copy.
copy_store() {
    store_copy=$("$PYTHON" -c 'import pathlib, sys; store = pathlib.Path(sys.argv[1])
print(store.with_name(f"{store.stem}.before-upgrade{store.suffix}"))' "$store")
    if $DRY; then echo "   would copy $store to $store_copy" && return; fi
    on_failure remove_store_copy
    remove_store_copy
    # The log goes first, so that a copy that is cut short cannot pass for a whole one.
    [[ ! -e $store-wal ]] || as_service cp -p -T "$store-wal" "$store_copy-wal"
    as_service cp -p -T "$store" "$store_copy"
    unset 'undos[-1]' # a whole copy must stay if it cannot be put back
    on_failure restore_store
}

remove_store_copy() {
    as_service rm -f "$store_copy" "$store_copy"-{wal,shm,journal}
}

# Moves the copy back, which needs no room on the card, and leaves none that the old version's erase would miss.
restore_store() {
    if [[ -e $store_copy ]] && as_service rm -f "${STORE_PARTS[@]/#/"$store"}" &&
        as_service mv -fT "$store_copy" "$store" &&
        { [[ ! -e $store_copy-wal ]] || as_service mv -fT "$store_copy-wal" "$store-wal"; }; then
        system sync --file-system "${store%/*}"
    else
        [[ ! -e $store_copy ]] || echo "The store from before the upgrade is in $store_copy." >&2
        return 1
    fi
}

# The first release kept its copy here, where no erase can reach it.
remove_old_store_copy() {
    local folder
    for folder in "$BACKUPS"/store{,.new}; do
        [[ ! -e $folder ]] || change rm -rf "$folder"
    done
}
