"""Finds the files that a tool call would read, for the `reads` of a house rule."""

from __future__ import annotations

import os

from recipes._runtime import patterns
from recipes._runtime.git.files import not_ignored
from recipes._shell.arguments import Arguments
from recipes.guard.effects import outputs
from recipes.guard.effects.plan import Effect, Process
from recipes.guard.policy import files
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
                is_sweep = effect.reaches_inside and os.path.isdir(path)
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
    if call and outputs.hides(call):
        return []
    given = Arguments(call.args if call else [], _FILTERS)
    skips_ignored = not call or (call.name == "rg" and not given.has("-u --no-ignore"))
    listed = not_ignored(folder) if skips_ignored else []
    # A search of a folder that is itself ignored still reads the files in it.
    found = [os.path.normpath(os.path.join(folder, name)) for name in listed] or files.under(folder)
    globs = [file.glob for file in places.event.files if file.glob]
    globs += effect.selected_names
    globs += given.values("-g --glob --include")
    globs += ["*." + ending for ending in given.values("-t --type")]
    globs += ["!" + name for name in given.values("--exclude --exclude-dir")]
    chosen = _as_patterns(globs)
    return [file for file in found if patterns.matches(chosen, places.relative(file) or file)]


def _as_patterns(globs: list[str]) -> list[str]:
    """Turn a search's filters into gitignore-style patterns. `*.{py,js}` becomes two."""
    included: list[str] = []
    excluded: list[str] = []
    for glob in globs:
        start, _, rest = glob.partition("{")
        choices, _, end = rest.partition("}")
        side = excluded if glob.startswith("!") else included
        side += [start + choice + end for choice in choices.split(",")]
    return (included or ["*"]) + excluded
