#!/usr/bin/env python3
"""Times mexly beside hand-written loops and its peers, checks that they agree, and prints the ratios.

Set MEXLY to the path of a release binary to skip the build.
The exit status is 1 if a command fails or two results differ, and 0 otherwise, missed targets included.
"""

import argparse
import importlib
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import ROOT, Bench, BenchError


def mexly_binary() -> Path:
    if given := os.environ.get("MEXLY"):
        return Path(given).resolve()
    command = ["cargo", "build", "--release", "--package", "mexly-cli", "--message-format", "json-render-diagnostics"]
    messages = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    return next(Path(path) for line in messages.splitlines() if (path := json.loads(line).get("executable")))


def run_suite(name: str, binary: Path, only: str) -> list[str]:
    """Returns the work that missed its target."""
    with tempfile.TemporaryDirectory(prefix="mexly-bench-") as folder:
        bench = Bench(binary, Path(folder), only)
        importlib.import_module(f"suites.{name}").run(bench)
        return bench.missed


def main() -> int:
    known = sorted(path.stem for path in (ROOT / "bench" / "suites").glob("[!_]*.py"))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--only", default="", metavar="WORDS", help="only the work whose name contains WORDS")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.suites if name not in known]:
        parser.error(f"there is no suite {unknown[0]}; choose from {', '.join(known)}")

    binary, failed, missed = mexly_binary(), False, []
    for name in arguments.suites or known:
        print(name, flush=True)
        # A command's peak memory starts from its parent's, so no suite inherits what another has read.
        with ProcessPoolExecutor(max_workers=1) as process:
            try:
                missed += process.submit(run_suite, name, binary, arguments.only).result()
            except BenchError as error:
                print(f"  FAILED: {error}", flush=True)
                failed = True
    if missed:
        print(f"Missed: {'; '.join(work.strip() for work in missed)}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
