"""direnv and mise. Each decides by itself what the user has allowed; nothing here allows a file."""

from __future__ import annotations

import base64
import json
import os
import shutil
import zlib

from recipes._runtime import BadInput, Json, process
from recipes.env.environment import Environment

MISE_FILES = (
    "mise.local.toml",
    "mise.toml",
    ".mise.local.toml",
    ".mise.toml",
    "mise/config.toml",
    ".mise/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
    ".tool-versions",
)
_MISE_OFFLINE = {"MISE_OFFLINE": "1", "MISE_AUTO_INSTALL": "0"}


def direnv(environment: Environment) -> None:
    if not shutil.which("direnv"):
        return
    environment.watched.add(os.path.join(environment.folder, ".envrc"))
    file = environment.nearest(".envrc")
    # A user who started the client with direnv loaded has its variables to unload.
    if not file and "DIRENV_DIFF" not in os.environ:
        return
    earlier = {name: value for name, value in environment.changes.items() if value is not None}
    done = process.run(
        ["direnv", "export", "json"], environment.folder, environment.timeout, env=earlier
    )
    variables = _variables(done)
    environment.watched.update([file] if file else [], _direnv_watches(variables))
    environment.update({name: value for name, value in variables.items() if name[:7] != "DIRENV_"})
    if b"is blocked" in done.stderr:
        raise BadInput(f"{file} is not allowed, so it is not loaded. Read it, then: direnv allow")
    _check(done, "direnv export bash", file)


def _direnv_watches(variables: Json) -> list[str]:
    """What the .envrc reads, and the file that `direnv allow` writes."""
    packed = variables.get("DIRENV_WATCHES") or os.environ.get("DIRENV_WATCHES")
    try:
        watches = json.loads(zlib.decompress(base64.urlsafe_b64decode(packed or "")))
    except (ValueError, zlib.error):
        return []
    paths = [watch.get("path") or watch.get("Path") for watch in watches]
    return [path for path in paths if path and not os.path.isdir(path)]


def mise(environment: Environment) -> None:
    file = environment.nearest(*MISE_FILES)
    if not file or not shutil.which("mise"):
        return
    environment.watched.add(file)
    if not mise_trusts(environment.folder):
        raise BadInput(f"{file} is not trusted, so it is not loaded. Read it, then: mise trust")
    done = process.run(
        ["mise", "env", "--json"], environment.folder, environment.timeout, env=_MISE_OFFLINE
    )
    _check(done, "mise env", file)
    environment.update(_variables(done))


def mise_trusts(folder: str) -> bool:
    # mise trusts every file when a variable such as CI is set, so it is asked without them.
    others = [name for name in os.environ if not name.startswith(("HOME", "PATH", "MISE_", "XDG_"))]
    bare = ["env", *(word for name in others for word in ("-u", name))]
    done = process.run([*bare, "mise", "config", "ls"], folder, 5, env=_MISE_OFFLINE)
    # Any other failure can come from the missing variables, and `mise env` will repeat it if not.
    return done.status == 0 or (done.status is not None and b"trust" not in done.stderr)


def _variables(done: process.Finished) -> Json:
    try:
        return dict(json.loads(done.stdout))
    except ValueError:
        return {}


def _check(done: process.Finished, command: str, file: str) -> None:
    """What the program printed may hold a secret, so the user is sent to see it themselves."""
    if done.status is None:
        raise BadInput(f"{file} took too long to load. Raise env.timeout, or try: {command}")
    if done.status != 0:
        raise BadInput(f"{file} did not load. To see why, run: {command}")
