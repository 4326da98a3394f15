"""Finds the work that a call took out of git: a branch, a stash, a staged version or `.git`."""

from __future__ import annotations

import os
import shlex

from recipes._journal.capture import read_version
from recipes._journal.recorder import Recorder
from recipes._journal.records import Call, Checkpoint, Version
from recipes._runtime import worktree
from recipes._runtime.git import history
from recipes._runtime.text import printable
from recipes.checkpoint import git_advice, survival

MAX_SENTENCES = 10
MAX_COMPARED = 50


def repository_is_gone(recorder: Recorder, then: Checkpoint) -> bool:
    """Whether the project's own repository went. An ignored clone inside it can be cloned again."""
    top = recorder.store.top
    for repository, commit in then.heads.items():
        is_there = os.path.isdir(worktree.common_dir(os.path.join(top, repository)))
        if commit and not is_there and not then.is_ignored(repository):
            return True
    return False


def sentences(recorder: Recorder, call: Call, then: Checkpoint) -> list[str]:
    """Say what was lost, each with the command that brings it back."""
    store, now = recorder.store, recorder.snapshot()
    found = []
    for name, commit in call.dropped_tips.items():
        if name.startswith(history.STASH):
            base, files = f"{commit}^", history.stashed_files(store.top, commit)
            what, steps = "dropped a stash", ["stash", "store", "-m", "Recovered", commit]
        elif name in now.tips and name != now.branch:
            continue
        elif history.is_abandoned(store.top, commit):
            base = history.merge_base(store.top, now.heads.get("", ""), commit)
            files = history.differing_files(store.top, base, commit)
            what = f"deleted the branch {name}"
            steps = ["branch", name, commit]
            if name in now.tips:
                what = f"dropped commits from the branch {name}"
                steps = ["branch", f"{name}-{commit[:7]}", commit]
        else:
            continue
        if not (history.existing(store.top, [commit]) and _are_in_tree(recorder, base, files)):
            line = git_advice.command_line(store, "", commit, [steps])
            found.append(_sentence(what, line))
    own_paths = {step.path for known in store.calls_of(call.session) for step in known.steps}
    own_paths -= {step.path for step in call.steps}
    for path, staged in call.unstaged.items():
        blob = Version(staged).blob
        is_kept = path in own_paths or path in call.committed or now.tips.keys() - then.tips.keys()
        if not is_kept and not _are_in_tree(recorder, then.heads.get("", ""), {(path, blob)}):
            folder = os.path.join(store.top, then.repository_of(path))
            show = shlex.join(["git", "-C", folder, "cat-file", "blob", blob])
            line = f"{show} > {shlex.quote(os.path.join(store.top, path + '.staged'))}"
            found.append(_sentence(f"discarded the staged version of {path}", line))
    return found[:MAX_SENTENCES]


def _sentence(what: str, line: str) -> str:
    text = f"this turn {what}, whose work is nowhere else. To bring it back, run:"
    return f"{printable(text)}\n  {line}"


def _are_in_tree(recorder: Recorder, base: str, files: set[tuple[str, str]]) -> bool:
    """Whether the worktree has what these blobs added to the commit `base`."""
    database = recorder.contents.database("")
    for path, blob in sorted(files)[:MAX_COMPARED]:
        dropped = database.read(blob) if blob else None
        now = read_version(os.path.join(recorder.store.top, path))
        present = recorder.contents.read(now, path)
        if dropped is None or dropped == present:
            continue
        if not survival.is_text(dropped):
            return False
        old_lines = survival.lines_of(database.read_file(base, path) if base else None)
        work, lines = survival.lines_of(dropped) - old_lines, survival.lines_of(present)
        if work and not survival.survives(work, lines, lines - old_lines):
            return False
    return True
