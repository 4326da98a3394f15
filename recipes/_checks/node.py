"""Keeps a JavaScript check from judging old build output, another worktree's code, or nothing."""

from __future__ import annotations

import glob
import json
import os
import re

from recipes._checks.check import LINT, CannotRun, Check, text_of
from recipes._checks.steps import Step
from recipes._runtime import Json, worktree

_LAUNCHERS = ("node", "npm", "npx", "pnpm", "yarn", "bun", "bunx", "turbo", "nx", "tsc")
_TASK_RUNNERS = ("make", "just", "task", "mise", "sh", "bash")
_SOURCE = r"\.(?:[cm]?[jt]sx?|vue|svelte|astro)$"
_BUILDS_FIRST = r"\b(?:turbo|nx)\b|tsc (?:-b|--build)\b|\bbuild\b"
_TYPE_CHECK = r"(?<![\w-])((?:vue-)?tsc|tsgo)((?: [^&|;]*)?)(?=$|[&|;])"
_NOT_INSTALLED = (
    r"(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) ['\"]?@?\w"
)


class Package:
    """The package that a check runs in. Raises CannotRun where its dependencies are elsewhere."""

    def __init__(self, check: Check, changed: list[str]) -> None:
        self._check = check
        self._top = worktree.top(check.project) or check.project
        self._folders = [
            one for one in worktree.parents(check.folder) if len(one) >= len(self._top)
        ]
        self._manifest = _json(check.folder, "package.json")
        self._sources = [path for path in changed if re.search(_SOURCE, path)]
        words = re.findall(r"[\w:./-]+", check.shown)
        scripts = _table(self._manifest, "scripts") if set(words) & set(_LAUNCHERS) else {}
        # The check's command, and those of the package's scripts that it names.
        self._lines = [check.shown, *(str(scripts[word]) for word in words if word in scripts)]
        self._uses_node = any(map(self._starts_node, words)) and bool(self._nearest("package.json"))
        self._lacks_modules = self._uses_node and self._borrows_modules()
        if self._lacks_modules and self._is_a_workspace():
            raise self._not_installed()

    def around(self, steps: list[Step]) -> list[Step]:
        """The check's steps, after the builds that it reads and with the projects that it skips."""
        if not self._uses_node:
            return steps
        builds = []
        if self._turbo_builds():
            needed = f"--filter={self._manifest['name']}^..."
            builds = [Step(["turbo", "run", "build", needed, "--output-logs=errors-only"])]
        return [*builds, *steps, *self._referenced_projects()]

    def require_installed(self, text: str) -> None:
        """Raises CannotRun if a failure is due to dependencies that this worktree lacks."""
        is_inside_main = self._top.startswith(worktree.main_tree(self._top) + os.sep)
        if self._lacks_modules and not is_inside_main and re.search(_NOT_INSTALLED, text):
            raise self._not_installed()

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
            if (
                is_needed
                and not re.search(r"test|spec", path)
                and _is_newer(file, folder, manifest)
            ):
                raise CannotRun(f"it read a build of {folder} that is older than {path}. Build it.")

    def _starts_node(self, word: str) -> bool:
        if word in _TASK_RUNNERS:
            return any(map(self._check.covers, self._sources))
        return word in _LAUNCHERS or "node_modules" in (word + self._check.find(word))

    def _nearest(self, name: str) -> str:
        """The first of the folders up to the worktree's top that has the file."""
        return next((at for at in self._folders if os.path.exists(os.path.join(at, name))), "")

    def _borrows_modules(self) -> bool:
        """Whether this is a worktree whose node_modules are missing, or a link to another's."""
        if not worktree.is_linked(self._top) or self._nearest(".pnp.cjs"):
            return False
        inside = os.path.realpath(self._top) + os.sep
        # Tools make a node_modules of their own, for their caches.
        entries = (
            glob.glob(os.path.join(glob.escape(at), "node_modules", "*")) for at in self._folders
        )
        folders = (os.path.realpath(os.path.dirname(found[0])) for found in entries if found)
        return not any(folder.startswith(inside) for folder in folders)

    def _is_a_workspace(self) -> bool:
        """There the main worktree's node_modules link to the main worktree's packages."""
        by_pnpm = self._nearest("pnpm-workspace.yaml") or self._nearest("pnpm-lock.yaml")
        return bool(by_pnpm) or any(
            "workspaces" in _json(at, "package.json") for at in self._folders
        )

    def _not_installed(self) -> CannotRun:
        locks = {"pnpm": "pnpm-lock.yaml", "yarn": "yarn.lock", "bun": "bun.lock"}
        manager = next((name for name, lock in locks.items() if self._nearest(lock)), "npm")
        return CannotRun(
            f"{self._top} has no node_modules of its own. Run there: {manager} install"
        )

    def _builds_itself(self) -> bool:
        return self._turbo_builds() or any(re.search(_BUILDS_FIRST, one) for one in self._lines)

    def _turbo_builds(self) -> bool:
        """Whether turbo would build this package's dependencies first, and the check skips it."""
        if any(re.search(r"\bturbo\b", line) for line in self._lines):
            return False
        above = (text_of(os.path.join(at, "turbo.json")) or "" for at in self._folders[1:])
        is_ordered = "name" in self._manifest and any('"^build"' in text for text in above)
        return is_ordered and bool(self._check.find("turbo"))

    def _referenced_projects(self) -> list[Step]:
        """Without `--build`, tsc checks no file of a tsconfig.json that has only references."""
        settings = text_of(os.path.join(self._check.folder, "tsconfig.json")) or ""
        if '"include"' in settings or not re.search(r'"files"\s*:\s*\[\s*\]', settings):
            return []
        calls = [call for line in self._lines for call in re.findall(_TYPE_CHECK, line)]
        if not calls or any(re.search(r" -(?:b|p|-build|-project)\b", flags) for _, flags in calls):
            return []
        program = calls[0][0]
        projects = re.findall(r'"path"\s*:\s*"([^"]+)"', re.sub(r"(?m)^\s*//.*", "", settings))
        files = (os.path.join(self._check.folder, one) for one in projects)
        inner = (text_of(file) or text_of(os.path.join(file, "tsconfig.json")) for file in files)
        # A project that refers to another needs that one's declarations to be written.
        if any('"references"' in (text or "") for text in inner):
            return [Step([program, "--build"])]
        return [Step([program, "--noEmit", "--project", one]) for one in projects]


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
    return os.lstat(changed).st_mtime > max(os.lstat(one).st_mtime for one in built)


def _json(folder: str, name: str) -> Json:
    try:
        found = json.loads(text_of(os.path.join(folder, name)) or "{}")
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def _table(manifest: Json, key: str) -> Json:
    found = manifest.get(key)
    return found if isinstance(found, dict) else {}
