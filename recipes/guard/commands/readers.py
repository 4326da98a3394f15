"""Programs that show a file's text, or edit it in place."""

from __future__ import annotations

import os
import re

from recipes._shell.arguments import Arguments
from recipes._shell.git_command import GitCommand
from recipes._shell.reading import GIT_READERS
from recipes.guard.effects.plan import Process

_SHOW_VALUED = {"cut": "-d -f -c -b", "sort": "-k -t -o", "diff": "-x -I --exclude", "column": "-s"}
_SEARCH_VALUED = (
    "-e -f -m -A -B -C -g -t --regexp --file --max-count --context --include --exclude "
    "--exclude-dir --glob --iglob --type --type-not --ignore --ignore-file --exclude-from"
)
# A whole program of jq or awk that prints the environment, or one variable.
_PRINTS_VARIABLE = r"""(?:env|\$ENV)(?:\.(\w+))?|BEGIN *\{ *print +ENVIRON\["(\w+)"\][; ]*\}"""


def show(call: Process) -> None:
    given = Arguments(call.args, _SHOW_VALUED.get(call.name, ""))
    if not (call.name == "diff" and given.has("-q --brief")):
        call.touch_all("read", given.operands)
    if any(path.endswith("/environ") for path in given.operands):
        call.prints_secret()
    call.touch_all("write", given.values("-o"))


def git(call: Process) -> None:
    command = GitCommand(call.args)
    call.cwd = call.resolve(os.path.join(command.folder, *command.before.values("--work-tree")))
    if command.verb == "show":
        call.touch_all("read", [word.partition(":")[2] for word in command.operands])
    elif command.verb not in GIT_READERS.split() and not command.asks_for_help:
        from recipes.guard.commands.git import change

        change(call, command)


def search(call: Process) -> None:
    given = Arguments(call.args, _SEARCH_VALUED)
    paths = given.operands if given.has("-e -f --regexp --file") else given.operands[1:]
    recursive = given.has("-r -R --recursive") or "grep" not in call.name
    if given.has("--files"):
        call.printed = lambda: _searched(call, given, given.operands)
        return
    if given.has("-l -L --files-with-matches --files-without-match"):
        call.printed = lambda: _searched(call, given, paths) if recursive else "\n".join(paths)
    if recursive and not (paths or call.piped_from):
        call.touch("read", ".", recursive=True)
    call.touch_all("read", paths, recursive=recursive)
    for pattern in given.values("--include -g --glob"):
        if not pattern.startswith("!"):
            call.touch("read", os.path.join(next(iter(paths), "."), pattern)).is_filter = True


def _searched(call: Process, given: Arguments, roots: list[str]) -> str:
    """Return every file that a search looks in, since any of them may be listed."""
    from recipes.guard.commands import find

    names = [name for name in given.values("--include -g --glob") if not name.startswith("!")]
    choices = [word for name in names for word in ("-o", "-name", name.rpartition("/")[2])]
    return find.listing(call, roots or ["."], ["-type", "f", "(", *choices[1:], ")"])


def program(call: Process) -> None:
    """Judge sed, awk, jq and yq, which take a program and then files."""
    words = [word for word in call.args if word]  # macOS writes `sed -i ''`
    if call.name == "yq" and words[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]):
        del words[0]
    for at in reversed(range(len(words))):
        if words[at] in ("--arg", "--argjson"):
            del words[at : at + 3]
        elif words[at : at + 2] == ["-i", "inplace"]:
            del words[at + 1]
    # The options that give the program. jq's -e sets the exit status instead.
    naming, valued = "-f --file --from-file --expression", "--indent"
    if call.name not in ("jq", "yq"):
        naming, valued = f"{naming} -e", "-F -v"
    in_place = "-i -I" if call.name == "sed" else "-i"
    given = Arguments(words, f"{naming} {valued}", attached=in_place)
    paths = given.operands if given.has(naming) else given.operands[1:]
    call.touch_all("write" if given.has(f"{in_place} --in-place --inplace") else "read", paths)
    if "env" in given.first.lower() and (printed := re.fullmatch(_PRINTS_VARIABLE, given.first)):
        call.start(["printenv", *filter(None, printed.groups())])


def openssl(call: Process) -> None:
    given = Arguments(call.args, "-in -out -keyout")
    for path in given.values("-out -keyout"):
        call.touch("write", path).only_creates = True
    is_quiet = {"-pubout", "-out", "-noout"} & {*call.args} and "-text" not in call.args
    if given.first in ("rsa", "ec", "pkey", "base64", "enc") and not is_quiet:
        call.touch_all("read", given.values("-in"))
