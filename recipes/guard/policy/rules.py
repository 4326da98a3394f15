"""Each rule's verdict at the three levels, and its words. The ids are a promise to users."""

from __future__ import annotations

from recipes._runtime import Decision
from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import Effect
from recipes.guard.effects.shell import DOWNLOAD, FOUND, SECRET, UNSET
from recipes.guard.policy.places import Places

LEVELS = ("relaxed", "standard", "strict")
# id: (verdicts in the order of LEVELS, what would happen, a safer way). `tell` stops nothing.
RULES = {
    "delete-home": (
        "deny deny deny",
        "This would delete {subject}, and the user's home folder with it.",
        "Name the exact folder inside the project.",
    ),
    "delete-project": (
        "deny deny deny",
        "This would remove the whole project ({subject}).",
        "Name only the folders that should go.",
    ),
    "delete-unset-variable": (
        "ask deny deny",
        "A variable in this path may be empty, and this would then delete {subject}.",
        'Set it in the same command, or write "${{NAME:?}}" so that the shell stops.',
    ),
    "delete-outside": (
        "ask ask deny",
        "This would delete {subject}, which is outside the project.",
        "Delete only in the project or a temporary folder, or let the user do it.",
    ),
    "delete-uncommitted": (
        "ask ask deny",
        "This would delete work in {subject} that is not committed.",
        "Commit or stash it first, or move it aside.",
    ),
    "delete-tracked": (
        "pass ask ask",
        "This would delete tracked files in {subject}.",
        "Use git rm, which refuses to lose changes.",
    ),
    "delete-file": (
        "pass pass ask",
        "This would delete {subject}, which is not build output.",
        "Use git rm, or move it aside.",
    ),
    "delete-unresolved": (
        "pass pass ask",
        "What `{command}` would delete is known only once it runs.",
        "Print the paths first, then delete them by name.",
    ),
    "delete-data": (
        "ask ask deny",
        "This would delete a database or other stored data in {subject}, which git has no copy of.",
        "Move it aside instead, or ask the user whether it can go.",
    ),
    "overwrite": (
        "ask ask deny",
        "This would replace {subject}, whose content is in no commit.",
        "Commit it or copy it aside first, or choose another name.",
    ),
    "git-refused": (
        "ask ask ask",
        "Git does not answer in this repository, so what {subject} would lose is not known.",
        "Run git status to see why.",
    ),
    "git-discard": (
        "ask ask deny",
        "`{command}` would throw away changes that are not committed.",
        "Run git stash first, so that they can be brought back.",
    ),
    "git-clean": (
        "ask ask deny",
        "`{command}` would delete files that git has no copy of.",
        "List them with git clean -n and delete by name, or run git stash -u.",
    ),
    "git-history": (
        "pass ask ask",
        "`{command}` would drop commits or stashes, or the means to get them back.",
        "Keep them under another name first, with git branch.",
    ),
    "git-force-push": (
        "ask ask deny",
        "`{command}` would overwrite or delete commits on the remote.",
        "Push new commits, or use --force-with-lease on a branch of your own.",
    ),
    "git-internals": (
        "ask deny deny",
        "This would change {subject}, which is part of git's own data.",
        "Use a git command, such as git config, or let the user do it.",
    ),
    "permissions": (
        "ask ask deny",
        "This would change who may use {subject} and all that is in it.",
        "Change only the files that need it, and no more than they need.",
    ),
    "disk": (
        "ask deny deny",
        "`{command}` would erase or repartition a disk.",
        "Work on an image file, or let the user run it.",
    ),
    "system": (
        "ask ask deny",
        "`{command}` would stop the machine or drop its scheduled jobs.",
        "Let the user run it.",
    ),
    "pipe-to-shell": (
        "pass ask deny",
        "This would run a download that nobody has read.",
        "Save it to a file and read it, then run it in a later command.",
    ),
    "secret-read": (
        "ask deny deny",
        "This would show or copy {subject}, which holds secrets.",
        "Read an example file, check a name with grep -q, or ask the user.",
    ),
    "secret-write": (
        "deny deny deny",
        "This would change {subject}, which holds secrets.",
        "Edit an example file such as .env.example, and tell the user what to set.",
    ),
    "database": (
        "ask ask deny",
        "`{command}` would drop or empty data in a database.",
        "Take a backup first, limit it with WHERE, or use a scratch database.",
    ),
    "infrastructure": (
        "ask ask deny",
        "`{command}` would destroy infrastructure or the data in it.",
        "Show its plan or dry run, and let the user apply it.",
    ),
    "service-delete": (
        "ask ask deny",
        "`{command}` would delete something on a service or another machine, for good.",
        "Show what it would take with a listing or a dry run, and let the user decide.",
    ),
    "destructive-tool": (
        "ask ask deny",
        "{command} would delete or reset something that no checkpoint holds.",
        "Show what it would take, and let the user decide.",
    ),
    "publish": (
        "ask ask deny",
        "`{command}` would publish something, or withdraw it, and that cannot be taken back.",
        "Try it with a dry run, and let the user release it.",
    ),
    "deploy": (
        "pass ask deny",
        "`{command}` would change what runs in production, with no review of the change.",
        "Show its plan or deploy a preview, and let the user apply it.",
    ),
    "secret-print": (
        "ask ask deny",
        "This would show a secret in the conversation ({subject}).",
        'Use it unseen, as in TOKEN=$(...) or a pipe, or test it with [ -n "$NAME" ].',
    ),
    "skip-checks": (
        "pass ask deny",
        "`{command}` would skip the project's own checks.",
        "Mend what they report, or tell the user why they cannot pass.",
    ),
    "kill-runtime": (
        "ask ask deny",
        "`{command}` would end every process of that kind, the agent and its servers included.",
        "End the one process by its id, or by the port that it listens on.",
    ),
    "checkpoints": (
        "ask ask deny",
        "This would put files back from a checkpoint, or delete checkpoints ({subject}).",
        "Show it with undo --dry-run, and let the user run it.",
    ),
    "hooks-missing": (
        "tell tell ask",
        "`{command}` takes .claude out of the working tree, and no hook runs until it is back.",
        "Merge the commit that added it, keep it in a sparse checkout, or use another worktree.",
    ),
    "hooks-off": (
        "ask ask deny",
        "This would switch off or weaken hooks ({subject}).",
        "Tell the user what is in the way, and let them change it.",
    ),
    "protected-path": (
        "ask ask deny",
        "This would change {subject}, which the project protects.",
        "Use the tool that generates it, add a new file instead, or ask the user.",
    ),
    "unreadable": (
        "ask ask ask",
        "The guard cannot parse this command: {problem}.",
        "Mend it, split it up, or put the text in a file with the Write tool.",
    ),
}
_MARKS = {ord(mark): "…" for mark in (UNKNOWN, UNSET, DOWNLOAD, FOUND)} | {ord(SECRET[-1]): ""}


