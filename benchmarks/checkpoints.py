"""What `checkpoint` costs, with all the default recipes on: time, and space."""

import shutil
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.calls import OTHER_FLOORS
from benchmarks.repository import Repository
from benchmarks.timing import ROUNDS, Process, Row, medians

CALLS = 1000


def checkpoints(small: Repository, large: Repository) -> Iterator[Row]:
    prompt = "Add a test for the discount"
    first = large.hook("UserPromptSubmit", prompt=prompt)
    first.before = partial(shutil.rmtree, large.state, ignore_errors=True)
    yield from _rows(large, {"The first checkpoint": first}, floors=5)
    before, after = large.call("Bash", command="npm test 2>&1 | tail -40")
    hooks = {
        "A prompt": large.hook("UserPromptSubmit", prompt=prompt),
        "Before `npm test`": before,
        "After `npm test`": after,
        "A stop with no change": large.hook("Stop", stop_hook_active=False),
    }
    yield from _rows(large, hooks, floors=OTHER_FLOORS)
    yield _growth(small)


def _rows(repository: Repository, hooks: dict[str, Process], floors: float) -> Iterator[Row]:
    times = medians({"floor": repository.floor, "git": repository.status, **hooks}, ROUNDS)
    for name in hooks:
        extra = (times[name] - times["git"]) / times["floor"]
        note = f"`git status`'s {times['git']:.0f} ms + {extra:.2f} floors"
        target = times["git"] + floors * times["floor"]
        yield Row(f"{name}, {repository.files:,} files", times[name], note, target)


def _growth(repository: Repository) -> Row:
    """Each call changes another of a hundred files of 3 kB."""
    shutil.rmtree(repository.state)
    took = []
    for number in range(CALLS):
        before, after = repository.call("Bash", command="npm test")
        before.milliseconds()
        repository.write(f"src/part1/module{100 + number % 100}.py", f"N = {number:5}\n" * 300)
        took.append(after.milliseconds())
    repository.run("git", "checkout", "src/part1")
    store = repository.state / "checkpoints"
    if len(list(store.glob("*/checkpoints/*"))) != CALLS:
        raise SystemExit("The hook did not take every checkpoint.")
    files = [status for status in map(Path.stat, store.rglob("*")) if status.st_nlink == 1]
    note = f"{CALLS:,} of them store {sum(status.st_size for status in files) / 1e6:.1f} MB"
    return Row("After a command that changed 3 kB", statistics.median(took), note)
