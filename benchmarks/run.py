"""Prints the benchmark's table, and exits with 1 if a target is missed.

Linux only; needs git, jq and npm. Run from the repository's root:
python -m benchmarks.run [SECTION...]
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.calls import calls, cold, large_input, masking, shim
from benchmarks.checkpoints import checkpoints
from benchmarks.edits import edits
from benchmarks.repository import BIN, Repository
from benchmarks.timing import Row, medians, report
from benchmarks.whole_turn import typical_turn

ROOT = Path(__file__).parents[1]


def init(*repositories: Repository) -> Iterator[Row]:
    for repository in repositories:
        repository.run(BIN / "hookgen", "uninstall", "--yes")
        repository.commit()
        processes = {
            "copier": repository.process(BIN / "copier", "copy", "--defaults", ROOT, "."),
            "init": repository.process(BIN / "hookgen", "init", "--yes"),
        }
        for process in processes.values():
            process.before = repository.process("git", "clean", "-fdxq").milliseconds
        times = medians(processes, 5)
        note = f"{times['init'] / times['copier']:.2f} times `copier copy`"
        name = f"`hookgen init --yes`, {repository.files:,} files"
        yield Row(name, times["init"], note, 1.5 * times["copier"])


def main() -> int:
    sections: list[Callable[[Repository, Repository], Iterator[Row]]] = [
        calls,
        masking,
        cold,
        shim,
        edits,
        checkpoints,
        large_input,
        typical_turn,
        init,
    ]
    by_name = {section.__name__: section for section in sections}
    if unknown := set(sys.argv[1:]) - by_name.keys():
        print(f"No section {min(unknown)}. Choose from: {', '.join(by_name)}", file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (Repository(Path(scratch), files) for files in (5_000, 50_000))
        small.install()
        large.install()
        names = sys.argv[1:] or by_name
        return report(row for name in names for row in by_name[name](small, large))


if __name__ == "__main__":
    sys.exit(main())
