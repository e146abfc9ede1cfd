#!/bin/bash -e
install -m 644 companion.deb "$ROOTFS_DIR/var/tmp/companion.deb"
on_chroot <<END
COMPANION_CONFIGURE=later apt-get install -y --no-install-recommends /var/tmp/companion.deb </dev/null
/usr/lib/companion/deploy/configure.sh --hotspot </dev/null
END
rm "$ROOTFS_DIR/var/tmp/companion.deb"
