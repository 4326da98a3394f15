"""One entry of `guard.rules`."""

from __future__ import annotations

from recipes._runtime import Decision, Json, Options

EMPTY = "has no command, paths, content or tool"


class Rule:
    """It applies where all of its conditions hold. `branch` alone is not enough."""

    def __init__(self, entry: Json, index: int) -> None:
        self.title = f"guard.rules[{index}]"
        self.id: str = entry["id"] or "team-rule"
        self.decision: str = entry["decision"]
        self.reason: str = entry.get("reason") or "Ask the user how the team wants this done."
        self.tool: str = entry.get("tool", "")
        self.command: str = entry.get("command", "").strip()
        self.paths: list[str] = entry.get("paths", [])
        self.content: str = entry.get("content", "")
        self._branch: str = entry.get("branch") or ""

    @property
    def is_empty(self) -> bool:
        return not (self.command or self.paths or self.content or self.tool)

    def holds_on(self, branch: str) -> bool:
        if not self._branch:
            return True
        from fnmatch import fnmatchcase

        return fnmatchcase(branch, self._branch)

    def answer(self, detail: str = "") -> Decision:
        ending = f"{self.reason} (hookgen guard: {self.id})"
        if self.decision == "warn":
            return Decision(context=f"A rule of this project applies here. {ending}", rule=self.id)
        reason = f"A rule of this project stops this{detail}. {ending}"
        return Decision(self.decision, reason, rule=self.id)


def in_force(options: Options) -> list[Rule]:
    rules = [Rule(entry, index) for index, entry in enumerate(options["rules"])]
    return [rule for rule in rules if rule.id not in options["off"]]
