"""Each rule's verdict at the three levels, and its words. The ids are a promise to users."""

from __future__ import annotations

from recipes._runtime import Decision
from recipes.guard.effects.plan import Effect
from recipes.guard.effects.shell import readable
from recipes.guard.policy.objection import Objection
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
        "An example file can be read, and a command can use the values without showing them.",
    ),
    "secret-write": (
        "deny deny deny",
        "This would change {subject}, which holds secrets.",
        "Edit an example file such as .env.example, or append a new setting with >>.",
    ),
    "env-write": (
        "ask ask deny",
        "This would create or add to {subject}, which is a file for secrets.",
        "Nothing that it holds is shown or replaced.",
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
        "Only a person should make that change.",
    ),
    "self-allow": (
        "deny deny deny",
        "This would make an exception to the guard's rules, which only the user may do.",
        "Tell the user what was stopped and why you need it.",
    ),
    "protected-path": (
        "ask ask deny",
        "This would change {subject}, which the project protects.",
        "Such a file is usually changed by the tool that generates it, or by adding a new one.",
    ),
    "unreadable": (
        "ask ask ask",
        "The guard cannot parse this command: {problem}.",
        "Mend it, split it up, or put the text in a file with the Write tool.",
    ),
}


def objection(rule: str, path: str, effect: Effect, places: Places) -> Objection | None:
    """Put a finding into words. Returns None if the rule is off, or passes at this level."""
    verdicts, harm, safer = RULES[rule]
    verdict = verdicts.split()[LEVELS.index(places.options["level"])]
    if verdict == "pass" or rule in places.options["off"]:
        return None
    call = effect.call
    command = readable(" ".join([call.name, *call.args[:20]]) if call else places.event.command)
    subject = readable(places.relative(path) or path) or command
    text = f"{harm} {safer}".format(subject=subject, command=command, problem=places.plan.problem)
    if rule == "secret-read":
        from recipes.guard.policy import secrets

        text += secrets.about_names(path, subject)
    text += f" (hookgen guard: {rule})"
    if verdict == "tell":
        return Objection(Decision(message=text, rule=rule), rule, path, call)
    return Objection(Decision(verdict, text, rule=rule), rule, path, call)
