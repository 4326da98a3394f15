"""The branch, the ticket in its name and the last commits."""

from __future__ import annotations

import re

from recipes._runtime import BadInput, Options, worktree
from recipes._runtime.git import history

_KEY = r"(?<![A-Za-z0-9])([A-Za-z][A-Za-z0-9]{1,9})-(\d{1,7})(?![A-Za-z\d]|\.[\dx]|-\d\d-\d)"
_NUMBER = r"(?:^|/|#)(\d{1,7})(?![A-Za-z\d]|[.-][\dx]\b|-\d)"
_ISSUE_WORDS = "issue issues gh ticket bug bugfix fix hotfix feat feature task story"
_VERSIONED_WORDS = (
    "release version patch utf sha iso rfc cve http python node java react vue angular php "
    "go ubuntu step part phase sprint week day"
)


def facts(cwd: str, options: Options, problems: list[str]) -> dict[str, str]:
    tree = worktree.top(cwd)
    if not tree:
        return {}
    branch = history.branch(tree)
    found = {"Branch": branch or "none (detached HEAD)"}
    try:
        found["Ticket in the branch's name"] = ticket(branch, options.get("ticket", ""))
    except BadInput as error:
        problems.append(str(error))
    found["Last commits"] = history.last_commits(tree, options["commits"])
    return found


def ticket(branch: str, pattern: str = "") -> str:
    """The ticket that a branch is named after, or an empty string."""
    if not pattern:
        return _usual_ticket(branch)
    try:
        match = re.search(pattern, branch)
    except re.error as error:
        raise BadInput(f"context.ticket is not a regular expression ({error}).") from None
    return match[1 if match.re.groups else 0] or "" if match else ""


def _usual_ticket(branch: str) -> str:
    for match in sorted(re.finditer(_KEY, branch), key=lambda match: not match[1].isupper()):
        word, number = match.groups()
        if word.lower() in _ISSUE_WORDS.split():
            return f"#{number}"
        # A key in lower case looks like any word, so it counts only where a name starts with it.
        leads = branch[: match.start()][-1:] in ("", "/")
        if (word.isupper() or leads) and word.lower() not in _VERSIONED_WORDS.split():
            return match[0].upper()
    numbered = re.search(_NUMBER, branch)
    return f"#{numbered[1]}" if numbered and not branch.startswith("release") else ""
