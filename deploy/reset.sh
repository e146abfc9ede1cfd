# shellcheck shell=bash
# Acts on companion-reset.txt, at boot: forgets the Wi-Fi that was joined and, given a new PIN, the teacher's card.
set -u
root=${1-} # empty, but for a scratch root
files=("$root"/boot/firmware/companion-reset*) # Windows may have added a second .txt
pin=$(cat "${files[@]}" | tr -cd 0-9)

rm -f "$root/etc/NetworkManager/system-connections/companion-home.nmconnection"
if [[ $pin ]]; then
    "$root/usr/local/bin/companion" pin <<<"$pin" && "$root/usr/local/bin/companion" teacher-card --forget
fi >"$root/boot/firmware/companion-result.txt" 2>&1
rm -f "${files[@]}"
