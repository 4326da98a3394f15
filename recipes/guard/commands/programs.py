"""Exceptions to `verbs`: programs whose verbs mean something harmless, and harmless phrases."""

from __future__ import annotations

# What these delete is on this machine, and is a package, a setting or a file under version control.
LOCAL = (
    "adb alias apk apt apt-get artisan asdf brew bun bundle cabal cargo choco claude codex "
    "composer conda console copilot cordova corepack dart defaults deno direnv django-admin dnf "
    "dolt dotnet dpkg ember exiv2 flatpak flutter fnm fossil fvm gem gemini gifsicle go gsettings "
    "gt hatch hg hookgen ionic ip iptables jj launchctl mamba manage.py micromamba mise mix nft "
    "ng nix nix-env nix-store npm nvm ollama opam pacman pdm pip pipenv pipx pixi pm2 pnpm pod "
    "poetry port pre-commit pyenv rails rbenv route rpm rustup rye scoop simctl sl snap stack "
    "stow svn swift systemctl tc tlmgr tmux ufw uv volta watchman winget xattr xcodebuild "
    "xmlstarlet yarn yum zypper"
)
# Each operand of these is a task of the project's.
RUN_TASKS = "gradle gradlew just lein make mvn mvnw nox nx rake sbt task tox turbo invoke mage"
# Only their phrases count: their verbs mostly concern what can be made again.
LISTED_ONLY = (
    "docker podman nerdctl docker-compose podman-compose kubectl oc git-filter-repo sgdisk "
    "parted partx wipe"
)
UPLOADS = {"gh": "gist create", "aws": "s3 cp", "gsutil": "cp", "gcloud": "storage cp"}
PRINT_ENVIRONMENT = {"systemctl tmux": "show-environment|showenv", "launchctl": "getenv"}

HARMLESS = {
    "dotnet artisan yalc ntfy mqtt rabbitmqadmin nats dapr": "publish|vendor:publish|*:publish|pub",
    "aws": (
        "sns|iot-data publish*, ecs deregister-task-definition, sqs delete-message*, "
        "eks get-token, ... --generate-cli-skeleton"
    ),
    "gcloud": "pubsub topics publish, ... get-credentials, auth revoke, config|components",
    "az": "aks get-credentials, account clear",  # codespell:ignore aks
    "gh glab": "workflow view|list, pr|mr|issue create|edit|comment|close|note",
    "helm": "repo|plugin|dependency, template",
    "pnpm": "deploy",
    "mix": "release",
    "nx": "release version|changelog|plan",
    "fly flyctl": "deploy --build-only",
    "ansible-playbook": "-C|--check|--list-tasks|--list-hosts",
    "doppler infisical": "secrets set|upload|notes|folders",
    "vault bao": "read sys/*",
    "prisma": "migrate deploy",
    "cargo": "publish|yank -n|--undo",
    "rclone restic borg gsutil s3cmd mc": "-n|--fake",
    "pvremove vgremove lvremove pvcreate lvreduce vgreduce lvresize": "-t|--test",
    "zfs zpool mke2fs mkfs.ext* wipefs": "-n",
    "mkfs.xfs newfs": "-N",
    "mkfs": "-n -t=ext*|--type=ext*, -N -t=xfs",
    "fdisk gdisk sfdisk": "-l|--list",
    "sfdisk": "-d|-J|-n|-V|-F|--verify|--dump|--json",
    "git git-filter-repo": "-n|--analyze",
    # A controller brings these back.
    "kubectl oc": "delete pod|pods|po|job|jobs|pod/*|pods/*|po/*|job/*|jobs/* !--all*|-A",
    "vercel vc netlify ntl": (
        "build|pull|dev|list|ls|logs|inspect, deploy !--prod|--production|-p|--target"
    ),
    "serverless sls sst": "deploy !-s|--stage",
    "goreleaser": "--snapshot|--skip-publish|--skip",
    "shutdown": "-c|-k",
    "docker docker-compose": "... down|stop -f=*.y*ml !-v|--volumes|-H|--context|-@remote",
    "bq": "update --*expiration=0",
    "iptables ip6tables": "-D|-C|-s|--delete|--check|--source",
}
