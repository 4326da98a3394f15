"""HTTP hooks that the allowlists stop, or send with an empty header."""

import re
from collections.abc import Iterator

from hookgen.doctor.findings import Fault
from hookgen.doctor.hook import Hook
from hookgen.doctor.setup import Setup

_VARIABLE = re.compile(r"\$\{?([A-Z_][A-Z0-9_]*)")
_URL = re.compile(r"(?:([^:/]*)://)?(?:[^/@]*@)?(\[.*?\]|[^/:?#]*)(?::([^/?#]*))?(.*)", re.DOTALL)
_USUAL_PORTS = {"http": "80", "https": "443"}


def check(setup: Setup) -> Iterator[Fault]:
    patterns = setup.merged_list("allowedHttpHookUrls")
    for hook in (hook for hook in setup.hooks if hook.type == "http"):
        url = hook.handler["url"]
        if patterns is not None and not any(is_allowed(url, pattern) for pattern in patterns):
            problem = "The URL matches nothing in allowedHttpHookUrls, so it is never called."
            fix = f'Add "{origin(url)}/*" to allowedHttpHookUrls.'
            yield hook.fault("error", "url-not-allowed", "url", problem, fix)
        yield from _headers(hook, setup)


def origin(url: str) -> str:
    """A URL without the parts that carry secrets."""
    scheme, host, port, _ = _parts(url)
    return f"{scheme}://{host}{':' * bool(port)}{port}"


def is_allowed(url: str, pattern: str) -> bool:
    """A * stands for any text within the scheme, the host, the port or the path."""
    if "://" not in pattern:
        return pattern == "*"
    scheme, host, port, path = _parts(url)
    any_scheme, any_host, any_port, any_path = _parts(pattern)
    any_port = any_port or ("*" if any_host.endswith("*") else "")
    wanted = (any_scheme, any_host, any_port, any_path or "*")
    return all(map(_fits, (scheme, host, port, path or "/"), wanted))


def _fits(text: str, pattern: str) -> bool:
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), text) is not None


def _parts(url: str) -> tuple[str, str, str, str]:
    match = _URL.fullmatch(url.strip())
    assert match, "every part is optional"
    scheme, host, port, path = (part or "" for part in match.groups())
    port = "" if port == _USUAL_PORTS.get(scheme.lower()) else port
    return scheme.lower(), host.lower().rstrip("."), port, path


def _headers(hook: Hook, setup: Setup) -> Iterator[Fault]:
    allowlists = {
        "the hook's allowedEnvVars": hook.handler.get("allowedEnvVars", []),
        "httpHookAllowedEnvVars": setup.merged_list("httpHookAllowedEnvVars"),
    }
    for header, value in hook.handler.get("headers", {}).items():
        place = hook.place("headers", header)
        for name in _VARIABLE.findall(value):
            for title, names in allowlists.items():
                if names is not None and name not in names:
                    problem = f"${name} is not in {title}, so {header} is sent without it."
                    fix = f'Add "{name}" to {title}.'
                    yield Fault("error", "header-variable-not-allowed", place, problem, fix)
