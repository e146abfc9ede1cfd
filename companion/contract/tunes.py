"""What each sound is, for the buzzer and the page alike.

All are in C major and within the buzzer's 220 to 880 Hz. Good news rises; a miss is two small steps, no raspberry.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from companion.contract.names import Sound


@dataclass(frozen=True)
class Note:
    hz: int  # 0 for a rest
    ms: int


REST = 0
_E4, _G4, _A4, _C5, _D5, _E5, _G5, _A5 = 330, 392, 440, 523, 587, 659, 784, 880


def _tune(*notes: tuple[int, int]) -> tuple[Note, ...]:
    return tuple(Note(hz, ms) for hz, ms in notes)


TUNES: Mapping[Sound, tuple[Note, ...]] = {
    Sound.TICK: _tune((_E5, 35)),
    Sound.ROLL: _tune((_G4, 30), (REST, 30), (_D5, 30), (REST, 45), (_A4, 30), (REST, 70), (_C5, 80)),
    Sound.MATCH: _tune((_C5, 90), (_E5, 90), (_G5, 180)),
    Sound.PAIR: _tune((_C5, 90), (_E5, 90), (_G5, 90), (_A5, 120), (_G5, 240)),
    Sound.MISS: _tune((_G4, 110), (_E4, 160)),
    Sound.ASK: _tune((_A4, 90), (REST, 40), (_D5, 150)),
    Sound.OOPS: _tune((_A4, 80), (REST, 70), (_A4, 80)),
    Sound.WIN: _tune((_G4, 120), (_C5, 120), (_E5, 120), (_G5, 240), (REST, 60), (_E5, 120), (_G5, 480)),
}
