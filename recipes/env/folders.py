"""Sources that are only a folder of programs. Nothing in them is run."""

from __future__ import annotations

import os

from recipes.env.environment import Environment

_VENV_NAMES = (".venv", "venv", "env")


def venv(environment: Environment) -> None:
    if environment.changes.get("VIRTUAL_ENV"):
        return
    nearest_first = environment.folders_in_project()
    for folder in (os.path.join(above, name) for above in nearest_first for name in _VENV_NAMES):
        if os.path.isfile(marker := os.path.join(folder, "pyvenv.cfg")):
            environment.watched.add(marker)
            environment.update({"VIRTUAL_ENV": folder, "PYTHONHOME": None})
            environment.put_on_path(os.path.join(folder, "bin"))
            return


def node_modules(environment: Environment) -> None:
    # As in `npm run`, a workspace's own programs come before those hoisted above it.
    for folder in reversed(environment.folders_in_project()):
        programs = os.path.join(folder, "node_modules", ".bin")
        # With a package.json it goes on the PATH at once, and works when `npm install` has run.
        if os.path.isdir(programs) or os.path.isfile(os.path.join(folder, "package.json")):
            environment.put_on_path(programs)
