"""What the hook after an edit costs, beyond the time of the formatter and the linter."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.repository import Repository
from benchmarks.timing import ROUNDS, Row, medians

_FILE = "src/part0/module1.py"


def edits(small: Repository, large: Repository) -> Iterator[Row]:
    """`format` runs ruff on the text from before the edit too, to see whether that was clean."""
    before, after = small.call("Write", file_path=str(small.root / _FILE), content="x=[1,2 ]\n")

    def edit() -> None:
        small.write(_FILE, "x = 1\n")
        before.milliseconds()
        small.write(_FILE, "x=[1,2 ]\n")

    processes = {
        "floor": small.floor,
        "format": small.process("ruff", "format", "--no-cache", "--check", _FILE),
        "lint": small.process("ruff", "check", "--no-cache", _FILE),
        "hook": replace(after, before=edit),
    }
    times = medians(processes, ROUNDS)
    if (small.root / _FILE).read_text() != "x = [1, 2]\n":
        raise SystemExit("The hook did not format the file.")
    small.run("git", "checkout", "--", _FILE)
    tools = 2 * times["format"] + times["lint"]
    note = f"ruff's {tools:.0f} ms + {(times['hook'] - tools) / times['floor']:.2f} floors"
    target = tools + 4 * times["floor"]
    yield Row("After an edit that is formatted and linted", times["hook"], note, target)
