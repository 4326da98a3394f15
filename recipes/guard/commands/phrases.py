"""Commands whose words alone say that they destroy something."""

from __future__ import annotations

from fnmatch import fnmatchcase

from recipes.guard.effects.shell import Call

# rule: {programs: phrases}. In a phrase, `|` separates spellings and `...` skips any operands.
_PHRASES = {
    "infrastructure": {
        "terraform tofu terragrunt": (
            "destroy, apply -destroy, run-all|run destroy, state rm, workspace delete"
        ),
        "pulumi": "destroy|down, stack rm",
        "cdk cdktf vagrant helmfile": "destroy",
        "sam minikube kind kops eksctl": "delete",
        "serverless sls sst": "remove",
        "kubeadm": "reset",
        "helm flux": "uninstall|delete|del|un",
        "argocd": "app delete",
        "aws": (
            "* delete-*|terminate-*|purge-*|batch-delete-*|schedule-key-deletion, s3 rb, s3 rm "
            "--recursive, s3 sync --delete"
        ),
        "gcloud": "... delete, storage rm -r|-R|--recursive",
        "gsutil": "rb, rm -r|-R, rm *[*], rsync -d",
        "bq": "rm",
        "az": "... delete|delete-batch|purge",
        "doctl hcloud": "... delete|rm",
        "heroku": "destroy|apps:destroy|apps:delete|addons:destroy",
        "fly flyctl": "destroy, * destroy|delete",
        "vercel": "remove|rm, project rm|remove",
        "netlify": "sites:delete",
        "railway": "down|delete",
        "wrangler": "... delete",
        "firebase": "*:delete|database:remove|hosting:disable",
        "supabase": "projects delete",
        "gh glab": "repo|release delete",
        "rclone": "purge|delete",
        "s3cmd mc": "rb, rm|del -r|--recursive",
        "docker podman nerdctl": (
            "volume rm|remove|prune, system prune -a|--all|--volumes, system reset, compose down "
            "-v|--volumes, compose rm -v, stack rm"
        ),
        "docker-compose podman-compose": "down -v|--volumes, rm -v",
        "kubectl oc": "drain, replace --force",
    },
    "database": {
        "dropdb pg_dropcluster": "",
        "mysqladmin": "... drop",
        "pg_restore": "-c|--clean",
        "mongorestore": "--drop",
        "manage.py django-admin django": "flush|reset_db|reset_schema, migrate * zero",
        "rails rake": (
            "... "
            "db:drop*|db:reset|db:purge*|db:schema:load|db:truncate_all|db:migrate:reset|db:seed:replant"
        ),
        "artisan": "migrate:fresh|migrate:reset|migrate:refresh|db:wipe",
        "console": "doctrine:database:drop|doctrine:schema:drop",
        "prisma": "migrate reset, db push --force-reset|--accept-data-loss",
        "mix": "ecto.drop|ecto.reset",
        "alembic": "downgrade base",
        "flask": "db downgrade base",
        "flyway": "clean",
        "liquibase": "dropAll|drop-all",
        "sequelize sequelize-cli": "db:drop|db:migrate:undo:all",
        "typeorm": "schema:drop",
        "knex": "migrate:rollback --all",
        "dbmate migrate": "drop",
        "goose": "... reset",
        "diesel sqlx": "database drop|reset",
        "dotnet": "ef database drop",
        "supabase wp": "db reset|drop|clean",
        "heroku": "pg:reset",
        "turso pscale": "db|database destroy|delete",
    },
    "disk": {
        "lvremove vgremove pvcreate pvremove lvreduce": "",
        "zpool zfs": "destroy|labelclear",
        "cryptsetup": "luksFormat|luksErase|erase",
        "mdadm": "--zero-superblock|--create",
        "diskutil": (
            "erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat, apfs delete*|erase*"
        ),
        "nvme": "format|sanitize",
        "btrfs": "subvolume delete",
    },
    "system": {"shutdown reboot poweroff halt": "", "crontab": "-r"},
    "git-history": {"git-filter-repo": ""},
    "hooks-off": {
        "hookgen": "uninstall|remove",
        "claude": "plugin|plugins disable|uninstall|remove, config set disableAllHooks",
    },
}
_UPLOADS = {"gh": "gist create", "aws": "s3 cp", "gsutil": "cp", "gcloud": "storage cp"}
_REHEARSALS = (
    "--dry-run",
    "--dryrun",
    "--help",
    "-help",
    "--preview-only",
    "--pretend",
    "--what-if",
)


def check(call: Call) -> None:
    if is_rehearsal(call):
        return
    if call.name in _UPLOADS and fits(_UPLOADS[call.name].split(), call.args):
        for word in call.args:
            call.touch("read", word)
    for rule, programs in _PHRASES.items():
        for names, phrases in programs.items():
            listed = phrases.split(",") if call.name in names.split() else []
            if any(fits(phrase.split(), call.args) for phrase in listed):
                call.risk(rule)


def is_rehearsal(call: Call) -> bool:
    asks_for_help = "help" in call.args or (call.args[-1:] == ["-h"] and call.name != "shutdown")
    return asks_for_help or any(
        word.startswith(_REHEARSALS) and not word.endswith(("=none", "=false"))
        for word in call.args
    )


def fits(phrase: list[str], words: list[str]) -> bool:
    """Whether the arguments have the phrase's options anywhere, and start with its other words.

    An operand straight after an option may be that option's value, so it can be passed over.
    """
    wanted = [part for part in phrase if not part.startswith("-")]
    if not all(_has_option(part, words) for part in phrase if part.startswith("-")):
        return False
    reached = {0}
    for before, word in zip(["", *words], words):
        if len(wanted) in reached or not reached:
            break
        if word.startswith("-"):
            continue
        may_be_value = before.startswith("-") and "=" not in before
        kept = {at for at in reached if may_be_value or wanted[at] == "..."}
        places = [at + (wanted[at] == "...") for at in reached]
        reached = kept | {at + 1 for at in places if at < len(wanted) and _same(word, wanted[at])}
    return len(wanted) in reached


def _same(word: str, spellings: str) -> bool:
    return any(
        fnmatchcase(word, one) if "*" in one else word == one for one in spellings.split("|")
    )


def _has_option(spellings: str, words: list[str]) -> bool:
    given = {word.partition("=")[0] for word in words if not word.endswith("=false")}
    clusters = (
        word[1:] for word in words if word[:1] == "-" and word[1:].isalpha() and len(word) < 6
    )
    given.update("-" + letter for cluster in clusters for letter in cluster)
    return not given.isdisjoint(spellings.split("|"))
