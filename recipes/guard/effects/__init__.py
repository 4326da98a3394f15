"""What a call would do, before anyone has judged it."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from recipes._runtime import Options
    from recipes.guard.commands.find import Selection
    from recipes.guard.effects.shell import Shell

    # What a command prints. It is worked out only if something uses it.
    Output = Callable[[], str]

# Private-use characters stand for text that only running the line would give.
UNKNOWN = "\ue000"
NOT_EMPTY = UNKNOWN * 2
UNSET = "\ue001"  # a variable that nothing sets, which is probably empty
DOWNLOAD = "\ue002"
FOUND = "\ue003"  # on both sides of the number of one of the shell's `selections`

MAX_SECONDS = 5


def unknown() -> str:
    return UNKNOWN


def absolute(path: str, cwd: str) -> str:
    """A path as the system would look it up. It starts with UNKNOWN if its folder is not known."""
    path = path.replace(UNSET, "").replace(DOWNLOAD, UNKNOWN).replace("\0", "")
    if os.name == "nt" and path[:1] + path[2:3] in ("/", "//") and path[1:2].isalpha():
        path = f"{path[1]}:/{path[3:]}"  # Git Bash's spelling of a drive
    return path if path.startswith(UNKNOWN) else os.path.join(cwd, path)


class Effect:
    """One thing that a call would do.

    kind: read, write, delete, move or permissions, of a path. Or risk, of what `rule` describes.
    is_pattern: `*`, `?` and `[` in the path are wildcards.
    recursive: it reaches all that is in a folder, or with `selection` all that `find` selects.
    through_unset: the path is what remains when a variable is empty.
    content: the file's whole new text. edit: the input of the file tool that changes it.
    only_creates: a write that copies a template, and is harmless where no file is yet.
    mode: the new permissions, or nothing for a new owner.
    applies: asks git whether a risk is real.
    """

    selection: Selection | None = None
    through_unset = False
    content: Output | None = None
    edit: Options | None = None
    only_creates = False
    mode = ""
    rule = ""
    applies: Callable[[], bool] | None = None
    call: Call | None = None

    def __init__(
        self, kind: str, path: str = "", *, recursive: bool = False, is_pattern: bool = True
    ) -> None:
        self.kind = kind
        self.path = path
        self.recursive = recursive
        self.is_pattern = is_pattern


class Plan:
    """The commands of one tool call and their effects.

    made: the folders that the line makes. problem: why the line could not be followed.
    """

    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.effects: list[Effect] = []
        self.made: set[str] = set()
        self.problem = ""
        self.deadline = time.monotonic() + MAX_SECONDS

    def give_up(self, problem: str) -> None:
        self.problem = problem
        self.effects.append(Effect("risk"))
        self.effects[-1].rule = "unreadable"


class Arguments:
    """A command's options and operands. `valued` lists the options that take a value."""

    def __init__(self, words: list[str], valued: str = "", *, in_order: bool = False) -> None:
        self.options: dict[str, list[str]] = {}
        self.operands: list[str] = []
        takes_value = valued.split()
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.operands += rest
            elif word == "-" or not word.startswith("-"):
                self.operands += [word, *rest] if in_order else [word]
            elif word.startswith("--") or word in takes_value:
                name, equals, value = word.partition("=")
                if name in takes_value and not equals:
                    value = next(rest, "")
                self.options.setdefault(name, []).append(value)
            else:
                for at, letter in enumerate(word[1:], 2):
                    values = self.options.setdefault("-" + letter, [])
                    if "-" + letter in takes_value:
                        values.append(word[at:] or next(rest, ""))
                        break

    def has(self, names: str) -> bool:
        return any(name in self.options for name in names.split())

    def values(self, names: str) -> list[str]:
        return [value for name in names.split() for value in self.options.get(name, ())]


class Call:
    """One program with its expanded arguments. `commands` reports its effects through this."""

    printed: Output | None = None
    piped_to: Call | None = None
    branch = ""

    def __init__(self, shell: Shell, words: list[str], stdin: Output, cwd: str) -> None:
        self.shell = shell
        self.program = words[0]
        self.name = words[0].rpartition("/")[2].removesuffix(".exe")
        self.args = words[1:]
        self.stdin = stdin
        self.cwd = cwd

    def output(self) -> str:
        if self.printed:
            return self.printed()
        from recipes.guard.effects import outputs

        return outputs.of(self)

    def resolve(self, path: str) -> str:
        return os.path.normpath(absolute(path, self.cwd))

    def touch(self, kind: str, path: str, *, recursive: bool = False) -> Effect:
        effect = Effect(kind, absolute(path, self.cwd), recursive=recursive)
        self.shell.note_path(effect.path)
        effect.call = self
        effect.through_unset = UNSET in path or (self.shell.lost_way and not os.path.isabs(path))
        if FOUND in path:
            from recipes.guard.commands import find

            find.narrow(effect, path, self.shell)
        if path.strip(UNSET):
            self.shell.plan.effects.append(effect)
        return effect

    def risk(self, rule: str, applies: Callable[[], bool] | None = None) -> None:
        effect = Effect("risk")
        effect.rule, effect.applies, effect.call = rule, applies, self
        self.shell.plan.effects.append(effect)

    def start(self, words: list[str], cwd: str = "") -> None:
        """This program runs another, whose output becomes its own."""
        if words:
            inner = Call(self.shell, words, self.stdin, self.resolve(cwd) if cwd else self.cwd)
            inner.piped_to = self
            self.shell.run(inner)
            self.printed = inner.output

    def text_of(self, path: str) -> str:
        """What the line itself put into a file. No file is opened."""
        if path in ("-", "/dev/stdin"):
            return self.stdin()
        return self.shell.files.get(self.resolve(path), unknown)()
