"""Lists the files under a folder, by their paths from it. Outside git there are none."""

from __future__ import annotations

from recipes._runtime import git


def tracked(folder: str, pattern: str) -> list[str]:
    return git.names(folder, "ls-files", "-z", "--", pattern) or []


def not_ignored(folder: str) -> list[str]:
    flags = ("--cached", "--others", "--exclude-standard")
    return git.names(folder, "ls-files", "-z", *flags) or []
