"""Tells a command's options from its operands."""

from __future__ import annotations

# A private-use character stands for text that only running the line would give.
UNKNOWN = "\ue000"

# The options that take a value, for programs that accept options before their subcommand.
BEFORE_SUBCOMMAND = {
    "cargo": "-C -Z --config --color",
    "docker": "-c -H -l --config --context --host --log-level",
    "git": "-c -C --git-dir --work-tree --namespace --config-env",
    "kubectl": "-n --namespace --context --kubeconfig",
    "npm": "-w --prefix --workspace",
    "pip": "--python --proxy --cache-dir",
    "pnpm": "-C -F --dir --filter",
    "terraform": "",
    "uv": "--directory --project",
    "yarn": "--cwd",
}


class Arguments:
    """A command's `words`, as `options` and `operands`. `first` is the first operand, or "".

    valued: the options that take a value, separated by spaces.
    attached: those whose value is optional, and so must be in the same word, as in `sed -i.bak`.
    in_order: options end at the first operand, so `operands` is the rest of the words.
    """

    def __init__(
        self, words: list[str], valued: str = "", *, attached: str = "", in_order: bool = False
    ) -> None:
        self.words = words
        self.options: set[str] = set()
        self.operands: list[str] = []
        self._values: list[tuple[str, str]] = []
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
                self.options.add(name)
                self._values.append((name, value))
            else:
                for end, letter in enumerate(word[1:], 2):
                    name = "-" + letter
                    self.options.add(name)
                    if name in takes_value:
                        self._values.append((name, word[end:] or next(rest, "")))
                    if name in takes_value or name in attached.split():
                        break
        self.first = self.operands[0] if self.operands else ""

    def has(self, names: str) -> bool:
        return not self.options.isdisjoint(names.split())

    def values(self, names: str) -> list[str]:
        """Return the values of the options, in the order that they were given."""
        wanted = names.split()
        return [value for name, value in self._values if name in wanted]

    def value(self, names: str) -> str:
        """Return the last value that is given for one of the options, or ""."""
        values = self.values(names)
        return values[-1] if values else ""


def by_name(table: dict[str, str]) -> dict[str, str]:
    """Turn a table whose keys list several names into one with an entry for each name."""
    return {name: value for names, value in table.items() for name in names.split()}


def program_name(program: str) -> str:
    """Return `git` for `/usr/bin/git` and `GIT.EXE`. macOS and Windows ignore case."""
    name = program.rpartition("/")[2].rpartition("\\")[2].lower()
    return name[:-4] if name.endswith((".exe", ".cmd", ".bat")) else name


def subcommand(name: str, args: list[str]) -> Arguments:
    """Read the options before a program's subcommand, which is then the first operand."""
    return Arguments(args, BEFORE_SUBCOMMAND.get(name, ""), in_order=True)
