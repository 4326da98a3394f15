"""Programs that start another program, such as `sudo`, `uv run` and `sh -c`."""

from __future__ import annotations

from recipes._shell.arguments import Arguments, by_name

SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")
# These start a shell, and take their options and operands in any order.
_SHELL_STARTERS = ("su", "runuser", "script", "nix-shell", "sg")
# Each runs its operands. Listed with it are its options that take a value.
PLAIN = by_name({
    "builtin busybox chronic command corepack fakeroot firejail noglob nohup setsid shx torsocks "
    "unbuffer valgrind winpty cross-env bunx pnpx entr lvm setarch envchain faketime gosu su-exec "
    "taskset chrt eatmydata nocorrect eval rtk toybox ssh-agent dbus-run-session prlimit "
    "cross-env-shell": "",
    " ".join(SHELLS): "-o -O --rcfile --init-file",
    "timeout gtimeout": "-k -s --kill-after --signal",
    "strace ltrace": "-e -o -p -s",
    "proxychains proxychains4": "-f",
    " ".join(_SHELL_STARTERS): "-u -s -c --command --run",
    "sudo run0": "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir",
    "arch": "-arch -d -e",
    "caffeinate": "-t -w",
    "chroot": "--userspec --groups",
    "concurrently": "-n -c -p -m -s --names --prefix --prefix-colors --success",
    "doas": "-u -C",
    "dotenv": "-e -f -v",
    "env": "-u -C -S --unset --chdir --split-string",
    "env-cmd": "-e -f -r --environments --file",
    "exec": "-a",
    "flock": "-w -E --timeout",
    "hyperfine": "-w -r -m -M -p -n --warmup --runs --prepare --export-json --export-markdown",
    "ionice": "-c -n --class --classdata",
    "nice": "-n --adjustment",
    "npx": "-p -c --package --call",
    "nsenter": "-t -S -G --target",
    "numactl": "-C -N -m -i",
    "parallel": "-I -j -n -N -P -L -S -a -d --jobs --max-args --arg-file --delimiter --joblog",
    "pkexec": "--user",
    "sandbox-exec": "-f -n -p -D",
    "screen": "-S -c -t -T -p -h -Logfile",
    "sshpass": "-p -f -d",
    "stdbuf": "-i -o -e",
    "systemd-run": (
        "-u -p -E -M -H --unit --property --setenv --uid --gid --slice --description --on-active "
        "--on-calendar --working-directory"
    ),
    "systemd-inhibit": "--what --who --why --mode",
    "time": "-f -o --format --output",
    "unshare": "-S -G -w",
    "uvx": "-p -w --from --with --python",
    "watch": "-n --interval",
    "watchexec": "-e -w -f -i --exts --watch --filter --ignore",
    "wsl": "-d -u --distribution --user --cd",
    "xargs": "-I -J -n -P -L -d -s -a -E --max-args --max-procs --delimiter --arg-file",
    "xcrun": "-sdk --sdk --toolchain",
    "xvfb-run": "-n -s -e -f --server-args",
})  # fmt: skip
# Each runs a program after one of its verbs, in an environment of its own.
RUNNERS = by_name({
    "uv poetry pipenv pdm hatch rye pixi conda mamba micromamba pipx doppler op infisical dotenvx "
    "devbox volta railway toolbox zellij rustup": "run",
    "bundle composer direnv aws-vault chamber asdf pyenv rbenv nodenv fnm lerna nvm opam "
    "stack": "exec",
    "npm pnpm yarn bun mise": "exec x dlx",
    "nix devenv": "develop shell",
    "tmux": "new-session new new-window neww split-window splitw run-shell run send-keys send",
})  # fmt: skip
FETCHERS = ("npx", "bunx", "pnpx", "uvx")
RUNNER_VALUED = (
    "-p -n -w -C -F --python --with --with-requirements --extra --group --package --project "
    "--directory --env-file --name --prefix --filter --dir --cwd --workspace --spec --from"
)
_TMUX_VALUED = "-s -t -n -c -e -x -y -l -L -S -f -F"
# These take a duration, a lock file, a user or the like before the command.
_WITH_OPERAND = (
    "timeout", "gtimeout", "flock", "taskset", "chrt", "chroot", "direnv", "aws-vault", "gosu",
    "su-exec", "faketime", "envchain", "setarch", "rustup", "nvm",
)  # fmt: skip
# These take operands of their own, or options that are not listed, before a mark and the command.
_COMMAND_MARKS = by_name({
    "mise chamber doppler infisical dotenvx op fnm": "--",
    "nix": "-c --command",
})  # fmt: skip
# These join their operands into one line for a shell.
_JOINING = ("eval", "watch", "hyperfine", "watchexec", "cross-env-shell")
_OPTIONAL_VERBS = {"dotenv": ("run",), "rtk": ("proxy", "err", "test", "summary", "run")}
_FOLDER_OPTIONS = "--chdir --directory --dir --cwd --working-directory --cd"


