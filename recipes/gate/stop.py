"""The gate at Stop and SubagentStop."""

from __future__ import annotations

from recipes._journal import Journal
from recipes._runtime import Decision, Event, Options, state
from recipes._runtime.text import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._journal.change import Change
    from recipes._journal.tracker import Turn

# Package managers update these, so a change to one is no news.
_LOCK_FILES = (".lock", "-lock.json", "-lock.yaml", "go.sum")


class Retries:
    """Counts how often the gate has sent Claude back. Whatever goes wrong, the count runs out.

    An occasion is a turn's stops, a subagent's, or a turn's commits.
    """

    def __init__(self, event: Event, occasion: str, options: Options) -> None:
        self.occasion = occasion
        self.limit: int = options["max_retries"]
        owner = state.key(event.name, event.subagent)
        self._file = state.path(event.session, f"gate-retries-{owner}")

    @property
    def used(self) -> int | None:
        """None when the count is lost."""
        found = state.read(self._file)
        used = found.get(self.occasion) if isinstance(found, dict) else None
        return used if isinstance(used, int) else None

    @property
    def any_left(self) -> bool:
        used = self.used
        return used is not None and used < self.limit

    def start(self) -> None:
        if self.used is None:
            state.write(self._file, {self.occasion: 0})

    def take(self) -> bool:
        """Use one up. False if none is left, or if that cannot be remembered."""
        return self.any_left and state.write(self._file, {self.occasion: (self.used or 0) + 1})


def run(event: Event, options: Options) -> Decision | None:
    journal = event.shared(Journal)
    turn = journal.turn
    if turn is None:
        return _without_a_record(event, journal, options)
    retries = Retries(event, f"{turn.began} {event.subagent}", options)
    if not event.sent_back:
        retries.start()
    decision = _in_other_worktrees(event, journal, turn, options)
    changes = turn.changes
    # A background agent's report begins a turn, in which its files are no longer half done.
    is_wake_up = event.name == "Stop" and turn.began != turn.requested
    has_changes = any(not change.ignored for change in changes)
    # Popping a stash is no change, but may bring back work that no check has seen.
    if is_wake_up or has_changes or journal.has_applied_since(turn.began):
        from recipes.gate import judge

        decision = judge.run(event, options, retries).merged(decision)
    if decision.verdict:
        journal.send_back()
    if changes and options["report_protected"]:
        decision = decision.merged(_protected_files(event, journal, turn))
    return decision


def _in_other_worktrees(event: Event, journal: Journal, turn: Turn, options: Options) -> Decision:
    if event.name != "Stop" or event.planning:
        return Decision()
    here = {change.path for change in turn.changes}
    trees = []
    for tree, paths in journal.elsewhere().items():
        is_due = _any_due(event, options, journal.in_project([*{*paths} - here]))
        if is_due and state.first_time(event.session, f"unchecked {turn.began} {tree}"):
            trees.append(tree)
    if not trees:
        return Decision()
    return Decision(
        rule="other-worktree",
        message=f"hookgen: files changed in {', '.join(trees)} during this turn, and no check ran "
        "there. The gate checks the worktree that Claude stops in.",
    )


def _without_a_record(event: Event, journal: Journal, options: Options) -> Decision | None:
    """Say that no check ran on the uncommitted files, since silence would look like a pass."""
    try:
        is_due = _any_due(event, options, journal.in_project(journal.snapshot().uncommitted))
    except OSError:
        is_due = True
    if not is_due or not state.first_time(event.session, "gate without a record"):
        return None
    return Decision(
        rule="no-record",
        message="hookgen: no check ran, because the start of this turn was not recorded. That is "
        f"normal in the turn that installs the hooks. Otherwise make {state.root()} writable.",
    )


def _protected_files(event: Event, journal: Journal, turn: Turn) -> Decision:
    """Name the protected files that a turn changed. The guard cannot see what a script writes."""
    from recipes._paths import agreed

    found = []
    for change in turn.changes:
        inner = "".join(journal.in_project([change.path]))
        is_protected = _is_protected(change, inner, event.config.get("guard", {}))
        if is_protected and not agreed.covers(event, change.file):
            found.append(change.path)
    if not found or not state.first_time(event.session, f"protected {turn.began} {found}"):
        return Decision()
    message = f"hookgen: protected files changed during this turn: {listed(found)}. Review them."
    return Decision(rule="protected-changed", message=message)


def _is_protected(change: Change, inner: str, options: Options) -> bool:
    """`inner` is its path from the project's top, or empty if it lies outside."""
    from recipes import _paths

    if _paths.is_secret(change.path) and not _paths.is_excepted(options, inner or change.path):
        from recipes._credentials import values

        if not values.is_ordinary_file(change.file):
            return True
    if inner and _paths.protecting(options, inner):
        return True
    existed = change.before.exists and not change.ignored and not change.path.endswith(_LOCK_FILES)
    return bool(existed and inner and _paths.protecting(options, inner, "protect_existing"))


def _any_due(event: Event, options: Options, paths: list[str]) -> bool:
    from recipes._checks.check import awake
    from recipes.gate import chosen

    return any(any(map(check.covers, paths)) for check in awake(chosen.checks(event, options)))
