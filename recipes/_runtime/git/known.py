"""Asks whether git already knows a file or a branch."""

from __future__ import annotations

import os

from recipes._runtime import git


def is_untracked(folder: str, name: str) -> bool:
    """Whether git answers that the index has nothing of this name, in any case."""
    return git.output(folder, "ls-files", "--", f":(literal,icase){name}") == ""


def is_committed(file: str) -> bool:
    folder, name = os.path.split(file)
    return git.output(folder, "cat-file", "-e", f"HEAD:./{name}") is not None


def has_branch(folder: str, name: str) -> bool:
    """Whether a branch of this name exists, here or on a remote as last fetched."""
    refs = (f"refs/heads/{name}", f"refs/remotes/*/{name}")
    listed = git.output(folder, "for-each-ref", "--format=%(refname)", *refs) or ""
    # Git also lists the branches below a name, such as feat/cart for feat.
    return any(ref.endswith(f"/{name}") for ref in listed.splitlines())
