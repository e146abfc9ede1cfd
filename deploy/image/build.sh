#!/usr/bin/env bash
# Makes a card's image, Raspberry Pi OS Lite with the companion's package, by adding a stage to pi-gen.
set -euo pipefail
HERE=$(dirname "$(realpath "$0")")
packages=("$HERE"/../../dist/companion_*_arm64.deb)

[[ $# == 2 && -x $1/build.sh && -d $1/stage2 && $2 == [A-Z][A-Z] ]] || {
    echo 'Usage: sudo deploy/image/build.sh PI_GEN COUNTRY' >&2
    echo "PI_GEN is a checkout of pi-gen's arm64 branch. COUNTRY is where the Wi-Fi will be used, such as GB." >&2
    exit 2
}
[[ -f ${packages[0]} ]] || {
    echo 'There is no arm64 package in dist. Run: make deb' >&2
    exit 2
}

cd "$1"
rm -rf stage-companion
cp -r "$HERE/stage-companion" .
cp "${packages[0]}" stage-companion/00-companion/companion.deb
touch stage2/SKIP_IMAGES
# Nobody can log in: there is no password, and no SSH.
cat >companion.config <<END
IMG_NAME=companion
TARGET_HOSTNAME=companion
WPA_COUNTRY=$2
ENABLE_SSH=0
STAGE_LIST='stage0 stage1 stage2 stage-companion'
END
./build.sh -c companion.config
echo "The image is in $PWD/deploy."
