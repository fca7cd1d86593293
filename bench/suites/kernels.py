"""The table kernels against hand-written C loops, and the start-up time of a small `solve`."""

from dataclasses import dataclass

from harness import Bench, Run

WYTHOFF = """game queen(x, y)
symmetric x, y
move (x - k, y)     for k in 1..
move (x - k, y - k) for k in 1..
"""
KNIGHT_RAYS = WYTHOFF + "move (x - k, y - 2*k) for k in 1.."
MAHARAJA = WYTHOFF + "move (x - 1, y - 2)"
BLOCKING = WYTHOFF + "block 999"
SUBTRACTION = "game take(n); move (n - k) for k in {}"
TRIANGLES = SUBTRACTION.format("{j*(j + 1)/2 for j in 1..}")
CUBES = "game take(n); move (n - k^3) for k in 1.."
GUARDED = "game take(n); move (n - k) for k in 1..{} if ((n + k*k) xor n) % 5 < 3"
GUARDED_HEAPS = "game take(x, y); symmetric x, y; move (x - k, y) for k in 1..100 if (y + k*x) % 7 < 4"
FIBONACCI_NIM = "game take(n, limit = max(n - 1, 0)); move (n - k, 2*k) for k in 1..limit"


@dataclass(frozen=True)
class Race:
    work: str
    rules: str
    last: int
    loop: str
    rival: str
    target: float | None


RACES = [
    Race("Wythoff values", WYTHOFF, 1200, "wythoff", "plain loop", 30),
    Race("Wythoff with the rays (k, 2k), values", KNIGHT_RAYS, 1200, "knight_rays", "plain loop", 30),
    Race("Wythoff with the moves (1, 2), values", MAHARAJA, 1200, "maharaja", "plain loop", 30),
    Race("Wythoff values", WYTHOFF, 8000, "wythoff_bitsets", "bitset loop", 10),
    Race("Blocking Wythoff, k = 1000, outcomes", BLOCKING, 30_000, "blocking_counters", "counter loop", 8),
    Race("Subtract a square, values", SUBTRACTION.format("squares"), 2_000_000, "squares", "plain loop", 4),
    Race("Subtract a triangular number, values", TRIANGLES, 2_000_000, "triangles", "plain loop", 4),
    Race("Subtract a cube, values", CUBES, 10_000_000, "cubes", "plain loop", 4),
    Race("A condition on 200 options, values", GUARDED.format(200), 1_000_000, "guarded_200", "plain loop", 0.5),
    Race("A condition on 12 options, values", GUARDED.format(12), 10_000_000, "guarded_12", "plain loop", 0.5),
    Race("A condition in two heaps, values", GUARDED_HEAPS, 1000, "guarded_heaps", "plain loop", 0.5),
    Race("Fibonacci nim, fresh heaps", FIBONACCI_NIM, 20_000, "fibonacci_nim", "table loop", None),
]


def totals(run: Run) -> list[str]:
    summary = run.json()
    return [summary[field] or "0" for field in ("p_positions", "max_value", "sum_of_values")]


def run(bench: Bench) -> None:
    loops = bench.baseline("kernels")
    for race in RACES:
        if bench.wants(work := f"{race.work} to {race.last:,}"):
            ours, theirs = bench.summary(race.rules, "--to", race.last), bench.run(loops, race.loop, race.last)
            bench.agree(work, totals(ours), theirs.output.split())
            bench.faster(work, ours, theirs, race.rival, race.target)
            if race.rules == BLOCKING:
                bench.report("  its peak memory", f"{ours.peak_bytes / 1e6:.0f} MB", "100 MB", ours.peak_bytes < 100e6)

    if bench.wants(work := "Ten times the Wythoff cells, from 2,530 to 8,000"):
        small, large = (bench.summary(WYTHOFF, "--to", last).seconds for last in (2530, 8000))
        bench.report(work, f"{small:.3f} s, then {large:.3f} s: {large / small:.1f}x", "15x", large <= 15 * small)

    if bench.wants(work := "Fibonacci nim, fresh heaps to 100,000"):
        bench.report(work, f"{bench.summary(FIBONACCI_NIM, '--to', 100_000).seconds:.3f} s")

    if bench.wants(work := "Start-up: solve Wythoff at 20 30"):
        solve = bench.run(bench.mexly, "solve", bench.rules(WYTHOFF), 20, 30, "--no-theorems", repeats=30).seconds
        empty = bench.run(loops, "nothing", 0, repeats=30).seconds
        figure = f"{1000 * solve:.1f} ms, an empty program {1000 * empty:.1f} ms"
        bench.report(work, figure, "3 ms more", solve - empty <= 0.003)
