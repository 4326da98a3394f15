"""Reads committed files, also from links to git's objects after the repository is gone."""

from __future__ import annotations

import os

from recipes._runtime import git

TIMEOUT = 3600
# Git works on an index of ours, and must neither write beside the real one nor start a hook.
_SETTINGS = (
    *("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "index.sparse=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
)


class ObjectDatabase:
    """The objects of the repository at `top`, and those in the folder `spare`.

    `scratch` is a folder that this class may make and fill.
    """

    def __init__(self, top: str, spare: str, scratch: str) -> None:
        self.top = top
        self.spare = spare
        self._scratch = scratch

    def files(self, commit: str) -> dict[str, str] | None:
        """Return "MODE ID" for each path of a commit, or None if the commit is missing."""
        listed = self._git(commit, "ls-tree", "-rz", "--full-tree", commit)
        if listed is None:
            return None
        found = {}
        for line in os.fsdecode(listed).split("\0")[:-1]:
            about, _, path = line.partition("\t")
            mode, kind, blob = about.split()
            if kind == "blob":
                found[path] = f"{mode} {blob}"
        return found

    def has(self, name: str) -> bool:
        return self._git(name, "cat-file", "-e", name) is not None

    def read(self, blob: str) -> bytes | None:
        return self._git(blob, "cat-file", "blob", blob)

    def read_file(self, commit: str, path: str) -> bytes | None:
        return self._git(commit, "cat-file", "blob", f"{commit}:{path}")

    def check_out(self, commit: str, files: dict[str, str], folder: str) -> None:
        """Write {path: "MODE ID"} into `folder`, with the line ends and filters that `commit` sets.

        A file that git cannot make is not written.
        """
        env = {"GIT_WORK_TREE": folder, "GIT_INDEX_FILE": folder + ".index"}
        like = next(iter(files.values())).partition(" ")[2]
        entries = [f"{entry}\t{path}" for path, entry in files.items()]
        self._git(like, "read-tree", commit, env=env)
        self._git(like, "update-index", "--replace", "-z", "--index-info", stdin=entries, env=env)
        query = ("check-attr", "--cached", "-z", "--stdin", "filter")
        words = os.fsdecode(self._git(like, *query, stdin=list(files), env=env) or b"").split("\0")
        filters = dict(zip(words[::3], words[2::3]))
        plain = [path for path in files if filters.get(path, "unset") in ("unspecified", "unset")]
        checkout = ("checkout-index", "-f", "-z", "--stdin")
        self._git(like, *checkout, stdin=plain, env=env)
        # A filter such as LFS needs the repository itself, and git stops where one fails.
        if filtered := sorted(files.keys() - plain):
            self._run(os.path.join(self.top, ".git"), checkout, filtered, env)

    def _git(
        self,
        like: str,
        *arguments: str,
        stdin: list[str] | None = None,
        env: dict[str, str] | None = None,
    ) -> bytes | None:
        """Run git in the repository or, if that fails, in an empty one with the spare objects.

        `like` is any object id, which shows the hash function.
        """
        output = self._run(os.path.join(self.top, ".git"), arguments, stdin or [], env or {})
        if output is not None:
            return output
        stand_in = os.path.join(self._scratch, f"empty-{len(like)}.git")
        if not os.path.isdir(stand_in):
            git.run(self._scratch, *init_like(like), "--bare", "--template=", stand_in)
        return self._run(stand_in, arguments, stdin or [], env or {})

    def _run(
        self, git_dir: str, arguments: tuple[str, ...], stdin: list[str], env: dict[str, str]
    ) -> bytes | None:
        os.makedirs(self._scratch, 0o700, exist_ok=True)
        # Git would split a bare path at a colon.
        spare = '"' + self.spare.replace("\\", "\\\\").replace('"', '\\"') + '"'
        done = git.run(
            env.get("GIT_WORK_TREE", self._scratch),
            *_SETTINGS,
            *arguments,
            timeout=TIMEOUT,
            stdin=b"".join(os.fsencode(line) + b"\0" for line in stdin),
            env={"GIT_ALTERNATE_OBJECT_DIRECTORIES": spare, "GIT_DIR": git_dir, **env},
        )
        return done.stdout if done.status == 0 else None


def init_like(commit: str) -> list[str]:
    """Return git's arguments for a new repository that can hold the commit."""
    return ["init", "-q", "--object-format=sha256"] if len(commit) > 40 else ["init", "-q"]


def blob_id(data: bytes, like: str) -> str:
    """Return git's id for some bytes, by the hash function that made the id `like`."""
    import hashlib

    algorithm = "sha1" if len(like) == 40 else "sha256"
    blob = b"blob %d\0%s" % (len(data), data)
    return hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest()


def merge(ours: bytes, base: bytes, theirs: bytes) -> bytes | None:
    """Merge three texts by lines. Returns None on a conflict, and for binary files."""
    import tempfile

    names = ("ours", "base", "theirs")
    with tempfile.TemporaryDirectory() as folder:
        for name, text in zip(names, (ours, base, theirs)):
            with open(os.path.join(folder, name), "wb") as file:
                file.write(text)
        done = git.run(folder, "merge-file", "-p", "-q", *names)
    return done.stdout if done.status == 0 else None
