"""One entry of `guard.rules`."""

from __future__ import annotations

from recipes._runtime import Decision, Json, Options, patterns

EMPTY = "has no command, paths, reads, content, new_branch or tool"
_NO_ID = "team-rule"


class HouseRule:
    """A rule applies where all of its conditions hold. `branch` alone is not enough.

    title: its place in the configuration. name: what `guard.allow` calls it.
    expressions: its `content`, `matches` and `unless`, where it has them.
    """

    def __init__(self, entry: Json, index: int, allowed: list[Json]) -> None:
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
        self.expressions: dict[str, str] = {
            key: entry[key] for key in ("content", "matches", "unless") if entry.get(key)
        }
        self.stops: list[str] = entry.get("examples", {}).get("stops", [])
        self.passes: list[str] = entry.get("examples", {}).get("passes", [])
        conditions = [self.command, *self.paths, *self.reads, self.content, self.tool]
        self.is_empty = not (any(conditions) or self.new_branch)
        summary = " ".join(filter(None, conditions)) or "new_branch"
        self.name = f"{_NO_ID} ({summary})" if self.id == _NO_ID else self.id
        self._allowed = allowed

    def holds_on(self, branch: str) -> bool:
        if not self.branch:
            return True
        from fnmatch import fnmatchcase

        return fnmatchcase(branch, self.branch)

    def covers(self, relative: str) -> bool:
        """Whether `paths` selects a file of the project. With no `paths`, every file counts."""
        return bool(relative) and (not self.paths or patterns.matches(self.paths, relative))

    def is_allowed(self, relative: str) -> bool:
        return {"rule": self.name, "path": relative} in self._allowed

    def answer(self, detail: str = "") -> Decision:
        ending = f"{self.reason} (hookgen guard: {self.id})".lstrip()
        if self.decision == "warn":
            return Decision(context=f"A rule of this project applies here. {ending}", rule=self.id)
        if self.decision == "ask":
            reason = f"A rule of this project needs your approval for this{detail}. {ending}"
            return Decision("ask", reason, rule=self.id)
        advice = "" if self.reason else "Ask the user how the team wants this done. "
        reason = f"A rule of this project stops this{detail}. {advice}{ending}"
        return Decision("deny", reason, rule=self.id)


def listed(options: Options) -> list[HouseRule]:
    allowed = options.get("allow", [])
    return [HouseRule(entry, index, allowed) for index, entry in enumerate(options["rules"])]


def in_force(options: Options) -> list[HouseRule]:
    return [rule for rule in listed(options) if rule.id not in options["off"]]
