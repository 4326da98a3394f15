"""What `lint` adds to an edit, beyond the linter's own time."""

from collections.abc import Iterator
from functools import partial

from benchmarks.repository import Repository
from benchmarks.timing import Row, medians

ROUNDS = 60
TEXTS = {"no finding": "NUMBER = {}\n", "an old finding": "NUMBER = {}\nprint(undefined)\n"}


def linting(small: Repository, large: Repository) -> Iterator[Row]:
    """Compares the same edit, formatted each time, in a linted file and in an excluded one."""
    personal = ".claude/hookgen.local.json"
    small.write(personal, '{"lint": {"exclude": ["module2.py"]}}')
    names = {"with": "src/part0/module1.py", "without": "src/part0/module2.py"}
    for case, text in TEXTS.items():
        ruff = small.process("ruff", "check", "--no-cache", "--exit-zero", "-q", names["with"])
        processes = {"floor": small.floor, "ruff": ruff}
        for key, name in names.items():
            processes[key] = small.hook(
                "PostToolUse",
                tool_name="Write",
                tool_input={"file_path": str(small.root / name)},
                tool_response={"originalFile": text.format(1)},
            )
            processes[key].before = partial(small.write, name, text.format(2))
        times = medians(processes, ROUNDS)
        added = times["with"] - times["without"]
        floors = (added - times["ruff"]) / times["floor"]
        note = f"ruff's {times['ruff']:.0f} ms + {floors:.2f} floors"
        yield f"`lint`'s part of an edit, {case}", added, note, times["ruff"] + times["floor"] / 2
    small.run("git", "checkout", "--", *names.values())
    (small.root / personal).unlink()
