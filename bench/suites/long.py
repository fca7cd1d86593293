"""Long runs of one heap against `ogsolve`, which is GPL and runs only as a separate program, and a plain sieve.

The work marked "slow" takes about ten minutes, and runs only if `--only` picks it, as `--only slow` does.
Set OGSOLVE to the path of that program to skip installing it.
"""

import os
import re
from functools import cache
from pathlib import Path

from harness import Bench, BenchError, Run

GRUNDYS_GAME = "game split(n); move (a) + (n - a) for a in 1..n - 1 if a != n - a"
SQUARES = "game take(n); move (n - k) for k in squares"


@cache
def ogsolve(bench: Bench) -> Path:
    given = os.environ.get("OGSOLVE")
    return Path(given).resolve() if given else bench.crate("ogsolve", "0.0.7") / "ogsolve"


def numbers(pattern: str, run: Run) -> list[int]:
    found = re.search(pattern, run.output)
    if found is None:
        raise BenchError(f"ogsolve printed nothing like {pattern!r}")
    return [int(number) for number in found.groups()]


def wants(bench: Bench, work: str) -> bool:
    return bench.wants(work) and (bool(bench.only) or "slow" not in work)


def table(bench: Bench, game: str, last: int, *flags: str) -> Run:
    return bench.run(bench.mexly, "table", game, "--to", last, "--summary", "--json", "--no-theorems", *flags)


def on_all_and_one(bench: Bench, game: str, last: int, *flags: str, rounds: int = 5) -> tuple[Run, Run]:
    """The best run on all threads and on one. They alternate, so that a slow spell of the machine meets both."""
    runs = [[table(bench, game, last, *flags, *more) for more in ((), ("--threads", "1"))] for _ in range(rounds)]
    both, one = (min(alike, key=lambda run: run.seconds) for alike in zip(*runs, strict=True))
    bench.agree(f"{game} on one thread", one.output, both.output)
    return both, one


def report_threads(bench: Bench, both: Run, one: Run) -> None:
    ratio = one.seconds / both.seconds
    bench.report("  on one thread", f"{one.seconds:.3f} s: all threads are {ratio:.2f}x", "1.7x", ratio >= 1.7)


def report_memory(bench: Bench, ours: Run, most: float) -> None:
    bench.report("  its peak memory", f"{ours.peak_bytes / 1e6:.0f} MB", f"{most / 1e6:.0f} MB", ours.peak_bytes < most)


def values(bench: Bench, work: str, code: str, last: int) -> None:
    ours, one = on_all_and_one(bench, code, last)
    theirs = bench.run(ogsolve(bench), code, "-m", "rc2", "-n", last, "--stats")
    # Its statistics say how many even and odd heaps have each value, as in 2:6345+6345.
    counts = [[int(number) for number in entry] for entry in re.findall(r"(\d+):(\d+)\+(\d+)", theirs.output)]
    totals = [max(value for value, _, _ in counts), sum(value * (even + odd) for value, even, odd in counts)]
    bench.agree(work, [int(ours.json()[field]) for field in ("max_value", "sum_of_values")], totals)
    bench.faster(work, ours, theirs, "ogsolve", 4)
    report_threads(bench, ours, one)


def analysis(bench: Bench, work: str, code: str, *flags: str | Path) -> tuple[Run, list[int]]:
    """The run, with the period and preperiod that it proved."""
    ours = bench.run(bench.mexly, "analyze", code, "--json", "--no-theorems", "--time-limit", 3600, *flags)
    bench.agree(work, ours.json()["status"], "proved")
    return ours, [int(ours.json()[field]) for field in ("period", "preperiod")]


def period(bench: Bench, work: str, code: str) -> None:
    certificate = bench.folder / f"{code}.json"
    _, found = analysis(bench, work, code, "--certificate", certificate)
    check = bench.run(bench.mexly, "check", certificate)
    # It does not stop by itself, so it gets just enough heaps, with a margin for its own test.
    heaps = 2 * sum(found) + 100
    theirs = bench.run(ogsolve(bench), code, "-m", "rc2", "-n", heaps)
    bench.agree(work, found, numbers(r"period of length (\d+) and pre-period (\d+)", theirs))
    # An analysis ends with the check, which takes most of its time. A table finds the period in the same way.
    finding, one = on_all_and_one(bench, code, heaps)
    bench.faster(work, finding, theirs, "ogsolve", 4)
    report_threads(bench, finding, one)
    bench.faster("  checking it", check, theirs, "ogsolve", 1)


def sieve(bench: Bench, work: str, last: int) -> None:
    ours, one = on_all_and_one(bench, SQUARES, last, "--outcomes", rounds=2)
    theirs = bench.run(bench.baseline("long"), last)
    bench.agree(work, ours.json()["p_positions"], theirs.output.strip())
    bench.faster(work, ours, theirs, "plain sieve", 5)
    report_memory(bench, ours, 300e6)
    report_threads(bench, ours, one)


def run(bench: Bench) -> None:
    for code, bits in (("0.6", 20), ("0.007", 17), ("0.106", 22)):
        if wants(bench, work := f"{code}, values to 2^{bits}"):
            values(bench, work, code, 2**bits)

    for code, bits in (("0.106", 28), ("0.104", 27)):
        if wants(bench, work := f"{code}, values to 2^{bits}"):
            both, one = on_all_and_one(bench, code, 2**bits)
            bench.report(work, f"{both.seconds:.3f} s")
            report_threads(bench, both, one)

    if wants(bench, work := "Grundy's game, values to 2^22"):
        (ours, one), (officers, _) = (on_all_and_one(bench, game, 2**22, rounds=3) for game in (GRUNDYS_GAME, "0.6"))
        bench.agree(work, ours.json()["max_value"], "234")
        bench.faster(work, ours, officers, "our 0.6", 1)
        report_threads(bench, ours, one)

    if wants(bench, work := "Subtract a square, outcomes below 2^27"):
        sieve(bench, work, 2**27 - 1)

    for code in ("0.376", "0.354"):
        if wants(bench, work := f"{code}, finding the period (slow)"):
            period(bench, work, code)

    if wants(bench, work := "0.104, proving the period (slow)"):
        ours, found = analysis(bench, work, "0.104")
        bench.agree(work, found, [11_770_282, 197_769_598])
        bench.report(work, f"{ours.seconds:.1f} s")
        report_memory(bench, ours, 1e9)

    if wants(bench, work := "Subtract a square, outcomes below 2^30 (slow)"):
        sieve(bench, work, 2**30 - 1)
