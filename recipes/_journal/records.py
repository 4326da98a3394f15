"""What the journal records: versions of files, snapshots of a worktree, and tool calls."""

from __future__ import annotations

import os
import stat

from recipes._runtime import Json, state, worktree

# What tools install or write as they run. No snapshot lists these, ignored or not.
BY_PRODUCTS = frozenset({
    "node_modules", ".venv", "venv", "__pycache__", ".tox", ".nox", ".gradle", ".terraform",
    ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".dart_tool", ".next",
    ".coverage", ".eslintcache", ".DS_Store", ".git", ".hg", ".svn", ".jj",
})  # fmt: skip

# The phases of a call.
OPEN = "open"
# The conversation went on without the call's end. A call that ran in parallel may still send it.
LAPSED = "lapsed"
BACKGROUND = "background"
ENDED = "ended"
# In `Step.applied`, any merge or pull.
MERGE = "merge"


class Version(str):
    """What a path holds at one moment, as the text that the store keeps.

    - "MODE SHA256": a file with its octal mode, or with the mode "link", a link's target.
    - "git MODE ID": a committed file.
    - "deleted": nothing.
    - "left-out": something that was not read. A file's size and write time follow, after colons.
    """

    __slots__ = ()

    @property
    def exists(self) -> bool:
        return self != DELETED

    @property
    def is_committed(self) -> bool:
        return self.startswith("git ")

    @property
    def is_left_out(self) -> bool:
        return self.startswith(LEFT_OUT)

    @property
    def digest(self) -> str:
        """The name of its copy in the store, or an empty string."""
        return "" if self.is_committed else self.partition(" ")[2]

    @property
    def blob(self) -> str:
        """Git's id of a committed file, or an empty string."""
        return self.split()[2] if self.is_committed else ""

    @property
    def mode(self) -> str:
        """The octal permissions or "link". Empty if the file is deleted or left out."""
        if self.is_committed:
            return {"120000": "link", "100755": "755"}.get(self.split()[1], "644")
        return self.partition(" ")[0] if self.digest else ""

    @property
    def is_executable(self) -> bool:
        return self.mode.isdigit() and bool(int(self.mode, 8) & stat.S_IXUSR)


DELETED = Version("deleted")
LEFT_OUT = Version("left-out")
# A folder that may hold work, and has too many files to copy.
TOO_MANY = Version("left-out:many")


def committed(entry: str) -> Version:
    """Return the version for git's "MODE ID". An empty entry is a file that git lacks."""
    return Version(f"git {entry}") if entry else DELETED


def unread(status: os.stat_result) -> Version:
    """Return the version of a file that is not copied. A rename keeps it, and a write does not."""
    return Version(f"{LEFT_OUT}:{status.st_size}:{status.st_mtime_ns}")


def signature(file: str) -> str:
    """Return a text that changes on every write to the file, or an empty one if it is missing."""
    try:
        return signature_of(os.lstat(file))
    except OSError:
        return ""


def signature_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_mode}"


def touched_since(file: str, moment: float) -> bool:
    """Whether a file's times are that late. For a deleted file, those of its folder count."""
    while not os.path.lexists(file) and os.path.dirname(file) != file:
        file = os.path.dirname(file)
    status = os.lstat(file)
    return max(status.st_mtime, status.st_ctime) >= moment - worktree.CLOCK_TICK


def is_reached_without_links(top: str, path: str) -> bool:
    """Whether the path's folder is really where its name says, below the real path `top`."""
    folder = os.path.normpath(os.path.join(top, os.path.dirname(path)))
    # `realpath` also sees a junction on Windows, but leaves a link to itself as it is.
    is_real = os.path.normcase(os.path.realpath(folder)) == os.path.normcase(folder)
    return is_real and not any(map(os.path.islink, worktree.parents(folder)))


def folders_of(path: str) -> list[str]:
    """Return each folder around a path, with a slash at the end. The top is an empty string."""
    return ["", *(path[: end + 1] for end, letter in enumerate(path[:-1]) if letter == "/")]


class Snapshot:
    """Paths are from the top, with forward slashes. A folder ends in a slash.

    heads: the commit of each repository by its folder. The top is "". Empty outside git.
    files: the version of each path that those commits do not describe.
    ignored: the files and folders that git ignores, and other repositories inside this one.
    private_folders: the mode of each folder that other users cannot read.
    tips: the commit of each branch and stash. only_staged: versions that only the index holds.

    A snapshot that was just taken also has these, which a checkpoint does not keep:

    committed: HEAD's version of each tracked file that differs from it.
    uncommitted: those files, and the untracked ones.
    hidden: tracked files that are always read, because `git status` may not show their edits.
    left_out: why a path was not copied, where the user should hear of it.
    """

    def __init__(self, time: float) -> None:
        self.time = time
        self.heads: dict[str, str] = {}
        self.branch = ""
        self.files: dict[str, Version] = {}
        self.ignored: set[str] = set()
        self.private_folders: dict[str, int] = {}
        self.tips: dict[str, str] = {}
        self.only_staged: dict[str, str] = {}
        self.committed: dict[str, Version] = {}
        self.uncommitted: list[str] = []
        self.hidden: set[str] = set()
        self.left_out: dict[str, str] = {}

    def is_ignored(self, path: str) -> bool:
        return path in self.ignored or not self.ignored.isdisjoint(folders_of(path))

    def repository_of(self, path: str) -> str:
        """Return the folder of the innermost repository around a path."""
        return max((folder for folder in folders_of(path) if folder in self.heads), default="")

    def has_work_in(self, path: str) -> bool:
        """Whether a path differs from its commit. Outside git, none does."""
        return path in self.files and self.repository_of(path) in self.heads

    def unlisted(self, path: str) -> Version:
        """Return the version of a path that neither `files` nor the commits have."""
        in_left_out_folder = any(folder in self.files for folder in folders_of(path))
        return LEFT_OUT if in_left_out_folder or BY_PRODUCTS & {*path.split("/")} else DELETED


