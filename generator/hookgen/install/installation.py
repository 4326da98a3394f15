"""Where an installation's files are in each scope, and whether they are as they were generated."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PurePosixPath
from typing import Any

from hookgen import documents, git, paths
from hookgen.bundle.catalogue import Answers
from hookgen.errors import HookgenError
from recipes._runtime import worktree

ANSWERS = ".copier-answers.yml"
_FORMAT = 1
_ANSWER_TYPES: dict[str, type] = {
    **dict.fromkeys(("recipes", "languages"), list),
    **dict.fromkeys(("detected", "json_style", "plugin", "settings_before"), dict),
}


class Scope(StrEnum):
    project = "project"
    local = "local"
    user = "user"


@dataclass(frozen=True)
class Installation:
    """`root` is the repository, the client's configuration folder, or a plugin's marketplace."""

    scope: str
    root: Path
    folder: Path
    answers_file: Path

    @property
    def destination(self) -> Path:
        """The folder that copier renders into."""
        return self.answers_file.parent

    @property
    def settings_file(self) -> Path | None:
        return {
            "project": self.root / ".claude" / "settings.json",
            "local": self.root / ".claude" / "settings.local.json",
            "user": self.root / "settings.json",
        }.get(self.scope)

    @property
    def own_folder(self) -> Path:
        """Where the recipes made by `hookgen new` are."""
        if self.scope == "plugin":
            return self.folder / "own"
        return self.root / "recipes" if self.scope == "user" else self.root / ".claude" / "recipes"

    @property
    def record_file(self) -> Path:
        return self.folder / "installed.json"

    def exists(self) -> bool:
        return self.answers_file.exists() or self.record_file.exists()

    def answers(self) -> Answers:
        answers = documents.read_yaml(self.answers_file)
        if answers.get("hookgen_format", _FORMAT) != _FORMAT:
            raise HookgenError(f"{self.answers_file} is from a newer hookgen. Upgrade hookgen.")
        for name, kind in _ANSWER_TYPES.items():
            if not isinstance(answers.get(name, kind()), kind):
                raise HookgenError(f"{self.answers_file}: {name} must be a {kind.__name__}.")
        return answers

    def record(self) -> dict[str, Any]:
        """installed.json; empty if it is missing or damaged, so that no file counts as ours."""
        try:
            return documents.read_json(self.record_file)
        except HookgenError:
            return {}

    def hashes(self) -> dict[str, str]:
        files = self.record().get("files")
        return {
            name: value
            for name, value in (files.items() if isinstance(files, dict) else ())
            if not PurePosixPath(name).is_absolute() and ".." not in PurePosixPath(name).parts
        }

    def damage(self) -> dict[str, str]:
        """Each generated file that is "missing", "edited" or in "conflict", by relative name."""
        hashes = self.hashes()
        if not hashes:
            return {"installed.json": _fault(documents.read_bytes(self.record_file))}
        contents = {name: documents.read_bytes(self.folder / name) for name in hashes}
        return {
            name: _fault(content)
            for name, content in contents.items()
            if content is None or digest(content) != hashes[name]
        }


def digest(content: bytes) -> str:
    """Line ends do not count: a checkout on Windows may have changed them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _fault(content: bytes | None) -> str:
    if content is None:
        return "missing"
    return "conflict" if b"\n" + b"<" * 7 + b" " in b"\n" + content else "edited"


def at(scope: str, root: Path, plugin: str = "") -> Installation:
    """The installation that a scope has, or would have, in a repository or a marketplace."""
    if scope == "user":
        folder = paths.client_folder() / "hookgen"
        return Installation(scope, folder.parent, folder, folder / ANSWERS)
    if scope == "local":
        tree = git.top(root)
        if tree is None:
            raise HookgenError(f"Local scope lives in .git, and {root} has none. Run: git init")
        folder = Path(worktree.common_dir(str(tree))) / "hookgen"
        return Installation(scope, git.main_tree(tree), folder, folder / ANSWERS)
    folder = root / "plugins" / plugin if plugin else root / ".claude" / "hookgen"
    existing = next((one for one in _answered_in(root) if one.folder == folder), None)
    names = [ANSWERS, ".copier-answers.hookgen.yml", f".copier-answers.hookgen-{plugin}.yml"]
    free = next((name for name in names if not (root / name).exists()), names[-1])
    return existing or Installation(scope, root, folder, root / free)


def discover(cwd: Path) -> list[Installation]:
    """The installations that apply in a folder, nearest first."""
    tree = git.top(cwd)
    user = at("user", cwd)
    found: list[Installation] = []
    for folder in (cwd, *cwd.parents):
        here = [at("project", folder), *_answered_in(folder)]
        found += [one for one in dict.fromkeys(here) if one.exists() and one.folder != user.folder]
        if folder == tree:
            break
    found.sort(key=lambda one: not cwd.is_relative_to(one.folder))
    personal = [at("local", cwd), user] if tree else [user]
    return found + [one for one in personal if one.exists()]


def nearest(cwd: Path, scope: Scope | None) -> list[Installation]:
    """The installations that a verb means: one, or the plugins of one marketplace."""
    found = [one for one in discover(cwd) if scope in (None, one.scope)]
    if not found:
        option = f" --scope {scope}" if scope else ""
        raise NotInstalled(f"No hooks of hookgen's are installed here. Run: hookgen init{option}")
    first = found[0]
    if first.scope != "plugin" or cwd.is_relative_to(first.folder):
        return [first]
    return [one for one in found if (one.scope, one.root) == ("plugin", first.root)]


def one(cwd: Path, scope: Scope | None) -> Installation:
    first, *others = nearest(cwd, scope)
    if others:
        raise HookgenError(f"{first.root} has several plugins. Go into the one that you mean.")
    return first


class NotInstalled(HookgenError):
    pass


def _answered_in(root: Path) -> list[Installation]:
    found = []
    for file in sorted(root.glob(".copier-answers*.yml")):
        # Another template's answers are none of our business, even if they do not parse.
        content = documents.read_bytes(file) or b""
        if b"\nhookgen_format:" not in b"\n" + content:
            continue
        if b"\nscope: plugin" in content:
            name = documents.read_yaml(file).get("plugin", {}).get("name", "")
            found.append(Installation("plugin", root, root / "plugins" / name, file))
        elif b"\nscope: user" not in content and b"\nscope: local" not in content:
            found.append(Installation("project", root, root / ".claude" / "hookgen", file))
    return found
