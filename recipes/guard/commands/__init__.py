"""Which function knows each program. A module is loaded only when a line needs it."""

from __future__ import annotations

from recipes._shell import wrappers
from recipes.guard.effects.shell import Process

_KNOWN = {
    "builtins.change_folder": "cd pushd popd",
    "builtins.declare": "export declare typeset local readonly",
    "builtins.read": "read mapfile readarray",
    "builtins.set_options": "set",
    "builtins.shift": "shift",
    "builtins.unset": "unset",
    "builtins.test": "test [",
    "builtins.print_variables": "printenv",
    "shells.evaluate": "eval",
    "shells.source": "source .",
    "shells.trap": "trap",
    "shells.shell": " ".join(wrappers.SHELLS),
    "launchers.package_manager": "pnpm yarn bun",
    "shells.ssh": "ssh",
    "launchers.xargs": "xargs parallel",
    "files.remove": "rm grm unlink shred srm rimraf del-cli trash trash-put",
    "files.make_folder": "mkdir",
    "files.touch": "touch",
    "files.copy": "cp mv install ln scp ditto",
    "files.rsync": "rsync",
    "files.robocopy": "robocopy",
    "files.write": "tee sponge truncate",
    "files.dd": "dd",
    "files.permissions": "chmod chown chgrp setfacl",
    "files.archive": "tar zip 7z",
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
    "interpreters.interpreter": "python py pypy node nodejs deno tsx ts-node ruby perl php",
    "powershell.from_bash": "pwsh powershell cmd",
    "databases.client": (
        "psql pgcli mysql mariadb mycli sqlite duckdb sqlcmd clickhouse-client clickhouse "
        "cockroach cqlsh snowsql usql mongo mongosh redis-cli valkey-cli"
    ),
    "disks.disk_tool": (
        "mkfs mke2fs mkswap mkdosfs mkntfs newfs wipefs blkdiscard fdisk sfdisk cfdisk gdisk "
        "sgdisk parted badblocks hdparm mkexfatfs newfs_apfs newfs_hfs newfs_msdos blkzone "
        "sg_sanitize flash_erase scrub wipe partx"
    ),
    "containers.container": "docker podman nerdctl docker-compose podman-compose kubectl oc",
    "web.transfer": "curl wget",
    "web.httpie": "http https xh xhs",
    "web.grpc": "grpcurl",
    "processes.by_name": "pkill killall killall5 fkill",
    "processes.kill": "kill",
    "processes.windows": "taskkill stop-process spps",
    "services.check_input": "nsupdate lftp sftp",
    "files.rclone": "rclone",
    "launchers.java": "java",
}
_FUNCTIONS = {name: place for place, names in _KNOWN.items() for name in names.split()}

# Their arguments are names, patterns or text, so a word such as `delete` there is no verb.
_INERT = (
    ": ava basename biome black cal clang code coverage cowsay ctest cypress date dirname du "
    "echo eslint exit expr false ffmpeg figlet file fzf gcc ginkgo gofmt golangci-lint gotestsum "
    "help history info jest locate logger ls lsof man mocha mypy nose notify-send open osascript "
    "pgrep phpunit playwright prettier printf ps pwd py.test pydoc pylint pyright pytest realpath "
    "ri rmdir rspec rubocop ruff say seq shellcheck sleep sqlfluff sqlfmt stat tailwindcss tldr tr "
    "tree true tsc type unittest vitest wc whatis whereis which xdg-open yes"
)
# Most commands are one of these tools with one of these verbs. They load no further module.
_BUILD_TOOLS = ("npm", "pnpm", "yarn", "bun", "go", "cargo", "pip", "dotnet", "mise")
_BUILD_VERBS = ("test", "build", "lint", "check", "fmt", "format", "install", "ci", "vet", "dev")


def describe(call: Process) -> None:
    """Add a call's effects to the plan."""
    verb = "".join(call.args[call.args[:1] == ["run"] :][:1])
    is_everyday = call.name in _BUILD_TOOLS and verb in _BUILD_VERBS
    if is_everyday or call.args[:1] in (["--help"], ["--version"]):
        return
    # python3.12 is python, mkfs.ext4 is mkfs, and prisma@latest is prisma.
    call.name = call.name.partition("@")[0] or call.name
    family = call.name.partition(".")[0].rstrip("0123456789")
    is_variant = family == "mkfs" or not call.name.endswith((".sh", ".py", ".js"))
    if call.name not in _FUNCTIONS and is_variant and family in _FUNCTIONS:
        call.name = family
    is_inert = f" {call.name} " in f" {_INERT} "
    place = _FUNCTIONS.get(call.name, "" if is_inert else "services.check")
    if "/" in call.program and call.resolve(call.program) in call.shell.files:
        place = "shells.written_script"
    # The shells, eval and xargs do more than start their operands.
    is_special = call.name in ("eval", "xargs", "parallel", *wrappers.SHELLS)
    if not is_special and (inner := wrappers.unwrap(call.name, call.args)):
        from recipes.guard.commands import launchers

        launchers.start(call, inner)
    elif place:
        module, _, function = place.partition(".")
        getattr(__import__(f"{__name__}.{module}", fromlist=[function]), function)(call)
