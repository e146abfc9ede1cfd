import pytest

from companion.sim.chip import TagModel
from companion.sim.chip.frames import Frame, with_crc

REQA, WUPA = Frame(0x26, 7), Frame(0x52, 7)
FIELD = object()


def frame(text):
    return Frame.of(bytes.fromhex(text))


HLTA = frame("5000 57cd")
ANTICOLLISION = frame("9320")
SELECT_1 = frame("9370 8804a1b29f ae4b")
SELECT_2 = with_crc(bytes.fromhex("9570 c3d4e58072"))


def powered(uid="04a1b2c3d4e580"):
    tag = TagModel(bytes.fromhex(uid))
    tag.power_up(FIELD, 0)
    return tag


def last_answer(tag, *frames):
    return [tag.hear(each, 5_000) for each in frames][-1]


@pytest.mark.parametrize(
    ("data", "crc"),
    [("0000", "a01e"), ("1234", "26cf"), ("5000", "57cd"), ("e080", "3173"), (b"123456789".hex(), "05bf")],
)
def test_crc_a_matches_published_values(data, crc):
    assert with_crc(bytes.fromhex(data)) == frame(data + crc)


@pytest.mark.parametrize("size", [0, 5, 8, 11])
def test_a_uid_of_another_size_is_refused(size):
    with pytest.raises(ValueError, match="4, 7 or 10"):
        TagModel(bytes(size))


@pytest.mark.parametrize(
    ("uid", "atqa", "levels"),
    [
        ("deadbeef", "0400", [("deadbeef22", "08b6dd")]),
        ("04f252b1ec0280", "4400", [("8804f2522c", "04da17"), ("b1ec0280df", "00fe51")]),
        (
            "0102030405060708090a",
            "8400",
            [("8801020388", "04da17"), ("880405068f", "04da17"), ("0708090a0c", "20fc70")],
        ),
    ],
)
def test_a_uid_comes_in_cascade_levels(uid, atqa, levels):
    tag = powered(uid)
    assert last_answer(tag, REQA) == frame(atqa)
    for sel, (part, sak) in zip(("93", "95", "97"), levels, strict=False):
        assert last_answer(tag, frame(sel + "20")) == frame(part)
        assert last_answer(tag, with_crc(bytes.fromhex(sel + "70" + part))) == frame(sak)


def test_anticollision_is_answered_with_the_bits_not_yet_known():
    assert last_answer(powered(), REQA, frame("9333 8804").first(27)) == frame("8804a1b29f").after(11)


@pytest.mark.parametrize(
    "unexpected",
    [REQA, WUPA, HLTA, SELECT_2, frame("9520"), frame("9330"), frame("9330 89"), frame("9370 8804a1b29f 0000")],
)
def test_an_unexpected_frame_sends_a_ready_tag_back_in_silence(unexpected):
    tag = powered()
    assert last_answer(tag, REQA, unexpected) is None
    assert last_answer(tag, REQA) == frame("4400")


def test_an_idle_tag_ignores_all_but_a_seven_bit_request():
    tag = powered()
    assert [last_answer(tag, each) for each in (frame("26"), ANTICOLLISION, SELECT_1)] == [None] * 3


def test_an_active_tag_goes_back_to_idle_on_a_request():
    tag = powered()
    assert last_answer(tag, REQA, SELECT_1, SELECT_2, WUPA) is None
    assert last_answer(tag, REQA) is not None


def test_a_halted_tag_wakes_only_for_wupa_and_falls_back_to_halt():
    tag = powered()
    assert last_answer(tag, REQA, SELECT_1, SELECT_2, HLTA) is None
    assert last_answer(tag, REQA) is None
    assert last_answer(tag, WUPA) is not None
    assert last_answer(tag, REQA, REQA) is None
    assert last_answer(tag, WUPA) is not None


def test_a_phone_draws_a_new_uid_at_each_power_up():
    def uids(seed):
        phone = TagModel.random_uid(seed)
        for _ in range(5):
            phone.power_up(FIELD, 0)
            yield last_answer(phone, REQA, ANTICOLLISION).data[:4]

    assert len(set(uids(1))) == 5
    assert {uid[0] for uid in uids(1)} == {0x08}
    assert list(uids(1)) == list(uids(1)) != list(uids(2))
