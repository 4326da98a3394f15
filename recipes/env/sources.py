"""Builds up a folder's environment from mise, direnv, a virtual environment and node_modules.

direnv and mise each decide what the user has allowed. Nothing here allows a file.
"""

from __future__ import annotations

import base64
import json
import os
import shutil
import zlib
from pathlib import Path

from recipes._runtime import BadInput, process, worktree

MISE_FILES = (
    "mise.local.toml", "mise.toml", ".mise.local.toml", ".mise.toml", "mise/config.toml",
    ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml", ".tool-versions",
)  # fmt: skip
_MISE_OFFLINE = {"MISE_OFFLINE": "1", "MISE_AUTO_INSTALL": "0"}
_VENV_NAMES = (".venv", "venv", "env")


class Environment:
    """What the sources have set up so far.

    changes: the variables that differ from the hook's own. None unsets a variable.
    watched: the files to watch. When one changes, the environment is loaded again.
    """

    def __init__(self, folder: str, project: str, timeout: float) -> None:
        self.changes: dict[str, str | None] = {}
        self.watched: set[str] = set()
        self._folder = folder
        self._timeout = timeout
        # The folder and those above it within its project, nearest first.
        above, top = worktree.parents(folder), worktree.top(folder) or project
        self._chain = above[: above.index(top) + 1] if top in above else above[:1]

    def add_mise(self) -> None:
        file = nearest(self._folder, *MISE_FILES)
        if not file or not shutil.which("mise"):
            return
        self.watched.add(file)
        if not mise_trusts(self._folder):
            raise BadInput(
                f"{file} is not trusted, so it is not loaded. Read it, then run: mise trust"
            )
        done = process.run(
            ["mise", "env", "--json"], self._folder, self._timeout, env=_MISE_OFFLINE
        )
        _check(done, "mise env", file)
        self.changes.update(_variables(done))

    def add_direnv(self) -> None:
        if not shutil.which("direnv"):
            return
        file = nearest(self._folder, ".envrc")
        self.watched.update(filter(None, [file, os.path.join(self._folder, ".envrc")]))
        # A user who started the client with direnv loaded has its variables to unload.
        if not file and "DIRENV_DIFF" not in os.environ:
            return
        earlier = {name: value for name, value in self.changes.items() if value is not None}
        done = process.run(["direnv", "export", "json"], self._folder, self._timeout, env=earlier)
        variables = _variables(done)
        watches = variables.get("DIRENV_WATCHES") or os.environ.get("DIRENV_WATCHES", "")
        self.watched.update(_direnv_watches(watches))
        for name, value in variables.items():
            if not name.startswith("DIRENV_"):
                self.changes[name] = value
        if b"is blocked" in done.stderr:
            raise BadInput(
                f"{file} is not allowed, so it is not loaded. Read it, then run: direnv allow"
            )
        _check(done, "direnv export bash", file)

    def add_venv(self) -> None:
        markers = (Path(above, name, "pyvenv.cfg") for above in self._chain for name in _VENV_NAMES)
        marker = next(filter(os.path.isfile, markers), None)
        if marker and not self.changes.get("VIRTUAL_ENV"):
            self.watched.add(str(marker))
            self.changes.update(VIRTUAL_ENV=str(marker.parent), PYTHONHOME=None)
            self._put_on_path(str(marker.parent / "bin"))

    def add_node_modules(self) -> None:
        # As in `npm run`, a workspace's own programs come before those hoisted above it.
        for folder in reversed(self._chain):
            programs = os.path.join(folder, "node_modules", ".bin")
            # With a package.json it goes on the PATH at once, and works when `npm install` has run.
            if os.path.isdir(programs) or os.path.isfile(os.path.join(folder, "package.json")):
                self._put_on_path(programs)

    def _put_on_path(self, folder: str) -> None:
        path = self.changes.get("PATH") or os.environ.get("PATH", os.defpath)
        if ":" not in folder and folder not in path.split(":"):
            self.changes["PATH"] = f"{folder}:{path}"


def nearest(folder: str, *names: str) -> str:
    """Return the first of these files in the folder or any above it, or an empty string."""
    paths = (os.path.join(above, name) for above in worktree.parents(folder) for name in names)
    return next(filter(os.path.isfile, paths), "")


def mise_trusts(folder: str) -> bool:
    # mise trusts every file when a variable such as CI is set, so it is asked without them.
    others = [name for name in os.environ if not name.startswith(("HOME", "PATH", "MISE_", "XDG_"))]
    bare = ["env", *(word for name in others for word in ("-u", name))]
    done = process.run([*bare, "mise", "config", "ls"], folder, 5, env=_MISE_OFFLINE)
    # Any other failure can come from the missing variables, and `mise env` will repeat it if not.
    return done.status == 0 or (done.status is not None and b"trust" not in done.stderr)


def _direnv_watches(packed: str) -> list[str]:
    """Return what the .envrc reads, and the file that `direnv allow` writes."""
    try:
        watches = json.loads(zlib.decompress(base64.urlsafe_b64decode(packed)))
    except (ValueError, zlib.error):
        return []
    paths = [watch.get("path") or watch.get("Path") for watch in watches]
    return [path for path in paths if path and not os.path.isdir(path)]


def _variables(done: process.Finished) -> dict[str, str | None]:
    try:
        printed = dict(json.loads(done.stdout))
    except ValueError:
        return {}
    # The names go into a shell script unquoted, where any other name would be run as code.
    return {name: printed[name] for name in printed if name.isascii() and name.isidentifier()}


def _check(done: process.Finished, command: str, file: str) -> None:
    """Raise BadInput for a failure. It names the command, since the output may hold a secret."""
    if done.status is None:
        raise BadInput(f"{file} took too long to load. Raise env.timeout, or try: {command}")
    if done.status != 0:
        raise BadInput(f"{file} did not load. To see why, run: {command}")
