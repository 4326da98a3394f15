"""Programs that show a file's text, or edit it in place."""

from __future__ import annotations

import os

from recipes._shell.arguments import Arguments
from recipes.guard.effects.shell import Process

_SHOW_VALUED = {"cut": "-d -f -c -b", "sort": "-k -t -o", "diff": "-x -I --exclude", "column": "-s"}
_SEARCH_VALUED = (
    "-e -f -m -A -B -C -g -t --regexp --file --max-count --context --include --exclude "
    "--exclude-dir --glob --iglob --type --type-not --ignore --ignore-file --exclude-from"
)
_PROGRAM_VALUED = "-e -f -F -v --expression --file --from-file --indent"


def show(call: Process) -> None:
    given = Arguments(call.args, _SHOW_VALUED.get(call.name, ""))
    if not (call.name == "diff" and given.has("-q --brief")):
        for path in given.operands:
            call.touch("read", path)
    if any(path.endswith("/environ") for path in given.operands):
        call.prints_secret()
    if call.name == "sort":
        for path in given.values("-o"):
            call.touch("write", path)


def search(call: Process) -> None:
    given = Arguments(call.args, _SEARCH_VALUED)
    paths = given.operands if given.has("-e -f --regexp --file") else given.operands[1:]
    recursive = given.has("-r -R --recursive") or "grep" not in call.name
    if given.has("--files"):
        call.printed = lambda: _searched(call, given, given.operands)
        return
    if given.has("-l -L --files-with-matches --files-without-match"):
        call.printed = lambda: _searched(call, given, paths) if recursive else "\n".join(paths)
    for path in paths or (["."] if recursive and not call.piped_from else []):
        call.touch("read", path, recursive=recursive)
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
    """sed, awk and jq take a program, then files."""
    words = [word for word in call.args if word]  # macOS writes `sed -i ''`
    if call.name == "yq" and words[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]):
        del words[0]
    for at in reversed(range(len(words))):
        if words[at] in ("--arg", "--argjson"):
            del words[at : at + 3]
        elif words[at].startswith(("-i.", "-I.")) or words[at : at + 2] == ["-i", "inplace"]:
            words[at : at + (2 if words[at] == "-i" else 1)] = ["-i"]
    given = Arguments(words, "-f --from-file --indent" if "q" in call.name else _PROGRAM_VALUED)
    # jq's -e sets the exit status.
    has_program = given.has(
        "-f --file --from-file --expression" + ("" if "q" in call.name else " -e")
    )
    in_place = given.has("-i --in-place --inplace") or ("sed" in call.name and given.has("-I"))
    for path in given.operands if has_program else given.operands[1:]:
        call.touch("write" if in_place else "read", path)


def openssl(call: Process) -> None:
    given = Arguments(call.args, "-in -out -keyout")
    for path in given.values("-out -keyout"):
        call.touch("write", path).only_creates = True
    is_quiet = {"-pubout", "-out", "-noout"} & {*call.args} and "-text" not in call.args
    if given.operands[:1] in (["rsa"], ["ec"], ["pkey"], ["base64"], ["enc"]) and not is_quiet:
        for path in given.values("-in"):
            call.touch("read", path)
