"""At a stop, applies `content` rules to what a shell, a script or an MCP tool wrote."""

from __future__ import annotations

import os

from recipes import _turn
from recipes._runtime import Decision, Event, limit, state
from recipes._runtime.git import merging
from recipes._runtime.text import listed
from recipes.guard.house import lines as content
from recipes.guard.house.calls import branch_at
from recipes.guard.house.rule import HouseRule
from recipes.guard.house.search import Search

MAX_SEND_BACKS = 3
MAX_SECONDS = 20
# What a formatter adds to a line, or takes from it.
_LAYOUT = dict.fromkeys(map(ord, " \t'\"`;,()"))


def accept(rules: list[HouseRule], event: Event) -> None:
    """Note the matching lines that a file tool wrote: the user was asked, and agreed."""
    search = Search(event)
    for file in event.written:
        if file.before is None:
            lines = content.added_in_pieces(file)
        else:
            lines = content.added(file.before, content.text_of(file.path))
        if agreed := [line for rule in rules for line in search.matching(rule, "content", lines)]:
            memory = _accepted_file(event, file.path)
            state.write(memory, sorted({*(state.read(memory) or ()), *agreed}))


def judge(rules: list[HouseRule], event: Event) -> Decision:
    search, answer = Search(event), Decision()
    try:
        with limit.seconds(MAX_SECONDS):
            files = _changed(event)
            for rule in (rule for rule in rules if rule.holds_on(branch_at(event.project))):
                covered = {file: name for file, name in files.items() if rule.covers(name)}
                if lines := _new_matches(rule, covered, event, search):
                    answer = answer.merged(_answer(rule, lines, event))
    except limit.TooSlow:
        text = "hookgen: the house rules ran out of time, so this turn's changes are not checked."
        answer = answer.merged(Decision(message=text))
    if answer.verdict:
        _turn.send_back(event)
    return answer.merged(Decision(message=search.notice()))


def _changed(event: Event) -> dict[str, str]:
    """The project's files that this turn changed, each with its path from the project."""
    files = _turn.changed(event)
    merged = merging.among(files)
    names = {file: os.path.relpath(file, event.project) for file in files if file not in merged}
    return {
        file: name.replace(os.sep, "/")
        for file, name in names.items()
        if not name.startswith(os.pardir + os.sep) and not os.path.islink(file)
    }


def _new_matches(rule: HouseRule, files: dict[str, str], event: Event, search: Search) -> list[str]:
    """`path:line` for each matching line that is neither old nor agreed to."""
    texts = {file: content.text_of(file) for file in files}
    suspects = [
        file for file, text in texts.items() if search.matching(rule, "content", text.splitlines())
    ]
    # A deleted file may have been renamed.
    deleted = [file for file, text in texts.items() if suspects and not text]
    before = {file: _turn.text_before(event, file) for file in (*suspects, *deleted)}
    known = [file for file, text in before.items() if text is not None]
    removed = [line for file in known for line in content.added(texts[file], before[file] or "")]
    found = []
    for file in known:
        excused = search.matching(
            rule, "content", removed + (state.read(_accepted_file(event, file)) or [])
        )
        numbers = {line: number for number, line in enumerate(texts[file].splitlines(), 1)}
        added = search.matching(rule, "content", content.added(before[file] or "", texts[file]))
        new = [line for line in added if not any(_is_reformatted(line, old) for old in excused)]
        found += [f"{files[file]}:{numbers[line]}" for line in dict.fromkeys(new)]
    return found


def _is_reformatted(line: str, old: str) -> bool:
    """A formatter may also have wrapped or joined it."""
    line, old = line.translate(_LAYOUT), old.translate(_LAYOUT)
    return line in old or old in line


def _answer(rule: HouseRule, lines: list[str], event: Event) -> Decision:
    where = listed(lines)
    topic = f"{_turn.began(event)} {rule.title}"
    count_file = state.path(event.session, f"house-{state.key(topic)}")
    count = state.read(count_file) or 0
    # The same lines send Claude back once, also where several installations run this guard.
    is_new = count < MAX_SEND_BACKS and state.first_time(event.session, f"{topic} {where}")
    if is_new and state.write(count_file, count + 1):
        reason = (
            f"This turn added lines that a rule of this project stops, as they match "
            f"{rule.content}: {where}. {rule.reason} Change them. If they are not yours, or the "
            f"user asked for them, leave them and say so. (hookgen guard: {rule.id})"
        )
        return Decision("block", reason, rule=rule.id)
    text = f"hookgen: a house rule is still broken at {where}. {rule.reason}"
    is_due = (is_new or event.sent_back) and state.first_time(event.session, f"{topic} {text}")
    return Decision(message=text, rule=rule.id) if is_due else Decision()


def _accepted_file(event: Event, path: str) -> str:
    return state.path(event.session, f"accepted-{state.key(os.path.realpath(path))}")
