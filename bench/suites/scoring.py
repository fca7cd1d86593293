"""Guaranteed scoring games against a direct Python transcription of the definitions, in CPU seconds."""

import json
import os
import sys
from pathlib import Path

from harness import ROOT, Bench, Run
from rivals import BASELINES, PATIENCE, cpu_run, race

TRANSCRIPTION = (sys.executable, BASELINES / "transcription.py")
SEEDS = (1, 2, 3)
REDUCE = "x = reduced(x); [left_stop(x), right_stop(x), birthday(x)]"


def census_program(bench: Bench) -> Path:
    """The example that goes with the binary under test, built if it is not there."""
    beside = bench.mexly.parent / "examples" / "diskonnect_census"
    if "MEXLY" in os.environ and beside.exists():
        return beside
    build = ("cargo", "build", "--release", "--manifest-path", ROOT / "Cargo.toml", "--example", beside.name)
    messages = bench.run(*build, "--message-format", "json").output.splitlines()
    return next(Path(path) for line in messages if (path := json.loads(line).get("executable")))


def run(bench: Bench) -> None:
    def ours(question: str, terms: int, seed: int, first_day: int = 3) -> Run:
        total = bench.run(*TRANSCRIPTION, "terms", terms, seed, first_day).output.strip()
        return cpu_run(bench, bench.mexly, "eval", "--scoring", f"x = {total}; {question}", repeats=3)

    if bench.wants(work := "Diskonnect, all 1 x 12 boards"):
        theirs = cpu_run(bench, *TRANSCRIPTION, "diskonnect", 12)
        race(bench, work, cpu_run(bench, census_program(bench), 12, repeats=3), theirs, "Python", 100)
    for seed in SEEDS:
        if bench.wants(work := f"Reduced sum of ten games born by day 3, seed {seed}"):
            theirs = cpu_run(bench, *TRANSCRIPTION, "sum", 10, seed, 0, timeout=PATIENCE)
            race(bench, work, ours(REDUCE, 10, seed, first_day=0), theirs, "Python", 100)
    for terms in (2, 3, 4, 5):
        if bench.wants(work := f"Reduced sum of {terms} games born on day 3"):
            bench.report(work, ", ".join(f"{ours(REDUCE, terms, seed).seconds:.3f} s" for seed in SEEDS))
    for terms in (4, 6, 8, 10, 12):
        if bench.wants(work := f"Stops of a sum of {terms} games born on day 3"):
            runs = [ours("[left_stop(x), right_stop(x)]", terms, seed) for seed in SEEDS]
            bench.report(work, ", ".join(f"{run.seconds:.3f} s" for run in runs))
