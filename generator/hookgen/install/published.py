"""A plugin that a marketplace publishes: what it holds, and the settings that enable it."""

import json
import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from hookgen import BUNDLE, documents, git, schemas
from hookgen.agents import launcher, settings
from hookgen.agents.agent import group
from hookgen.bundle import address, shapes
from hookgen.bundle.catalogue import Answers, Catalogue, known
from hookgen.bundle.template import scratch_folder
from hookgen.errors import HookgenError
from hookgen.install.marketplace import MANIFEST

_GITHUB = r"[A-Za-z0-9][\w-]*/[\w.-]+"
# The client's own records do not say whether it will load a plugin, so this watches for the
# conversation's id in hookgen's log. The plugin's hook starts at the same moment as this one.
_UNLESS_PLUGIN_RUNS = (
    """id=$(sed -n 's/.*"session_id": *"\\([^"]*\\)".*/\\1/p'); tries=0; """
    """while [ $((tries += 1)) -le 40 ]; do """
    """grep -qsF -e "$id" "${XDG_STATE_HOME:-$HOME/.local/state}/hookgen/log.jsonl" && exit; """
    """sleep 0.1; done; """
)


@dataclass(frozen=True)
class Published:
    """The answer `marketplace`. `name` is the marketplace's."""

    name: str
    plugin: str
    source: dict[str, str]
    recipes: list[str]
    # The plugin's answers, where they are not the usual ones.
    answers: Answers
    # What the settings held before: our `keys`, and an `empty` skeleton or a `file` with no keys.
    before: Answers = field(default_factory=dict)

    @property
    def id(self) -> str:
        return f"{self.plugin}@{self.name}"

    @property
    def address(self) -> str:
        """As `claude plugin marketplace add` takes it, in the project's top folder."""
        return self.source.get("repo") or self.source.get("url") or self.source.get("path", "")

    @property
    def install_command(self) -> str:
        install = f"claude plugin install {self.id} --scope project"
        return f"claude plugin marketplace add {shlex.quote(self.address)} && {install}"

    @property
    def entries(self) -> dict[tuple[str, str], object]:
        """The settings that offer the plugin to everyone who opens the project."""
        return {
            ("extraKnownMarketplaces", self.name): {"source": self.source},
            ("enabledPlugins", self.id): True,
        }

    def found_in(self, text: str | None) -> Answers:
        """Return `before` for settings that do not enable the plugin yet."""
        editor = settings.Editor(text, {})
        if not editor.get(()):
            return {} if text is None else {"file": text}
        places = [*((section,) for section, _ in self.entries), *self.entries]
        keys = [place[-1] for place in places if editor.get(place) is not None]
        empty = settings.skeleton(text)
        return {"keys": keys, "empty": empty} if empty else {"keys": keys}

    def enabled_in(self, text: str | None, indent: str) -> str | None:
        editor = settings.Editor(text, {}, indent)
        for (section, key), wanted in self.entries.items():
            if not isinstance(editor.get(()).get(section, {}), dict):
                problem = f"In the settings, {section} must be an object."
                raise HookgenError(f"{problem} Nothing was written.")
            if editor.get((section, key)) is None:
                editor.create((section, key), wanted)
            elif wanted is True:
                editor.document.replace((section, key), wanted)
            elif editor.get((section, key, "source")) != self.source:
                raise HookgenError(
                    f"The settings have a marketplace named {key} from another source. "
                    f"Name that source, or remove it from {section}. Nothing was written."
                )
        message = f"hookgen: this project's hooks are off. To install them: {self.install_command}"
        answer = shlex.quote(json.dumps({"systemMessage": message}))
        notice = {
            "type": "command",
            "command": f"{_UNLESS_PLUGIN_RUNS}printf %s {answer}",
            "timeout": 15,
            "statusMessage": f"{launcher.STATUS_MARK}looking for the plugin",
        }
        editor.put_hooks({"SessionStart": [group("startup", notice)]})
        editor.deny_writes(settings.SHARED_PATHS[1:])
        return editor.result()

    def disabled_in(self, text: str | None) -> str | None:
        kept = self.before.get("keys", ())
        skeleton = {f"/{key}": "" for key in kept} | self.before.get("empty", {})
        if "file" in self.before:
            skeleton["file"] = self.before["file"]
        editor = settings.Editor(text, skeleton)
        editor.put_hooks({})
        editor.deny_writes(())
        for section, key in self.entries:
            if editor.get((section, key)) is not None and key not in kept:
                editor.remove((section, key))
        return editor.result()


