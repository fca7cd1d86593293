"""What a benchmark suite uses: building rivals, timing commands, and reporting against targets.

A suite is a file in suites/ with a function `run(bench: Bench) -> None`.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


class BenchError(Exception):
    """A command failed, or two programs disagree. The suite's remaining figures would mean nothing."""


@dataclass(frozen=True)
class Run:
    seconds: float
    #: Never below this script's own size, which a child process starts from.
    peak_bytes: int
    output: str
    timed_out: bool = False

    def json(self) -> Any:
        return json.loads(self.output)


class Bench:
    def __init__(self, mexly: Path, folder: Path, only: str = "") -> None:
        self.mexly = mexly
        #: Removed when the benchmark ends.
        self.folder = folder
        self.only = only
        self.missed: list[str] = []

    def wants(self, work: str) -> bool:
        """Whether `--only` lets this piece of work run."""
        return self.only.lower() in work.lower()

    def baseline(self, name: str) -> Path:
        """Builds baselines/NAME.c for this processor."""
        program = self.folder / name
        if not program.exists():
            source = ROOT / "bench" / "baselines" / f"{name}.c"
            self.run(os.environ.get("CC", "cc"), "-O3", "-march=native", source, "-o", program)
        return program

    def crate(self, name: str, version: str) -> Path:
        """Installs a Rust peer, and returns the folder of its programs."""
        root = self.folder / "crates"
        self.run("cargo", "install", "--quiet", "--root", root, "--version", version, name)
        return root / "bin"

    def python_with(self, *requirements: str) -> Path:
        """Installs Python peers, and returns an interpreter that has them."""
        python = self.folder / "venv" / "bin" / "python"
        if not python.exists():
            self.run(sys.executable, "-m", "venv", self.folder / "venv")
        self.run(python, "-m", "pip", "install", "--quiet", *requirements)
        return python

    def rules(self, text: str) -> Path:
        """Saves rules as a user's file."""
        with tempfile.NamedTemporaryFile("w", suffix=".game", dir=self.folder, delete=False) as file:
            file.write(text)
        return Path(file.name)

    def run(self, *command: str | int | Path, repeats: int = 1, timeout: float | None = None, stdin: str = "") -> Run:
        """The quickest of `repeats` runs, in wall time. A run that passes `timeout` is stopped and says so."""
        words = [str(word) for word in command]
        return min((self._run_once(words, timeout, stdin) for _ in range(repeats)), key=lambda run: run.seconds)

    def _run_once(self, words: list[str], timeout: float | None, stdin: str) -> Run:
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
            source.write(stdin.encode())
            source.seek(0)
            start = time.perf_counter()
            try:
                process = subprocess.Popen(words, stdin=source, stdout=out, stderr=errors, cwd=self.folder)
            except OSError as error:
                raise BenchError(f"cannot start {words[0]}: {error}") from error
            timer = threading.Timer(timeout or 0, process.kill)
            if timeout is not None:
                timer.start()
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            timer.cancel()
            out.seek(0)
            errors.seek(0)
            timed_out = timeout is not None and seconds >= timeout
            if process.returncode != 0 and not timed_out:
                raise BenchError(f"{' '.join(words)} ended with {process.returncode}:\n{errors.read().decode()}")
            peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
            return Run(seconds, peak_bytes, out.read().decode(), timed_out)

    def summary(self, rules: str, *arguments: str | int, repeats: int = 3) -> Run:
        """Times `mexly table --summary` on rules given as a user's file."""
        command = (self.mexly, "table", self.rules(rules), *arguments, "--summary", "--json", "--no-theorems")
        return self.run(*command, repeats=repeats)

    def agree(self, work: str, ours: object, theirs: object) -> None:
        if ours != theirs:
            raise BenchError(f"{work}: mexly gives {ours}, but its rival gives {theirs}")

    def faster(self, work: str, ours: Run, theirs: Run, rival: str, target: float | None = None) -> None:
        """Reports how many times faster mexly is. A target of 0.5 allows twice the rival's time."""
        ratio = theirs.seconds / ours.seconds
        over = "over " if theirs.timed_out else ""
        times = f"{ratio:.1f}" if ratio >= 1 else f"{ratio:.2g}"
        figure = f"{ours.seconds:.3f} s, {rival} {over}{theirs.seconds:.3f} s: {over}{times}x"
        self.report(work, figure, None if target is None else f"{target:g}x", target is None or ratio >= target)

    def report(self, work: str, figure: str, target: str | None = None, met: bool = True) -> None:
        verdict = "" if target is None else f"target {target}: {'met' if met else 'MISSED'}"
        print(f"  {work:<52} {figure:<50} {verdict}".rstrip(), flush=True)
        if not met:
            self.missed.append(work)
