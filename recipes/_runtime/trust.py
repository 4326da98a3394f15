"""How far a repository is trusted. docs/configuration.md in hookgen's repository has the rules."""

from __future__ import annotations

import os
import sys

from recipes._runtime import state, worktree

_SOURCES = "--setting-sources"


def refusal(project: str, folders: list[str] | None) -> str:
    """Return why the user's or a plugin's hooks distrust this repository, or an empty string."""
    above = worktree.parents(os.path.realpath(project))
    listed = [os.path.expanduser(folder) for folder in folders or ()]
    if folders is not None and not any(
        os.path.isabs(folder) and os.path.realpath(folder) in above for folder in listed
    ):
        return "it is not in your trusted_folders"
    words = _client_arguments()
    for word, following in zip(words, [*words[1:], ""]):
        flag, equals, value = word.partition("=")
        sources = (value if equals else following).replace(",", " ").split()
        if word == "--restricted" or (flag == _SOURCES and "project" not in sources):
            return f"Claude Code was started with {flag}, and ignores its settings"
    return ""


def is_personal(file: str) -> bool:
    """Whether a file in a project's `.claude` is untracked, and so did not come with a clone."""
    project = os.path.dirname(os.path.dirname(file))
    tree = worktree.top(project)
    if not tree:
        return False
    folder = os.path.realpath(os.path.dirname(file))
    # If `.claude` is a link out of the repository, ask whether the link itself is untracked.
    if os.path.realpath(tree) not in worktree.parents(folder):
        file, folder = os.path.dirname(file), project
    status = os.lstat(file)
    mark = [status.st_ino, status.st_ctime_ns]
    memory = os.path.join(state.root(), "personal", state.key(file))
    if state.read(memory) == mark:
        return True
    from recipes._runtime.git import known

    if not known.is_untracked(folder, os.path.basename(file)):
        return False
    state.write(memory, mark)
    return True


def _client_arguments() -> list[str]:
    """Return Claude Code's command line. Nothing else says which settings it loaded."""
    pid = os.environ.get("CLAUDE_PID", "")
    if not pid.isdigit():
        return []
    if sys.platform != "linux":
        return _listed_arguments(pid)
    try:
        with open(f"/proc/{pid}/cmdline", "rb") as file:
            return os.fsdecode(file.read()).split("\0")
    except OSError:
        return []


def _listed_arguments(pid: str) -> list[str]:
    """Ask the system's list of processes. That is slow, so the answer is saved."""
    memory = state.path(os.environ.get("CLAUDE_CODE_SESSION_ID", ""), f"client-{pid}")
    words = state.read(memory)
    if not isinstance(words, list):
        from recipes._runtime import process

        command = ["ps", "-ww", "-o", "args=", "-p", pid]
        if sys.platform == "win32":
            query = f"(Get-CimInstance Win32_Process -Filter ProcessId={pid}).CommandLine"
            command = ["powershell", "-NoProfile", "-Command", query]
        every = process.run(command, os.sep, 5).text.replace('"', "").split()
        # Save only these flags, because the other words may be the user's prompt.
        words = [
            word
            for before, word in zip(["", *every], every)
            if word.startswith((_SOURCES, "--restricted")) or before == _SOURCES
        ]
        state.write(memory, words)
    return words
