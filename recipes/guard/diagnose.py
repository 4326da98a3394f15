"""What `hookgen doctor` says about the guard's configuration."""

from __future__ import annotations

from recipes._runtime import Event, Options
from recipes.guard.policy.rules import RULES


def report(event: Event, options: Options) -> list[dict[str, str]]:
    rules = options.get("rules", [])
    known = {*RULES, *(rule.get("id") or "team-rule" for rule in rules)}
    problems = [
        (f"guard.off names {name}, which is not a rule", f"Use one of: {', '.join(sorted(known))}")
        for name in options.get("off", [])
        if name not in known
    ]
    problems += [
        (f"guard.rules[{at}] has no command and no paths, so it never applies", "Add one of them")
        for at, rule in enumerate(rules)
        if not rule.get("command") and not rule.get("paths")
    ]
    return [{"level": "warning", "problem": problem, "fix": fix} for problem, fix in problems]
