"""Whether a command only looks and then ends, and what keeps it from downloading."""

import re

CHECKER = (
    r"\b(?:check|\w*lint|clippy|flake8|mypy|prettier|pyright|tsc|vet|pytest|jest|vitest|go test)\b"
)
_UNFIT = {
    "does not end, or needs a person": r"""
          --(?:watch(?:All)?|ui|open|interactive|inspect|pdb|looponfail)(?!\w|[= ]false)
        | (?<![\w-])(?:watch|nodemon|ptw|onchange|chokidar|serve)(?![\w/.-])
        | \btsc\b.*\s-w(?!\S) | \bvitest\s+dev | \bkarma\s+start(?!.*--single-run) | \bread\s+-[pr]
    """,
    "rewrites files": r"""
          --(?:fix|write|apply|update|in-place|snapshot-update|inline-snapshot=(?:fix|create))
            (?:Snapshot)?(?!\w|[= ]false|-dry-run)
        | (?<!npm)\s-w(?!\S) | \b(?:jest|vitest|ava)\b.*\s-u\b
        | \b(?:sed|perl|clang-format|yapf|autopep8)\b.*\s-p?i\b | \bcog\b.*\s-r\b
        | (?<![\w/.-])(?:black|isort|ruff\s+format|(?:cargo(?:\s+\+\S+)?|deno|go|dprint|terraform
            |tofu|golangci-lint|taplo)\s+fmt|(?:mix|dart|dotnet)\s+format|stylua|oxfmt|pyupgrade)
            (?![\w/.-])(?!.*\s--?(?:check|diff|verify|output=none))
        | \b(?:pint|rector|phpcbf|php-cs-fixer\s+fix)\b(?!.*--(?:test|dry-run))
        | \brubocop\b.*\s(?:-[aAx]|--auto-?correct)\b | \b(?:go|buf|sqlc)\s+generate\b
        | \bgit\s+(?:add|checkout|clean|commit|reset|restore|stash)\b
        | \bgo\s+mod\s+tidy\b(?!.*-diff) | \b(?:pre-commit|prek|lefthook|lint-staged)\b
    """,
    "installs or downloads": r"""
          (?<![\w/.-])(?:npx(?!\s+--no\b)|bunx|pnpx|dlx|uvx|pipx|curl|wget|sudo|tox|nox|hatch)(?![\w/.-])
        | (?<![\w/-])(?:install(?![./-])|p?npm\s+c?i|uv\s+(?:sync|lock|tool|add))\b
        | \bgo\s+(?:get|mod\s+download)\b | \bgo\s+run\s+\S+@ | \bcargo\s+(?:update|fetch)\b
        | \buv\s+run\b.*\s--(?:with|isolated|python|script)\b | \buv\s+run\s+-p\b
        | \b(?:mvn|gradle)w?\s(?!.*(?:--offline|-o\b))
        | \bdotnet\s+(?:build|test|restore)(?!.*--no-)
        | \bgit\s+(?:clone|fetch|pull|submodule)\b
    """,
    "needs a browser or a container": r"""
        (?<![\w/.-])(?:docker|podman|playwright)(?![\w/.]) | \bcypress\s+(?:open|run)
    """,
    "deploys": r"""
          (?<![\w/:.-])(?:deploy|publish|upload|kubectl|ssh|scp|rsync|aws|gcloud|vercel|netlify|codecov)
            (?![\w/.-])
        | \b(?:git|db)\s+push\b | \b(?:terraform|tofu|pulumi|helm)\s+(?:apply|destroy|up|upgrade)\b
    """,
    "skips what is committed": r"\bnx\s+affected\b | \s--(?:affected|changed|onlyChanged|since)\b",
    "runs no tests": r"no\ test\ specified",
}
# Test runners that watch at a terminal, and the flag that ends them for sure.
_WATCHERS = {
    r"\bvitest\b(?![./-]|.*(?:\brun\b|--watch=false|--no-watch))": "--run",
    r"\b(?:react-scripts|craco|react-app-rewired) test\b(?!.*--watchAll=false)": "--watchAll=false",
    r"\bng test\b(?!.*(?:--watch=false|--no-watch))": "--watch=false",
}
# Programs that fetch what is missing before they start, unless told not to.
_OFFLINE = {
    r"\buv run\b|^poe ": {"UV_NO_SYNC": "1"},
    r"(?:^|\s)(?:go|golangci-lint|gotestsum) ": {"GOPROXY": "off"},
    r"\bcargo ": {"CARGO_NET_OFFLINE": "true"},
    r"\bmise ": {"MISE_TASK_RUN_AUTO_INSTALL": "false"},
    r"\bturbo ": {"TURBO_TELEMETRY_DISABLED": "1"},
    r"\bnx ": {"NX_NO_CLOUD": "true"},
}


def fault(command: str) -> str:
    """Why a check must not run this command, or an empty string."""
    return next((why for why, sign in _UNFIT.items() if re.search(sign, command, re.VERBOSE)), "")


def ignores_failure(script: str) -> bool:
    """By make's `-` before a line, or by `|| true` after it."""
    ignored = r"(?m)^(?:[ \t@]*-(?!-).*|.*\|\| *(?:true|:|exit 0) *$)"
    return any(re.search(CHECKER, line) for line in re.findall(ignored, script))


def flag(command: str) -> str:
    """What makes a command run once and to its end, if it does not already."""
    if re.search(r"^turbo\b(?!.*(?:--continue| -- ))", command):
        return "--continue"
    return next((flag for sign, flag in _WATCHERS.items() if re.search(sign, command)), "")


def offline(commands: list[str]) -> dict[str, str]:
    """The variables to run these commands with."""
    return {
        name: value
        for sign, variables in _OFFLINE.items()
        if any(re.search(sign, command) for command in commands)
        for name, value in variables.items()
    }
