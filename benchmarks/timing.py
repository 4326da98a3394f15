"""Times whole processes, interleaved, so that a slow moment of the machine hits them all alike."""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 60


@dataclass
class Row:
    """`took` and `target` are milliseconds. `note` says what the time means."""

    work: str
    took: float
    note: str = ""
    target: float | None = None


@dataclass
class Process:
    """`expect` is text that it must print, so that a broken hook cannot pass for a fast one.

    An empty `expect` means that it must print nothing; None, that anything goes.
    """

    argv: list[str]
    cwd: Path
    env: dict[str, str]
    stdin: Callable[[], bytes] = bytes
    before: Callable[[], object] = lambda: None
    expect: str | None = None

    def milliseconds(self) -> float:
        self.before()
        stdin = self.stdin()
        start = time.perf_counter()
        done = subprocess.run(
            self.argv, input=stdin, cwd=self.cwd, env=self.env, capture_output=True, check=True
        )
        elapsed = time.perf_counter() - start
        output = done.stdout.decode()
        if self.expect is not None and (self.expect not in output or (output and not self.expect)):
            raise SystemExit(f"{self.argv[-1]} printed {output[:300]!r}, not {self.expect!r}")
        return elapsed * 1000


def medians(processes: dict[str, Process], rounds: int) -> dict[str, float]:
    """The first round only warms the caches."""
    samples = [{name: p.milliseconds() for name, p in processes.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(row[name] for row in samples[1:]) for name in processes}


def report(rows: Iterable[Row]) -> int:
    """Print the rows as a Markdown table. Returns the exit status: 1 if a target is missed."""
    status = 0
    print("| Work | Median | That is | Target |\n|---|---:|---|---|")
    for row in rows:
        verdict = ""
        if row.target is not None:
            verdict = f"{row.target:.0f} ms, {'met' if row.took <= row.target else 'missed'}"
            if row.took > row.target:
                status = 1
        print(f"| {row.work} | {row.took:.1f} ms | {row.note} | {verdict} |", flush=True)
    return status
