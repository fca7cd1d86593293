import itertools

import mexly
import pytest
from mexly import Game, Limits, Sum, Value


def queen(position):
    x, y = position
    yield from ((x - k, y) for k in range(1, x + 1))
    yield from ((x, y - k) for k in range(1, y + 1))
    yield from ((x - k, y - k) for k in range(1, min(x, y) + 1))


def kayles(n):
    return [Sum(a, n - k - a) for k in (1, 2) for a in range(n - k + 1)]


def test_a_function_agrees_with_the_same_rules():
    assert (Game(queen).table((12, 9)) == Game("wythoff").table((12, 9))).all()
    assert (Game(queen, misere=True).table((9, 9)) == Game("wythoff", misere=True).table(9)).all()
    assert (Game(kayles, splits=True).table(80) == Game("0.77").table(80)).all()


def test_moves_come_back_as_positions():
    assert sorted(Game(queen).solve(4, 6).winning_moves) == [(3, 5)]
    assert Game(kayles, splits=True).solve(3).winning_moves == [Sum(1, 1)]
    assert Game(lambda row: [row[1:]] if row else []).solve((7,)).winning_moves == [()]
    assert Game(lambda n: [n // 10**2500] if n else []).solve(10**5000).winning_moves == [10**2500]


def test_partizan_and_endless_play():
    game = Game(lambda n: [n - 1] if n else [], right=lambda n: [])
    assert game.solve(3).value == Value(3)
    assert Game(lambda n: [1 - n]).solve(0).outcome == "D"


def test_the_functions_own_exception_comes_through():
    with pytest.raises(ZeroDivisionError):
        Game(lambda n: [n - 1 + 0 // (n - 2)]).solve(5)


@pytest.mark.parametrize(
    ("options", "cause"), [(lambda n: [n - 1], "negative"), (lambda n: [(0, 0)], "an integer"), (kayles, "splits=True")]
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(mexly.InputError, match=cause):
        Game(options).solve(3)


def test_endlessly_many_options_meet_the_limit():
    with pytest.raises(mexly.LimitError):
        Game(lambda n: itertools.count()).solve(3, limits=Limits(time=0.2))