def look_up(typed: str, plugin: str, project: Path) -> tuple[Published, str]:
    """Return the plugin, and a note if it could not be read. Nothing in it is run."""
    source = _source(typed, project)
    shown = typed if "path" in source else source.get("repo") or source["url"]
    root = project / source["path"] if "path" in source else scratch_folder()
    if "path" not in source:
        url = address.for_git(typed if "url" in source else f"gh:{source['repo']}.git")
        try:
            git.clone(url, root, newest_only=True)
        except git.GitFailed:
            # `hookgen plugin` names a new marketplace after its plugin.
            return _read(BUNDLE, plugin, plugin, source), _assumed(f"{shown} cannot be reached")
    if not (root / MANIFEST).is_file():
        raise HookgenError(
            f"{shown} is not a marketplace: it has no {MANIFEST}. To write one, run: hookgen plugin"
        )
    manifest = documents.read_json(root / MANIFEST)
    schemas.require(shapes.MARKETPLACE, manifest, Path(shown, MANIFEST))
    places = {entry["name"]: entry.get("source") for entry in manifest["plugins"]}
    place = places[known(plugin, places, "plugin (--plugin)")]
    if not isinstance(place, str):
        note = _assumed(f"{plugin} is kept outside the marketplace")
        return _read(BUNDLE, manifest["name"], plugin, source), note
    return _read(root / place, manifest["name"], plugin, source), ""


def _source(typed: str, project: Path) -> dict[str, str]:
    if typed.startswith(("file:", "git+file:")):
        return {"source": "git", "url": typed.removeprefix("git+")}
    path = address.local_path(typed)
    if path is None:
        return {"source": "git", "url": address.public(typed)}
    if path.is_dir():
        # The client resolves a relative path against the repository's main checkout.
        if path.is_relative_to(project) or not Path(typed).expanduser().is_absolute():
            relative = Path(os.path.relpath(path, project)).as_posix()
            return {"source": "directory", "path": re.sub(r"^(?!\.\./)", "./", relative)}
        return {"source": "directory", "path": str(path)}
    if re.fullmatch(_GITHUB, typed):
        return {"source": "github", "repo": typed.removesuffix(".git")}
    raise HookgenError(f"{typed} is not a folder, a git URL or OWNER/REPOSITORY.")


def _read(folder: Path, name: str, plugin: str, source: dict[str, str]) -> Published:
    defaults, catalogue = documents.read_json(folder / "defaults.json"), Catalogue.bundled()
    if not shapes.fits("defaults.json", defaults):
        raise HookgenError(f"The plugin {plugin} was not made by hookgen: it has no defaults.json.")
    answers = {}
    for answer, (recipe, option) in catalogue.options_by_answer.items():
        for layer in (defaults, defaults.get("shipped", {})):
            value = layer.get(recipe, {}).get(option)
            if isinstance(value, str | bool) and value != catalogue.default_answers[answer]:
                answers[answer] = value
    own = [path.parent.name for path in folder.glob("own/*/recipe.yml")]
    return Published(name, plugin, source, sorted({*defaults["recipes"], *own}), answers)


def _assumed(reason: str) -> str:
    return (
        f"{reason}, so the plugin is taken to have hookgen's default recipes, and its marketplace "
        "to have the same name. To check that, run this command again once it can be read."
    )
