"""Finding, proving and checking theorems by automata, beside the time Walnut takes only to check them."""

import statistics
from dataclasses import dataclass

from harness import ROOT, Bench, BenchError

CATALOG = ROOT / "crates" / "mexly-games" / "games"
EXAMPLES = ROOT / "examples" / "proofs"
FORMULAS = ROOT / "examples" / "formulas" / "known.tsv"
FAMILIES = ROOT / "examples" / "families" / "known.tsv"
UNLISTED = ROOT / "examples" / "unlisted"


@dataclass(frozen=True)
class Theorem:
    work: str
    game: str
    #: Walnut 6.2's CPU seconds on another machine (2.6 GHz), start-up included. They show scale and no more.
    walnut: float | None
    needs_values: bool = False


THEOREMS = [
    Theorem("Wythoff", f"{CATALOG}/wythoff.game", 0.8),
    *(Theorem(f"Wythoff that stops at {few}", f"{EXAMPLES}/wythoff-stopping.game:{few}", 0.8) for few in range(1, 5)),
    Theorem("Blocking Wythoff, k = 2", f"{CATALOG}/blocking-wythoff.game:2", 5.3),
    Theorem("Blocking Wythoff, k = 3", f"{CATALOG}/blocking-wythoff.game:3", 1.3),
    Theorem("Fibonacci nim", f"{CATALOG}/fibonacci-nim.game", 0.5),
    Theorem("Subtract F(2i + 1) - 1, with its values", f"{CATALOG}/larsson-fox.game", 0.5, needs_values=True),
    Theorem("Nim with distinct heaps", f"{EXAMPLES}/distinct-nim.game", 0.6),
    Theorem("Lasker's Nim", f"{EXAMPLES}/laskers-nim.game", 0.5, needs_values=True),
    *(Theorem(f"a-Wythoff, a = {a}", f"{CATALOG}/wythoff.game:{a}", None) for a in (2, 3)),
    Theorem("Larsson-Weimerskirch, k = 2", f"{CATALOG}/beatty-invariant.game:2", None),
    Theorem("Global Fibonacci nim, two heaps", f"{EXAMPLES}/global-fibonacci-nim.game", None),
    Theorem("Euclid", f"{CATALOG}/euclid.game", None),
    Theorem("Grossman's Euclid", f"{CATALOG}/grossman-euclid.game", None),
]


def run_formulas(bench: Bench) -> None:
    """Times each game whose theorem is a line or two, and sets the length of its formula beside the known one."""
    seconds = []
    for row in FORMULAS.read_text().splitlines()[1:]:
        name, about, rules, known = row.split("\t")
        if not bench.wants(f"Formula: {name}"):
            continue
        ours = bench.run(bench.mexly, "analyze", rules, "--no-theorems", "--json", repeats=3)
        formula = ours.json()["value_formula" if about == "values" else "formula"]
        if ours.json()["status"] != "proved" or formula is None:
            raise BenchError(f"{name} has no proved formula: {ours.json()['statement']}")
        seconds.append(ours.seconds)
        length = len(formula) / len(known)
        bench.report(f"Formula: {name}", f"{ours.seconds:.2f} s, {length:.1f} times the known length")
    if seconds:
        median = statistics.median(seconds)
        bench.report("Formula: the median", f"{median:.2f} s", "1 s", median < 1)


def run_families(bench: Bench) -> None:
    """Times each family with a known theorem, with no claim."""
    for row in FAMILIES.read_text().splitlines()[1:]:
        name, about, unknowns, where, rules, _ = row.split("\t")
        if not bench.wants(f"Family: {name}"):
            continue
        ours = bench.run(bench.mexly, "analyze", rules, "--for-all", unknowns, "--where", where, "--json", repeats=3)
        if ours.json()["status"] != "proved" or (about == "values" and ours.json()["about"] != "values"):
            raise BenchError(f"{name} is not proved: {ours.json()['obstacle']}")
        bench.report(f"Family: {name}", f"{ours.seconds:.2f} s, {ours.peak_bytes / 1e6:.0f} MB")


def run(bench: Bench) -> None:
    for theorem in THEOREMS:
        if not bench.wants(theorem.work):
            continue
        ours = bench.run(bench.mexly, "analyze", theorem.game, "--no-theorems", "--json", repeats=3)
        if ours.json()["status"] != "proved" or (theorem.needs_values and ours.json()["about"] != "values"):
            raise BenchError(f"{theorem.work} is not proved: {ours.json()['obstacle']}")
        figure = f"{ours.seconds:.3f} s, {ours.peak_bytes / 1e6:.0f} MB"
        if theorem.walnut is None:
            bench.report(theorem.work, figure)
        else:
            bench.report(theorem.work, figure, f"{theorem.walnut} s", ours.seconds < theorem.walnut)
    run_formulas(bench)
    run_families(bench)
    if bench.wants("Unlisted games"):
        runs = [bench.run(bench.mexly, "analyze", game, "--no-theorems", "--json") for game in UNLISTED.glob("*.game")]
        proved = sum(each.json()["status"] == "proved" for each in runs)
        figure = f"{proved} of {len(runs)} proved, the slowest answer in {max(each.seconds for each in runs):.1f} s"
        bench.report("Unlisted games", figure, "16", proved >= 16)
