"""Times whole processes, interleaved, so that a slow moment of the machine hits them all alike."""

import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 60
# The work, its milliseconds, what that means, and the target.
Row = tuple[str, float, str, float | None]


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

    def megabytes(self) -> float:
        """Peak resident memory, from GNU time."""
        argv = ["/usr/bin/time", "--format=%M", *self.argv]
        done = subprocess.run(
            argv, input=self.stdin(), cwd=self.cwd, env=self.env, capture_output=True, check=True
        )
        return int(done.stderr.split()[-1]) / 1024


def medians(processes: dict[str, Process], rounds: int) -> dict[str, float]:
    """The first round only warms the caches."""
    samples = [{name: p.milliseconds() for name, p in processes.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(row[name] for row in samples[1:]) for name in processes}
