"""hookgen's whole share of a typical turn: a prompt, twenty calls of mixed kinds, and a stop."""

import statistics
from collections.abc import Iterator
from functools import partial
from itertools import count

from benchmarks.repository import Repository
from benchmarks.timing import Process, Row

ROUNDS = 15
_READING = ["git status", "git diff", "grep -rn NUMBER src/part1", "ls src", "cat pyproject.toml"]
_RUNNING = ["python -m pytest -q 2>&1 | tail", "mkdir -p out && python build.py", "git add -A"]


def typical_turn(small: Repository, large: Repository) -> Iterator[Row]:
    hooks = _hooks(small)
    rounds = [
        (sum(hook.milliseconds() for hook in hooks), small.floor.milliseconds())
        for _ in range(ROUNDS + 1)
    ]
    took, floor = (statistics.median(column) for column in zip(*rounds[1:], strict=True))
    note = f"{len(hooks)} hooks, {took / floor / len(hooks):.2f} floors each"
    yield Row("A typical turn", took, note)


def _hooks(repository: Repository) -> list[Process]:
    """Eight reads, five commands that only read, four edits and three other commands."""
    files = [f"src/part1/module{number}.py" for number in range(100, 108)]
    numbers = count()

    def edit(name: str) -> None:
        repository.write(name, f"NUMBER  =  {next(numbers)}\n")

    hooks = [repository.hook("UserPromptSubmit", prompt="go")]
    for name in files:
        hooks += repository.call("Read", file_path=name)
    for line in _READING:
        hooks += repository.call("Bash", command=line)
    for name in files[:4]:
        before, after = repository.call("Edit", file_path=name, old_string="N", new_string="N")
        after.before = partial(edit, name)
        hooks += [before, after]
    for line in _RUNNING:
        hooks += repository.call("Bash", command=line)
    return [*hooks, repository.hook("Stop", stop_hook_active=False)]
