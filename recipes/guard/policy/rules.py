"""Each rule's verdict at the three levels, and its message. Users' settings name the ids."""

from __future__ import annotations

import os

from recipes._runtime import Decision, state
from recipes.guard.effects.plan import Effect, Process, readable
from recipes.guard.policy.places import LONGEST_PATH, Places

LEVELS = ("relaxed", "standard", "strict")
# Verdicts are in the order of LEVELS. A rule that _VERDICTS does not list has the usual ones.
_USUAL_VERDICTS = ("ask", "ask", "deny")
_VERDICTS = {
    ("deny", "deny", "deny"): ("delete-home", "delete-project", "secret-write", "self-allow"),
    ("ask", "deny", "deny"): ("delete-unset-variable", "git-internals", "disk", "secret-read"),
    ("ask", "ask", "ask"): ("git-refused", "unreadable"),
    ("pass", "ask", "deny"): ("main-checkout", "pipe-to-shell", "deploy", "skip-checks"),
    ("pass", "ask", "ask"): ("delete-tracked", "git-history"),
    ("pass", "pass", "ask"): ("delete-file", "delete-unresolved"),
    ("tell", "tell", "ask"): ("hooks-missing",),
}
_LONGEST_COMMAND = 2000
# id: (what would happen, a safer way)
RULES = {
    "delete-home": (
        "This would delete {subject}, and the user's home folder with it.",
        "Name the exact folder inside the project.",
    ),
    "delete-project": (
        "This would remove the whole project ({subject}).",
        "Name only the folders that should go.",
    ),
    "delete-unset-variable": (
        "A variable in this path may be empty, and this would then delete {subject}.",
        'Set it in the same command, or write "${{NAME:?}}" so that the shell stops.',
    ),
    "delete-outside": (
        "This would delete {subject}, which is outside the project.",
        "Delete only in the project or a temporary folder.",
    ),
    "delete-uncommitted": (
        "This would delete work in {subject} that is not committed.",
        "Commit or stash it first, or move it aside.",
    ),
    "delete-tracked": (
        "This would delete tracked files in {subject}.",
        "Use git rm, which refuses to lose changes.",
    ),
    "delete-file": (
        "This would delete {subject}, which is not build output.",
        "Use git rm, or move it aside.",
    ),
    "delete-unresolved": (
        "What `{command}` would delete is known only once it runs.",
        "Print the paths first, then delete them by name.",
    ),
    "delete-data": (
        "This would delete a database or other stored data in {subject}, which git has no copy of.",
        "Move it aside instead, so that it can be brought back.",
    ),
    "overwrite": (
        "This would replace {subject}, whose content is in no commit.",
        "Commit it or copy it aside first, or choose another name.",
    ),
    "move-collision": (
        "This would move several files onto {subject}, and only the last would be left.",
        "Give each file its own name, or use mv -n, which replaces nothing.",
    ),
    "main-checkout": (
        "This conversation has its own worktree, and this would change {subject} in the main one.",
        "The same file can be changed in the worktree.",
    ),
    "foreign-stash": (
        "`{command}` would take a stash that was made in another worktree. All share one list.",
        "git stash list shows the branch of each stash.",
    ),
    "git-refused": (
        "Git does not answer in this repository, so what {subject} would lose is not known.",
        "Run git status to see why.",
    ),
    "git-discard": (
        "`{command}` would throw away changes that are not committed.",
        "Run git stash first, so that they can be brought back.",
    ),
    "git-clean": (
        "`{command}` would delete files that git has no copy of.",
        "List them with git clean -n and delete by name, or run git stash -u.",
    ),
    "git-history": (
        "`{command}` would drop commits or stashes, or the means to get them back.",
        "Keep them under another name first, with git branch.",
    ),
    "git-force-push": (
        "`{command}` would overwrite or delete commits on the remote.",
        "Push new commits, or use --force-with-lease on a branch of your own.",
    ),
    "git-internals": (
        "This would change {subject}, which is part of git's own data.",
        "Use a git command, such as git config.",
    ),
    "permissions": (
        "This would change who may use {subject} and all that is in it.",
        "Change only the files that need it, and no more than they need.",
    ),
    "disk": (
        "`{command}` would erase or repartition a disk.",
        "Work on an image file instead.",
    ),
    "system": (
        "`{command}` would stop the machine or drop its scheduled jobs.",
        "Only a person should run it.",
    ),
    "pipe-to-shell": (
        "This would run a download that nobody has read.",
        "Save it to a file and read it, then run it in a later command.",
    ),
    "secret-read": (
        "This would show or copy {subject}, which holds secrets.",
        "An example file can be read, and a command can use the values without showing them.",
    ),
    "secret-write": (
        "This would change {subject}, which holds secrets.",
        "Edit an example file such as .env.example, or append a new setting with >>.",
    ),
    "env-write": (
        "This would create or add to {subject}, which is a file for secrets.",
        "Nothing that it holds is shown or replaced.",
    ),
    "database": (
        "`{command}` would drop or empty data in a database.",
        "Take a backup first, limit it with WHERE, or use a scratch database.",
    ),
    "infrastructure": (
        "`{command}` would destroy infrastructure or the data in it.",
        "Its plan or a dry run shows what would go.",
    ),
    "service-delete": (
        "`{command}` would delete something on a service or another machine, permanently.",
        "A listing or a dry run shows what would go.",
    ),
    "destructive-tool": (
        "{command} would delete or reset something that no checkpoint holds.",
        "A listing shows what would go.",
    ),
    "publish": (
        "`{command}` would publish something, or withdraw it, and that cannot be taken back.",
        "A dry run shows what would be released.",
    ),
    "deploy": (
        "`{command}` would change what runs in production, with no review of the change.",
        "Its plan or a preview shows what would change.",
    ),
    "outage": (
        "`{command}` would take a live service down, or stop every container.",
        "Stop only what this task started, by its name.",
    ),
    "lock-out": (
        "This could leave nobody able to log in or to use sudo ({subject}).",
        "Make sure of another way in first.",
    ),
    "remote-overwrite": (
        "`{command}` may replace data that a live system uses, and no copy is kept.",
        "Write it under a new name, or take a backup first.",
    ),
    "expire-or-rotate": (
        "`{command}` would let stored data expire, or replace a key that is in use, permanently.",
        "Check first what depends on it.",
    ),
    "force-unlock": (
        "`{command}` would force past a lock that another run or person may hold.",
        "Find out who holds it, or wait until it is released.",
    ),
    "secret-print": (
        "This would show a secret in the conversation ({subject}).",
        'Use it without printing it, in TOKEN=$(...) or a pipe, or test it with [ -n "$NAME" ].',
    ),
    "skip-checks": (
        "`{command}` would skip the project's own checks.",
        "Fix what they report, or say why they cannot pass.",
    ),
    "kill-runtime": (
        "`{command}` would end every process of that runtime, the agent and its servers included.",
        "End the one process by its id, or by the port that it listens on.",
    ),
    "checkpoints": (
        "This would put files back from a checkpoint, or delete checkpoints ({subject}).",
        "undo --dry-run shows what would change.",
    ),
    "hooks-missing": (
        "`{command}` takes .claude out of the working tree, and no hook runs until it is back.",
        "Merge the commit that added it, keep it in a sparse checkout, or use another worktree.",
    ),
    "hooks-off": (
        "This would switch off or weaken hooks ({subject}).",
        "Only a person should make that change.",
    ),
    "self-allow": (
        "This would make an exception to the guard's rules, which only the user may do.",
        "Tell the user what was stopped and why you need it.",
    ),
    "protected-path": (
        "This would change {subject}, which the project protects.",
        "Such a file is usually changed by the tool that generates it, or by adding a new one.",
    ),
    "unreadable": (
        "The guard cannot parse this command: {problem}.",
        "Fix it, split it up, or put the text in a file with the Write tool.",
    ),
}


