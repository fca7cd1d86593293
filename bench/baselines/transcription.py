"""Guaranteed scoring games, transcribed from their definitions, with exact fractions and memoised functions.

Usage: `diskonnect N` counts the values of all 1 x N boards. `sum N SEED DAY` prints the stops and the birthday of the
reduced sum of N random games, each born on a day from DAY to 3, and `terms N SEED DAY` prints that sum for mexly.
"""

import itertools
import random
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache


@dataclass(frozen=True, eq=False)
class Game:
    """Made only by `game`, so that equal forms are one object. A side is its options, or an atom."""

    left: "Side"
    right: "Side"


Side = frozenset[Game] | Fraction


@cache
def game(left: Side, right: Side) -> Game:
    return Game(left, right)


def number(score: int | Fraction) -> Game:
    return game(Fraction(score), Fraction(score))


def options(side: Side) -> frozenset[Game]:
    return frozenset() if isinstance(side, Fraction) else side


@cache
def conjugate(g: Game) -> Game:
    return game(
        *(-side if isinstance(side, Fraction) else frozenset(map(conjugate, side)) for side in (g.right, g.left))
    )


@cache
def add(g: Game, h: Game) -> Game:
    def side(of_g: Side, of_h: Side) -> Side:
        if isinstance(of_g, Fraction) and isinstance(of_h, Fraction):
            return of_g + of_h
        return frozenset([add(x, h) for x in options(of_g)] + [add(g, x) for x in options(of_h)])

    return game(side(g.left, h.left), side(g.right, h.right))


@cache
def atoms(g: Game) -> frozenset[Fraction]:
    own = frozenset(side for side in (g.left, g.right) if isinstance(side, Fraction))
    return own.union(*map(atoms, options(g.left) | options(g.right)))


@cache
def guaranteed(g: Game) -> bool:
    return (
        (not isinstance(g.left, Fraction) or g.left <= min(atoms(g)))
        and (not isinstance(g.right, Fraction) or g.right >= max(atoms(g)))
        and all(map(guaranteed, options(g.left) | options(g.right)))
    )


@cache
def birthday(g: Game) -> int:
    return max((birthday(x) + 1 for x in options(g.left) | options(g.right)), default=0)


@cache
def left_stop(g: Game) -> Fraction:
    return g.left if isinstance(g.left, Fraction) else max(-left_stop(conjugate(x)) for x in g.left)


@cache
def low_left_stop(g: Game) -> Fraction:
    return g.left if isinstance(g.left, Fraction) else max(map(low_right_stop, g.left))


@cache
def low_right_stop(g: Game) -> Fraction:
    return min(map(low_left_stop, options(g.right) | {g}))


def left_half(g: Game, h: Game) -> bool:
    return low_left_stop(g) >= low_left_stop(h) and all(
        any(at_least(own, challenge) for own in options(g.left))
        or any(at_least(g, reply) for reply in options(challenge.right))
        for challenge in options(h.left)
    )


@cache
def at_least(g: Game, h: Game) -> bool:
    return left_half(g, h) and left_half(conjugate(h), conjugate(g))


def left_reductions(g: Game) -> Iterator[Game]:
    for option in options(g.left):
        others = options(g.left) - {option}
        if any(at_least(other, option) for other in others):
            yield game(others, g.right)
        for reply in options(option.right):
            if not at_least(g, reply):
                continue
            if not isinstance(reply.left, Fraction):
                yield game(others | reply.left, g.right)
            elif any(low_right_stop(other) == low_left_stop(g) for other in others):
                yield game(others, g.right)
            elif not others and guaranteed(game(reply.left, g.right)):
                yield game(reply.left, g.right)
            else:
                wait = number(reply.left)
                while not at_least(g, wait):
                    wait = game(reply.left, frozenset([wait]))
                yield game(others | {game(reply.left, frozenset([wait]))}, g.right)


@cache
def reduced(g: Game) -> Game:
    g = game(*(side if isinstance(side, Fraction) else frozenset(map(reduced, side)) for side in (g.left, g.right)))
    while True:
        steps = itertools.chain(left_reductions(g), map(conjugate, left_reductions(conjugate(g))))
        if (smaller := next((step for step in steps if step is not g), None)) is None:
            return g
        g = smaller


def jumps(row: str, own: str, enemy: str) -> Iterator[tuple[str, int]]:
    """Each row that a move leaves, with the number of stones that it captures."""
    for start, step in itertools.product(range(len(row)), (-1, 1)):
        cells, at, captures = list(row), start, 0
        while 0 <= at + 2 * step < len(row) and (cells[at], cells[at + step], cells[at + 2 * step]) == (
            own,
            enemy,
            ".",
        ):
            cells[at], cells[at + step], cells[at + 2 * step] = ".", ".", own
            at, captures = at + 2 * step, captures + 1
            yield "".join(cells), captures


@cache
def insecure(row: str, own: str, enemy: str) -> frozenset[int]:
    lost: set[int] = set()
    for after, _ in jumps(row, enemy, own):
        lost |= {at for at, cell in enumerate(row) if cell == own != after[at]} | insecure(after, own, enemy)
    return frozenset(lost)


@cache
def diskonnect(row: str) -> Game:
    def side(own: str, enemy: str, sign: int) -> Side:
        moves = frozenset(add(diskonnect(after), number(sign * captures)) for after, captures in jumps(row, own, enemy))
        return moves or Fraction(-sign * len(insecure(row, own, enemy)))

    return game(side("x", "o", 1), side("o", "x", -1))


def random_game(source: random.Random, day: int) -> Game:
    """A guaranteed game with scores from -3 to 3, and one or two options for a player who has any."""

    def side() -> Side:
        if day == 0 or source.random() < 0.25:
            return Fraction(source.randint(-3, 3))
        return frozenset(random_game(source, source.randrange(day)) for _ in range(source.randint(1, 2)))

    return next(g for g in iter(lambda: game(side(), side()), None) if guaranteed(g) and birthday(g) == day)


def written(g: Game) -> str:
    sides = (
        f"E^{side}" if isinstance(side, Fraction) else ",".join(sorted(map(written, side)))
        for side in (g.left, g.right)
    )
    return f"<{'|'.join(sides)}>"


def reduced_sum(terms: Iterable[Game]) -> Game:
    total = number(0)
    for term in terms:
        total = reduced(add(total, reduced(term)))
    return total


def main(work: str, size: int, seed: int = 0, first_day: int = 3) -> str:
    if work == "diskonnect":
        games = [g for row in itertools.product(".xo", repeat=size) if guaranteed(g := diskonnect("".join(row)))]
        return f"{len(games)} guaranteed, {len(set(map(reduced, games)))} values"
    source = random.Random(seed)
    terms = [random_game(source, source.randint(first_day, 3)) for _ in range(size)]
    if work == "terms":
        return " + ".join(map(written, terms))
    total = reduced_sum(terms)
    return f"[{left_stop(total)}, {-left_stop(conjugate(total))}, {birthday(total)}]"


if __name__ == "__main__":
    sys.setrecursionlimit(10_000)
    print(main(sys.argv[1], *map(int, sys.argv[2:])))
