"""Harmful commands, by rule: those that `verbs` would miss, or would put under another rule.

The first that fits decides. `phrases` explains the notation. A program's name may end in `*`.
An option that starts with `-@` is a fact about the command: see `services._facts`.
"""

from __future__ import annotations

from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.shell import UNSET

_DEVICE = f"... /dev/*|{UNKNOWN}*|{UNSET}*"
_SSH = "22|22/tcp|ssh|OpenSSH"
_NETWORK = "ssh|sshd|ssh.s*|sshd.s*|networking|network|NetworkManager|systemd-networkd|tailscaled"
PHRASES = {
    "infrastructure": {
        "terraform tofu terragrunt": (
            "destroy, apply -destroy|--destroy, run-all|run destroy, state rm|push, workspace "
            "delete, force-unlock"
        ),
        "pulumi": "destroy|down, stack rm, state delete",
        "cdk cdktf vagrant helmfile": "destroy",
        "sam minikube kind kops eksctl": "delete",
        "serverless sls sst": "remove",
        "kubeadm talosctl": "reset",
        "helm flux istioctl": "uninstall|delete|del|un",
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
        "wrangler": "... delete !--local",
        "firebase": "*:delete|database:remove|hosting:disable",
        "supabase": "projects delete",
        "gh glab": "repo|release delete",
        "rclone": "purge|delete",
        "s3cmd mc": "rb, rm|del -r|--recursive",
        "docker podman nerdctl": (
            "volume rm|remove|prune, system prune -a|--all|--volumes, system reset, compose down "
            "-v|--volumes, compose rm -v, stack|service|secret|node rm|remove, swarm leave, "
            "machine rm|reset"
        ),
        "docker-compose podman-compose": "down -v|--volumes, rm -v",
        "kubectl oc": "delete, drain, replace --force, apply --prune",
        "npm pnpm yarn": "unpublish",
    },
    "database": {
        "dropdb dropuser pg_dropcluster pg_resetwal": "",
        "mysqladmin mariadb-admin": "... drop",
        "pg_restore": "-c|--clean",
        "mongorestore mongoimport": "--drop",
        "manage.py django-admin django": "flush|reset_db|reset_schema, migrate * zero",
        "rails rake": (
            "... db:drop*|db:reset|db:purge*|db:schema:load|db:truncate_all|db:migrate:reset, "
            "... db:seed:replant"
        ),
        "npm pnpm yarn bun": "run db:drop|db:reset|db:wipe",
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
        "supabase wp": "db reset|drop|clean, site empty",
        "heroku": "pg:reset|pg:backups:restore",
        "turso pscale": "db|database destroy|delete",
    },
    "disk": {
        "lvremove vgremove pvcreate pvremove lvreduce vgreduce diskpart nwipe sg_format": "",
        "mkfs mkfs.* mke2fs mkswap mkdosfs mkntfs mkexfatfs newfs newfs_* blkdiscard fdisk sfdisk "
        "cfdisk gdisk sg_sanitize flash_erase scrub wipe": _DEVICE,
        "wipefs": f"{_DEVICE} -a|-o|--all|--offset",
        "sgdisk": f"{_DEVICE} -Z|-z|-o|-d|-n|-g|--zap|--zap-all|--clear|--delete|--new",
        "badblocks": f"{_DEVICE} -w",
        "partx": f"{_DEVICE} -d|--delete",
        "hdparm": f"{_DEVICE} --security-erase*",
        "blkzone": f"reset {_DEVICE}",
        "parted": f"{_DEVICE} ... mklabel*|mktable*|mkpart*|rm*|resizepart*",
        "xfs_repair": "-L",
        "zpool zfs": "destroy|labelclear|rollback, create -f",
        "cryptsetup": "luksFormat|luksErase|erase|luksKillSlot|luksRemoveKey",
        "mdadm": "--zero-superblock|--create|-C|--remove|--fail|--stop",
        "diskutil": (
            "erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat, apfs delete*|erase*"
        ),
        "nvme": "format|sanitize|delete-ns|write-zeroes",
        "btrfs": "subvolume|device delete|remove, check --repair",
        "dmsetup": "remove|remove_all|wipe_table",
        "gpart gpt vssadmin tmutil": "destroy|delete*|remove",
        "asr": "restore --erase|-erase",
    },
    "system": {
        "shutdown reboot poweroff halt": "",
        "systemctl": "reboot|poweroff|halt",
        "crontab": "-r",
    },
    "outage": {
        "vault bao": "operator seal",
        "lxc incus multipass": "stop --all",
        "nomad": "job stop -@live",
        "ansible": "... *state=stopped* -@live",
        "gcloud": "--activation-policy=NEVER|--activation-policy=never -@live",
    },
    "lock-out": {
        "ufw": (
            f"... deny|reject ... {_SSH} !from, ... delete allow|limit ... {_SSH} !from, "
            f"... deny|reject ... from any ... {_SSH}, enable|reset -@remote !-@allowed, "
            "default deny|reject -@remote !outgoing|routed|-@allowed"
        ),
        "iptables ip6tables": (
            "--dport=22|--dport=ssh -j=DROP|-j=REJECT, INPUT DROP -P|--policy !-@allowed, "
            "-A=INPUT|-I=INPUT -j=DROP|-j=REJECT !--dport*|-m|-@allowed, -F|--flush -@remote"
        ),
        "nft": "... dport 22|ssh ... drop|reject, flush ruleset -@remote",
        "firewall-cmd": "--remove-service=ssh|--remove-port=22/tcp|--panic-on",
        "systemctl": f"stop|disable|mask ... {_NETWORK}",
        "service": f"{_NETWORK} stop",
        "ip ifconfig nmcli wg-quick tailscale": (
            "... down|off|disconnect|logout -@remote, route|addr del|delete|flush -@remote"
        ),
        "apt apt-get dnf yum": "remove|purge ... openssh-server|sudo",
        "ifdown": "-@remote",
        "passwd": "-l|-d|-e|--lock|--delete|--expire -@own-account",
        # Without -a, -G takes the user out of every other group.
        "usermod chsh": (
            "-L|--lock|-e|--expiredate|-*=*/nologin|-*=*/false -@own-account, -G|--groups "
            "!-a|--append -@own-account"
        ),
        "chage": "-E=0|--expiredate=0 -@own-account",  # codespell:ignore chage
        "userdel": "-@own-account",
        "deluser gpasswd": "... sudo|wheel|admin !-a -@own-account, --remove-home -@own-account",
        "aws": "iam deactivate-*|detach-*, iam update-access-key --status=Inactive",
        "gcloud": "iam service-accounts ... disable",
    },
    "force-unlock": {
        "git svn p4 hg": "... lock|unlock|debuglocks -f|--force*",
        "terraform tofu terragrunt": "... apply|import|state -lock=false",
        "pulumi": "cancel",
        "kubectl oc": "patch ... *finalizers*",
        "aws": "s3api put-object-legal-hold ... Status=OFF",
        "liquibase knex": "releaseLocks|release-locks|migrate:unlock",
        "rbd rados kamal": "lock rm|remove|release",
    },
    "expire-or-rotate": {
        "vault bao": "write ... */rotate-root*|*/rotate-role/*, operator rekey -init",
        "aws": (
            "dynamodb update-time-to-live, s3api put-bucket-versioning ... Status=Suspended, "
            "logs put-retention-policy ... 1|3|5|7|14"
        ),
        "gsutil": "versioning set off",
        "gcloud": "pubsub subscriptions seek, sql users set-password -@live",
        "artisan": "key:generate -@live",
    },
    "remote-overwrite": {
        "aws": "s3api put-object -@live !--if-none-match",
        "az": "storage ... upload* --overwrite -@live",
        "mc": "cp|mv|put * prod*/*",
        "hdfs hadoop wrangler": "dfs|fs -put -f -@live, r2 object put -@live",
        "bq": "load|query --replace, cp -f|--force",
    },
    "kill-runtime": {"tmux": "kill-server"},
    "git-history": {
        "git": (
            "reflog expire|delete|drop, gc --prune=now|--prune=all, prune|filter-branch|filter-repo"
            ", update-ref HEAD*|refs/heads/*|refs/stash* -d"
        ),
        "git-filter-repo": "",
    },
    "git-force-push": {"gh": "repo sync --force"},
    "hooks-off": {
        "hookgen": "uninstall|remove",
        "claude codex copilot": (
            "plugin|plugins disable|uninstall|remove, config set disableAllHooks, features "
            "disable *hooks"
        ),
    },
    "self-allow": {"hookgen": "allow", "claude": "... /*hookgen?allow*|/*hookgen?undo*"},
    "checkpoints": {"hookgen": "undo !--list"},
    "skip-checks": {
        "gh": "pr merge --admin",
        "pre-commit prek lefthook husky overcommit": "uninstall, --uninstall",
        "gt jj lerna cz standard-version commit-and-tag-version": "--no-verify",
        "npm yarn pnpm": "version --no-commit-hooks",
    },
    "publish": {
        "twine cabal stack luarocks conan anaconda maturin devpi dput": "upload",
        "gem nuget choco helm oras crane buf ollama cog apptainer": "push",
        "docker podman nerdctl buildah": "push, image|manifest|compose push, --push",
        "dotnet": "nuget push|delete",
        "pod": "trunk push|delete|deprecate, repo push",
        "mvn mvnw": "... deploy|deploy:*|release:perform",
        "npm pnpm yarn": (
            "deprecate, dist-tag|tag add|rm|remove, owner rm|remove, access revoke|set|restricted, "
            "token revoke"
        ),
        "cargo gem": "owner -r|--remove, release -x|--execute",
        "mix": "hex.retire",
        "rake nx": "release",
        "goreleaser": "release, --clean",
        "semantic-release release-it np": "!-d|--noop|--preview",
        "gh glab": "repo edit --visibility",
        "hf huggingface-cli": "upload",
        "snapcraft": "upload|release",
        "fastlane": "deliver|supply|release, pilot upload",
        "publish-module publish-script gh-pages cpan-upload": "",
        "cloudsmith package_cloud butler": "push",
        "jf jfrog": "rt upload|u",
        "eas": "submit, update",
        "setup.py": "... upload",
    },
    "deploy": {
        "terraform tofu terragrunt": (
            "... apply -auto-approve|--auto-approve|--yes|--non-interactive"
            "|--terragrunt-non-interactive"
        ),
        "pulumi": "up|update -y|--yes|-f|--skip-preview",
        "vercel vc netlify ntl": "--prod|--production, promote|rollback",
        "railway azd": "up",
        "gh": "workflow run ... *=prod|*=production|*prod.y*ml|*production.y*ml",
        "amplify cf dnscontrol": "push",
        "az": "webapp|containerapp up",
        "aws": "lambda update-function-code, ecs update-service",
        "heroku": "container:release|rollback|pipelines:promote",
        "docker": "stack deploy",
        "kubectl oc": "apply|replace|set|patch|scale -@live, rollout restart|undo -@live",
        "drizzle-kit": "push* --force",
        "atlas": "schema apply|clean --auto-approve",
        "supabase": "db push !--local",
        "console": "doctrine:schema:update --force",
        "typeorm": "schema:sync",
    },
    "service-delete": {
        "rclone": "sync|bisync|move|cleanup|deletefile|dedupe",
        "mc": "mirror --remove",
        "azcopy s5cmd b2 rbd rados": "rm|remove|rb",
        "regctl": "tag rm",
        "rdiff-backup": "--remove-older-than",
        "octodns-sync": "--doit",
        "restic rustic borg borgmatic duplicity duplicacy": "forget|prune|compact|recreate",
        "pgbackrest": "expire",
        "aws": (
            "* remove-*|disable-key|release-address|close-account|leave-organization, s3 mv s3:* "
            "--recursive"
        ),
        "az": "... keys|key|credential renew|regenerate|reset",
        "gcloud": "secrets|kms ... disable, sql backups restore",
        "gsutil": "rm",
        "gh glab": "repo archive|transfer",
        "vault bao": "secrets|auth|audit disable",
        "rabbitmqctl": "reset|force_reset",
        "kafka-consumer-groups kafka-consumer-groups.sh": "--reset-offsets --execute",
        "kafka-acls kafka-acls.sh": "--remove",
        "circleci": "context delete|remove-secret",
        "doppler infisical": "secrets delete",
        "hdfs hadoop": "dfs|fs -rm|-rmr",
        "ldapdelete": "",
        "rq": "empty",
        "postsuper": "-d",
        "dvc": "gc -c|--cloud",
        "tarsnap": "-d|--nuke",
        "cli53": "rrdelete|rrpurge",
        "rndc": "delzone",
        "etcdctl": "del",
        "nomad": "... stop -purge",
        "deck": "reset|sync, gateway reset|sync",
        "virsh": "undefine",
        "gpg": "--delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key",
        "heroku": "config:unset",
        "pass gopass": "rm",
    },
    "secret-print": {
        "gh glab": "auth status -t",
        "git": "credential fill, credential-* get",
        "docker-credential-* git-credential-*": "get",
        "keyctl systemd-creds": "print|pipe|read|cat",
        "pm2": "env",
        "kwallet-query": "-r|--read-password",
        "nmcli": "-s|--show-secrets",
        "netsh": "... key=clear",
        "wg": "showconf, show ... private-key|preshared-keys|dump",
        "kubectl oc": "config view --raw|--flatten, create token, whoami -t, view-secret",
        "aws": (
            "sts assume-role*, iam create-access-key, kms decrypt, secretsmanager "
            "batch-get-secret*, * generate-*-token"
        ),
        "az": "... keys|credential|appsettings list, ... list-keys|create-for-rbac",
        "vault bao": "kv get, read",
        "doppler infisical": "secrets !--only-names, export",
        "op": "read !-o|--out-file, inject !-o|--out-file, item get --fields",
        "bw": "get item|totp|notes, list items",
        "pass gopass lpass": "show|*/* !-c|--clip",
        "secret-tool keyring rbw dotenvx berglas": "lookup|search|get|access",
        "bws conjur": "secret list, variable get",
        "doctl": "databases|db connection|conn",
        "chamber": "read|export|env",
        "security": "find-*-password -w|-g, dump-keychain -d",
        "sops": "-d|--decrypt !-i|--in-place|--output, decrypt !-i|--in-place|--output",
        "ansible-vault": "view",
        "gpg": "--export-secret-keys|--export-secret-subkeys !-o|--output",
        "gpg age": "-d|--decrypt !-o|--output",
        "supabase": "projects api-keys",
        "heroku": "config, auth:token, pg:credentials:url, redis:credentials",
        "railway": "variables !--set",
        "netlify": "env:list --plain|--json",
        "terraform tofu terragrunt": "state pull",
        "rails": "credentials:show",
    },
}
