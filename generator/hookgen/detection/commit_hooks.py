"""Proposes pre-commit or prek on the changed files, where it can run with no download."""

import json
import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import yaml

from hookgen.detection import dependencies, fitness
from hookgen.detection.fitness import LINT, Unfit
from hookgen.detection.knowledge import Entry
from hookgen.detection.proposal import Proposal
from hookgen.detection.tree import Tree
from recipes.gate import services

FILE = ".pre-commit-config.yaml"
# The languages of a local hook that need no environment to be built.
_READY = ("system", "script", "unsupported", "unsupported_script", "pygrep", "fail")


def find(tree: Tree, language: str, notes: list[str]) -> list[Proposal]:
    if not tree.glob("", FILE):
        return []
    try:
        repos = yaml.safe_load(tree.text(FILE))["repos"]
        remote = {(entry["repo"], str(entry["rev"])) for entry in repos if "rev" in entry}
        hooks = [(entry["repo"], hook) for entry in repos for hook in entry["hooks"]]
        local = [hook for repo, hook in hooks if repo == "local"]
        skipped = [str(hook["id"]) for repo, hook in hooks if _is_unfit(tree, repo, hook)]
    except (yaml.YAMLError, LookupError, TypeError, AttributeError, RecursionError) as error:
        notes.append(f"{FILE} cannot be read ({' '.join(str(error).split())}), so it is no check.")
        return []
    programs = [
        program
        for program in ("prek", "pre-commit")
        if dependencies.is_in_project(tree, "", program) or shutil.which(program)
    ]
    for program in programs if len(skipped) < len(hooks) else []:
        if remote <= _fetched(program):
            run = f"{program} run --files {{files}}"
            env = fitness.offline([str(hook.get("entry")) for hook in local])
            env |= {"SKIP": ",".join(skipped)} if skipped else {}
            # A hook that fixes a file fails, and passes the second time.
            keys: Entry = {
                "fix": run,
                "whole": f"{program} run --all-files",
                "needs": {"tool": program},
            }
            keys |= {"env": env, "prose": True}
            return [Proposal(language, "", program, run, LINT, FILE, keys, ("*",))]
    if programs and len(skipped) < len(hooks):
        fetch = "prek prepare-hooks" if programs[0] == "prek" else "pre-commit install-hooks"
        notes.append(
            f"{programs[0]} is not proposed as a check until its hooks are here. Run: {fetch}"
        )
    return []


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
    """The address and revision of each repository of hooks in the program's cache."""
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
