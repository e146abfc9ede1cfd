"""When a link is offered, where it leads, and whether a camera could read it."""

import socket
from dataclasses import replace
from ipaddress import IPv4Address
from urllib.parse import urlsplit

import pytest
import zxingcpp
from PIL import Image, ImageOps

from companion.contract.prompt import Qr
from companion.web import app
from companion.web.network import IFF_LOOPBACK, IFF_POINTOPOINT, IFF_RUNNING, IFF_UP, Interface, Lan, interfaces
from companion.web.server import serving_pages
from tests.harness import rig_in


def face(name, address, flags=IFF_UP | IFF_RUNNING):
    return Interface(name, IPv4Address(address), flags)


LO = face("lo", "127.0.0.1", IFF_UP | IFF_RUNNING | IFF_LOOPBACK)
WIFI, CABLE, BRIDGE = face("wlan0", "192.168.4.1"), face("eth0", "10.0.0.5"), face("docker0", "172.17.0.1")
TUNNEL = face("tun0", "10.8.0.2", IFF_UP | IFF_RUNNING | IFF_POINTOPOINT)


def lan_of(faces, bound="0.0.0.0", port=8413):
    lan = Lan(lambda: faces)
    lan.listening = (bound, port)
    return lan


@pytest.mark.parametrize(
    ("bound", "faces", "host"),
    [
        ("127.0.0.1", [LO, WIFI], None),
        ("::", [LO, WIFI], None),
        ("0.0.0.0", [LO], None),
        ("0.0.0.0", [LO, TUNNEL, face("eth0", "169.254.3.4"), replace(WIFI, flags=IFF_UP)], None),
        ("0.0.0.0", [LO, BRIDGE, CABLE, WIFI], "192.168.4.1"),
        ("0.0.0.0", [LO, BRIDGE, CABLE], "10.0.0.5"),
        ("10.0.0.5", [LO, CABLE, WIFI], "10.0.0.5"),
        ("10.0.0.5", [LO, WIFI], None),
    ],
)
def test_a_link_leads_only_where_a_phone_could_go(bound, faces, host):
    assert lan_of(faces, bound).address() == (host and f"http://{host}:8413/seat/")


def test_the_kernels_list_is_read_rightly():
    assert [(each.name, each.is_reachable) for each in interfaces() if each.address == LO.address] == [("lo", False)]


def test_there_are_no_links_unless_the_server_is_up(monkeypatch, caplog):
    lan = Lan()
    with socket.create_server(("127.0.0.1", 0)) as other, serving_pages(None, *other.getsockname(), lan):
        assert lan.listening is None
    with serving_pages(None, "127.0.0.1", 0, lan) as url:
        assert lan.listening == ("127.0.0.1", urlsplit(url).port)
    assert lan.listening is None

    monkeypatch.setattr(app, "pages_app", lambda *_: 1 / 0)
    with serving_pages(None, "127.0.0.1", 0, lan):
        with pytest.raises(ConnectionResetError), socket.create_connection(lan.listening, 20) as visitor:
            visitor.recv(1)
        assert lan.listening is None
    assert "no longer being served" in caplog.text


@pytest.fixture
def rig(tmp_path):
    with rig_in(tmp_path) as rig:
        yield rig


def choose_an_animal(rig, lan):
    rig.table.config = replace(rig.config, network=lan)
    rig.restart()
    rig.new_game(2, "endangered")
    rig.hands.choose("animal-tiger")


def link_shown(rig):
    return next(part.url for part in rig.table.snapshot.panel.prompt.body if isinstance(part, Qr))


def test_the_offer_follows_the_network_as_it_comes_and_changes(rig):
    choose_an_animal(rig, lan_of(faces := [LO]))
    assert "phone" not in rig.hands.offered()
    for joined in (CABLE, WIFI):
        faces[1:] = [joined]
        rig.press("next")
        rig.hands.choose("phone")
        assert urlsplit(link_shown(rig)).hostname == str(joined.address)
        rig.press("back")


@pytest.mark.parametrize(("address", "port"), [("10.0.0.5", 80), ("192.168.100.200", 65535)])
def test_an_independent_decoder_reads_the_link_from_the_oled(rig, address, port):
    choose_an_animal(rig, lan_of([face("wlan0", address)], port=port))
    rig.hands.choose("phone")
    panel = rig.painter.paint(rig.table.snapshot.panel).image.convert("L")
    photo = ImageOps.expand(panel, 12, fill=0).resize((152 * 4, 88 * 4), Image.Resampling.BILINEAR)
    (code,) = zxingcpp.read_barcodes(photo.rotate(7, Image.Resampling.BILINEAR, expand=True), try_invert=False)
    assert code.text == link_shown(rig).upper()
    assert ImageOps.invert(panel.crop((0, 0, 64, 64))).getbbox() == (3, 3, 61, 61)  # 29 modules, of two pixels
