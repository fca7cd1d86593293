"""Finding and checking misere quotients. MisereSolver has no package, so its times are quoted, and show only scale."""

from harness import Bench

# The code, its last heap, the order, and MisereSolver's CPU seconds on a machine of the same kind.
QUOTIENTS = [
    ("0.77", None, 40, 0.24),
    ("0.644", None, 172, 6.85),
    ("0.4107", None, 506, 26.33),
    ("0.07", 33, 638, 14.23),
]
SLOW_FOR_THE_PEER = 1.0


def run(bench: Bench) -> None:
    for code, last, order, quoted in QUOTIENTS:
        bound = () if last is None else ("--to", last)
        if bench.wants(work := f"Quotient of {code}" + ("" if last is None else f" to heap {last}")):
            ours = bench.run(bench.mexly, "analyze", code, "--misere", *bound, "--json", repeats=5)
            bench.agree(work, (ours.json()["status"], ours.json()["order"]), ("proved", str(order)))
            ratio = quoted / ours.seconds
            figure = f"{ours.seconds:.3f} s with the check; MisereSolver's quoted {quoted} s is {ratio:.0f} times that"
            if quoted < SLOW_FOR_THE_PEER:
                bench.report(work, figure)
            else:
                bench.report(work, figure, "10 times", ratio >= 10)