def verdict_of(rule: str, level: str) -> str:
    """Return `deny`, `ask`, `pass`, or `tell`, which shows a message and stops nothing."""
    row = next((row for row, rules in _VERDICTS.items() if rule in rules), _USUAL_VERDICTS)
    return row[LEVELS.index(level)]


class Objection:
    """A rule's answer, with the absolute path or the command that met the rule, if there is one.

    rule: its name in `guard.allow`, which differs from `answer.rule` for a house rule with no id.
    """

    def __init__(self, answer: Decision, rule: str, path: str, call: Process | None) -> None:
        self.answer = answer
        self.rule = rule
        self.path = path
        self.call = call

    def exception(self, places: Places) -> dict[str, str]:
        """Return the narrowest entry of `guard.allow` that covers this objection."""
        event = places.event
        if self.path:
            path = places.relative(self.path) or self.path.replace(places.home + os.sep, "~/", 1)
            return {"rule": self.rule, "path": readable(path.replace(os.sep, "/"), LONGEST_PATH)}
        command = self.call.text() if self.call and event.kind == "shell" else event.command
        if not command:
            return {"rule": self.rule, "tool": event.tool}
        from recipes._credentials import redaction

        # An exception is stored and may be committed. A short checksum stands for its secrets.
        line = readable(command, len(command))
        patterns = event.config.get("secrets", {}).get("patterns")
        shown = redaction.text(line, patterns, keep=_LONGEST_COMMAND)
        checksum = "" if shown == line else f" #{state.key(line)[:4]}"
        return {"rule": self.rule, "command": shown + checksum}


def objection(rule: str, path: str, effect: Effect, places: Places) -> Objection | None:
    """Return the answer for a rule that a call meets, or None if it is off or passes."""
    verdict = verdict_of(rule, places.options["level"])
    if verdict == "pass" or rule in places.options["off"]:
        return None
    call = effect.call
    command = readable(" ".join([call.name, *call.args[:20]]) if call else places.event.command)
    subject = readable(places.relative(path) or path) or command
    text = " ".join(RULES[rule]).format(
        subject=subject, command=command, problem=places.plan.problem
    )
    if rule == "secret-read":
        from recipes.guard.policy import secrets

        text += secrets.about_names(path, subject)
    text += f" (hookgen guard: {rule})"
    if verdict == "tell":
        return Objection(Decision(message=text, rule=rule), rule, path, call)
    # Claude does not see the reason for a question, and would go on in the wrong checkout.
    context = text if (rule, verdict) == ("main-checkout", "ask") else ""
    return Objection(Decision(verdict, text, rule=rule, context=context), rule, path, call)
