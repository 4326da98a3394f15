"""Git commands that go around the project's own hooks, or take the agent's hooks away."""

from __future__ import annotations

from recipes._shell.arguments import Arguments
from recipes.guard.effects.plan import TMP
from recipes.guard.effects.shell import Process

_NOWHERE = ("/dev/null", TMP)
_COMMIT_VALUED = "-m -F -C -c -t --message --file --author --date --trailer -o --push-option"
# Hook managers run nothing when a switch is off, or a skip list is set.
_SWITCHES = ("HUSKY", "LEFTHOOK", "HK")
_SKIP_LISTS = (
    "SKIP", "HUSKY_SKIP_HOOKS", "LEFTHOOK_EXCLUDE", "OVERCOMMIT_DISABLE", "SKIP_SIMPLE_GIT_HOOKS",
    "PREK_SKIP",
)  # fmt: skip


def check(call: Process, verb: str, words: list[str]) -> None:
    """For a subcommand that runs hooks."""
    # `-uno` is --untracked-files=no.
    given = Arguments([word for word in words if not word.startswith(("-u", "-S"))], _COMMIT_VALUED)
    if given.has("--dry-run"):
        return
    by_option = given.has("--no-verify --no-verif --no-veri") or (
        verb == "commit" and given.has("-n")
    )
    by_setting = any(word.lower().startswith("core.hookspath=") for word in call.args)
    values = {name: "".join(value) for name, value in call.shell.variables.items()}
    by_variable = (
        any(values.get(name) in ("0", "false") for name in _SWITCHES)
        or any(values.get(name, "") not in ("", "0") for name in _SKIP_LISTS)
        or any(n.startswith("GIT_CONFIG") and "hookspath" in v.lower() for n, v in values.items())
    )
    if by_option or by_setting or by_variable or "ci.skip" in given.values("-o --push-option"):
        call.risk("skip-checks")


def _config(call: Process, words: list[str]) -> None:
    given = Arguments(words, "-f --file")
    names = [word.lower() for word in given.operands]
    if "core.hookspath" in names:
        is_unset = given.has("--unset --unset-all") or names[0] == "unset"
        if is_unset or names[-1].startswith(_NOWHERE) or not names[-1]:
            call.risk("skip-checks")


def _sparse_checkout(call: Process, words: list[str]) -> None:
    verb, *patterns = Arguments(words).operands or [""]
    keeps = any(".claude" in pattern or pattern == "/*" for pattern in patterns)
    drops = any(pattern.startswith("!") and ".claude" in pattern for pattern in patterns)
    if verb in ("init", "set") and (drops or not keeps):
        call.risk("hooks-missing", "hooks")


SUBCOMMANDS = {"config": _config, "sparse-checkout": _sparse_checkout}