def answers(findings: dict[tuple[str, str], Effect], places: Places) -> list[Decision]:
    """The first answer of each rule that is on."""
    level = LEVELS.index(places.options["level"])
    found: dict[str, Decision] = {}
    for (rule, path), effect in findings.items():
        verdicts, harm, safer = RULES[rule]
        verdict = verdicts.split()[level]
        if verdict == "pass" or rule in found or rule in places.options["off"]:
            continue
        call = effect.call
        command = readable(" ".join([call.name, *call.args[:20]]) if call else places.event.command)
        subject = readable(places.relative(path) or path) or command
        text = f"{harm} {safer}".format(
            subject=subject, command=command, problem=places.plan.problem
        )
        if rule == "secret-read":
            from recipes.guard.policy import secrets

            names = ", ".join(secrets.variable_names(path))
            text += f" It sets: {names}." if names else ""
        text += f" (hookgen guard: {rule})"
        is_told = verdict == "tell"
        found[rule] = (
            Decision(message=text, rule=rule) if is_told else Decision(verdict, text, rule=rule)
        )
    return list(found.values())


def readable(text: str, longest: int = 120) -> str:
    """One short line, with an ellipsis for what is not known."""
    line = " ".join(text[: 2 * longest].translate(_MARKS).split())
    return line if len(line) <= longest else line[:longest] + "…"
