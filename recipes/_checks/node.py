"""Keeps a JavaScript check from judging old build output, or no file at all."""

from __future__ import annotations

import json
import os
import re

from recipes._checks.check import LINT, CannotRun, Check, text_of
from recipes._checks.steps import CheckStep
from recipes._runtime import worktree
from recipes._runtime.command_hooks import as_object, json_object

_LAUNCHERS = ("node", "npm", "npx", "pnpm", "yarn", "bun", "bunx", "turbo", "nx", "tsc")
_TASK_RUNNERS = ("make", "just", "task", "mise", "sh", "bash")
_ENTRY_POINTS = ("main", "module", "types", "exports")
_SOURCE = r"\.(?:[cm]?[jt]sx?|vue|svelte|astro)$"
_BUILDS_FIRST = r"\b(?:turbo|nx)\b|tsc (?:-b|--build)\b|\bbuild\b"
_TYPE_CHECK = r"(?<![\w-])((?:vue-)?tsc|tsgo)((?: [^&|;]*)?)(?=$|[&|;])"


class PackageJson:
    """What matters here of a folder's package.json. A missing or broken file has nothing."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        fields = json_object((text_of(os.path.join(folder, "package.json")) or "").encode())
        self.exists = bool(fields)
        self.name = str(fields.get("name", ""))
        self.scripts = {name: str(line) for name, line in as_object(fields.get("scripts")).items()}
        self.dependencies: set[str] = set()
        for key in fields:
            if key.lower().endswith("dependencies"):
                self.dependencies.update(as_object(fields[key]))
        entry_points = json.dumps([fields.get(key) for key in _ENTRY_POINTS])
        output = re.search(r'"(?:\./)?(dist|build|lib|out)/', entry_points)
        # The folder that its `build` script fills, if its entry points lie in one.
        self.build_folder = output[1] if output and "build" in self.scripts else ""

    def is_built_before(self, file: str) -> bool:
        """Whether the source `file` changed after this package's last build."""
        if not self.build_folder:
            return False
        output = os.path.join(self.folder, self.build_folder, "")
        built = [os.path.join(at, name) for at, _, names in os.walk(output) for name in names]
        if not built or os.path.normpath(file).startswith(output):
            return False
        # For a deleted file, its folder's time counts.
        changed = next(filter(os.path.exists, worktree.parents(file)))
        return os.lstat(changed).st_mtime > max(os.lstat(path).st_mtime for path in built)


class NodePackage:
    """The package that a check runs in."""

    def __init__(self, check: Check, changed: list[str]) -> None:
        self._check = check
        self._manifest = PackageJson(check.folder)
        self._sources = [path for path in changed if re.search(_SOURCE, path)]
        words = re.findall(r"[\w:./-]+", check.shown)
        self.scripts = self._manifest.scripts if set(words) & set(_LAUNCHERS) else {}
        # The check's command, and those of the package's scripts that it names.
        self._lines = [check.shown, *(self.scripts[word] for word in words if word in self.scripts)]
        self._uses_node = any(map(self._starts_node, words))

    def around(self, steps: list[CheckStep]) -> list[CheckStep]:
        """Add the builds that the check's `steps` need, and the tsc projects that they skip."""
        if not self._uses_node:
            return steps
        builds = []
        if self._turbo_builds():
            needed = f"--filter={self._manifest.name}^..."
            builds = [CheckStep(["turbo", "run", "build", needed, "--output-logs=errors-only"])]
        return [*builds, *steps, *self._referenced_projects()]

    def require_fresh(self) -> None:
        """Raise CannotRun if the check passed against an outdated build of another package."""
        if not self._uses_node or self._check.cost <= LINT or self._builds_itself():
            return
        runs_all = re.search(r" (?:-r|--recursive|-ws|--workspaces)\b", " ".join(self._lines))
        for path in self._sources:
            file = os.path.join(self._check.project, path)
            above = map(PackageJson, worktree.parents(file))
            package = next((found for found in above if found.exists), None)
            if package is None or re.search(r"test|spec", path):
                continue
            is_needed = runs_all or package.name in self._manifest.dependencies
            if is_needed and package.is_built_before(file):
                raise CannotRun(
                    f"it read a build of {package.folder} that is older than {path}. Build it."
                )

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
        is_ordered = bool(self._manifest.name) and any('"^build"' in text for text in above)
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
