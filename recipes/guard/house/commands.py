"""What house rules need to know of one command: its spellings, its text and its branches."""

from __future__ import annotations

import os

from recipes._shell.arguments import UNKNOWN, Arguments, by_name, subcommand
from recipes._shell.git_command import NEW_BRANCH, GitCommand
from recipes.guard.commands import git, phrases
from recipes.guard.effects.plan import Process

# These spell long options with one dash, so `-cover` is not a bundle of short ones.
_UNBUNDLED = ("go", "find", "terraform", "tofu", "java", "openssl", "ffmpeg", "gcc", "xcodebuild")
# In a bundle, what follows one of these is its value.
_VALUED = {"git": "-m", "curl": "-X -H -d -o -u", "mysql": "-u -p -h -e"}
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_VERB_ALIASES = by_name({"i": "install", "t": "test", "run-script": "run", "un rm": "uninstall"})
# `bun test` and `bun build` are bun's own, and do not run the script of that name.
_BUNS_OWN = ("test", "build")
_RENAMING = "-m -M -c -C --move --copy"
# With any other option, `git branch` lists, deletes or configures.
_WHILE_CREATING = f"{_RENAMING} -f --force -t --track --no-track -q --quiet"


def fits(phrase: str, call: Process) -> bool:
    """Whether a command is the one that a rule's `command` describes."""
    program, *wanted = phrase.split()
    # `pip3` and `pip3.12` are also `pip`, but a rule for `pip3` means that spelling alone.
    typed = os.path.basename(call.program)
    major = typed.partition(".")[0] if typed[-1:].isdigit() else typed
    unversioned = major.rstrip("0123456789")
    names = {call.name, typed, major, unversioned, typed.replace("py.test", "pytest")}
    if names.isdisjoint(os.path.basename(choice) for choice in program.split("|")):
        return False
    return any(_has(call.name, wanted, words) for words in _spellings(call, wanted))


def texts(call: Process) -> tuple[list[str], list[str]]:
    """Return two lists: the texts for `matches` and `unless`, and more for `unless` alone.

    The first has the whole command with its here-document, and a commit's message. The second has
    the command from each inner wrapper on, so `^uv run` is found in `timeout 60 uv run pytest`.
    """
    wrappers = []
    inner = call
    while inner.started_by:
        inner = inner.started_by
        wrappers.append(inner.text())
    whole = wrappers.pop() if wrappers else call.text()
    here_document = "" if call.piped_from else call.stdin()
    if here_document.strip(UNKNOWN):
        whole += "\n" + here_document
    return [whole, *filter(None, [_commit_message(call)])], wrappers


def _commit_message(call: Process) -> str:
    command = _as_git(call)
    if command.verb != "commit":
        return ""
    from_files = [call.text_of(path) for path in command.values("-F --file")]
    return "\n\n".join(command.values("-m --message") + from_files).strip()


def _spellings(call: Process, wanted: list[str]) -> list[list[str]]:
    """Return a command's arguments, and the other ways to write them."""
    if call.name == "git":
        return [subcommand("git", call.args).operands]
    if call.name not in _PACKAGE_MANAGERS:
        return [call.args]
    verb, *rest = subcommand(call.name, call.args).operands or [""]
    verb = _VERB_ALIASES.get(verb, verb)
    script = rest if verb == "run" else [verb, *rest]
    found = [call.args, [verb, *rest]]
    is_buns_own = call.name == "bun" and any(word in _BUNS_OWN for word in script[:1])
    # A rule for `npm run` alone names no script, and must not find `npm install`.
    if not is_buns_own and wanted != ["run"]:
        found += [script, ["run", *script]]
    return found


def _has(program: str, wanted: list[str], words: list[str]) -> bool:
    """Short options count however they are bundled: `-rf` is found in `-fvr` and in `-r -f`."""
    if program in _UNBUNDLED:
        return phrases.fits(wanted, words)
    given = Arguments(words, _VALUED.get(program, "")).options
    rest = []
    for part in wanted:
        choices = part.split("|")
        short = [choice for choice in choices if choice[:1] == "-" and choice[1:].isalpha()]
        if not any(all(f"-{letter}" in given for letter in option[1:]) for option in short):
            rest.append("|".join(choice for choice in choices if choice not in short))
    return all(rest) and phrases.fits(rest, words)


def branches(call: Process) -> list[str]:
    """Return the branch that a command runs on, and those that it pushes to."""
    command = _as_git(call)
    pushed = git.pushed_branches(call, command.operands[1:]) if command.verb == "push" else []
    return [git.branch_of(call), *pushed]


def branches_named(call: Process) -> list[str]:
    """Return the names that a command gives to branches, which may or may not be new."""
    if call.name == "gh" and call.args[:2] == ["issue", "develop"]:
        return Arguments(call.args, "-n --name").values("-n --name")
    command = _as_git(call)
    verb, operands = command.verb, command.operands
    # The --orphan of `git worktree add` takes no name.
    named = [name for name in command.values(NEW_BRANCH) if name]
    if named and verb in ("checkout", "switch", "worktree"):
        return named
    if verb == "branch" and command.options.issubset(_WHILE_CREATING.split()):
        return operands[-1:] if command.has(_RENAMING) else operands[:1]
    if verb == "worktree" and len(operands) == 2 and command.first == "add":
        return [] if command.has("-d --detach") else [os.path.basename(operands[1].rstrip("/"))]
    if verb == "stash" and command.first == "branch":
        return operands[1:2]
    if verb in ("push", "fetch"):
        renamed = [spec for spec in operands[1:] if spec.find(":") > 0 and "refs/tags/" not in spec]
        names = git.pushed_branches(call, renamed) if renamed else []
        return [name for name in names if not name.startswith("refs/")]
    if verb == "update-ref" and command.first.startswith("refs/heads/") and not command.has("-d"):
        return [command.first.removeprefix("refs/heads/")]
    return []


def _as_git(call: Process) -> GitCommand:
    """Read the call as a git command. For any other program, the verb is empty."""
    return GitCommand(call.args if call.name == "git" else [])
