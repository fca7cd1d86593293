"""Drives the `pycgt` package: prints the birthday of a subtraction heap. Usage: nugget|finite N."""

import importlib
import math
import sys
import threading
from typing import Any


def main() -> None:
    pycgt = importlib.import_module("pycgt")
    last = int(sys.argv[2])
    left, right = {1, 3, 7}, {2, 4, 5}
    if sys.argv[1] == "nugget":
        left = {(i + math.isqrt(5 * i * i)) // 2 for i in range(1, last + 1)}
        right = set(range(1, last + 1)) - left
    heaps: list[Any] = []
    for heap in range(last + 1):
        heaps.append(pycgt.game(*([heaps[heap - k] for k in amounts if k <= heap] for amounts in (left, right))))
    print(pycgt.birthday(heaps[last]))


if __name__ == "__main__":
    # The package recurses as deeply as the game is long.
    sys.setrecursionlimit(1_000_000)
    threading.stack_size(512 << 20)
    threading.Thread(target=main).start()
