"""Seats' pages, over real sockets, against a real station."""

import json
import logging
import sqlite3
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing

import pytest

from companion.station import words_for
from companion.web import client
from companion.web.network import new_token
from tests.web.seats import Phone, room_in

HAND = ("camera-1", "tent-1", "map-1", "boat-1", "rope-1", "wild-equipment-1")
OTHER_HAND = ("camera-2", "tent-2", "map-2", "boat-2", "rope-2", "boots-2")

SAID = words_for([]).patterns("web.") | words_for([]).patterns("seat-page.")


@pytest.fixture
def room(tmp_path):
    with room_in(tmp_path) as room:
        yield room


def ready(room, first=0, hand=HAND):
    """Two seats with sealed lists and six cards. Only the first one's secrets vary."""
    red, blue = room.seat("tiger"), room.seat("panda")
    assert [red.send(red.six_of_each(first)).status, blue.send(blue.six_of_each()).status] == [200, 200]
    room.deal(1, *hand)
    room.deal(2, *OTHER_HAND)
    return red, blue


def refusals(phone):
    return {reply[:2] for reply in (phone.look(), phone.take(), phone.send(["tent"]))}


@pytest.mark.slow
def test_a_phone_reads_ticks_seals_and_sees_what_it_holds(room):
    red, _ = ready(room)
    content = red.look().content
    assert (content["title"], content["picture"]) == ("Tiger, India", "1F405")
    assert "stripes" in content["paragraphs"][0]
    assert "language model" in content["credit"]
    items = [item for section in content["sections"] for item in section["items"]]
    assert sorted(item["id"] for item in items) == room.truth["checklists"][0]
    assert {item["id"] for item in items if item["marked"]} == {"camera", "tent", "map"}
    assert content["status"].startswith("Your move")


def test_a_preview_of_a_link_takes_nothing_and_shows_nothing(room):
    url = room.link("animal-tiger", "phone")
    preview = Phone(url)
    front = preview.get(preview.path.upper(), Host=f"LOCALHOST:{room.port}")
    assert front[:2] == (200, preview.get(f"/seat/{new_token()}").text)
    assert preview.look().content is None
    assert preview.get(f"{preview.path}/take").status == 405
    assert preview.send(["tent"])[:2] == (409, SAID["not-taken"])
    assert Phone(url).take()[:2] == (400, SAID["no-cookie"])
    assert room.posted == []
    assert Phone(url.lower()).join().look().content


def test_a_neighbour_who_scanned_it_too_is_turned_away_before_the_station(room):
    url = room.link("animal-tiger", "phone")
    (neighbour := Phone(url)).look()
    Phone(url).join()
    assert refusals(neighbour) == refusals(Phone(url)) == {(403, SAID["taken"])}
    assert len(room.posted) == 1


def test_of_phones_that_race_for_a_link_one_gets_it(room):
    url = room.link("animal-tiger", "phone")
    phones = [Phone(url) for _ in range(8)]
    with ThreadPoolExecutor(len(phones)) as pool:
        list(pool.map(Phone.look, phones))
        assert [reply.status for reply in pool.map(Phone.take, phones)].count(200) == 1
    assert sorted(phone.look().status for phone in phones) == [200, *[403] * 7]


@pytest.mark.slow
def test_one_seats_key_opens_no_other_seat_and_a_guess_opens_nothing(room):
    red, blue = ready(room)
    room.posted.clear()
    assert refusals(Phone(red.url, blue.key)) == {(403, SAID["taken"])}
    for guess in (new_token(), red.path[6:-1], "1", "%00", "%C3%A9", "A" * 3000):
        assert refusals(Phone(room.address() + guess, red.key)) == {(404, SAID["no-such-link"])}
    assert red.get(f"{red.path}/take", "POST", "{}", Origin="http://elsewhere.test").status == 403
    assert room.posted == []


@pytest.mark.slow
def test_a_replaced_link_and_one_of_an_earlier_game_open_nothing(room):
    old, blue = ready(room)
    room.choose("phone", "seat-1")
    old.answer(yes=True)
    new = Phone(room.link("ready"))
    assert old.look().status == 200
    new.join()
    assert refusals(old) == {(404, SAID["no-such-link"])}
    assert new.look().content["title"] == "Tiger, India"
    room.choose("stop", "leave")
    room.new_game()
    room.seat("tiger")
    assert refusals(new) == refusals(blue) == {(404, SAID["no-such-link"])}


@pytest.mark.slow
def test_only_a_seats_own_phone_can_answer_and_only_the_request_that_is_open(room):
    red, blue = ready(room)
    room.choose("checklist", "seat-1")
    asked = json.loads(red.look().text)["request"]
    assert (asked["text"], json.loads(blue.look().text)["request"]) == (SAID["request.list"], None)
    room.posted.clear()
    assert blue.answer(True, asked["id"])[:2] == red.answer(True, "list-0")[:2] == (409, SAID["not-asked"])
    assert Phone(red.url, blue.key).answer(True, asked["id"]).status == Phone(red.url).answer(True, "x").status == 403
    assert room.posted == []
    assert red.answer("yes").status == 200  # only `true` is a yes
    assert room.rig.text[0] == "Red: No"