class Checkpoint(Snapshot):
    """A stored snapshot. Its kind says what came next: a prompt, a command, a stop or an undo."""

    def __init__(self, number: int, time: float, kind: str, prompt: str, command: str) -> None:
        super().__init__(time)
        self.number = number
        self.kind = kind
        self.prompt = prompt
        self.command = command
        # The names in the store of its list of files, and of its other details.
        self.list_name = ""
        self.details_name = ""


class Step:
    """What one call did to one path. A folder that was left out as a whole ends in a slash.

    had_work: the path held uncommitted work before the call.
    mixed: a pull, a save or another conversation may have made part of the difference.
    moved: the call did not write this text. It renamed a file, or took another commit's.
    applied: MERGE or a stash's commit, if git made the whole difference by applying that.
    stash, stashed: a stash that the call made, and the path's version in it.
    """

    mixed = False
    moved = False
    applied = ""
    stash = ""
    stashed = ""

    def __init__(self, path: str, before: str, after: str, had_work: bool, ignored: bool) -> None:
        self.path = path
        self.before = Version(before)
        self.after = Version(after)
        self.had_work = had_work
        self.ignored = ignored

    @classmethod
    def from_json(cls, fields: Json) -> Step:
        step = cls.__new__(cls)
        vars(step).update(fields, before=Version(fields["before"]), after=Version(fields["after"]))
        return step

    def part(self, before: str, after: str, had_work: bool) -> Step:
        """Return a copy that covers only a part of the step."""
        changed = {"before": before, "after": after, "had_work": had_work}
        return Step.from_json({**vars(self), **changed})


class Call:
    """A tool call that may write. The class's values are the defaults of its fields."""

    # The same for each event of the call, and for no other open call of the conversation.
    key = ""
    session = ""
    subagent = ""
    # When its turn began, and that turn's label.
    turn = 0.0
    prompt = ""
    command = ""
    # The worktree that it is recorded in.
    top = ""
    began = 0.0
    ended = 0.0
    # Until this time it waited for the user's permission, and did not run.
    waited_until = 0.0
    phase = OPEN
    # The agent's id for a command that goes on in the background.
    task = ""
    # Its end was seen, so the time between `began` and `ended` is really its own.
    certain = False
    # An edit tool names its files. Any other call is compared with `checkpoint`.
    is_edit = False
    checkpoint = 0
    # While an edit is open: for each file, the hashes of the lines that it would add.
    new_lines: dict[str, list[str]] = {}
    # The guard's rule that the user was asked about.
    asked_about = ""
    steps: list[Step] = []
    # HEAD before and after it, and the paths that it committed. It may also have brought commits
    # that existed, as a pull does.
    head_before = ""
    head_after = ""
    committed: list[str] = []
    brought_commits = False
    # The branches and stashes that it removed or moved, and the versions that it unstaged.
    dropped_tips: dict[str, str] = {}
    unstaged: dict[str, str] = {}

    @classmethod
    def from_json(cls, fields: Json) -> Call:
        call = cls()
        vars(call).update(fields, steps=[Step.from_json(step) for step in fields["steps"]])
        return call

    def to_json(self) -> Json:
        return {**vars(self), "steps": [vars(step) for step in self.steps]}

    @property
    def id(self) -> tuple[str, str, float]:
        return self.session, self.key, self.began

    @property
    def may_have_lost_work(self) -> bool:
        """An edit tool counts only if it deleted a file, since replacing text is its purpose."""
        if self.is_edit:
            return any(not step.after.exists for step in self.steps)
        had_work = any(step.before.exists and not step.before.is_committed for step in self.steps)
        return had_work or self.has_changed_git

    @property
    def has_changed_git(self) -> bool:
        return self.head_before != self.head_after or bool(self.dropped_tips or self.unstaged)

    def keep_open(self, phase: str) -> None:
        self.phase = phase
        state.replace(self._open_file(), self.to_json())

    def close(self) -> None:
        self.phase = ENDED
        state.remove(self._open_file())

    def _open_file(self) -> str:
        name = f"{state.key(self.session)}-{state.key(self.key, self.top)}"
        return os.path.join(_open_folder(), name)


def open_calls(session: str | None = None) -> list[Call]:
    """Return the calls of a conversation, or of all, that have not ended. Oldest first."""
    folder = _open_folder()
    prefix = "" if session is None else state.key(session)
    calls = []
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        is_wanted = name.startswith(prefix) and not name.endswith(state.DRAFT)
        if is_wanted and (fields := state.read(os.path.join(folder, name))):
            calls.append(Call.from_json(fields))
    return sorted(calls, key=lambda call: call.began)


def _open_folder() -> str:
    return os.path.join(state.root(), "open-calls")
