"""Finds the work that a call took out of git: a branch, a stash, a staged version or `.git`."""

from __future__ import annotations

import os

from recipes._journal.capture import read_version
from recipes._journal.recorder import Recorder
from recipes._journal.records import Call, Checkpoint, Version
from recipes._runtime import worktree
from recipes._runtime.git import history
from recipes._runtime.git.advice import Advice
from recipes._runtime.text import printable
from recipes.checkpoint import survival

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
    advice = Advice(recorder.contents.database(""))
    lost = [*_lost_tips(recorder, call, advice), *_lost_staged(recorder, call, then, advice)]
    return lost[:MAX_SENTENCES]


def _lost_tips(recorder: Recorder, call: Call, advice: Advice) -> list[str]:
    lost = []
    for name, commit in call.dropped_tips.items():
        if not _is_lost(recorder, name, commit):
            continue
        if name.startswith(history.STASH):
            lost.append(_sentence("dropped a stash", advice.store_stash(commit)))
        elif name in recorder.snapshot().tips:
            command = advice.create_branch(f"{name}-{commit[:7]}", commit)
            lost.append(_sentence(f"dropped commits from the branch {name}", command))
        else:
            lost.append(_sentence(f"deleted the branch {name}", advice.create_branch(name, commit)))
    return lost


def _is_lost(recorder: Recorder, name: str, commit: str) -> bool:
    """Whether the work of a stash or a branch is neither on another branch nor in the worktree."""
    top, now = recorder.store.top, recorder.snapshot()
    # The worktree cannot show whether a rebase of some other branch kept its work.
    is_other_branch = name in now.tips and name != now.branch
    if name.startswith(history.STASH):
        base, files = f"{commit}^", history.stashed_files(top, commit)
    elif is_other_branch or not history.is_abandoned(top, commit):
        return False
    else:
        base = history.merge_base(top, now.heads.get("", ""), commit)
        files = history.differing_files(top, base, commit)
    return not history.existing(top, [commit]) or not _are_in_tree(recorder, base, files)


def _lost_staged(recorder: Recorder, call: Call, then: Checkpoint, advice: Advice) -> list[str]:
    # A new stash or branch may hold what was staged.
    if not call.unstaged or recorder.snapshot().tips.keys() - then.tips.keys():
        return []
    store = recorder.store
    own_paths = {step.path for known in store.calls_of(call.session) for step in known.steps}
    own_paths -= {step.path for step in call.steps}
    lost = []
    for path, staged in call.unstaged.items():
        if path in own_paths or path in call.committed or then.repository_of(path):
            continue
        blob = Version(staged).blob
        if not _are_in_tree(recorder, then.heads.get("", ""), {(path, blob)}):
            command = advice.write_blob(blob, os.path.join(store.top, f"{path}.staged"))
            lost.append(_sentence(f"discarded the staged version of {path}", command))
    return lost


def _sentence(what: str, command: str) -> str:
    remedy = f"To bring it back, run:\n  {command}" if command else "No checkpoint has a copy."
    return f"this turn {printable(what)}, whose work is nowhere else. {remedy}"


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
