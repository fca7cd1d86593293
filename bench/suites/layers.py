"""N-heap Wythoff's layer proofs, with their checking, and the large questions of Hanoi."""

from harness import Bench

#: A plain C++ program took this long to test three heaps up to 130, with no separate check.
PLAIN_SECONDS = 20


def prove(bench: Bench, heaps: int, largest: int, count: int, target: int | None = None) -> None:
    if not bench.wants(work := f"{heaps}-heap Wythoff to layer {largest}, proved and checked"):
        return
    run = bench.run(bench.mexly, "analyze", "n-heap-wythoff", "--heaps", heaps, "--layers", largest, "--json")
    bench.agree(work, sum(layer["proved"] for layer in run.json()["layers"]), count)
    figure = f"{run.seconds:.2f} s, {run.peak_bytes / 1e6:.0f} MB"
    if target is None:
        bench.report(work, figure)
    else:
        bench.report(work, figure, f"{target} s, 2 GB", run.seconds <= target and run.peak_bytes < 2e9)


def run(bench: Bench) -> None:
    prove(bench, 3, 130, 131, PLAIN_SECONDS)
    prove(bench, 3, 256, 257, 20 * 60)
    prove(bench, 4, 20, 231)
    commands = {
        "3-heap Wythoff at 7, 10^100, 10^101": "solve n-heap-wythoff 7 10^100 10^101",
        "A Wythoff's sequence at index 10^1000": "sequence -T 1,5,6 --n0 9 --index 10^1000",
        "Hanoi with 1,000,000 disks": "solve hanoi:disks=10^6:ending=2",
        "Hanoi with 20 disks, the whole line": "hanoi 20",
        "Hanoi on 4 pegs with 9 disks, by search": "solve hanoi:disks=9:pegs=4 --no-theorems",
        "Scoring Hanoi with 14 disks, the shortest win": "solve hanoi:disks=14:weights=-5,-5,-4",
    }
    for work, command in commands.items():
        if bench.wants(work):
            bench.report(work, f"{bench.run(bench.mexly, *command.split(), repeats=3).seconds:.3f} s")
