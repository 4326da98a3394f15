"""The scratch project and HOME in which a recipe's probes run."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

from hookgen import documents, git
from hookgen.agents.launcher import Launch
from hookgen.live import probes

# The rest of defaults.json holds the project's own commands and addresses.
_NEUTRAL_DEFAULTS = ("version", "recipes", "languages", "needs", "dispatch")
_HOOK_FOLDERS = {"recipes", "hooks", ".claude-plugin"}
_IDENTITY = "[user]\nname = hookgen\nemail = hookgen@example.invalid\n"


class Failed(Exception):
    """A probe's expectation did not hold. The text says which."""


class Skipped(Exception):
    """The recipe cannot be tried in this way. The text says why."""


class ScratchProject:
    """A project and a HOME in `top`, with a copy of the hooks in `folder` and only `recipe` on."""

    def __init__(self, top: Path, folder: Path, python: str, recipe: str) -> None:
        self.top = top
        self.root = top / "project"
        self.home = top / "home"
        self.folder = self.root / ".claude" / "hookgen"
        state = self.home / ".local" / "state" / "hookgen"
        names = {"project": str(self.root), "state": str(state), "python": python}
        found = probes.load(recipe, names)
        assert found, "only a recipe that has probes is tried"
        self.probes = found
        # A client from npm needs node.
        programs = filter(None, map(shutil.which, ("git", "node")))
        folders = [*os.defpath.split(os.pathsep), *(str(Path(path).parent) for path in programs)]
        self.env = {
            "PATH": os.pathsep.join(dict.fromkeys(folders)),
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "HOOKGEN_PYTHON": python,
            # Windows starts no program without this.
            "SYSTEMROOT": os.environ.get("SYSTEMROOT", ""),
        }
        self.home.mkdir()
        (self.home / ".gitconfig").write_text(_IDENTITY, encoding="utf-8")
        ignored = ".claude/\n.codex/\n.gemini/\n"
        self.write({"README": "A scratch project.\n", ".gitignore": ignored, **found.files})
        git.commit_everything(self.root, "Start the probe", {})
        self._install(folder)

    def _install(self, folder: Path) -> None:
        # A plugin can be a whole repository, with tests, docs and dependencies.
        unused = {path.name for path in folder.iterdir() if path.is_dir()} - _HOOK_FOLDERS
        # defaults.json is written afresh, and a copy of it could be read-only.
        ignored = {str(folder): {*unused, "defaults.json"}}
        shutil.copytree(folder, self.folder, ignore=lambda at, _: ignored.get(at, ()))
        defaults = documents.read_json(folder / "defaults.json")
        neutral = {key: defaults[key] for key in _NEUTRAL_DEFAULTS if key in defaults}
        others = [name for name in defaults.get("recipes", []) if name != self.probes.recipe]
        config = {"disable": others, self.probes.recipe: self.probes.options}
        self.write({".claude/hookgen/defaults.json": json.dumps(neutral)})
        self.write({".claude/hookgen.local.json": json.dumps(config)})

    def command(self, launch: Launch, spelled: str) -> str:
        """Return a handler's line with no own recipes, and this copy in place of `spelled`."""
        folder = self.folder.as_posix() if launch.folder == spelled else launch.folder
        return str(replace(launch, folder=folder, own=()).fields()["command"])

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="")

    def require_files(self, expected: dict[str, str | None]) -> None:
        """Raise Failed unless each glob matches a file with that text or, for None, no file."""
        for pattern, wanted in expected.items():
            relative = (self.root / pattern).relative_to(self.top).as_posix()
            texts = [path.read_bytes() for path in self.top.glob(relative)]
            name = Path(pattern).name
            if wanted is None and texts:
                raise Failed(f"{name} was written")
            if wanted is not None and not any(wanted.encode() in text for text in texts):
                raise Failed(f"{name} was not written as expected" if texts else f"no {name}")
