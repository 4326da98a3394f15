"""`explain`: what the guard would answer to a call, and why. Nothing is run or remembered."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import sys
from contextlib import redirect_stdout

from recipes._runtime import BadInput, Event, Options, config, dispatch, own, verbs
from recipes._runtime.text import counted, printable
from recipes.guard import house, judging, planning
from recipes.guard.effects.plan import Effect, Risk, readable
from recipes.guard.house import faults
from recipes.guard.policy.places import LONGEST_PATH, targets

RULES_HELP = "try the house rules in this file, which is laid out like hookgen.json"
_ANSWERS = {
    "pass": "The guard has no objection.",
    "warn": "The guard would let it through, and tell Claude.",
    "ask": "The hooks would ask you first.",
    "deny": "The hooks would refuse it.",
}
_ABOUT_PATHS = ("protected-path", "secret-read", "secret-write", "env-write")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("command", nargs="?", metavar="COMMAND", help="a command line, in quotes")
    add("--file", metavar="PATH", help="an edit of this file")
    add("--content", metavar="TEXT", help="the lines that the edit adds")
    add("--tool", metavar="NAME", help="a call of this tool, such as Read or mcp__db__query")
    add("--input", metavar="JSON", default="{}", help="the tool's input")
    add("--rules", metavar="FILE", help=RULES_HELP)
    add("--run-hooks", action="store_true", help="also run the project's own recipes")
    add("--json", action="store_true", help="print one JSON object")


def main(given: argparse.Namespace, event: Event, options: Options) -> int:
    options = with_draft(given.rules, event, options)
    if given.rules and given.command is None and not (given.file or given.tool):
        return _try_examples(event, options)
    try:
        call = planning.trial_call(event, *_tool_and_input(given, event.cwd))
    except BadInput as error:
        raise verbs.BadUsage(str(error)) from None
    tried = []
    if given.run_hooks:
        print("--run-hooks runs this project's own recipes, as you.", file=sys.stderr)
        # They run before the guard, as in a conversation, and leave their answer in `call.so_far`.
        with redirect_stdout(sys.stderr):
            tried = dispatch.run(call, own.steps(call))
    found = _Explanation(call, options, tried)
    print(json.dumps(found.as_json(), indent=2) if given.json else found.screen())
    return 0


def with_draft(name: str | None, event: Event, options: Options) -> Options:
    """Return the guard's options, with the rules of any `--rules` file in place of the others."""
    if name is None:
        return options
    problems: list[str] = []
    draft = config.alone(os.path.join(event.cwd, name), event.folder, problems)
    for problem in problems:
        print(f"hookgen: {problem}", file=sys.stderr)
    if problems or not draft.get("guard", {}).get("rules"):
        raise BadInput(f'{name} must be valid, and hold {{"guard": {{"rules": [...]}}}}.')
    return {**options, "rules": draft["guard"]["rules"]}


def warning_if_off(event: Event) -> list[str]:
    """Return a warning if the guard is off or not installed in this project."""
    if "guard" in event.config.disabled:
        return ["The guard is switched off here, so nothing is stopped."]
    if not event.is_on("guard"):
        return ["The guard is not installed here, so nothing is stopped. Run: hookgen init"]
    return []


def _try_examples(event: Event, options: Options) -> int:
    found = list(faults.of_rules(event, options))
    for _, problem, fix in found:
        print(printable(f"{problem} {fix}"))
    rules = house.listed(options)
    examples = [text for rule in rules for texts in rule.examples.values() for text in texts]
    tried = counted(len(examples), "example")
    print(f"Tried {tried} of {counted(len(rules), 'rule')}: {counted(len(found), 'problem')}.")
    return 1 if found else 0


def _tool_and_input(given: argparse.Namespace, cwd: str) -> tuple[str, dict[str, object]]:
    if given.command is None and not (given.file or given.tool):
        raise BadInput("give a COMMAND, --file PATH or --tool NAME")
    if (given.file and given.command is not None) or (given.content is not None and not given.file):
        raise BadInput("give either a COMMAND, or --file PATH with any --content")
    try:
        fields = {**json.loads(given.input)}
    except (ValueError, TypeError, RecursionError):
        raise BadInput("--input must be a JSON object") from None
    if given.command is not None:
        fields["command"] = given.command
    if given.file:
        path = os.path.join(cwd, os.path.expanduser(given.file))
        after = "\n".join([*house.text_of(path).splitlines(), given.content or ""])
        fields = {"file_path": path, "content": after, **fields}
    return given.tool or ("Write" if given.file else "Bash"), fields


