"""A scratch project and HOME that hold a copy of an installation, with one recipe switched on."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hookgen import documents
from hookgen.agents.agent import Json
from hookgen.agents.launcher import Launch
from hookgen.live.probes import Failed, Probes, filled

# The rest of defaults.json holds the project's own commands and addresses.
_NEUTRAL_DEFAULTS = ("version", "recipes", "languages", "needs", "dispatch")
_HOOK_FOLDERS = ("recipes", "hooks", ".claude-plugin")
_IDENTITY = "[user]\nname = hookgen\nemail = hookgen@example.invalid\n"


@dataclass(frozen=True)
class Stage:
    top: Path
    python: str

    @property
    def project(self) -> Path:
        return self.top / "project"

    @property
    def home(self) -> Path:
        return self.top / "home"

    @property
    def folder(self) -> Path:
        return self.project / ".claude" / "hookgen"

    @property
    def names(self) -> dict[str, str]:
        """What `${name}` stands for in a probe."""
        state = self.home / ".local" / "state" / "hookgen"
        return {"project": str(self.project), "state": str(state), "python": self.python}

    @property
    def env(self) -> dict[str, str]:
        # A client from npm needs node. Windows starts nothing without SYSTEMROOT.
        programs = filter(None, map(shutil.which, ("git", "node")))
        folders = [*os.defpath.split(os.pathsep), *(str(Path(one).parent) for one in programs)]
        return {
            "PATH": os.pathsep.join(dict.fromkeys(folders)),
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "HOOKGEN_PYTHON": self.python,
            **{name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ},
        }

    def staged(self, launch: Launch, spelled: str) -> Launch:
        """The handler, pointed at the copy if it named `spelled`. Own recipes are left out."""
        folder = self.folder.as_posix() if launch.folder == spelled else launch.folder
        exec_form = launch.exec_form and (self.python, *launch.exec_form[1:])
        return replace(launch, folder=folder, own=(), exec_form=exec_form)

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


@contextmanager
def built(folder: Path, python: str, probes: Probes) -> Iterator[Stage]:
    with TemporaryDirectory(prefix="hookgen-", ignore_cleanup_errors=True) as top:
        stage = Stage(Path(top).resolve(), python)
        stage.home.mkdir()
        (stage.home / ".gitconfig").write_text(_IDENTITY, encoding="utf-8")
        stage.write(
            {"README": "A scratch project.\n", ".gitignore": ".claude/\n.codex/\n.gemini/\n"}
        )
        stage.write(filled(probes.files, stage.names))
        _commit(stage)
        _install(stage, folder, probes)
        yield stage


def _commit(stage: Stage) -> None:
    for arguments in (["init", "--template="], ["add", "-A"], ["commit", "-m", "Start the probe"]):
        subprocess.run(
            ["git", *arguments], cwd=stage.project, env=stage.env, capture_output=True, check=True
        )


def _install(stage: Stage, folder: Path, probes: Probes) -> None:
    # A plugin can be a whole repository, with tests, docs and dependencies.
    unused = {one.name for one in folder.iterdir() if one.is_dir()}.difference(_HOOK_FOLDERS)
    shutil.copytree(folder, stage.folder, ignore=lambda at, _: unused if Path(at) == folder else ())
    defaults = documents.read_json(folder / "defaults.json")
    neutral = {key: defaults[key] for key in _NEUTRAL_DEFAULTS if key in defaults}
    others = [name for name in defaults.get("recipes", []) if name != probes.recipe]
    config = {"disable": others, probes.recipe: filled(probes.options, stage.names)}
    # The copy may be read-only.
    (stage.folder / "defaults.json").unlink(missing_ok=True)
    stage.write(
        {
            ".claude/hookgen/defaults.json": json.dumps(neutral),
            ".claude/hookgen.local.json": json.dumps(config),
        }
    )
