"""`make rehearse`: installs the first release in an arm64 Debian root, then upgrades to the package and removes it.

It needs root, mmdebstrap, qemu-user-static and Linux 6.7, whose binfmt_misc can be private to a user namespace.
"""

import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

STEPS = ["base", "released", "upgrade", "remove", "image", "checkout"]
AFTER_THE_MAPS = 'echo; read _; exec unshare --pid --fork --kill-child --mount-proc "$@" >&2'


def rehearse(folder, steps):
    """Run the steps in namespaces that have every user of a Debian system, and end with them."""
    command = ["unshare", "--user", "--mount", "sh", "-c", AFTER_THE_MAPS, "-", Path(__file__).with_suffix(".sh")]
    with subprocess.Popen([*command, folder, *steps], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        for name in ("uid_map", "gid_map"):
            Path(f"/proc/{child.pid}/{name}").write_text("0 0 65536")
        child.communicate(b"\n")
    return child.returncode


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--folder", help="work here and keep the root, so that later steps can be run by themselves")
    parser.add_argument("steps", nargs="*", default=STEPS, help=", ".join(STEPS))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(rehearse(args.folder or scratch, args.steps))
