"""A recipe's probes.yml, and the scratch project and HOME that its steps are played in."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import Template

from hookgen import BUNDLE, documents, git
from hookgen.agents.agent import Json
from hookgen.agents.launcher import Launch
from hookgen.live.driver import TOOLS

# The rest of defaults.json holds the project's own commands and addresses.
_NEUTRAL_DEFAULTS = ("version", "recipes", "languages", "needs", "dispatch")
_HOOK_FOLDERS = {"recipes", "hooks", ".claude-plugin"}
_IDENTITY = "[user]\nname = hookgen\nemail = hookgen@example.invalid\n"


class Failed(Exception):
    """A probe's expectation did not hold. The text says which."""


class Skipped(Exception):
    """The recipe cannot be tried in this way. The text says why."""


@dataclass(frozen=True)
class ProbeStep:
    """docs/writing-a-recipe.md describes the fields of a step, and of the probes."""

    event: str = ""
    payload: Json = field(default_factory=dict)
    write: dict[str, str] = field(default_factory=dict)
    prompt: str = "go"
    turns: Sequence[str | Json] = ()
    allow: Sequence[str] = TOOLS
    verdict: Json | None = None
    expect: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Probes:
    recipe: str
    shows: str
    options: Json = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    passes: Sequence[ProbeStep] = ()
    acts: Sequence[ProbeStep] = ()
    live: Sequence[ProbeStep] = ()


def load(recipe: str, names: Mapping[str, str] | None = None) -> Probes | None:
    """Return a recipe's probes, with `names` in place of each `${name}`.

    Probes come only from this hookgen, never from the repository that it examines.
    """
    files = {file.parent.name: file for file in BUNDLE.glob("recipes/*/probes.yml")}
    if recipe not in files:
        return None
    escaped = {name: json.dumps(text)[1:-1] for name, text in (names or {}).items()}
    text = Template(json.dumps(documents.read_yaml(files[recipe]))).safe_substitute(escaped)
    fields = json.loads(text)
    for kind in ("passes", "acts", "live"):
        fields[kind] = [ProbeStep(**step) for step in fields.get(kind, ())]
    return Probes(recipe, **fields)


class Stage:
    """A project and a HOME in `top`, with a copy of the hooks in `folder`, and one recipe on."""

    def __init__(self, top: Path, folder: Path, python: str, recipe: str) -> None:
        self.top = top
        self.project = top / "project"
        self.home = top / "home"
        self.folder = self.project / ".claude" / "hookgen"
        state = self.home / ".local" / "state" / "hookgen"
        names = {"project": str(self.project), "state": str(state), "python": python}
        found = load(recipe, names)
        assert found, "only a recipe that has probes is staged"
        self.probes = found
        # A client from npm needs node. Windows starts nothing without SYSTEMROOT.
        programs = filter(None, map(shutil.which, ("git", "node")))
        folders = [*os.defpath.split(os.pathsep), *(str(Path(path).parent) for path in programs)]
        self.env = {
            "PATH": os.pathsep.join(dict.fromkeys(folders)),
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "HOOKGEN_PYTHON": python,
            **{name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ},
        }
        self.home.mkdir()
        (self.home / ".gitconfig").write_text(_IDENTITY, encoding="utf-8")
        ignored = ".claude/\n.codex/\n.gemini/\n"
        self.write({"README": "A scratch project.\n", ".gitignore": ignored, **found.files})
        git.commit_everything(self.project, "Start the probe", {})
        self._install(folder)

    def _install(self, folder: Path) -> None:
        # A plugin can be a whole repository, with tests, docs and dependencies.
        unused = {path.name for path in folder.iterdir() if path.is_dir()} - _HOOK_FOLDERS
        ignored = {str(folder): unused}
        shutil.copytree(folder, self.folder, ignore=lambda at, _: ignored.get(at, ()))
        defaults = documents.read_json(folder / "defaults.json")
        neutral = {key: defaults[key] for key in _NEUTRAL_DEFAULTS if key in defaults}
        others = [name for name in defaults.get("recipes", []) if name != self.probes.recipe]
        config = {"disable": others, self.probes.recipe: self.probes.options}
        # The copy may be read-only.
        (self.folder / "defaults.json").unlink(missing_ok=True)
        self.write({".claude/hookgen/defaults.json": json.dumps(neutral)})
        self.write({".claude/hookgen.local.json": json.dumps(config)})

    def command(self, launch: Launch, spelled: str) -> str:
        """Return a handler's line with no own recipes, and this copy in place of `spelled`."""
        folder = self.folder.as_posix() if launch.folder == spelled else launch.folder
        return str(replace(launch, folder=folder, own=()).fields()["command"])

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            path = self.project / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="")

    def verify(self, expect: Json, heard: dict[str, str]) -> None:
        """Raise Failed unless the files, and the texts in `heard`, are as a step expects."""
        for who, text in heard.items():
            if who in expect and expect[who] not in text:
                raise Failed(f'"{expect[who]}" is missing from what the {who} got')
            if (unwanted := expect.get(f"{who}_lacks")) and unwanted in text:
                raise Failed(f'"{unwanted}" reached the {who}')
        for pattern, wanted in expect.get("files", {}).items():
            relative = (self.project / pattern).relative_to(self.top).as_posix()
            texts = [path.read_bytes() for path in self.top.glob(relative)]
            name = Path(pattern).name
            if wanted is None and texts:
                raise Failed(f"{name} was written")
            if wanted is not None and not any(wanted.encode() in text for text in texts):
                raise Failed(f"{name} was not written as expected" if texts else f"no {name}")