class Inner:
    """What a wrapper starts.

    words: the command, which is always the end of the wrapper's arguments. It may be empty.
    script: text that it hands to a shell instead. `words` are then that script's `$0`, `$1`...
    folder: where it starts, if not in the same folder. variables: those that it sets.
    given: the wrapper's options.
    """

    def __init__(self, given: Arguments, words: list[str], script: str = "") -> None:
        self.given = given
        self.script = script
        self.folder = given.value(_FOLDER_OPTIONS)
        self.variables: dict[str, str] = {}
        first = 0
        # Settings such as `A=1` can come before a command, but not before a script's arguments.
        for word in () if script else words:
            name, equals, value = word.partition("=")
            if equals and name.isidentifier():
                self.variables[name] = value
            elif word not in ("-", "--"):
                break
            first += 1
        self.words = words[first:]


def unwrap(name: str, args: list[str]) -> Inner | None:
    """Return what the program `name` starts with `args`, or None if it is no wrapper."""
    if name in RUNNERS:
        return _after_verb(name, args)
    if name not in PLAIN:
        return None
    given = Arguments(args, PLAIN[name], in_order=name not in _SHELL_STARTERS)
    words = given.operands[1:] if name in _WITH_OPERAND else given.operands
    if name in SHELLS:
        runs_text = given.has("-c") and words and not given.has("-n")
        return Inner(given, words[1:], words[0]) if runs_text else None
    if name == "command" and given.has("-v -V"):
        return None
    scripts = _scripts(name, given, words)
    if scripts:
        words = []
    elif name == "script":
        # BSD's `script` takes a log file and then the command.
        words = Arguments(args, in_order=True).operands[1:]
    elif name in _SHELL_STARTERS:
        words = args[args.index("--") + 1 :] if "--" in args else []
    elif words and words[0] in _OPTIONAL_VERBS.get(name, ()):
        words = words[1:]
    inner = Inner(given, words, "\n".join(scripts))
    inner.folder += given.value({"env": "-C", "sudo": "-D"}.get(name, ""))
    return inner


def _scripts(name: str, given: Arguments, words: list[str]) -> list[str]:
    """Return the texts that a wrapper hands to a shell."""
    if name == "env" and given.has("-S --split-string"):
        return [" ".join([*given.values("-S --split-string"), *words])]
    if words[:1] == ["-c"]:
        return words[1:2]
    if name == "concurrently":
        return words
    if name in _JOINING:
        return [" ".join(words)]
    return given.values("-c --call --command --run") if name in (*_SHELL_STARTERS, "npx") else []


def _after_verb(name: str, args: list[str]) -> Inner | None:
    valued = _TMUX_VALUED if name == "tmux" else RUNNER_VALUED
    before = Arguments(args, valued, in_order=True)
    operands = before.operands[1:] if before.operands[:1] == ["tool"] else before.operands
    verb, *rest = operands or [""]
    if verb not in RUNNERS[name].split():
        return None
    given = Arguments(rest, valued, in_order=True)
    if name == "tmux":
        typed = [word for word in given.operands if word not in ("Enter", "C-m")]
        is_line = len(typed) < 2 or "send" in verb
        inner = Inner(given, [], " ".join(typed)) if is_line else Inner(given, typed)
        inner.folder = given.value("-c")
        return inner
    words = given.operands[1:] if name in _WITH_OPERAND else given.operands
    marks = _COMMAND_MARKS.get(name, "").split()
    words = next((rest[at + 1 :] for at, word in enumerate(rest) if word in marks), words)
    inner = Inner(given, words)
    inner.folder = inner.folder or before.value(_FOLDER_OPTIONS + " -C")
    return inner
