"""House rules: what a team lists under `guard.rules`.

`calls` applies them before a tool call, and `changes` to what a command turns out to have written.
"""

from __future__ import annotations

import re
import time
from collections import Counter
from fnmatch import fnmatchcase

from recipes._runtime import Decision, Event, Json, Options, limit, patterns, state, text

EMPTY = "has no command, paths, reads, content, new_branch or tool"
MAX_BYTES = 2_000_000
RULE_SECONDS = 1.0
_NO_ID = "team-rule"


class HouseRule:
    """A rule applies where all of its conditions hold. `branch` alone is not enough.

    title: its place in the configuration. name: what `guard.allow` calls it.
    expressions: its `content`, `matches` and `unless`, where it has them.
    signature: its reason and id, with which each of its messages ends.
    faults: why it could not be applied, by the name of the setting.
    """

    def __init__(self, index: int, entry: Json) -> None:
        self.title = f"guard.rules[{index}]"
        self.id: str = entry["id"] or _NO_ID
        self.decision: str = entry["decision"]
        self.reason: str = entry.get("reason", "")
        self.tool: str = entry.get("tool", "")
        self.command: str = entry.get("command", "").strip()
        self.paths: list[str] = entry.get("paths", [])
        self.reads: list[str] = entry.get("reads", [])
        self.content: str = entry.get("content", "")
        self.new_branch: bool = entry.get("new_branch", False)
        self.branch: str = entry.get("branch") or ""
        self.examples: dict[str, list[str]] = entry.get("examples", {})
        self.expressions: dict[str, str] = {
            key: entry[key] for key in ("content", "matches", "unless") if entry.get(key)
        }
        conditions = [self.command, *self.paths, *self.reads, self.content, self.tool]
        self.is_empty = not (any(conditions) or self.new_branch)
        summary = " ".join(filter(None, conditions)) or "new_branch"
        self.name = f"{_NO_ID} ({summary})" if self.id == _NO_ID else self.id
        self.signature = f"{self.reason} (hookgen guard: {self.id})".lstrip()
        self.faults = {self.title: EMPTY} if self.is_empty else {}

    def holds_on(self, branch: str) -> bool:
        return not self.branch or fnmatchcase(branch, self.branch)

    def covers(self, relative: str) -> bool:
        """Whether `paths` selects a file of the project. With no `paths`, every file counts."""
        return bool(relative) and (not self.paths or patterns.matches(self.paths, relative))

    def matching(self, texts: list[str], key: str = "content") -> list[str]:
        """Return the texts in which an expression is found. An invalid or slow one finds none."""
        setting = f"{self.title}.{key}"
        if setting in self.faults:
            return []
        try:
            with limit.seconds(RULE_SECONDS):
                return list(filter(re.compile(self.expressions[key]).search, texts))
        except limit.TooSlow:
            self.faults[setting] = "took too long"
        except (re.error, OverflowError, RecursionError) as error:
            self.faults[setting] = f"is not a regular expression ({error})"
        return []

    def selects(self, texts: list[str], excuses: list[str]) -> bool:
        """Whether `matches` is found in one of the texts, and `unless` in none of either list."""
        if "matches" in self.expressions and not self.matching(texts, "matches"):
            return False
        if "unless" in self.expressions and self.matching(texts + excuses, "unless"):
            return False
        return not self.faults

    def answer(self, detail: str = "") -> Decision:
        if self.decision == "warn":
            context = f"A rule of this project applies here. {self.signature}"
            return Decision(context=context, rule=self.id)
        if self.decision == "ask":
            reason = f"A rule of this project needs your approval for this{detail}."
        else:
            advice = "" if self.reason else " Ask the user how the team wants this done."
            reason = f"A rule of this project stops this{detail}.{advice}"
        return Decision(self.decision, f"{reason} {self.signature}", rule=self.id)


def listed(options: Options) -> list[HouseRule]:
    return [HouseRule(index, entry) for index, entry in enumerate(options["rules"])]


def in_force(options: Options) -> list[HouseRule]:
    return [rule for rule in listed(options) if rule.id not in options["off"]]


def notice(rules: list[HouseRule], event: Event) -> str:
    """Return the rules' faults that the user has not yet heard of in this conversation."""
    notices = []
    for rule in rules:
        for setting, fault in rule.faults.items():
            line = f"hookgen: {setting} {fault}, so the rule was not applied. Run: hookgen doctor"
            # `explain` has no conversation.
            if not event.session or state.first_time(event.session, line):
                notices.append(line)
    return "\n".join(notices)


def new_warnings(warnings: list[Decision], event: Event) -> Decision:
    """Merge the warnings that Claude, or this subagent, has not had since the last compaction."""
    compacted = state.read(state.path(event.session, "guard-compacted"))
    answer = Decision()
    for warning in warnings:
        if state.first_time(event.session, f"{compacted} {event.subagent} {warning.context}"):
            answer = answer.merged(warning)
    return answer


def forget_warnings(event: Event) -> None:
    state.write(state.path(event.session, "guard-compacted"), time.time())


def added_lines(old: str, new: str) -> list[str]:
    """Return the lines that `new` has more of than `old`. A moved or indented line is not new."""
    left = Counter(line.strip() for line in old.splitlines())
    found = []
    for line in new.splitlines():
        left[line.strip()] -= 1
        if left[line.strip()] < 0:
            found.append(line)
    return found


def text_of(path: str) -> str:
    """Return a file's text, or nothing if it is missing, binary or too large."""
    return decoded(text.bytes_or_empty(path, MAX_BYTES + 1))


def decoded(content: bytes) -> str:
    return "" if b"\0" in content or len(content) > MAX_BYTES else text.decode(content)
