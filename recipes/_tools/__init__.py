"""Finds a program as the project would: its local copy first, then the one on PATH."""

from __future__ import annotations

import os
import sys

from recipes._runtime import worktree

WINDOWS = sys.platform == "win32"
# The environment that keeps version managers and launchers from fetching what they lack.
OFFLINE = {
    "CHECKPOINT_DISABLE": "1",
    "COREPACK_ENABLE_NETWORK": "0",
    "DENO_NO_UPDATE_CHECK": "1",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "GOPROXY": "off",
    "HEX_OFFLINE": "1",
    "MISE_AUTO_INSTALL": "false",
    "RUSTUP_AUTO_INSTALL": "0",
}


def find(program: str, folder: str, project: str, *, on_path: bool = True) -> str:
    """Return the absolute path of the program to use in `folder`, or an empty string.

    A name with a slash, such as `./gradlew`, is a path from `folder`.
    """
    if os.path.dirname(program):
        return _first_runnable(program, [folder])
    folders = _folders(folder, project) if on_path else _project_folders(folder, project)
    return _first_runnable(program, folders)


def environment(folder: str, project: str) -> dict[str, str]:
    """Return the variables to add for a tool that works in `folder`."""
    return {"PATH": os.pathsep.join(_folders(folder, project))}


def _project_folders(folder: str, project: str) -> list[str]:
    """Return the project's folders of programs, from `folder` up to the repository's top.

    A linked worktree seldom has any, so the main worktree's come next.
    """
    top = worktree.top(project) or os.path.normpath(project)
    chain = worktree.parents(folder)
    if top not in chain:
        chain = [chain[0], *worktree.parents(project)]
    chain = chain[: chain.index(top) + 1]
    if (main := worktree.main_tree(top)) != top:
        chain += [main + place[len(top) :] for place in chain if place.startswith(top)]
    scripts = "Scripts" if WINDOWS else "bin"
    kinds = [(".venv", scripts), ("venv", scripts), ("node_modules", ".bin"), ("vendor", "bin")]
    candidates = (os.path.join(place, *kind) for place in chain for kind in kinds)
    return [candidate for candidate in candidates if os.path.isdir(candidate)]


def _folders(folder: str, project: str) -> list[str]:
    # Skip relative entries of PATH, which could run a file of the repository in place of the tool.
    return [*_project_folders(folder, project), *filter(os.path.isabs, os.get_exec_path())]


def _first_runnable(program: str, folders: list[str]) -> str:
    names = [program]
    if WINDOWS:
        # npm puts a shell script with no ending beside each .cmd shim; Windows cannot start it.
        endings = (os.environ.get("PATHEXT") or ".COM;.EXE;.BAT;.CMD").lower().split(";")
        if not program.lower().endswith(tuple(endings)):
            names = [program + ending for ending in endings]
    for folder in folders:
        for name in names:
            path = os.path.normpath(os.path.join(folder, name))
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return ""
