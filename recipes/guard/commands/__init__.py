"""Finds the function that reports a program's effects. Its module is loaded on first use."""

from __future__ import annotations

from recipes._shell import reading, wrappers
from recipes._shell.arguments import by_name
from recipes.guard.effects.plan import DOWNLOAD, Process

_FUNCTIONS = by_name({
    "cd pushd popd": "builtins.change_folder",
    "export declare typeset local readonly": "builtins.declare",
    "read mapfile readarray": "builtins.read",
    "set": "builtins.set_options",
    "shift": "builtins.shift",
    "unset": "builtins.unset",
    "test [": "builtins.test",
    "printenv": "builtins.print_variables",
    "eval": "launchers.evaluate",
    "source .": "launchers.source",
    "trap": "launchers.trap",
    "at batch": "launchers.schedule",
    " ".join(wrappers.SHELLS): "launchers.shell",
    "pnpm yarn bun": "tools.package_manager",
    "ssh": "launchers.ssh",
    "xargs parallel": "launchers.xargs",
    "rm unlink shred srm rimraf del-cli trash trash-put": "files.remove",
    "mkdir": "files.make_folder",
    "touch": "files.touch",
    "cp mv install ln scp ditto": "files.copy",
    "rsync": "files.rsync",
    "robocopy": "files.robocopy",
    "tee sponge truncate": "files.write",
    "dd": "files.dd",
    "chmod chown chgrp setfacl": "files.permissions",
    "tar zip 7z": "files.archive",
    "ssh-keygen": "files.make_key",
    "cat tac head tail less more bat batcat nl od xxd hexdump strings base64 sort uniq cut "
    "paste column rev fold diff sdiff comm pr vi vim nvim nano view emacs zcat": "readers.show",
    "openssl": "readers.openssl",
    "grep egrep fgrep rg ag ack": "readers.search",
    "sed awk gawk mawk jq yq": "readers.program",
    "find": "find.find",
    "fd fdfind": "find.fd",
    "git": "readers.git",
    "patch": "git.patch",
    "python py pypy node nodejs deno tsx ts-node ruby perl php": "interpreters.interpreter",
    "pwsh powershell cmd": "powershell.from_bash",
    "psql pgcli mysql mariadb mycli sqlite duckdb sqlcmd clickhouse-client clickhouse cockroach "
    "cqlsh snowsql usql mongo mongosh redis-cli valkey-cli": "databases.client",
    "docker podman nerdctl docker-compose podman-compose kubectl oc": "tools.container",
    "curl wget": "web.transfer",
    "http https xh xhs": "web.httpie",
    "grpcurl": "web.grpc",
    "pkill killall killall5 fkill": "processes.by_name",
    "ps": "processes.listing",
    "manage.py django-admin rails artisan flask": "tools.console",
    "kill": "processes.kill",
    "taskkill stop-process spps": "processes.windows",
    "nsupdate lftp sftp": "tools.with_input",
    "rclone": "tools.rclone",
    "java": "tools.java",
})  # fmt: skip

# Their arguments are names, patterns or text, so a word such as `delete` there is no verb.
_INERT = reading.READERS + (
    " ava biome black cal clang code coverage cowsay ctest cypress eslint expr ffmpeg figlet fzf "
    "gcc ginkgo gofmt golangci-lint gotestsum help history info jest locate logger man mocha mypy "
    "nose notify-send open osascript phpunit playwright prettier py.test pydoc pylint pyright "
    "pytest ri rmdir rspec rubocop ruff say shellcheck sqlfluff sqlfmt tailwindcss tldr tree tsc "
    "unittest vitest whatis whereis xdg-open yes"
)
# Homebrew installs GNU's tools under these names.
_GNU = "gchmod gchown gcp gdd gfind ggrep gln gmv grm gsed gshred gtar gtee gtruncate gxargs"
# Most commands are one of these tools with one of these verbs. They load no further module.
_BUILD_TOOLS = ("npm", "pnpm", "yarn", "bun", "go", "cargo", "pip", "dotnet", "mise")
_BUILD_VERBS = ("test", "build", "lint", "check", "fmt", "format", "install", "ci", "vet", "dev")


def describe(call: Process) -> None:
    """Add a call's effects to the plan, and give it its output."""
    call.printed = lambda: _predict(call)
    if call.name == DOWNLOAD:
        call.risk("pipe-to-shell")
        return
    args = call.args[1:] if call.args[:1] == ["run"] else call.args
    is_everyday = call.name in _BUILD_TOOLS and args and args[0] in _BUILD_VERBS
    if is_everyday or call.args[:1] in (["--help"], ["--version"]):
        return
    # python3.12 is python, and prisma@latest is prisma.
    call.name = call.name.partition("@")[0] or call.name
    if call.name in _GNU.split():
        call.name = call.name[1:]
    family = call.name.partition(".")[0].rstrip("0123456789")
    is_script = call.name.endswith((".sh", ".py", ".js"))
    if call.name not in _FUNCTIONS and family in _FUNCTIONS and not is_script:
        call.name = family
    place = _FUNCTIONS.get(call.name, "" if call.name in _INERT.split() else "services.check")
    if "/" in call.program and call.resolve(call.program) in call.shell.files:
        place = "launchers.written_script"
    # The shells, eval and xargs do more than start their operands.
    is_special = call.name in ("eval", "xargs", "parallel", *wrappers.SHELLS)
    if not is_special and (inner := wrappers.unwrap(call.name, call.args)):
        from recipes.guard.commands import launchers

        launchers.start(call, inner)
    elif place:
        module, _, function = place.partition(".")
        getattr(__import__(f"{__name__}.{module}", fromlist=[function]), function)(call)


def _predict(call: Process) -> str:
    from recipes.guard.effects import outputs

    return outputs.of(call)
