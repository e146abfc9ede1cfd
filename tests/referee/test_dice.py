from collections import Counter

from companion.engine.referee.position import throw


def test_two_dice_are_fair_and_independent():
    counts = Counter(throw(7, nth, 2) for nth in range(36_000))
    assert set(counts) == {(a, b) for a in range(1, 7) for b in range(1, 7)}
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 66.6  # chi-squared, 35 degrees, p = 0.001


def test_a_seed_keeps_its_numbers_because_scripts_depend_on_them():
    assert [throw(7, nth, 1)[0] for nth in range(1, 9)] == [3, 2, 6, 4, 2, 2, 1, 2]
