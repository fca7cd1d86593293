"""Games that no special kernel fits, against the C loop that one would write for each."""

import math
from dataclasses import dataclass

from harness import Bench, Run

TWO_HEAPS = "game g(x, y); symmetric x, y; "


@dataclass(frozen=True)
class Race:
    work: str
    loop: str
    last: int
    rules: str
    #: The heaps of a row.
    heaps: int = 1


EVERYDAY = [
    Race("Subtract a digit", "digits", 20_000_000, "game g(n); move (n - d) for d in digits(n) if d > 0"),
    Race("Subtract a divisor", "divisors", 500_000, "game g(n); move (n - d) for d in divisors(n) if d < n"),
    Race("Take 1, or halve", "mark", 50_000_000, "game g(n); move (n - 1); move (n / 2) if n > 0"),
    Race("Euclid", "euclid", 4000, TWO_HEAPS + "lose if x == 0 or y == 0; move (x - k*y, y) for k in 1.."),
    Race("Take 2i, and put i on the other heap", "transfer", 500, TWO_HEAPS + "move (x - 2*i, y + i) for i in 1.."),
    Race("Discard a heap, and cut the other", "divide", 900, TWO_HEAPS + "move (a, x - a) for a in 1..x - 1"),
    Race(
        "Staircase Nim, four steps",
        "staircase",
        24,
        "game g(steps[]); move (take(steps, 1, k)) for k in 1..\n"
        "move (give(take(steps, i, k), i - 1, k)) for i in 2..len(steps), k in 1..",
        heaps=4,
    ),
    Race(
        "Chomp on three rows",
        "chomp",
        180,
        "game g(a, b, c); require a >= 1 and a >= b and b >= c; move (k, min(b, k), min(c, k)) for k in 1..a - 1\n"
        "move (a, k, min(c, k)) for k in 0..b - 1; move (a, b, k) for k in 0..c - 1",
    ),
    Race(
        "Take i, and give back fewer",
        "triangular",
        150,
        TWO_HEAPS + "move (x - i, y + j) for i in 2.., j in 1..i - 1; move (x - k, y - k) for k in 1..",
    ),
    Race(
        "Split in three",
        "thirds",
        2500,
        "game g(n); move (n - 1)\nmove (a) + (b) + (n - 2 - a - b) for a in 0..n, b in a..n if n - 2 - a - b >= b",
    ),
]
OTHERS = [
    Race("A knight", "knight", 3000, TWO_HEAPS + "move (x - 2, y + 1); move (x - 2, y - 1)"),
    Race(
        "Partizan rays",
        "partizan",
        1000,
        "game g(x, y); left (x - k, y) for k in 1..; left (x - k, y - k) for k in 1..\n"
        "right (x, y - k) for k in 1..; right (x - k, y - 2*k) for k in 1..",
    ),
    Race("Scoring", "scoring", 2000, TWO_HEAPS + "play scoring; move (x - k, y) score k*k % 7 for k in 1..20"),
    Race(
        "Loopy, mostly decided",
        "loopy_decided",
        2000,
        TWO_HEAPS + "require x <= 2000 and y <= 2000; move (x - k, y) for k in 1..3\nmove (x - 1, y + 1)",
    ),
    Race(
        "Loopy, mostly drawn",
        "loopy_drawn",
        2000,
        TWO_HEAPS + "require x <= 2000 and y <= 2000; move (x - k, y) for k in 1..2\nmove (x - k, y + k) for k in 1..3",
    ),
]


def own_bytes(bench: Bench, *command: str | int) -> int:
    """The peak memory of a command, by a parent that is smaller than this script."""
    return 1024 * int(bench.run(bench.baseline("peak"), *command).output.split()[-1])


def race(bench: Bench, game: Race) -> float:
    """Returns how many times faster mexly is."""
    work, loops, rules = f"{game.work} to {game.last:,}", str(bench.baseline("everyday")), str(bench.rules(game.rules))

    def table(last: int, *flags: str) -> list[str]:
        bounds = ",".join([str(last)] * game.heaps)
        return [str(bench.mexly), "table", rules, "--to", bounds, "--summary", "--json", "--no-theorems", *flags]

    def best(runs: tuple[Run, ...]) -> Run:
        return min(runs, key=lambda run: run.seconds)

    commands = [table(game.last), [loops, game.loop, str(game.last)], table(game.last, "--portable")]
    ours, theirs, portable = map(best, zip(*([bench.run(*each) for each in commands] for _ in range(5)), strict=True))
    # Totals say nothing of stops, so those are compared in a table of their own.
    counted = bench.run(*table(game.last, "--where", "value == 0")) if game.loop == "scoring" else ours
    bench.agree(work, counted.json()["positions" if game.loop == "scoring" else "p_positions"], theirs.output.strip())
    bench.agree(f"{work}, portable", portable.json(), ours.json())
    bench.faster(work, ours, theirs, "plain loop", 0.5)
    slowdown = portable.seconds / ours.seconds
    bench.report("  the portable form", f"{portable.seconds:.3f} s: {slowdown:.1f} times as long", "5", slowdown <= 5)
    used = own_bytes(bench, *commands[0]) - own_bytes(bench, *table(1))
    allowed = own_bytes(bench, *commands[1]) - own_bytes(bench, loops, game.loop, 1)
    figure = f"{used / 1e6:.1f} MB, plain loop {allowed / 1e6:.1f} MB"
    bench.report(f"  memory above the program's own, {game.loop}", figure, "2x", used <= 2 * allowed)
    return theirs.seconds / ours.seconds


def run(bench: Bench) -> None:
    ratios = [race(bench, game) for game in EVERYDAY if bench.wants(game.work)]
    if len(ratios) == len(EVERYDAY):
        mean = math.prod(ratios) ** (1 / len(ratios))
        bench.report("The geometric mean of those ten", f"{mean:.1f}x", "1.5x", mean >= 1.5)
    for game in OTHERS:
        if bench.wants(game.work):
            race(bench, game)
