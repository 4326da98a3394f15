"""Under the agent's sandbox, has Claude run the checks, since a hook would run them outside it."""

from __future__ import annotations

import shlex

from recipes._checks import verdict as results
from recipes._checks.check import Check
from recipes._checks.verdict import Verdict
from recipes._checks.work import Work
from recipes._runtime import Decision, state
from recipes.gate.own_runs import spellings
from recipes.gate.retries import Retries


def ask_for(work: Work, due: list[Check], retries: Retries, advisory: bool) -> Decision:
    """Ask for the checks that have no result for this content."""
    verdicts, to_run, failed = [], [], []
    for check in due:
        if check.backs_up or check.withheld:
            continue
        history = work.history(check)
        if work.has_passed(check, history):
            verdicts.append(Verdict(check, results.CACHED))
            history.settled = work.mark(check)
        elif history.failed_on != work.pass_key(check):
            verdicts.append(Verdict(check, results.NOT_RUN))
            to_run.append(check)
        else:
            verdicts.append(verdict := Verdict(check, results.FAILED))
            verdict.is_repeat = bool(history.doubted) and not check.must_pass
            history.doubted = [history.failed_on]
            failed.append(verdict)
        history.save()
    decision = Decision(details={"checks": [verdict.record for verdict in verdicts]})
    if (
        (to_run or any(verdict.sends_back for verdict in failed))
        and not advisory
        and retries.take()
    ):
        state.write(state.path(work.event.session, "gate-asked-to-run"), True)
        return Decision("block", _request(work, to_run, failed), rule="sandbox").merged(decision)
    if to_run or failed:
        lines = [f"- {check.title} was not run" for check in to_run]
        lines += [
            f"- {verdict.check.title} fails, and may have failed before" for verdict in failed
        ]
        heading = (
            "hookgen: the sandbox is on, so the gate starts no check and measures no baseline."
        )
        option = "To let it, set gate.outside_sandbox in .claude/hookgen.local.json."
        decision.message, decision.rule = "\n".join([heading, *lines, option]), "let-go"
    return decision


def _request(work: Work, to_run: list[Check], failed: list[Verdict]) -> str:
    parts = []
    for verdict in failed:
        parts.append(
            f"The check {verdict.check.title} failed when you ran it. Fix the cause. If the "
            "failure is older than your change, leave it and tell the user."
        )
    if to_run:
        parts.append(
            "The sandbox is on, so hookgen does not run the project's checks itself. Run each line "
            "as its own Bash command, exactly as written and with no pipe. Fix what you broke."
        )
    for check in to_run:
        command = spellings(check, check.scope(work.paths))[0]
        parts.append(f"cd {shlex.quote(check.folder)} && {command}")
    return "\n\n".join(parts)
