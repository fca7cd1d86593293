"""Proving and checking periods, and a sweep beside a plain C loop that finds the same periods."""

import json

from harness import Bench

GAMES = ["subtraction:2,5,7", "subtraction:1..1000000", "subtraction:1,2,10^8", "0.77", "0.127", "0.16"]
MOST = 60


def run(bench: Bench) -> None:
    for game in GAMES:
        if bench.wants(work := f"Find, prove and check {game}"):
            certificate = bench.folder / "proof.json"
            ours = bench.run(bench.mexly, "analyze", game, "--no-theorems", "--json", "--certificate", certificate)
            bench.agree(work, ours.json()["status"], "proved")
            check = bench.run(bench.mexly, "check", certificate)
            bench.report(work, f"{ours.seconds:.3f} s; the check alone {check.seconds:.3f} s")
    for threads in (1, 2):
        if bench.wants(work := f"Sweep of subtraction triples to {MOST}, --threads {threads}"):
            family = ("subtraction:{a},{b},{c}", f"a=1..{MOST}", f"b=a+1..{MOST}", f"c=b+1..{MOST}")
            ours = bench.run(bench.mexly, "sweep", *family, "--threads", threads, repeats=5)
            theirs = bench.run(bench.baseline("periods"), MOST, repeats=5)
            rows = [json.loads(line) for line in ours.output.splitlines()]
            bench.agree(work, [f"{row['preperiod']} {row['period']}" for row in rows], theirs.output.splitlines())
            rates = [f"{len(rows) / done.seconds:,.0f}" for done in (ours, theirs)]
            ratio = ours.seconds / theirs.seconds
            figure = f"{rates[0]} games/s, plain loop {rates[1]}: {ratio:.1f} times its time"
            bench.report(work, figure, "2 times", ratio <= 2)
