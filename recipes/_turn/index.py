"""What `git status` does not show of the index: the submodules, and edits that it is told to skip.

Both are remembered until the index changes, so most events start no second git.
"""

from __future__ import annotations

import os

from recipes._runtime import Json, process, state, worktree
from recipes._turn import marks


def read(top: str) -> tuple[list[str], list[str]]:
    """The submodules, and the `skip-worktree` or `assume-unchanged` files that have been edited."""
    file = marks.tree_record(top, "index")
    known = state.read(file)
    signature = marks.status(os.path.join(worktree.git_dir(top), "index"))[0]
    found = known if isinstance(known, dict) and known.get("index") == signature else _ask(top)
    hidden = {path: _judged(top, path, *entry) for path, entry in found["hidden"].items()}
    if found is not known or hidden != found["hidden"]:
        state.write(file, {**found, "index": signature, "hidden": hidden})
    return found["submodules"], [path for path, (_, _, edited) in hidden.items() if edited]


def _ask(top: str) -> Json:
    listed = (process.git(top, "ls-files", "-z", "-v", "--stage") or "").split("\0")[:-1]
    # In a sparse checkout the flag means "not here", and git drops it from a file that is.
    is_sparse = os.path.exists(os.path.join(worktree.git_dir(top), "info", "sparse-checkout"))
    found: Json = {"submodules": [], "hidden": {}}
    # `H` is an ordinary entry, `M` unmerged, `S` skip-worktree, and lower case assume-unchanged.
    for entry in [entry for entry in listed if not entry.startswith(("H 10", "H 12", "M 10"))]:
        about, _, path = entry.partition("\t")
        tag, mode, blob, _ = about.split()
        if mode == "160000":
            found["submodules"].append(path)
        elif tag == "h" or not is_sparse or os.path.lexists(os.path.join(top, path)):
            found["hidden"][path] = [blob, "", False]
    return found


def _judged(top: str, path: str, blob: str, signature: str, edited: bool) -> list[object]:
    file = os.path.join(top, path)
    now = marks.status(file)[0]
    return [blob, now, edited if now == signature else blob not in marks.blob_ids(file, blob)]
