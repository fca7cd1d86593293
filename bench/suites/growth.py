"""How time and memory grow when a job is made ten times as large."""

from harness import Bench

GUARDED = "game take(n); move (n - k) for k in 1..200 if ((n + k*k) xor n) % 5 < 3"
FINITE = "partizan_subtraction:left=1,3,7:right=2,4,5"


def table(game: str, *flags: str) -> list[str]:
    return ["table", game, "--to", "SIZE", "--summary", "--no-theorems", *flags]


#: The work, its command, and the two sizes that SIZE stands for.
JOBS = [
    ("Wythoff values, cells", table("wythoff"), 2_530, 8_000),
    ("Blocking Wythoff outcomes, cells", table("blocking-wythoff:1000"), 12_650, 40_000),
    ("Subtract a square, values", table("subtract-a-square"), 500_000, 5_000_000),
    ("Subtract a square, outcomes", table("subtract-a-square", "--outcomes"), 2**23, 10 * 2**23),
    ("A condition on 200 options", table(GUARDED), 500_000, 5_000_000),
    ("Fibonacci nim, fresh heaps", table("fibonacci-nim"), 20_000, 200_000),
    ("0.6", table("0.6"), 2**19, 10 * 2**19),
    ("0.007", table("0.007"), 2**15, 10 * 2**15),
    ("0.106", table("0.106"), 2**22, 10 * 2**22),
    ("Golden Nugget, canonical forms", ["eval", "--no-theorems", "birthday(golden_nugget(SIZE))"], 400, 4_000),
    ("Golden Nugget, reduced forms", ["eval", "--no-theorems", "reduced(golden_nugget(SIZE))"], 2_000, 20_000),
    ("Left {1,3,7}, Right {2,4,5}", ["eval", "--no-theorems", f"birthday({FINITE}(SIZE))"], 20_000, 200_000),
    ("Three-heap Wythoff, layers", ["analyze", "n-heap-wythoff", "--layers", "SIZE"], 13, 130),
    ("Wythoff by its proof, digits", ["solve", "wythoff", "10^SIZE", "(3*10^SIZE)", "--no-theorems"], 1_000, 10_000),
]


def run(bench: Bench) -> None:
    for work, command, small, large in JOBS:
        if bench.wants(work := f"{work}: {small:,} to {large:,}"):
            runs = [
                bench.run(bench.mexly, *(word.replace("SIZE", str(size)) for word in command))
                for size in (small, large)
            ]
            figure = ", then ".join(f"{run.seconds:.2f} s in {run.peak_bytes / 1e6:.0f} MB" for run in runs)
            bench.report(work, f"{figure}: {runs[1].seconds / runs[0].seconds:.1f}x")
