"""Finds the files that a tool call would read, for the `reads` of a house rule."""

from __future__ import annotations

import os

from recipes._runtime import patterns, worktree
from recipes._runtime.git import at_stake
from recipes._shell.arguments import Arguments
from recipes.guard.effects import filters
from recipes.guard.effects.plan import Effect
from recipes.guard.effects.shell import Process
from recipes.guard.policy import ignored
from recipes.guard.policy.places import Places, targets

# These are given a file's name without reading the file. The guard follows git and find itself.
_BY_NAME = (
    "ls tree stat du test [ [[ echo printf cd pushd mkdir rmdir rm touch chmod chown realpath "
    "dirname basename find fd git grep egrep rg"
)
_FILTERS = "-g -t --type --glob --include --exclude --exclude-dir"


def of_call(places: Places) -> list[str]:
    """Return the real paths that the call is known to read, or hands to another program."""
    paths = []
    for effect in places.plan.effects:
        if effect.kind == "read" and not effect.is_filter:
            for path in targets(effect):
                is_sweep = (effect.recursive or effect.selection) and os.path.isdir(path)
                paths += _files_under(path, effect, places) if is_sweep else [path]
    followed = {effect.call for effect in places.plan.effects}
    wrappers = {call.started_by for call in places.plan.calls}
    for call in places.plan.calls:
        if call not in followed and call not in wrappers and call.name not in _BY_NAME.split():
            paths += _named_files(call)
    return list(dict.fromkeys(paths))


def _named_files(call: Process) -> list[str]:
    """A program that the guard does not know is taken to read each file that it is given."""
    named = [Effect("read", call.resolve(word.rpartition("=")[2])) for word in call.args]
    # A wildcard near the root, as in the comment `/* a */`, would list the whole disk.
    plain = [effect for effect in named if not effect.path.startswith(os.sep + "*")]
    return [path for effect in plain for path in targets(effect) if os.path.isfile(path)]


def _files_under(folder: str, effect: Effect, places: Places) -> list[str]:
    """Return the files that a search or a copy of a folder reaches, after its own filters."""
    call = effect.call
    if call and filters.hides(call):
        return []
    files = ignored.files_in(folder)
    skips_ignored = not call or (
        call.name == "rg" and not Arguments(call.args).has("-u --no-ignore")
    )
    if skips_ignored and worktree.top(folder):
        # A folder that is itself ignored is searched all the same.
        listed = at_stake.files(folder, ["."]) or ()
        files = [os.path.normpath(os.path.join(folder, name)) for name in listed] or files
    chosen = _filter_patterns(effect, places)
    return [file for file in files if patterns.matches(chosen, places.relative(file) or file)]


def _filter_patterns(effect: Effect, places: Places) -> list[str]:
    """Return a search's filters as gitignore-style patterns."""
    globs = [file.glob for file in places.event.files if file.glob]
    if effect.selection:
        globs += effect.selection.names
    if effect.call:
        given = Arguments(effect.call.args, _FILTERS)
        globs += given.values("-g --glob --include")
        globs += ["*." + ending for ending in given.values("-t --type")]
        globs += ["!" + name for name in given.values("--exclude --exclude-dir")]
    globs = [choice for glob in globs for choice in _choices(glob)]
    included = [glob for glob in globs if not glob.startswith("!")]
    return (included or ["*"]) + [glob for glob in globs if glob.startswith("!")]


def _choices(glob: str) -> list[str]:
    """`*.{py,js}` is `*.py` and `*.js`."""
    start, _, rest = glob.partition("{")
    choices, _, end = rest.partition("}")
    return [start + choice + end for choice in choices.split(",")]
