"""What `format` and `lint` add to an edit, beyond their tools' own time."""

from collections.abc import Iterator
from functools import partial

from benchmarks.repository import Repository
from benchmarks.timing import ROUNDS, Process, Row, medians

_LINTED, _EXCLUDED = "src/part0/module1.py", "src/part0/module2.py"
_TEXTS = {"no finding": "NUMBER = {}\n", "an old finding": "NUMBER = {}\nprint(undefined)\n"}


def edits(small: Repository, large: Repository) -> Iterator[Row]:
    personal = ".claude/hookgen.local.json"
    small.write(personal, f'{{"lint": {{"exclude": ["{_EXCLUDED}"]}}}}')
    yield _formatting(small)
    for case, text in _TEXTS.items():
        yield _linting(small, case, text)
    small.run("git", "checkout", "--", _LINTED, _EXCLUDED)
    (small.root / personal).unlink()


def _formatting(repository: Repository) -> Row:
    hook = _write(repository, _EXCLUDED, "", "x=[1,2 ]\n")
    ruff = repository.process("ruff", "format", "--no-cache", _EXCLUDED, before=hook.before)
    times = medians({"floor": repository.floor, "ruff": ruff, "hook": hook}, ROUNDS)
    if (repository.root / _EXCLUDED).read_text() != "x = [1, 2]\n":
        raise SystemExit("The hook did not format the file.")
    floors = (times["hook"] - times["ruff"]) / times["floor"]
    note = f"ruff's {times['ruff']:.0f} ms + {floors:.2f} floors"
    return "`format`", times["hook"], note, times["ruff"] + 2 * times["floor"]


def _linting(repository: Repository, case: str, text: str) -> Row:
    """The same edit in a linted file, less that in an excluded one."""
    processes = {
        "floor": repository.floor,
        "with": _write(repository, _LINTED, text.format(1), text.format(2)),
        "without": _write(repository, _EXCLUDED, text.format(1), text.format(2)),
        "ruff": repository.process("ruff", "check", "--no-cache", "--exit-zero", "-q", _LINTED),
    }
    times = medians(processes, ROUNDS)
    added = times["with"] - times["without"]
    floors = (added - times["ruff"]) / times["floor"]
    note = f"ruff's {times['ruff']:.0f} ms {'-' if floors < 0 else '+'} {abs(floors):.2f} floors"
    return f"`lint`'s part of an edit, {case}", added, note, times["ruff"] + times["floor"] / 2


def _write(repository: Repository, name: str, old: str, new: str) -> Process:
    hook = repository.hook(
        "PostToolUse",
        tool_name="Write",
        tool_input={"file_path": str(repository.root / name)},
        tool_response={"originalFile": old},
    )
    hook.before = partial(repository.write, name, new)
    return hook
