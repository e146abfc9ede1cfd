# shellcheck shell=bash disable=SC2034
# The options that install.sh takes, and passes on to configure.sh.

usage() {
    cat <<'END'
Usage: sudo deploy/install.sh [OPTION]...
Builds the companion's package and installs it as a service, or upgrades it. Games, tags and settings are kept.

  --build BUILD  pad, tray or tray+track, for a first install (pad)
  --kiosk        run as a classroom kiosk, with a teacher's PIN and a Wi-Fi hotspot
  --hotspot      open a Wi-Fi hotspot from which a phone sets the box up
  --hdmi         show the public page full screen on HDMI
  --dry-run      change nothing, and print what would be done
  --uninstall    remove it, but keep games, tags and settings
  --purge        with --uninstall, delete those too
  --root DIR     work in a scratch root, and touch nothing outside it
END
}

read_options() {
    BUILD='' ROOT='' DRY=false UNINSTALL=false PURGE=false KIOSK=false HDMI=false PORTAL=false CHECK=false
    while (($#)); do
        case $1 in
            --build=* | --root=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
            --build | --root)
                [[ ${2-} && $2 != -* ]] || refuse "$1 needs a value. See --help."
                if [[ $1 == --build ]]; then BUILD=${2,,}; else ROOT=$(realpath -m -- "$2"); fi
                shift
                ;;
            --kiosk) KIOSK=true ;;
            --hotspot) PORTAL=true ;;
            --check) CHECK=true ;; # for install.sh: only refuse, or not
            --hdmi) HDMI=true ;;
            --dry-run) DRY=true ;;
            --uninstall) UNINSTALL=true ;;
            --purge) PURGE=true ;;
            -h | --help) usage && exit ;;
            *) refuse "There is no option $1. See --help." ;;
        esac
        shift
    done
    [[ $BUILD =~ ^(|pad|tray|tray\+track)$ ]] || refuse "There is no build called $BUILD. Choose pad, tray or tray+track."
    $UNINSTALL || ! $PURGE || refuse '--purge goes with --uninstall. Add that, or leave it out.'
    ! $UNINSTALL || ! { $KIOSK || $HDMI || $PORTAL; } ||
        refuse '--uninstall removes everything. Leave out --kiosk, --hotspot and --hdmi.'
    [[ $ROOT != / ]] || refuse '--root is for a scratch folder. To install on this machine, leave it out.'
    [[ -z $ROOT || -d $ROOT ]] || refuse "There is no folder $ROOT. Make it first."
    [[ $ROOT ]] || $DRY || ((EUID == 0)) || refuse "This needs root. Run it with sudo, or add --dry-run."
}
