"""Points a Python environment at the tree being checked.

A worktree borrows the main one's environment, whose editable install would import the main one's
code. A plain `pip install .` holds a copy, which is as wrong.
"""

from __future__ import annotations

import glob
import json
import os
import re

from recipes._checks.check import CannotRun, Check, text_of
from recipes._runtime import data, worktree

_QUOTED_PATH = r"""['"]((?:/|[A-Za-z]:\\\\)[^'"\n]+)['"]"""
_NOT_IMPORTED = r"No module named '([\w.]+)'|cannot import name '(\w+)' from (?:\w+ )*'([\w.]+)'"


class Imports:
    """`env` has the variables that make a check import this tree's code."""

    def __init__(self, check: Check) -> None:
        self._check = check
        self._top = os.path.realpath(worktree.top(check.project) or check.project)
        self._moves: dict[str, str] = {}
        # Each folder that this tree's code is imported from, and the one that it replaces.
        self._roots: dict[str, str] = {}
        self.env: dict[str, str] = {}
        programs = (check.find(name) for name in ("python", "python3", "pytest"))
        homes = [os.path.dirname(os.path.dirname(path)) for path in programs if path]
        inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
        for path in filter(os.path.isabs, inherited):
            self._redirect(path, path)
        for home in dict.fromkeys(homes):
            for site in _within(home, "lib/python*/site-packages", "Lib/site-packages"):
                self._read(site)
        is_borrowed = homes and worktree.same_in(self._top, homes[0])
        if is_borrowed and os.path.isfile(os.path.join(homes[0], "pyvenv.cfg")):
            # uv and poetry would make an empty environment here, or install this tree in that one.
            self.env.update(VIRTUAL_ENV=homes[0], UV_PROJECT_ENVIRONMENT=homes[0], UV_NO_SYNC="1")
        if self._roots:
            configured = check.env.get("PYTHONPATH", "")
            redirect = os.path.dirname(data.on_disk("_checks/redirect/sitecustomize.py"))
            folders = filter(None, [redirect, configured, *self._roots, *inherited])
            self.env["PYTHONPATH"] = os.pathsep.join(folders)
            self.env["HOOKGEN_REDIRECTS"] = json.dumps(self._moves)

    def require_built(self, text: str, changed: list[str]) -> None:
        """Raises CannotRun if a failure is due to a module that only an installation makes."""
        for module, name, package in re.findall(_NOT_IMPORTED, text) if self._roots else ():
            parts = (module or f"{package}.{name}").split(".")
            if any(parts[-1] in re.split(r"[/.]", path) for path in changed):
                continue
            file = os.path.join(*parts) + ".*"
            for here, there in self._roots.items():
                if _within(there, file) and not _within(here, file):
                    raise CannotRun(f"{'.'.join(parts)} is not built here. {self._remedy}")

    @property
    def _remedy(self) -> str:
        return f"Install the project from {self._top} into an environment there, in editable mode."

    def _read(self, site: str) -> None:
        for file in _within(site, "*.pth"):
            for line in filter(os.path.isabs, (text_of(file) or "").splitlines()):
                self._redirect(os.path.abspath(line.strip()), line.strip())
        for file in _within(site, "_*editable*.py"):
            text = text_of(file) or ""
            for path in (one.replace("\\\\", "\\") for one in re.findall(_QUOTED_PATH, text)):
                if worktree.same_in(self._top, path) and "meta_path.insert" in text:
                    raise CannotRun(f"its Python would import {path}. {self._remedy}")
                self._redirect(path, os.path.dirname(path.removesuffix(os.sep + "__init__.py")))
        for file in _within(site, "*.dist-info/direct_url.json"):
            self._read_copy(text_of(file) or "", site)

    def _read_copy(self, origin: str, site: str) -> None:
        url = re.search(r'"file://(?:/(?=\w:))?([^"]+)"', origin)
        if url and '"dir_info"' in origin and not re.search(r'"editable": ?true', origin):
            from urllib.parse import unquote

            source = os.path.realpath(unquote(url[1]))
            folder = worktree.same_in(self._top, source) or source
            if (folder + os.sep).startswith(self._top + os.sep):
                self._roots[next(iter(_within(folder, "src")), folder)] = site

    def _redirect(self, path: str, root: str) -> None:
        here = worktree.same_in(self._top, root)
        if here and os.path.isdir(here):
            self._moves[path] = worktree.same_in(self._top, path)
            self._roots[here] = root


def _within(folder: str, *patterns: str) -> list[str]:
    return [path for one in patterns for path in glob.glob(os.path.join(glob.escape(folder), one))]
