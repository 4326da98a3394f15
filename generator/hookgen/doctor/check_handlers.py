"""Checks a handler's matcher and fields, and that it is not registered twice."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from hookgen import paths
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.agents.events import EVENTS, EventKind
from hookgen.doctor.findings import Fault, Level
from hookgen.doctor.hooks import GUARDING_EVENTS, NOT_TOOLS, TOOLS, Hook, expression
from hookgen.doctor.setup import Setup
from hookgen.live.gemini import TOOL_NAMES
from hookgen.schemas import likely_meant
from recipes._runtime.agents import gemini
from recipes._shell.arguments import UNKNOWN

_USE_IF = 'A matcher sees only the name. Match the tool, and filter with "if": "Bash(git *)".'
_BLOCKS = re.compile(
    r"""\bexit[ (]+2\b|SystemExit\(2|permissionDecision|(decision|behavior)\W+(block|deny)"""
)
_URL = re.compile(r"(?:([^:/]*)://)?(?:[^/@]*@)?(\[.*?\]|[^/:?#]*)(?::([^/?#]*))?(.*)", re.DOTALL)
_USUAL_PORTS = {"http": "80", "https": "443"}
# Each hook is compared with this many alike ones at most, so that a huge file stays quick.
MAX_COMPARED = 20


def check(setup: Setup) -> Iterator[Fault]:
    for hook in setup.hooks:
        yield from _timeout(hook)
        if hook.agent is not CLAUDE:
            yield from _other_agent(hook)
        elif kind := EVENTS.get(hook.event):
            yield from _matcher(hook, kind)
            yield from _fields(hook, kind, setup)
        if hook.type == "http":
            yield from _http(hook, setup)
    yield from _duplicates(setup)


def _timeout(hook: Hook) -> Iterator[Fault]:
    timeout = hook.timeout
    if timeout is None:
        return
    if hook.agent.name == "gemini":
        if timeout < 1000:
            problem = f"{hook.agent.title} counts in milliseconds; {timeout} looks like seconds."
            fix = f"Write {timeout * 1000:.0f}."
            yield Fault("warning", "timeout-in-seconds", hook.place("timeout"), problem, fix)
    # People do write 1200, 1800 or 3600 seconds for a long test run.
    elif timeout > 7200 or (timeout >= 1000 and timeout % 500 == 0):
        problem = f"A timeout is in seconds, and {timeout} looks like milliseconds."
        fix = f"Write {timeout // 1000}, or the agent waits that long for a hook that hangs."
        yield Fault("warning", "timeout-in-milliseconds", hook.place("timeout"), problem, fix)


def _other_agent(hook: Hook) -> Iterator[Fault]:
    """Find what was written for Claude Code, and does not work in Codex or Gemini CLI."""
    if hook.args is not None:
        problem = f'{hook.agent.title} ignores "args", and starts the command without them.'
        yield Fault("error", "bad-handler", hook.place("args"), problem, 'Put them in "command".')
    if hook.agent.name != "gemini":
        return
    wrong = [name for name in re.findall(r"\w+", hook.matcher) if name in TOOL_NAMES]
    if hook.event in ("BeforeTool", "AfterTool") and wrong:
        level: Level = "note" if any(map(hook.matches, gemini.TOOLS)) else "error"
        problem = f'"{wrong[0]}" is Claude Code\'s name for the tool, and matches nothing here.'
        yield _never_matches(level, hook, problem, f'Write "{TOOL_NAMES[wrong[0]]}".')
    elif hook.event == "SessionStart" and "|" in hook.matcher:
        problem = f"{hook.agent.title} reads this matcher as plain text, so it never matches."
        yield _never_matches("error", hook, problem, "Write one group for each name.")


def _never_matches(level: Level, hook: Hook, problem: str, fix: str) -> Fault:
    return Fault(level, "matcher-never-matches", hook.matcher_place, problem, fix)


def _matcher(hook: Hook, kind: EventKind) -> Iterator[Fault]:
    if hook.matches_all or hook.event == "FileChanged":
        return
    if not kind.takes_matcher:
        problem = f'{hook.event} ignores its matcher "{hook.matcher}", and always runs.'
        fix = "Remove the matcher, and filter in the hook itself."
        yield Fault("warning", "matcher-ignored", hook.matcher_place, problem, fix)
        return
    try:
        parts = hook.exact_names or _alternatives(hook.matcher)
    except re.error as error:
        problem = f'The matcher "{hook.matcher}" is not a regular expression ({error.msg}).'
        fix = _USE_IF if kind.matches == "tool" else "Write names joined by |."
        yield _never_matches("error", hook, problem, fix)
        return
    is_exact = bool(hook.exact_names)
    unmatched = [part for part in parts if not _can_match(part, kind, is_exact)]
    for part in unmatched:
        fix = _correction(part, kind, is_exact)
        if not fix:
            problem = f'"{part}" matches nothing that hookgen knows for {hook.event}.'
            fix = f"Check it against: {', '.join(kind.values) or 'your tools and MCP servers'}."
            yield Fault("note", "matcher-unknown", hook.matcher_place, problem, fix)
        elif unmatched == parts:
            problem = f'The matcher "{part}" can match nothing, so the hook never runs.'
            yield _never_matches("error", hook, problem, fix)
        elif hook.matches(_tool_meant(part)):
            yield _never_matches("note", hook, f'"{part}" can match nothing.', "Remove it.")
        else:
            yield _never_matches("warning", hook, f'"{part}" can match nothing.', fix)


def _alternatives(pattern: str) -> list[str]:
    """Split an expression at each | outside brackets. Raises re.error if it is not valid."""
    expression(pattern)
    parts, depth = [""], 0
    for token in re.findall(r"\\.|\[(?:\\.|[^\]])*\]|.", pattern, re.DOTALL):
        depth += {"(": 1, ")": -1}.get(token, 0)
        if token == "|" and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    # A part does not compile alone if it refers back to a group in another part.
    with suppress(re.error):
        return [part for part in parts if expression(part)]
    return [pattern]


def _can_match(part: str, kind: EventKind, is_exact: bool) -> bool:
    if kind.matches == "name":
        return True
    # The tools of MCP servers are not known here.
    mcp_tool = r"^mcp__.+__.+" if is_exact else "mcp|__"
    if kind.matches == "tool" and re.search(mcp_tool, part):
        return True
    known = TOOLS if kind.matches == "tool" else kind.values
    return part in known if is_exact else any(map(expression(part).search, known))


def _correction(part: str, kind: EventKind, is_exact: bool) -> str:
    """Return the fix for a part that is certainly wrong, or "" if it may be newer than hookgen."""
    if kind.matches == "value":
        if is_exact and (meant := likely_meant(part, kind.values)):
            return f'Write "{meant}".'
        return f"The known values are: {', '.join(kind.values)}." if part in TOOLS else ""
    if part.startswith("mcp_"):
        server = part.removeprefix("mcp").strip("_")
        pattern = f"mcp__{server}__.*" if server else "mcp__.*"
        return f'A plain name must be the whole name. Write "{pattern}".'
    if (is_exact or re.fullmatch(r"\^?\w+\$?", part)) and (meant := _tool_meant(part)):
        return f'Write "{meant}": names are exact, and so is their case.'
    if is_exact:
        return "" if re.fullmatch(r"[A-Z]\w*", part) else 'Write tool names, as in "Edit|Write".'
    starts_with_tool = re.split(r"\W", part.removeprefix("^"))[0] in TOOLS
    return _USE_IF if starts_with_tool or re.search(r"[ =\"':/]|\\\.", part) else ""


def _tool_meant(name: str) -> str:
    meant = likely_meant(name, [*TOOLS, *NOT_TOOLS]) or ""
    return NOT_TOOLS.get(meant, meant)


def _fields(hook: Hook, kind: EventKind, setup: Setup) -> Iterator[Fault]:
    if hook.type not in kind.handler_types:
        problem = f"{hook.event} does not run handlers of type {hook.type}."
        fix = f"Use one of: {', '.join(kind.handler_types)}."
        yield Fault("error", "handler-type", hook.place("type"), problem, fix)
    if hook.condition and kind.matches != "tool":
        problem = f'"if" tests a tool call and {hook.event} has none, so the hook never runs.'
        yield Fault("error", "if-never-holds", hook.place("if"), problem, 'Remove "if".')
    guards = hook.event in GUARDING_EVENTS
    # At a stop, asyncRewake is the right way to send Claude back later.
    should_wait = guards or (kind.can_block and not hook.rewakes)
    if should_wait and (hook.is_async or hook.rewakes) and hook in setup.lines:
        field = "async" if hook.is_async else "asyncRewake"
        level = _intent_to_block(hook, setup)
        if guards or level != "note":
            problem = f'With "{field}", nothing waits for the hook, so it cannot block.'
            fix = f'Remove "{field}" if it is meant to block {hook.event}.'
            yield Fault(level, "async-cannot-block", hook.place(field), problem, fix)


def _intent_to_block(hook: Hook, setup: Setup) -> Level:
    """Return "error" if the hook tries to block, "warning" if it may, and otherwise "note"."""
    line = setup.lines[hook]
    if _BLOCKS.search(line.text) or hook.blocks_on_failure:
        return "error"
    blocking = {path for path, text in line.scripts.items() if _BLOCKS.search(text)}
    if not blocking:
        return "note"
    # A script that serves several events may block only on the others.
    others = (other for other in setup.lines.values() if other.hook.event != hook.event)
    return "warning" if any(blocking & other.scripts.keys() for other in others) else "error"


def _http(hook: Hook, setup: Setup) -> Iterator[Fault]:
    patterns = setup.allowlist("allowedHttpHookUrls")
    if patterns is not None and not any(is_allowed(hook.url, pattern) for pattern in patterns):
        problem = "The URL matches nothing in allowedHttpHookUrls, so it is never called."
        fix = f'Add "{origin(hook.url)}/*" to allowedHttpHookUrls.'
        yield Fault("error", "url-not-allowed", hook.place("url"), problem, fix)
    allowlists = {
        "the hook's allowedEnvVars": hook.allowed_variables,
        "httpHookAllowedEnvVars": setup.allowlist("httpHookAllowedEnvVars"),
    }
    for header, value in hook.headers.items():
        for name in re.findall(r"\$\{?([A-Z_][A-Z0-9_]*)", value):
            for title, names in allowlists.items():
                if names is not None and name not in names:
                    problem = f"${name} is not in {title}, so {header} is sent without it."
                    fix = f'Add "{name}" to {title}.'
                    place = hook.place("headers", header)
                    yield Fault("error", "header-variable-not-allowed", place, problem, fix)


def origin(url: str) -> str:
    """Return a URL without the parts that carry secrets."""
    scheme, host, port, _ = _url_parts(url)
    return f"{scheme}://{host}:{port}".removesuffix(":")


def is_allowed(url: str, pattern: str) -> bool:
    """In `pattern`, a * stands for any text within the scheme, the host, the port or the path."""
    if "://" not in pattern:
        return pattern == "*"
    scheme, host, port, path = _url_parts(url)
    any_scheme, any_host, any_port, any_path = _url_parts(pattern)
    any_port = any_port or ("*" if any_host.endswith("*") else "")
    wanted = (any_scheme, any_host, any_port, any_path or "*")
    expressions = [re.escape(part).replace(r"\*", ".*") for part in wanted]
    return all(map(re.fullmatch, expressions, (scheme, host, port, path or "/")))


def _url_parts(url: str) -> tuple[str, str, str, str]:
    scheme, host, port, path = _URL.findall(url.strip())[0]
    port = "" if port == _USUAL_PORTS.get(scheme.lower()) else port
    return scheme.lower(), host.lower().rstrip("."), port, path


def _duplicates(setup: Setup) -> Iterator[Fault]:
    seen: dict[str, list[Hook]] = defaultdict(list)
    for hook in setup.claude_hooks:
        if hook.source.dropped:
            continue
        alike = seen[json.dumps([hook.event, hook.condition, _work(hook, setup)])]
        first = next((other for other in alike[:MAX_COMPARED] if _overlap(other, hook)), None)
        alike.append(hook)
        # hookgen's hooks may be in two files: only one installation then runs each recipe.
        if first and (first.source is hook.source or not hook.is_ours):
            is_merged = first.identity == hook.identity
            outcome = "Claude Code runs only one of them" if is_merged else "it runs twice"
            where = f"{paths.shown(first.source.path)}:{first.place().line}"
            problem = f"This hook is registered twice, here and at {where}; {outcome}."
            yield Fault("warning", "duplicate-hook", hook.place(), problem, "Remove one of them.")


def _work(hook: Hook, setup: Setup) -> object:
    """Return what the handler runs, however its paths are spelled."""
    calls = setup.lines[hook].parsed.calls if hook in setup.lines else []
    words = [word for call in calls for word in (call.program, *call.args)]
    # The words alone do not tell two lines apart if one has a variable or a redirection.
    if not words or UNKNOWN in "".join(words) or ">" in hook.command:
        return hook.identity
    return [str(setup.project / word) if "/" in word else word for word in words]


def _overlap(first: Hook, other: Hook) -> bool:
    kind = EVENTS.get(first.event)
    if first.matcher == other.matcher or (kind and not kind.takes_matcher):
        return True
    names = [*(first.exact_names or []), *(other.exact_names or [])]
    names += TOOLS if kind and kind.matches == "tool" else []
    return any(first.matches(name) and other.matches(name) for name in names)
