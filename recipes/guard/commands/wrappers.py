"""Programs that start another program."""

from __future__ import annotations

from recipes.guard.effects import UNKNOWN, Arguments, Call, unknown

# The options of each wrapper that take a value.
_VALUED = {
    "sudo": "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir",
    "doas": "-u -C",
    "pkexec": "--user",
    "env": "-u -C -S --unset --chdir --split-string",
    "timeout": "-k -s --kill-after --signal",
    "gtimeout": "-k -s --kill-after --signal",
    "nice": "-n --adjustment",
    "ionice": "-c -n --class --classdata",
    "time": "-f -o --format --output",
    "exec": "-a",
    "stdbuf": "-i -o -e",
    "caffeinate": "-t -w",
    "flock": "-w -E --timeout",
    "watch": "-n --interval",
    "strace": "-e -o -p -s",
    "xvfb-run": "-n -s -e -f --server-args",
    "npx": "-p -c --package --call",
    "uvx": "-p -w --from --with --python",
    "dotenv": "-e -f -v",
    "sshpass": "-p -f -d",
}
# These take a duration, a lock file, a mask or a name before the command.
_WITH_OPERAND = ("timeout", "gtimeout", "flock", "taskset", "direnv", "aws-vault")
_RUN_VERBS = ("run", "exec", "x", "dlx")
_RUNNER_VALUED = (
    "-p -n -w -C -F --python --with --with-requirements --extra --group --package --project "
    "--directory --env-file --name --prefix --filter --dir --cwd --workspace --spec --from"
)
_XARGS_VALUED = "-I -J -n -P -L -d -s -a -E -j --max-args --max-procs --delimiter --arg-file --jobs"
_MAX_ITEMS = 200


def wrapper(call: Call) -> None:
    given = Arguments(call.args, _VALUED.get(call.name, ""), in_order=True)
    if call.name == "command" and given.has("-v -V"):
        return
    words = given.operands[call.name in _WITH_OPERAND :]
    if call.name == "env":
        words = " ".join(given.values("-S --split-string")).split() + words
    if call.name == "watch":
        words = ["sh", "-c", " ".join(words)]
    elif call.name == "npx" and given.has("-c --call"):
        words = ["sh", "-c", *given.values("-c --call")]
    elif words[:1] == ["-c"]:
        words = ["sh", *words]
    elif call.name == "sudo" and not words and given.has("-s -i"):
        words = ["sh"]
    elif call.name == "dotenv" and words[:1] == ["run"]:
        words = words[1:]
    folders = given.values("--chdir -C" if call.name == "env" else "--chdir -D")
    _start(call, words, "".join(folders[-1:]))


def runner(call: Call) -> None:
    """`uv run`, `bundle exec`, `pnpm dlx`. Yarn, pnpm and bun also take a program with no verb."""
    before = Arguments(call.args, _RUNNER_VALUED, in_order=True)
    verb, *rest = before.operands or [""]
    if verb == "tool":
        verb, *rest = rest or [""]
    if verb in _RUN_VERBS:
        given = Arguments(rest, _RUNNER_VALUED, in_order=True)
        words = given.operands[call.name in _WITH_OPERAND :]
        if call.name == "mise" and "--" in rest:
            words = rest[rest.index("--") + 1 :]
        is_script = verb == "run" and call.name in ("npm", "pnpm", "yarn", "bun")
        folders = before.values("--directory --dir --cwd -C") + given.values("--directory")
        if not is_script:
            _start(call, words, "".join(folders[-1:]))
        elif "".join(words[:1]) in ("db:drop", "db:reset", "db:wipe"):
            call.risk("database")
    elif call.name == "bun" and before.has("-e --eval"):
        call.start(["node", *call.args])
    elif call.name in ("pnpm", "yarn", "bun") and verb not in ("rm", "install", "unlink", "test"):
        call.start(before.operands)
    elif verb == "unpublish" and "--dry-run" not in rest:
        call.risk("infrastructure")


def xargs(call: Call) -> None:
    given = Arguments(call.args, _XARGS_VALUED, in_order=True)
    source = "".join(given.values("-a --arg-file")[:1]) or "-"
    if source != "-":
        call.touch("read", source)
    words, text = given.operands or ["echo"], call.text_of(source).replace("\0", "\n")
    if ":::" in words:
        at = words.index(":::")
        words, text = words[:at], "\n".join(words[at + 1 :])
    if call.name == "parallel" and len(words) == 1:
        words = words[0].split()
    mark = "".join(given.values("-I -J --replace")[:1])
    if not mark and (given.has("-i --replace") or "{}" in words):
        mark = "{}"
    call.stdin = unknown
    if not mark:
        call.start(words + text.split())
        return
    for item in text.strip().split("\n")[:_MAX_ITEMS]:
        call.shell.spend(len(item) * sum(word.count(mark) for word in words))
        call.start([word.replace(mark, item or UNKNOWN) for word in words])


def _start(call: Call, words: list[str], folder: str) -> None:
    shell, first = call.shell, 0
    outside = shell.own_variables()
    for word in words:
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            shell.variables[name] = [value]
        elif word not in ("-", "--"):
            break
        first += 1
    call.start(words[first:], folder)
    shell.variables = outside
