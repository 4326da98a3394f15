"""Keeps a JavaScript check from judging old build output, or no file at all."""

from __future__ import annotations

import json
import os
import re

from recipes._checks.check import LINT, CannotRun, Check, text_of
from recipes._checks.steps import CheckStep
from recipes._runtime import Json, worktree

_LAUNCHERS = ("node", "npm", "npx", "pnpm", "yarn", "bun", "bunx", "turbo", "nx", "tsc")
_TASK_RUNNERS = ("make", "just", "task", "mise", "sh", "bash")
_SOURCE = r"\.(?:[cm]?[jt]sx?|vue|svelte|astro)$"
_BUILDS_FIRST = r"\b(?:turbo|nx)\b|tsc (?:-b|--build)\b|\bbuild\b"
_TYPE_CHECK = r"(?<![\w-])((?:vue-)?tsc|tsgo)((?: [^&|;]*)?)(?=$|[&|;])"


class NodePackage:
    """The package that a check runs in."""

    def __init__(self, check: Check, changed: list[str]) -> None:
        self._check = check
        self._manifest = _json(check.folder, "package.json")
        self._sources = [path for path in changed if re.search(_SOURCE, path)]
        words = re.findall(r"[\w:./-]+", check.shown)
        table = _table(self._manifest, "scripts") if set(words) & set(_LAUNCHERS) else {}
        self.scripts = {name: str(line) for name, line in table.items()}
        # The check's command, and those of the package's scripts that it names.
        self._lines = [check.shown, *(self.scripts[word] for word in words if word in self.scripts)]
        self._uses_node = any(map(self._starts_node, words))

    def around(self, steps: list[CheckStep]) -> list[CheckStep]:
        """The check's steps, after the builds that it reads and with the projects that it skips."""
        if not self._uses_node:
            return steps
        builds = []
        if self._turbo_builds():
            needed = f"--filter={self._manifest['name']}^..."
            builds = [CheckStep(["turbo", "run", "build", needed, "--output-logs=errors-only"])]
        return [*builds, *steps, *self._referenced_projects()]

    def require_fresh(self) -> None:
        """Raises CannotRun if a pass rests on another package's build from before the turn."""
        if not self._uses_node or self._check.cost <= LINT or self._builds_itself():
            return
        tables = (_table(self._manifest, key) for key in self._manifest if "ependencies" in key)
        needed = {name for table in tables for name in table}
        runs_all = re.search(r" (?:-r|--recursive|-ws|--workspaces)\b", " ".join(self._lines))
        for path in self._sources:
            file = os.path.join(self._check.project, path)
            folder = next((at for at in worktree.parents(file) if _json(at, "package.json")), "")
            manifest = _json(folder, "package.json")
            is_needed = runs_all or manifest.get("name") in needed
            is_built = is_needed and not re.search(r"test|spec", path)
            if is_built and _is_newer(file, folder, manifest):
                raise CannotRun(f"it read a build of {folder} that is older than {path}. Build it.")

    def _starts_node(self, word: str) -> bool:
        if word in _TASK_RUNNERS:
            return any(map(self._check.covers, self._sources))
        return word in _LAUNCHERS or "node_modules" in (word + self._check.find(word))

    def _builds_itself(self) -> bool:
        return self._turbo_builds() or any(re.search(_BUILDS_FIRST, line) for line in self._lines)

    def _turbo_builds(self) -> bool:
        """Whether turbo would build this package's dependencies first, and the check skips it."""
        if any(re.search(r"\bturbo\b", line) for line in self._lines):
            return False
        folders = self._check.folders_above[1:]
        above = (text_of(os.path.join(folder, "turbo.json")) or "" for folder in folders)
        is_ordered = "name" in self._manifest and any('"^build"' in text for text in above)
        return is_ordered and bool(self._check.find("turbo"))

    def _referenced_projects(self) -> list[CheckStep]:
        """Without `--build`, tsc checks no file of a tsconfig.json that has only references."""
        settings = text_of(os.path.join(self._check.folder, "tsconfig.json")) or ""
        if '"include"' in settings or not re.search(r'"files"\s*:\s*\[\s*\]', settings):
            return []
        calls = [call for line in self._lines for call in re.findall(_TYPE_CHECK, line)]
        if not calls or any(re.search(r" -(?:b|p|-build|-project)\b", flags) for _, flags in calls):
            return []
        program = calls[0][0]
        projects = re.findall(r'"path"\s*:\s*"([^"]+)"', re.sub(r"(?m)^\s*//.*", "", settings))
        files = (os.path.join(self._check.folder, path) for path in projects)
        inner = (text_of(file) or text_of(os.path.join(file, "tsconfig.json")) for file in files)
        # A project that refers to another needs that one's declarations to be written.
        if any('"references"' in (text or "") for text in inner):
            return [CheckStep([program, "--build"])]
        return [CheckStep([program, "--noEmit", "--project", path]) for path in projects]


def _is_newer(file: str, package: str, manifest: Json) -> bool:
    """Whether a source file changed after the build that its package's entry points are in."""
    entries = json.dumps([manifest.get(key) for key in ("main", "module", "types", "exports")])
    output = re.search(r'"(?:\./)?(dist|build|lib|out)/', entries)
    if not output or "build" not in _table(manifest, "scripts"):
        return False
    folder = os.path.join(package, output[1], "")
    built = [os.path.join(at, name) for at, _, names in os.walk(folder) for name in names]
    if not built or os.path.normpath(file).startswith(folder):
        return False
    changed = next(filter(os.path.exists, worktree.parents(file)))
    return os.lstat(changed).st_mtime > max(os.lstat(path).st_mtime for path in built)


def _json(folder: str, name: str) -> Json:
    try:
        found = json.loads(text_of(os.path.join(folder, name)) or "{}")
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def _table(manifest: Json, key: str) -> Json:
    found = manifest.get(key)
    return found if isinstance(found, dict) else {}
