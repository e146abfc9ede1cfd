"""`python -m tests.deploy.school_network ROOT`: boots an installed kiosk between its hotspot and a school's network.

It prints, as JSON, which connections get through. Everything runs in namespaces that it makes for itself and that end
with it. The daemon, NetworkManager and dnsmasq are real, and read what the installer wrote in ROOT. The radio is a
model: a bridge, whose ports are isolated if the profile asks for that.

    pupil, teacher ── air ── wlan0 [Pi] eth0 ── school
"""

import ctypes
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from configparser import ConfigParser
from contextlib import suppress
from pathlib import Path
from select import select

UNSHARE = ["unshare", "--map-root-user", "--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
PROFILE = "etc/NetworkManager/system-connections/companion.nmconnection"
HOTSPOT, CABLE, CABLE_6, SCHOOL, SCHOOL_6 = "10.42.0.1", "203.0.113.10", "2001:db8::10", "203.0.113.1", "2001:db8::1"
PUPIL, TEACHER, ALL_NEIGHBOURS_6 = "10.42.0.2", "10.42.0.3", "ff02::1"
PAGE_PORT, OTHER_PORT = 8413, 9999
SILENCE_S = 0.5  # the kernel refuses or delivers at once, so this only allows for a busy machine
PATIENCE_S = 60
NAME_QUERY = b"\0\1\1\0\0\1\0\0\0\0\0\0\7example\3org\0\0\1\0\1"
DHCP_DISCOVER = b"\1\1\6\0abcd\0\0\x80\0" + bytes(16) + b"\2\0\0\0\0\2" + bytes(202) + b"c\x82Sc\x35\1\1\xff"
BUS = """<busconfig><type>system</type><listen>unix:path=/run/dbus/system_bus_socket</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


def run(*commands):
    for command in commands:
        subprocess.run(command.split(), check=True)


def wait_until(is_done, what):
    end_s = time.monotonic() + PATIENCE_S
    while not is_done():
        assert time.monotonic() < end_s, f"still waiting for {what}"
        time.sleep(0.05)


def socket_on(host, kind=socket.SOCK_DGRAM, family=socket.AF_INET):
    """Make a socket in a host's namespace, from a thread of its own, since entering one is for good."""

    def make():
        if host != "pi":
            with Path("/run/netns", host).open() as namespace:
                assert ctypes.CDLL(None).setns(namespace.fileno(), 0) == 0
        return socket.socket(family, kind)

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(make).result()


def family_of(address):
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def gets_page(host, address):
    with socket_on(host, socket.SOCK_STREAM, family_of(address)) as browser:
        browser.settimeout(SILENCE_S)
        try:
            browser.connect((address, PAGE_PORT))
        except OSError:
            return False
        browser.settimeout(PATIENCE_S)
        browser.sendall(b"GET /teacher/ HTTP/1.1\r\nHost: localhost\r\n\r\n")
        return browser.recv(12) == b"HTTP/1.1 200"


def gets_through(sender, receiver, address, port=OTHER_PORT, by_way_of=None, data=b"hello"):
    """Return whether one packet arrives. It needs no answer, so a leak in one direction is seen too."""
    family = family_of(address)
    with socket_on(receiver, family=family) as ear, socket_on(sender, family=family) as mouth:
        ear.bind((address, port))
        with suppress(OSError):
            mouth.sendto(data, (by_way_of or address, port))
        return bool(select([ear], [], [], SILENCE_S)[0])


def is_offered_an_address(host):
    with socket_on(host) as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        client.bind(("", 68))
        client.sendto(DHCP_DISCOVER, ("255.255.255.255", 67))
        return bool(select([client], [], [], PATIENCE_S)[0]) and client.recv(1000)[16:19] == bytes([10, 42, 0])


def mount_the_card(root):
    """Hide this machine's /etc, /run and /var/lib, which NetworkManager would read and write."""
    run("mount -t tmpfs none /run", "mount -t tmpfs none /var/lib", "mount -t sysfs -o ro none /sys")
    etc = Path("/run/etc")
    shutil.copytree(root / "etc/NetworkManager", etc / "NetworkManager")
    for name in {"fonts", "chromium.d"}.intersection(path.name for path in Path("/etc").iterdir()):
        shutil.copytree(f"/etc/{name}", etc / name, ignore_dangling_symlinks=True)
    for name in ("passwd", "group", "ld.so.cache"):
        shutil.copy(f"/etc/{name}", etc)
    files = {
        "machine-id": "1" * 32,
        "resolv.conf": f"nameserver {SCHOOL}",
        "NetworkManager/NetworkManager.conf": "[main]\ndns=none\nno-auto-default=*\nauth-polkit=false\n"
        "[keyfile]\nunmanaged-devices=except:interface-name:wlan0",
        "NetworkManager/dnsmasq-shared.d/test.conf": "no-daemon\nno-ping",  # the first, as there is only one user here
        "bus.conf": BUS,
    }
    for name, text in files.items():
        (etc / name).parent.mkdir(exist_ok=True)
        (etc / name).write_text(text + "\n")
    run(f"mount --bind {etc} /etc", "mkdir /run/dbus /run/credentials /var/lib/NetworkManager")
    shutil.copy(f"/{PROFILE}", "/run/credentials/hotspot")


def plug_in():
    run("ip link set lo up", *(f"ip netns add {host}" for host in ("air", "pupil", "teacher", "school")))
    run("ip -n air link add name air up type bridge", "ip link add wlan0 type veth peer name pi netns air")
    run("ip -n air link set pi up master air")
    for host, address in (("pupil", PUPIL), ("teacher", TEACHER)):
        run(f"ip -n {host} link add wifi up type veth peer name {host} netns air")
        run(f"ip -n air link set {host} up master air", f"ip -n {host} address add {address}/24 dev wifi")
        run(
            f"ip -n {host} route add default via {HOTSPOT}",
            f"ip -n {host} address add fd00::{address[-1]}/64 dev wifi nodad",
        )
    run("ip link add eth0 up type veth peer name cable netns school", "ip -n school link set cable up")
    run(f"ip address add {CABLE}/24 dev eth0", f"ip address add {CABLE_6}/64 dev eth0 nodad")
    run(f"ip -n school address add {SCHOOL}/24 dev cable", f"ip -n school address add {SCHOOL_6}/64 dev cable nodad")
    Path("/proc/sys/net/ipv4/conf/all/rp_filter").write_text("2")  # as systemd sets it
    # Somebody at the school knows where the hotspot is.
    run(f"ip route add default via {SCHOOL}", f"ip -n school route add 10.42.0.0/24 via {CABLE}")


def start_the_hotspot():
    """NetworkManager takes wlan0 for a cable, so the profile's Wi-Fi sections go to the model of the radio."""
    profile = ConfigParser(interpolation=None)
    profile.read(f"/{PROFILE}")
    if profile["wifi"].get("ap-isolation") == "1":
        run(*(f"ip -n air link set {host} type bridge_slave isolated on" for host in ("pupil", "teacher")))
    for section in ("wifi", "wifi-security"):
        profile.remove_section(section)
    profile["connection"]["type"] = "ethernet"
    with Path("/", PROFILE).open("w") as file:
        profile.write(file)
    subprocess.Popen(["dbus-daemon", "--config-file=/etc/bus.conf"], stdout=sys.stderr)
    wait_until(Path("/run/dbus/system_bus_socket").exists, "D-Bus")
    subprocess.Popen(["NetworkManager", "--debug"], stdout=sys.stderr)
    wait_until(lambda: "01002A0A:0035" in Path("/proc/net/udp").read_text(), f"dnsmasq to listen on {HOTSPOT}")
    # A device that sends by way of the Pi must not be told to take the direct way.
    Path("/proc/sys/net/ipv4/conf/all/send_redirects").write_text("0")
    Path("/proc/sys/net/ipv4/conf/wlan0/send_redirects").write_text("0")


def try_everything():
    wait_until(lambda: gets_page("pi", "127.0.0.1"), "the pages")
    found = {"school to pages, before the hotspot is up": gets_page("school", CABLE) or gets_page("school", HOTSPOT)}
    start_the_hotspot()
    found |= {
        "pupil to an address": is_offered_an_address("pupil"),
        "pupil to pages": gets_page("pupil", HOTSPOT),
        "Pi to pages": gets_page("pi", "127.0.0.1"),
        "Pi to school": gets_through("pi", "school", SCHOOL),
        "Pi to school, by IPv6": gets_through("pi", "school", SCHOOL_6),
        "school to Pi": gets_through("school", "pi", CABLE),
        "school to pages": gets_page("school", CABLE),
        "school to pages, by IPv6": gets_page("school", CABLE_6),
        "school to pages, at the hotspot's address": gets_page("school", HOTSPOT),
        "school to pupil": gets_through("school", "pupil", PUPIL),
        "pupil to school": gets_through("pupil", "school", SCHOOL),
        "pupil to Pi, by IPv6": gets_through("pupil", "pi", "::", by_way_of=ALL_NEIGHBOURS_6),
        "pupil to school's name server": gets_through("pupil", "school", SCHOOL, 53, HOTSPOT, NAME_QUERY),
        "pupil to teacher": gets_through("pupil", "teacher", TEACHER),
    }
    run(f"ip -n pupil route add {TEACHER} via {HOTSPOT}")
    found["pupil to teacher, through the Pi"] = gets_through("pupil", "teacher", TEACHER)
    run("nft flush ruleset")  # as Debian's own firewall does when it starts, which takes NetworkManager's rules too
    found["pupil to school, after a flush"] = gets_through("pupil", "school", SCHOOL)
    found["school to pupil, after a flush"] = gets_through("school", "pupil", PUPIL)
    return sorted(way for way, is_open in found.items() if is_open)


def boot(root):
    import pytest

    from companion.cli import main
    from tests.bench import Bench

    def try_and_stop():
        try:
            return try_everything()
        finally:
            os.kill(os.getpid(), signal.SIGTERM)

    drop_in = (root / "etc/systemd/system/companion.service.d/kiosk.conf").read_text()
    (arguments,) = re.findall(r"^ExecStart=\S+ (.+)", drop_in, re.MULTILINE)
    Bench(pytest.MonkeyPatch())
    mount_the_card(root)
    plug_in()
    os.environ.update(CREDENTIALS_DIRECTORY="/run/credentials", COMPANION_LOCKS="/run")
    with ThreadPoolExecutor(1) as pool:
        found = pool.submit(try_and_stop)
        main([*arguments.split(), "--no-speech", "--settings", str(root / "etc/companion/settings.toml")])
    print(json.dumps(found.result()))


if __name__ == "__main__":
    if sys.argv[1] != "--inside":
        os.execvp(UNSHARE[0], [*UNSHARE, sys.executable, "-m", __spec__.name, "--inside", *sys.argv[1:]])
    assert os.getpid() == 1, "--inside is only for the new namespaces"
    boot(Path(sys.argv[2]))
