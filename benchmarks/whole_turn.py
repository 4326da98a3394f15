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
    yield "A typical turn", took, note, None


def _hooks(repository: Repository) -> list[Process]:
    """Eight reads, five commands that only read, four edits and three other commands."""
    files = [f"src/part1/module{number}.py" for number in range(100, 108)]
    numbers = count()

    def edit(name: str) -> None:
        repository.write(name, f"NUMBER  =  {next(numbers)}\n")

    hooks = [repository.hook("UserPromptSubmit", prompt="go")]
    hooks += [repository.tool_call("Read", file_path=name) for name in files]
    hooks += [repository.tool_call("Bash", command=line) for line in _READING]
    for name in files[:4]:
        change = {"file_path": name, "old_string": "NUMBER", "new_string": "NUMBER"}
        after = repository.hook("PostToolUse", tool_name="Edit", tool_input=change)
        after.before = partial(edit, name)
        hooks += [repository.tool_call("Edit", "", **change), after]
    hooks += [repository.tool_call("Bash", command=line) for line in _RUNNING]
    return [*hooks, repository.hook("Stop", stop_hook_active=False)]