class _Explanation:
    """The answer to one call. `tried` are the log's records of the own recipes that ran on it."""

    def __init__(self, call: Event, options: Options, tried: list[dict[str, object]]) -> None:
        self._call, self._tried, self._level = call, tried, options["level"]
        judgement = judging.Judgement(call, options)
        self._plan = judgement.plan
        self._commands = [list(map(readable, (run.program, *run.args))) for run in self._plan.calls]
        answer, warnings = judgement.answer, judgement.warnings
        self._exceptions = judgement.exceptions
        self._warnings = [warning.context for warning in warnings]
        self._messages = answer.message.splitlines()
        if warnings and not answer.rule:
            answer = warnings[0]
        if call.so_far.verdict in ("deny", "block", "ask"):
            answer = call.so_far.merged(answer)
        self._decision = answer.verdict.replace("block", "deny") or ("warn" if warnings else "pass")
        self._rule, self._reason = answer.rule, answer.reason or answer.context

    def as_json(self) -> dict[str, object]:
        return {
            "decision": self._decision,
            "rule": self._rule or None,
            "reason": self._reason or None,
            "level": self._level,
            "enabled": self._call.is_on("guard"),
            "commands": self._commands,
            "effects": [_effect_as_json(effect) for effect in self._plan.effects],
            "warnings": self._warnings,
            "messages": self._messages,
            "exceptions": self._exceptions,
            "own_recipes": self._tried,
        }

    def screen(self) -> str:
        answer = [f"{self._decision}: {_ANSWERS[self._decision]} The level is {self._level}."]
        answer += dict.fromkeys(filter(None, [self._reason, *self._warnings, *self._messages]))
        can_lose = any(effect.kind in ("risk", "delete") for effect in self._plan.effects)
        if can_lose and not self._rule:
            answer.append("With your files as they are now, it loses nothing that a rule protects.")
        recipes = [
            f"{step['recipe']}: {step.get('error', step['decision'])}" for step in self._tried
        ]
        if not recipes and own.steps(self._call):
            recipes = ["None was run. To include those that match this call, add --run-hooks"]
        effects = [_effect_as_text(effect, self._call.cwd) for effect in self._plan.effects]
        sections = {
            "Commands": [shlex.join(words) for words in self._commands],
            "Effects": effects or ["none that it knows of"],
            "Own recipes": recipes,
            "Answer": answer + warning_if_off(self._call),
            "To change it, in .claude/hookgen.json": self._changes(),
        }
        blocks = ([title, *map(printable, rows)] for title, rows in sections.items() if rows)
        return "\n\n".join("\n  ".join(block) for block in blocks)

    def _changes(self) -> list[str]:
        call = self._call
        if call.so_far.verdict and self._rule in ("", call.so_far.rule):
            return ['switch an own recipe off: "disable": ["NAME"]']
        if not self._rule:
            example = {"shell": '"command": "..."', "file": '"paths": ["..."]'}
            condition = example.get(call.kind, f'"tool": {json.dumps(call.tool)}')
            return [f'stop it: "guard": {{"rules": [{{{condition}, "reason": "..."}}]}}']
        changes = []
        if self._exceptions:
            changes.append(f'allow only this: "guard": {json.dumps({"allow": self._exceptions})}')
        if self._rule in _ABOUT_PATHS:
            changes.append('exempt some paths: "guard": {"except": ["PATTERN"]}')
        if self._rule != "bad-config":
            changes.append(f'drop the rule: "guard": {{"off": [{json.dumps(self._rule)}]}}')
        return changes


def _effect_as_json(effect: Effect) -> dict[str, object]:
    if isinstance(effect, Risk):
        return {"kind": "risk", "rule": effect.rule}
    paths = [readable(path, LONGEST_PATH) for path in targets(effect)]
    return {"kind": effect.kind, "paths": paths, "recursive": effect.reaches_inside}


def _effect_as_text(effect: Effect, cwd: str) -> str:
    if isinstance(effect, Risk):
        return f"risk  {effect.rule}"
    paths = [readable(path.removeprefix(cwd + os.sep), LONGEST_PATH) for path in targets(effect)]
    ending = " (recursive)" if effect.reaches_inside else ""
    return f"{effect.kind}  {', '.join(paths)}{ending}"
