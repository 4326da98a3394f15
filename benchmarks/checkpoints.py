"""What `checkpoint` costs, with all the default recipes on: time, and space."""

import shutil
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.repository import Repository
from benchmarks.timing import ROUNDS, Process, Row, medians

CHECKPOINTS = 1000


def checkpoints(small: Repository, large: Repository) -> Iterator[Row]:
    for repository in (small, large):
        size = f"{repository.files:,}"
        first = repository.hook("UserPromptSubmit", prompt="Add a test for the discount")
        first.before = partial(shutil.rmtree, _state(repository), ignore_errors=True)
        yield from _rows(repository, {f"The first checkpoint, {size} files": first}, floors=5)
        hooks = {
            "A prompt": repository.hook("UserPromptSubmit", prompt="Add a test for the discount"),
            "Another command": repository.tool_call("Bash", command="npm test 2>&1 | tail -40"),
            "An MCP call": repository.tool_call("mcp__docs__search", query="discount"),
            "A stop": repository.hook("Stop", stop_hook_active=False),
        }
        named = {f"{name}, nothing new, {size} files": hook for name, hook in hooks.items()}
        yield from _rows(repository, named, floors=2)
    yield _growth(small)


def _rows(repository: Repository, hooks: dict[str, Process], floors: int) -> Iterator[Row]:
    status = repository.process("git", "status")
    times = medians({"floor": repository.floor, "git": status, **hooks}, ROUNDS)
    for name in hooks:
        extra = (times[name] - times["git"]) / times["floor"]
        note = f"`git status`'s {times['git']:.0f} ms + {extra:.2f} floors"
        yield name, times[name], note, times["git"] + floors * times["floor"]


def _growth(repository: Repository) -> Row:
    """Each checkpoint follows a change to another of a hundred files of 3 kB."""
    shutil.rmtree(_state(repository))
    hook, took = repository.tool_call("Bash", command="npm test"), []
    for number in range(CHECKPOINTS):
        repository.write(f"src/part1/module{100 + number % 100}.py", f"N = {number:5}\n" * 300)
        took.append(hook.milliseconds())
    repository.run("git", "checkout", "src/part1")
    store = _state(repository) / "checkpoints"
    if len(list(store.glob("*/checkpoints/*"))) != CHECKPOINTS:
        raise SystemExit("The hook did not take every checkpoint.")
    files = [status for status in map(Path.stat, store.rglob("*")) if status.st_nlink == 1]
    size, blocks = sum(one.st_size for one in files), sum(one.st_blocks for one in files)
    note = f"{CHECKPOINTS:,} of them store {size / 1e6:.1f} MB, {blocks * 512 / 1e6:.1f} MB on disk"
    return "A command after a change to one 3 kB file", statistics.median(took), note, None


def _state(repository: Repository) -> Path:
    return Path(repository.env["HOME"], ".local", "state", "hookgen")
