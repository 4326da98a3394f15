"""`explain`: what the guard would answer to a call, and why. Nothing is run or remembered."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import sys
from contextlib import redirect_stdout

from recipes._runtime import BadInput, Event, Json, Options, dispatch, own, verbs
from recipes._runtime.text import counted, printable
from recipes.guard import judging, planning
from recipes.guard.effects.plan import Effect
from recipes.guard.effects.shell import readable
from recipes.guard.house import drafts, faults
from recipes.guard.house.lines import text_of
from recipes.guard.house.rule import listed
from recipes.guard.policy.places import targets

_ANSWERS = {
    "pass": "The guard has no objection.",
    "warn": "The guard would let it through, and tell Claude.",
    "ask": "The hooks would ask you first.",
    "deny": "The hooks would refuse it.",
}
_ABOUT_PATHS = ("protected-path", "secret-read", "secret-write", "env-write")


def main(given: argparse.Namespace, event: Event, options: Options) -> int:
    options = drafts.applied(given, event, options)
    if given.rules and given.command is None and not (given.file or given.tool):
        return _try_examples(event, options)
    try:
        call = planning.trial_call(event, *_call(given, event.cwd))
    except BadInput as error:
        raise verbs.BadUsage(str(error)) from None
    tried = _try_own_recipes(call) if given.run_hooks else []
    found = {**report(call, options), "own_recipes": tried}
    lines = [json.dumps(found, indent=2)] if given.json else map(printable, _screen(found, call))
    print("\n".join(lines))
    return 0


def _try_own_recipes(call: Event) -> list[Json]:
    """They run before the guard, as in a conversation, and leave their answer in `call.so_far`."""
    print("--run-hooks runs this project's own recipes, as you.", file=sys.stderr)
    with redirect_stdout(sys.stderr):
        return dispatch.run(call, own.steps(call))


def _try_examples(event: Event, options: Options) -> int:
    found = faults.of_rules(event, options)
    for _, problem, fix in found:
        print(printable(f"{problem} {fix}"))
    rules = listed(options)
    tried = counted(sum(len(rule.stops) + len(rule.passes) for rule in rules), "example")
    print(f"Tried {tried} of {counted(len(rules), 'rule')}: {counted(len(found), 'problem')}.")
    return 1 if found else 0


def report(call: Event, options: Options) -> Json:
    """Return what `--json` prints."""
    plan = planning.plan_of(call)
    judgement = judging.judge(plan, call, options)
    answer, warnings = judgement.answer, judgement.warnings
    first = warnings[0] if warnings and not answer.rule else answer
    if call.so_far.verdict in ("deny", "block", "ask"):
        first = call.so_far.merged(first)
    return {
        "decision": first.verdict.replace("block", "deny") or ("warn" if warnings else "pass"),
        "rule": first.rule or None,
        "reason": first.reason or first.context or None,
        "level": options["level"],
        "enabled": call.is_on("guard"),
        "commands": [list(map(readable, (run.program, *run.args))) for run in plan.calls],
        "effects": [_described(effect) for effect in plan.effects],
        "warnings": [warning.context for warning in warnings],
        "messages": answer.message.splitlines(),
        "exceptions": judgement.exceptions,
    }


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("command", nargs="?", metavar="COMMAND", help="a command line, in quotes")
    add("--file", metavar="PATH", help="an edit of this file")
    add("--content", metavar="TEXT", help="the lines that the edit adds")
    add("--tool", metavar="NAME", help="a call of this tool, such as Read or mcp__db__query")
    add("--input", metavar="JSON", default="{}", help="the tool's input")
    drafts.add_argument(parser)
    add("--run-hooks", action="store_true", help="also run the project's own recipes")
    add("--json", action="store_true", help="print one JSON object")


def _call(given: argparse.Namespace, cwd: str) -> tuple[str, Json]:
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
        after = "\n".join([*text_of(path).splitlines(), given.content or ""])
        fields = {"file_path": path, "content": after, **fields}
    return given.tool or ("Write" if given.file else "Bash"), fields


def _described(effect: Effect) -> Json:
    if effect.kind == "risk":
        return {"kind": "risk", "rule": effect.rule}
    return {
        "kind": effect.kind,
        "paths": [readable(path, longest=4096) for path in targets(effect)],
        "recursive": effect.recursive or bool(effect.selection),
    }


def _screen(found: Json, call: Event) -> list[str]:
    answer = [f"{found['decision']}: {_ANSWERS[found['decision']]} The level is {found['level']}."]
    answer += dict.fromkeys(filter(None, [found["reason"], *found["warnings"], *found["messages"]]))
    if not found["rule"] and {"risk", "delete"} & {effect["kind"] for effect in found["effects"]}:
        answer.append("As things stand it would lose nothing that the rules in force protect.")
    if "guard" in call.config.disabled:
        answer.append("The guard is switched off here, so nothing is stopped.")
    elif not found["enabled"]:
        answer.append("The guard is not installed here, so nothing is stopped. Run: hookgen init")
    sections = {
        "Commands": [shlex.join(words) for words in found["commands"]],
        "Effects": [_effect(effect, call.cwd) for effect in found["effects"]]
        or ["none that it knows of"],
        "Own recipes": _own_recipes(found["own_recipes"], call),
        "Answer": answer,
        "To change it, in .claude/hookgen.json": _changes(found, call),
    }
    blocks = [
        ["", title, *(f"  {row}" for row in rows)] for title, rows in sections.items() if rows
    ]
    return [line for block in blocks for line in block][1:]


def _own_recipes(tried: list[Json], call: Event) -> list[str]:
    if not tried and own.steps(call):
        return ["None was run. To include those that match this call, add --run-hooks"]
    return [f"{step['recipe']}: {step.get('error', step['decision'])}" for step in tried]


def _effect(effect: Json, cwd: str) -> str:
    if effect["kind"] == "risk":
        return f"risk  {effect['rule']}"
    paths = ", ".join(path.removeprefix(cwd + os.sep) for path in effect["paths"])
    return f"{effect['kind']}  {paths}{' (recursive)' * effect['recursive']}"


def _changes(found: Json, call: Event) -> list[str]:
    if call.so_far.verdict and found["rule"] in (None, call.so_far.rule):
        return ['switch an own recipe off: "disable": ["NAME"]']
    if not found["rule"]:
        example = {"shell": '"command": "..."', "file": '"paths": ["..."]'}
        condition = example.get(call.kind, f'"tool": {json.dumps(call.tool)}')
        return [f'stop it: "guard": {{"rules": [{{{condition}, "reason": "..."}}]}}']
    changes = []
    if found["exceptions"]:
        changes.append(f'allow only this: "guard": {json.dumps({"allow": found["exceptions"]})}')
    if found["rule"] in _ABOUT_PATHS:
        changes.append('free some paths: "guard": {"except": ["PATTERN"]}')
    if found["rule"] != "bad-config":
        changes.append(f'drop the rule: "guard": {{"off": [{json.dumps(found["rule"])}]}}')
    return changes
