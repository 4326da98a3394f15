"""Prints an examination, or turns it into JSON."""

from collections import Counter
from dataclasses import asdict
from itertools import groupby
from operator import attrgetter

from hookgen import paths
from hookgen.doctor.check_handlers import origin
from hookgen.doctor.examination import Examination
from hookgen.doctor.findings import LEVELS, Fault, Place
from hookgen.doctor.hooks import Hook
from hookgen.live.drivers import TITLES
from hookgen.terminal import ui
from recipes._credentials import redaction
from recipes._runtime.text import counted

FORMAT = 1
MAX_SUMMARY = 100
MAX_DIFF_LINES = 200
_STYLES = {"error": "red", "warning": "yellow", "failed": "red", "ok": "green"}


def as_json(result: Examination) -> dict[str, object]:
    client = result.client
    return {
        "version": FORMAT,
        "ok": result.ok,
        "project": str(result.setup.project),
        "client": client and {"path": str(client.path), "version": client.version},
        "live": result.live,
        "fixed": result.fixed,
        "hooks": [_hook_json(hook, result) for hook in result.setup.hooks],
        "recipes": [asdict(outcome) for outcome in result.outcomes],
        "findings": [fault_json(fault) for fault in result.findings],
    }


def _hook_json(hook: Hook, result: Examination) -> dict[str, object]:
    return {
        "agent": hook.agent.name,
        "event": hook.event,
        "matcher": hook.matcher,
        "type": hook.type,
        "runs": _summary(hook, result),
        "ours": hook.is_ours,
        "scope": hook.source.scope,
        "plugin": hook.source.plugin and hook.source.plugin.id,
        "file": str(hook.source.path),
        "line": hook.place().line,
        "off": result.setup.off_because(hook),
    }


def fault_json(fault: Fault) -> dict[str, object]:
    place = fault.place
    return {
        "level": fault.level,
        "id": fault.id,
        "file": place.file and str(place.file),
        "line": place.line,
        "key": place.key,
        "problem": fault.problem,
        "fix": fault.fix,
        "diff": fault.diff or None,
    }


def show_hooks(result: Examination) -> None:
    for line in result.fixed:
        ui.say(line, "green")
    if result.client and result.client.version:
        ui.say(f"Claude Code {result.client.version}")
    if not result.setup.hooks:
        ui.say("No hooks are in force here.")
    for source, grouped in groupby(result.setup.hooks, attrgetter("source")):
        hooks = list(grouped)
        scope = f"plugin {source.plugin.id}" if source.plugin else source.scope
        state = "not in force" if result.setup.off_because(hooks[0]) else "in force"
        ui.heading(f"Hooks {state} from {paths.shown(source.path)} ({scope})")
        ui.table((h.event, _short(h.matcher, 24) or "*", _summary(h, result)) for h in hooks)


def show_outcomes(result: Examination) -> None:
    names = [name for copy in result.copies for name in copy.recipes + copy.own_recipes]
    width = max(map(len, names), default=0)
    for (agent, scope), outcomes in groupby(result.try_recipes(), attrgetter("agent", "scope")):
        how = "on a case to pass and one to act on"
        if result.live:
            how = f"in {TITLES[agent]}, against a scripted model"
        ui.heading(f"Trying each recipe {how} ({scope})")
        for outcome in outcomes:
            line = f"  {outcome.recipe:{width}}  {outcome.status:7}  {outcome.detail}"
            ui.say(line, _STYLES.get(outcome.status))


def show_findings(findings: list[Fault]) -> None:
    # Print a mistake once, even if each handler of a file repeats it.
    alike: dict[object, list[Fault]] = {}
    for fault in findings:
        key = (fault.level, fault.place.file, fault.problem, fault.fix)
        alike.setdefault(key, []).append(fault)
    for finding, *repeats in alike.values():
        title = f"{finding.level}: {_where(finding.place)}[{finding.id}]"
        ui.say(f"\n{title}", _STYLES.get(finding.level))
        ui.say(f"  {finding.problem}")
        if lines := [str(repeat.place.line) for repeat in repeats if repeat.place.line]:
            ui.say(f"  Also at line {', '.join(dict.fromkeys(lines))}.")
        ui.say(f"  {finding.fix}")
        difference = finding.diff.splitlines()
        ui.diff("\n".join(difference[:MAX_DIFF_LINES]))
        if more := difference[MAX_DIFF_LINES:]:
            ui.say(f"{counted(len(more), 'more line')}: --json has them all.")
    counts = Counter(finding.level for finding in findings)
    totals = [counted(counts[level], level) for level in LEVELS if counts[level]]
    healthy = [] if counts["error"] or counts["warning"] else ["No problems found"]
    ui.say(f"\n{', '.join(healthy + totals)}.", "bold")


def _where(place: Place) -> str:
    """Return `file:line key `, without the parts that are unknown."""
    if place.file is None:
        return ""
    line = f":{place.line}" if place.line else ""
    key = f" {place.key}" if place.key else ""
    return f"{paths.shown(place.file)}{line}{key} "


def _summary(hook: Hook, result: Examination) -> str:
    if hook.is_ours:
        return _our_summary(hook, result)
    match hook.type:
        case "command":
            return _short(result.setup.lines[hook].programs, MAX_SUMMARY)
        case "http":
            return f"http: {origin(hook.url)}"
        case "mcp_tool":
            return f"mcp_tool: {hook.mcp_tool}"
    return _short(f"{hook.type}: {redaction.text(hook.prompt)}", MAX_SUMMARY)


def _our_summary(hook: Hook, result: Examination) -> str:
    if hook.launch is None:
        return f"{hook.status_message} ({hook.type})"
    if hook.launch.only:
        return f"hookgen: {hook.launch.only}"
    names = [folder.rpartition("/")[2] for folder, _ in hook.launch.own]
    steps = [step for copy in result.copies if hook in copy.hooks for step in copy.steps]
    names += [step.recipe for step in steps if step.event == hook.event and not step.is_alone]
    return f"hookgen: {', '.join(names) or 'its own records'}"


def _short(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[: limit - 3]}..."
