"""Prints the tables of docs/benchmarks.md. Linux only; needs git, jq, npm and GNU time.

Run from the repository's root: python -m benchmarks.run [SECTION...]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.checkpoints import checkpoints
from benchmarks.edits import edits
from benchmarks.repository import BIN, Repository
from benchmarks.timing import ROUNDS, Row, medians
from benchmarks.whole_turn import typical_turn

ROOT = Path(__file__).parents[1]


def guards(small: Repository, large: Repository) -> Iterator[Row]:
    rival = small.root.parent / "npm"
    install = ["npm", "install", "--silent", "--no-save", "--ignore-scripts", "--prefix", rival]
    subprocess.run([*map(str, install), "cc-safety-net@2.4.5"], check=True)
    script = rival / "node_modules/cc-safety-net/dist/bin/cc-safety-net.js"
    command = small.tool_call("Bash", command="git status && grep -rn TODO src | head -20")
    ordinary = {
        "a command that only reads": command,
        "an edit": small.tool_call("Edit", file_path="a.py", old_string="", new_string=""),
    }
    destructive = {
        "`git reset --hard`": small.tool_call("Bash", "ask", command="git reset --hard"),
        "`rm -rf` of 100 tracked files": small.tool_call("Bash", "ask", command="rm -rf src/part0"),
        "`rm -rf` of 5,000 tracked files": small.tool_call("Bash", "ask", command="rm -rf src"),
    }
    others = {
        "A shell and `jq` guard": replace(command, argv=["sh", f"{ROOT}/benchmarks/jq-guard.sh"]),
        "cc-safety-net 2.4.5": replace(
            command, argv=[shutil.which("node") or "node", str(script), "hook", "--coding-cli"]
        ),
    }
    times = medians({"floor": small.floor, **ordinary, **destructive, **others}, ROUNDS)
    floor = times["floor"]
    yield "The floor", floor, "", None
    for cases, limit in ((ordinary, 1.3), (destructive, 2.5)):
        for name, process in cases.items():
            note = f"{times[name] / floor:.2f} floors, {process.megabytes():.0f} MB"
            yield f"PreToolUse, {name}", times[name], note, limit * floor
    for name, process in others.items():
        note = f"{times[name] / floor:.2f} floors, {process.megabytes():.0f} MB"
        yield f"{name}, the command that only reads", times[name], note, None


def shim(small: Repository, large: Repository) -> Iterator[Row]:
    """With only pyenv's shim for `python3` on the PATH, and a HOME that has not met it yet."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    if not (pyenv / "shims" / "python3").exists():
        return
    env = {**small.env, "PATH": f"{pyenv}/shims:/usr/bin:/bin", "PYENV_ROOT": str(pyenv)}
    env["XDG_STATE_HOME"] = str(small.root.parent / "state-with-a-shim")
    hook = replace(small.tool_call("Bash", command="git status"), env=env)
    asking = ["python3", "-c", "import sys; print(sys.executable)"]
    behind = subprocess.check_output(asking, env=env, text=True).strip()
    floor = replace(small.floor, argv=[behind, *small.floor.argv[1:]])
    times = medians({"floor": floor, "hook": hook}, ROUNDS)
    note = f"{times['hook'] / times['floor']:.2f} floors of the Python behind it"
    yield "PreToolUse, under pyenv's shim", times["hook"], note, 1.5 * times["floor"]


def large_input(small: Repository, large: Repository) -> Iterator[Row]:
    line = "print(f'{total:>8} $HOME `rm -rf /`')  # it's \"text\"\n"

    def text(size: int) -> str:
        return line * (size // len(line))

    kinds = {
        "A 1 MB here-document": [
            small.tool_call("Bash", command=f"cat > a.py <<'END'\n{text(size)}END")
            for size in (100_000, 1_000_000)
        ],
        "A 10 MB Write": [
            small.tool_call("Write", file_path="a.py", content=text(size))
            for size in (1_000_000, 10_000_000)
        ],
    }
    for name, (tenth, whole) in kinds.items():
        times = medians({"tenth": tenth, "whole": whole}, ROUNDS // 4)
        note = f"{times['whole'] / times['tenth']:.1f} times the time of a tenth of it"
        yield name, times["whole"], note, min(1000, 10 * times["tenth"])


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
        yield name, times["init"], note, 1.5 * times["copier"]


def main() -> None:
    sections: list[Callable[..., Iterator[Row]]] = [
        guards,
        shim,
        edits,
        checkpoints,
        large_input,
        typical_turn,
        init,
    ]
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (Repository(Path(scratch), files) for files in (5_000, 50_000))
        small.install()
        large.install()
        print("| Work | Median | That is | Target | |\n|---|---:|---|---:|---|")
        for section in (one for one in sections if one.__name__ in sys.argv or not sys.argv[1:]):
            for name, took, note, target in section(small, large):
                verdict = (
                    f"{target:.1f} ms | {'met' if took <= target else 'missed'}" if target else "|"
                )
                print(f"| {name} | {took:.1f} ms | {note} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
