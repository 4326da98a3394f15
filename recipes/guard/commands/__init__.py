"""Which function knows each program. A module is loaded only when a line needs it."""

from __future__ import annotations

from recipes._shell import wrappers
from recipes.guard.effects.shell import Call

_KNOWN = {
    "builtins.change_folder": "cd pushd popd",
    "builtins.declare": "export declare typeset local readonly",
    "builtins.read": "read mapfile readarray",
    "builtins.set_options": "set",
    "builtins.shift": "shift",
    "builtins.unset": "unset",
    "builtins.test": "test [",
    "shells.evaluate": "eval",
    "shells.source": "source .",
    "shells.trap": "trap",
    "shells.shell": " ".join(wrappers.SHELLS),
    "launchers.package_manager": "npm pnpm yarn bun",
    "shells.ssh": "ssh",
    "launchers.xargs": "xargs parallel",
    "files.remove": "rm unlink shred srm rimraf del-cli trash trash-put",
    "files.make_folder": "mkdir",
    "files.touch": "touch",
    "files.copy": "cp mv install ln scp",
    "files.rsync": "rsync",
    "files.write": "tee sponge truncate",
    "files.dd": "dd",
    "files.permissions": "chmod chown chgrp setfacl",
    "files.archive": "tar zip 7z",
    "files.transfer": "curl wget",
    "files.make_key": "ssh-keygen",
    "readers.show": (
        "cat tac head tail less more bat batcat nl od xxd hexdump strings base64 sort uniq cut "
        "paste column rev fold diff sdiff comm pr vi vim nvim nano view emacs zcat"
    ),
    "readers.openssl": "openssl",
    "readers.search": "grep egrep fgrep rg ag ack",
    "readers.program": "sed gsed awk gawk mawk jq yq",
    "find.find": "find gfind",
    "find.fd": "fd fdfind",
    "git.git": "git",
    "git.patch": "patch",
    "interpreters.interpreter": "python pypy node nodejs deno tsx ts-node ruby perl php",
    "powershell.from_bash": "pwsh powershell cmd",
    "databases.client": (
        "psql pgcli mysql mariadb mycli sqlite duckdb sqlcmd clickhouse-client clickhouse "
        "cockroach cqlsh snowsql usql mongo mongosh redis-cli valkey-cli"
    ),
    "disks.disk_tool": (
        "mkfs mke2fs mkswap mkdosfs mkntfs newfs wipefs blkdiscard fdisk sfdisk cfdisk gdisk "
        "sgdisk parted badblocks hdparm"
    ),
    "containers.container": "docker podman nerdctl docker-compose podman-compose kubectl oc",
    "phrases.check": (
        "terraform tofu terragrunt pulumi cdk cdktf sam serverless sls sst helm helmfile aws "
        "gcloud gsutil bq az doctl hcloud eksctl heroku fly flyctl vercel netlify railway "
        "wrangler firebase supabase gh glab rclone s3cmd mc vagrant minikube kind argocd flux "
        "kops kubeadm dropdb mysqladmin pg_restore pg_dropcluster mongorestore manage.py "
        "django-admin django rails rake artisan console prisma mix alembic flask flyway liquibase "
        "sequelize sequelize-cli typeorm knex dbmate goose migrate diesel sqlx dotnet wp turso "
        "pscale lvremove vgremove pvcreate pvremove lvreduce zpool zfs cryptsetup mdadm diskutil "
        "nvme btrfs crontab shutdown reboot poweroff halt hookgen claude git-filter-repo"
    ),
}
_FUNCTIONS = {name: place for place, names in _KNOWN.items() for name in names.split()}


def describe(call: Call) -> None:
    """Add a call's effects to the plan. An unknown program has none."""
    # python3.12 is python, mkfs.ext4 is mkfs, and prisma@latest is prisma.
    family = call.name.partition("@")[0].partition(".")[0].rstrip("0123456789")
    is_variant = family == "mkfs" or not call.name.endswith((".sh", ".py", ".js"))
    place = _FUNCTIONS.get(call.name) or (is_variant and _FUNCTIONS.get(family))
    if "/" in call.program and call.resolve(call.program) in call.shell.files:
        place = "shells.written_script"
    elif call.name not in _FUNCTIONS and place:
        call.name = family
    if call.args[:1] in (["--help"], ["--version"]):
        return
    # The shells, eval and xargs do more than start their operands.
    is_special = call.name in ("eval", "xargs", "parallel", *wrappers.SHELLS)
    if not is_special and (inner := wrappers.unwrap(call.name, call.args)):
        from recipes.guard.commands import launchers

        launchers.start(call, inner)
    elif place:
        module, _, function = place.partition(".")
        getattr(__import__(f"{__name__}.{module}", fromlist=[function]), function)(call)
