"""Proposes pre-commit or prek on the changed files, where it can run with no download."""

import json
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import yaml

from hookgen.detection import dependencies, fitness
from hookgen.detection.fitness import LINT, Unfit
from hookgen.detection.proposal import Proposal
from hookgen.detection.tree import Tree
from recipes.gate import services

FILE = ".pre-commit-config.yaml"
_FETCH = {"prek": "prek prepare-hooks", "pre-commit": "pre-commit install-hooks"}
# The languages of a local hook that need no environment to be built.
_READY = ("system", "script", "unsupported", "unsupported_script", "pygrep", "fail")


def find(tree: Tree, language: str) -> list[Proposal]:
    if tree.glob("", FILE):
        with tree.parsing(FILE):
            return _propose(tree, language, yaml.safe_load(tree.text(FILE))["repos"])
    return []


def _propose(tree: Tree, language: str, repos: list[dict[str, Any]]) -> list[Proposal]:
    remote = {(entry["repo"], str(entry["rev"])) for entry in repos if "rev" in entry}
    hooks = [(entry["repo"], hook) for entry in repos for hook in entry["hooks"]]
    skipped = [str(hook["id"]) for repo, hook in hooks if _is_unfit(tree, repo, hook)]
    installed = [name for name in _FETCH if dependencies.is_installed(tree, "", name)]
    if not installed or len(skipped) == len(hooks):
        return []
    program = next((name for name in installed if remote <= _fetched(name)), None)
    if not program:
        note = f"{installed[0]} is not proposed as a check until its hooks are downloaded."
        tree.notes.append(f"{note} Run: {_FETCH[installed[0]]}")
        return []
    run = f"{program} run --files {{files}}"
    env = fitness.offline([str(hook.get("entry")) for repo, hook in hooks if repo == "local"])
    if skipped:
        env["SKIP"] = ",".join(skipped)
    check = Proposal(language, "", program, run, LINT, FILE, env=env, needs={"tool": program})
    check.paths = ["*"]
    check.settings = [FILE]
    check.prose = True
    check.whole = f"{program} run --all-files"
    # A hook that fixes a file fails, and passes the second time.
    check.fix = run
    return [check]


def _is_unfit(tree: Tree, repo: str, hook: dict[str, object]) -> bool:
    """Return True for a hook that tests the branch name, or does more than check and fix files."""
    if hook["id"] == "no-commit-to-branch" or "docker" in f"{hook['id']} {hook.get('language')}":
        return True
    if repo != "local":
        return False
    entry = str(hook.get("entry"))
    if "test" in f"{hook['id']} {entry}" and services.sign(str(tree.root)):
        return True
    faults = set(fitness.faults(entry))
    return hook.get("language") not in _READY or bool(faults - {Unfit.rewrites})


def _fetched(program: str) -> set[tuple[str, str]]:
    """Return the address and revision of each repository of hooks in the program's cache."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / program
    home = Path(os.environ.get(f"{program.upper().replace('-', '_')}_HOME") or cache)
    with suppress(OSError, ValueError, LookupError, sqlite3.Error):
        if program == "prek":
            marks = [json.loads(file.read_bytes()) for file in home.glob("repos/*/.prek-repo.json")]
            return {(mark["repo"], mark["rev"]) for mark in marks}
        address = f"{(home / 'db.db').absolute().as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            return set(database.execute("SELECT repo, ref FROM repos"))
    return set()