@pytest.mark.slow
def test_a_bad_checklist_gets_a_plain_message_and_changes_nothing(room):
    red = room.seat("tiger")
    good, before = red.six_of_each(), (room.journal, red.look().text)
    for ticks in (None, "tent", {"tent": 1}, [["tent"]], [7], [*good[1:], "boat"], [*good, good[0]]):
        assert red.send(ticks)[:2] == (400, SAID["not-on-the-list"])
    for ticks, count in (([], 0), (good[1:], 5), (["notebook", *good[:-1]], 7)):
        assert red.send(ticks)[:2] == (400, f"Tick 6 under “Equipment”. You have ticked {count}.")
    assert red.get(f"{red.path}/ticks", "POST", b"\xff[").status == 400
    assert (room.journal, red.look().text) == before
    other = red.six_of_each(1)
    assert red.send(good).status == 200
    assert red.send(other)[:2] == (400, SAID["nothing-to-tick"])
    assert room.truth["checklists"][0] == sorted(good)
    assert [phoned.ticks for phoned in room.posted] == [None, tuple(good)]


def test_a_link_has_one_request_with_the_station_at_a_time(room, monkeypatch):
    red = room.seat("tiger")
    ticks, room.is_deaf = red.six_of_each(), True
    monkeypatch.setattr(client, "ANSWER_WITHIN_S", 60)
    with ThreadPoolExecutor(10) as pool:
        replies = as_completed([pool.submit(red.send, ticks) for _ in range(10)], timeout=20)
        assert {next(replies).result()[:2] for _ in range(9)} == {(429, SAID["busy"])}
        (_, held_up) = room.posted
        room.do(room.rig.table.send_request, held_up)
        assert next(replies).result().status == 200


def test_a_phone_that_goes_unheard_is_told_so_and_can_try_again(room, monkeypatch):
    (red := Phone(room.link("animal-tiger", "phone"))).look()
    with monkeypatch.context() as patch:
        patch.setattr(client, "ANSWER_WITHIN_S", 0.05)
        patch.setattr(room, "is_deaf", True)
        assert red.take()[:2] == (503, SAID["no-answer"])
    assert [red.take().status, red.take().status] == [200, 200]
    assert len(room.posted) == 2


@pytest.mark.slow
def test_pages_outlast_a_restart_and_wait_for_it(room):
    red, blue = ready(room)
    before = red.look().content
    room.switch_off()
    room.switch_on(wake=False)
    assert red.look()[:2] == (503, SAID["not-ready"])
    room.do(room.rig.table.wait, 7000)
    assert red.look().content == before
    assert refusals(Phone(red.url, blue.key)) == {(403, SAID["taken"])}


@pytest.mark.slow
def test_nothing_that_others_are_served_depends_on_a_seats_secrets(tmp_path):
    def served(name, first, hand):
        with room_in(tmp_path / name) as room:
            red, blue = ready(room, first, hand)
            others = [blue.look()[:2], Phone(red.url).look()[:2]]
            for choices in (["checklist", "seat-1"], ["ready"]):
                room.choose(*choices)
                if "checklist" in choices:
                    others.append(blue.look()[:2])
                    red.answer(yes=True)
                others += [blue.get(path)[:2] for path in ("/live", "/timeline", "/timeline/3")]
            assert room.rig.table.snapshot.private.screen
            return red.look().text, others

    (red, others), (twin, twins_others) = served("a", 0, HAND), served("b", 1, ("radio-1", "torch-1", *HAND[2:]))
    assert red != twin
    assert [status for status, _ in others] == [200, 403, 200, *[200, 403, 403] * 2]
    assert others == twins_others


def test_the_record_shows_neither_a_code_nor_ticks_on_the_oled(room):
    def mirrored():
        return json.loads(Phone(room.url).get("/live").text)["oled"]

    room.link("animal-tiger", "phone")
    during_code = mirrored()
    room.choose("screen", "tick-tent")
    assert mirrored() == during_code
    assert "look away" in " ".join(during_code["text"]).lower()


def test_no_secret_is_cached_referred_logged_or_stored(room, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    red = Phone(room.link("animal-tiger", "phone"))
    replies = [red.get(red.path), red.look(), red.take(), red.send([]), Phone(red.url).look()]
    assert {(r.headers["cache-control"], r.headers["referrer-policy"]) for r in replies} == {
        ("no-store", "no-referrer")
    }
    assert {"httponly", "samesite=strict", f"path={red.path.lower()}"} < set(
        replies[1].headers["set-cookie"].lower().split("; ")
    )
    with closing(sqlite3.connect(room.rig.path)) as store:
        kept = "".join([*store.iterdump(), caplog.text, *capfd.readouterr(), repr(room.rig.table.snapshot)])
    assert red.path.removeprefix("/seat/") not in kept
    assert red.key not in kept
