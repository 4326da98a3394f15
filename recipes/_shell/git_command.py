"""Reads the arguments of a `git` command that an agent wants to run."""

from __future__ import annotations

import os

from recipes._shell import ParseError, calls
from recipes._shell.arguments import Arguments, by_name, subcommand

# The options of checkout, switch and worktree whose value is a new branch's name.
NEW_BRANCH = "-b -B -c -C --create --force-create --orphan"
# Each subcommand's options that take a value.
_VALUED = by_name({
    "apply": "-p",
    "checkout switch": NEW_BRANCH,
    "clean": "-e --exclude",
    "clone": "-b --branch --depth",
    "commit": (
        "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --reuse-message"
    ),
    "config": "-f --file",
    "fetch push": "-o --push-option --repo --receive-pack",
    "merge": "-m -F --message --file",
    "restore": "-s --source",
    "stash": "-m --message",
    "worktree": "-b -B",
})  # fmt: skip


class GitCommand(Arguments):
    """The options and operands of the subcommand `verb`.

    before: git's own options, which come before the subcommand.
    folder: where git runs, if it is started in `cwd`. It is not normalized.
    """

    def __init__(self, args: list[str], cwd: str = ".") -> None:
        self.before = subcommand("git", args)
        self.verb = self.before.first
        self.folder = os.path.join(cwd, *self.before.values("-C"))
        attached = "-u -S" if self.verb == "commit" else ""
        super().__init__(self.before.operands[1:], _VALUED.get(self.verb, ""), attached=attached)

    @property
    def asks_for_help(self) -> bool:
        """Return True for `-h` and `--help`, but not for `-m -h` or the h in `-Xtheirs`."""
        return any(flag in self.words and self.has(flag) for flag in ("-h", "--help"))


def acting_in(line: str, cwd: str, shell: str = "bash") -> list[GitCommand]:
    """Return a line's git commands, without dry runs and requests for help."""
    try:
        started = calls.Line(line, cwd, shell=shell).calls
    except ParseError:
        return []
    found = [GitCommand(call.args, call.cwd) for call in started if call.name == "git"]
    return [git for git in found if not (git.asks_for_help or git.has("--dry-run"))]
