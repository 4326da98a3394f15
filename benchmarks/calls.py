"""What the hooks cost before and after one tool call, beside two other guards."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.repository import Repository
from benchmarks.timing import ROUNDS, Process, Row, medians

READING = "git status && grep -rn TODO src | head -20"
READING_FLOORS = 1.6
OTHER_FLOORS = 2.5
RIVAL = "cc-safety-net 2.4.5"


def calls(small: Repository, large: Repository) -> Iterator[Row]:
    edit = {"file_path": "README.md", "old_string": "", "new_string": ""}
    cases = {
        "a command that only reads": small.call("Bash", command=READING),
        "`npm test`": small.call("Bash", command="npm test 2>&1 | tail -40"),
        "an edit": small.call("Edit", "", "", **edit),
        "`git reset --hard`": small.call("Bash", "ask", command="git reset --hard"),
        "`rm -rf` of 5,000 files": small.call("Bash", "ask", command="rm -rf src"),
    }
    hooks = {}
    for name, (before, after) in cases.items():
        hooks.update({f"Before {name}": before, f"After {name}": after})
    reading = hooks["Before a command that only reads"]
    rivals = _rivals(small, reading)
    times = medians({"floor": small.floor, "git": small.status, **hooks, **rivals}, ROUNDS)
    floor, git = times["floor"], times["git"]
    yield Row("The floor", floor)
    yield Row("`git status`", git)
    for name in hooks:
        if name.endswith("only reads"):
            note, target = f"{times[name] / floor:.2f} floors", READING_FLOORS * floor
        else:
            note = f"`git status` + {(times[name] - git) / floor:.2f} floors"
            target = git + OTHER_FLOORS * floor
        yield Row(name, times[name], note, min(target, times[RIVAL]))
    for name in rivals:
        yield Row(name, times[name], f"{times[name] / floor:.2f} floors")


def _rivals(repository: Repository, hook: Process) -> dict[str, Process]:
    """The other guards get the payload of `hook`."""
    folder = repository.root.parent / "npm"
    install = ["npm", "install", "--silent", "--no-save", "--ignore-scripts", "--prefix"]
    subprocess.run([*install, str(folder), RIVAL.replace(" ", "@")], check=True)
    script = folder / "node_modules/cc-safety-net/dist/bin/cc-safety-net.js"
    node = [shutil.which("node") or "node", str(script), "hook", "--coding-cli"]
    jq = ["sh", str(Path(__file__).with_name("jq-guard.sh"))]
    return {"A shell and `jq` guard": replace(hook, argv=jq), RIVAL: replace(hook, argv=node)}


def masking(small: Repository, large: Repository) -> Iterator[Row]:
    """The hook after a command with 30 kB of output and a secret, less the same with `mask` off."""
    line = "src/part0/module7.py:12:    # TODO: pass the key of the account, not its name\n"
    output = line * (30_000 // len(line)) + "API_KEY=0bb7c1e5f3a94d26b8e1\n"
    personal = partial(small.write, ".claude/hookgen.local.json")
    hook = small.call("Bash", output=output, command=READING)[1]
    processes = {
        "floor": small.floor,
        "on": replace(hook, before=partial(personal, '{"disable": ["lint"]}'), expect="API_KEY"),
        "off": replace(hook, before=partial(personal, '{"disable": ["mask"]}')),
    }
    times = medians(processes, ROUNDS)
    (small.root / ".claude/hookgen.local.json").unlink()
    added = times["on"] - times["off"]
    yield Row("Masking 30 kB", added, f"{added / times['floor']:.2f} floors", times["floor"])


def cold(small: Repository, large: Repository) -> Iterator[Row]:
    """The first hook after an install or an update compiles what it needs of the bundle."""

    def clear() -> None:
        shutil.rmtree(Path(small.env["HOME"], ".cache", "hookgen"), ignore_errors=True)
        shutil.rmtree(small.root / ".claude/hookgen/recipes/__pycache__", ignore_errors=True)

    hook = replace(small.call("Bash", command=READING)[0], before=clear)
    times = medians({"floor": small.floor, "hook": hook}, ROUNDS // 4)
    note = f"{times['hook'] / times['floor']:.2f} floors"
    yield Row("Before a command that only reads, cold cache", times["hook"], note)


def shim(small: Repository, large: Repository) -> Iterator[Row]:
    """With only pyenv's shim for `python3` on the PATH, and a HOME that has not met it yet."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    if not (pyenv / "shims" / "python3").exists():
        return
    env = {**small.env, "PATH": f"{pyenv}/shims:/usr/bin:/bin", "PYENV_ROOT": str(pyenv)}
    env["XDG_STATE_HOME"] = str(small.root.parent / "state-with-a-shim")
    hook = replace(small.call("Bash", command="git status")[0], env=env)
    asking = ["python3", "-c", "import sys; print(sys.executable)"]
    behind = subprocess.check_output(asking, env=env, text=True).strip()
    floor = replace(small.floor, argv=[behind, *small.floor.argv[1:]])
    times = medians({"floor": floor, "hook": hook}, ROUNDS)
    note = f"{times['hook'] / times['floor']:.2f} floors of the Python behind it"
    yield Row("The same, warm, under pyenv's shim", times["hook"], note, 2 * times["floor"])


def large_input(small: Repository, large: Repository) -> Iterator[Row]:
    line = "print(f'{total:>8} $HOME `rm -rf /`')  # it's \"text\"\n"

    def text(size: int) -> str:
        return line * (size // len(line))

    kinds = {
        "A 1 MB here-document": [
            small.call("Bash", command=f"cat > a.py <<'END'\n{text(size)}END")[0]
            for size in (100_000, 1_000_000)
        ],
        "A 10 MB Write": [
            small.call("Write", file_path="a.py", content=text(size))[0]
            for size in (1_000_000, 10_000_000)
        ],
    }
    for name, (tenth, whole) in kinds.items():
        times = medians({"tenth": tenth, "whole": whole}, ROUNDS // 4)
        note = f"{times['whole'] / times['tenth']:.1f} times the time of a tenth of it"
        yield Row(name, times["whole"], note, min(1000, 10 * times["tenth"]))
