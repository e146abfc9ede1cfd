"""Visits the screens on which the teacher's PIN is typed."""

from companion.contract.classroom import Pin, TeacherCard
from companion.sim.readers import Dead
from companion.store.database import open_store
from companion.web.teacher import pins
from tests.harness import rig_in


def store_while_off(rig, *writes):
    rig.table.power_off()
    with open_store(rig.path) as store:
        store.commit(writes)
    rig.hands.switch_on()


def pin_tour(folder):
    pin = pins.hashed("480913")
    with rig_in(folder, kiosk=True) as rig:
        rig.begin()
        rig.tap("teacher")
        store_while_off(rig, Pin(pin))
        rig.table.set_fault("pad", Dead())
        rig.table.wait(3000)
        rig.press("ok", "ok", *["ok"] * 6, *["next", "ok"] * 6, "ok")
        rig.table.set_fault("pad", None)
        store_while_off(rig, Pin(), TeacherCard())
        rig.press("ok")
        rig.hands.choose("stop")
        rig.hands.choose("leave")
        rig.restart()
        store_while_off(rig, Pin(pin, wrong_guesses=9))
        rig.table.wait(61_000)
