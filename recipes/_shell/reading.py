"""Whether a command line is known to change no file. When in doubt, it is not."""

from __future__ import annotations

from recipes._shell import ParseError, calls, walk, wrappers
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes._shell.git_command import GitCommand
from recipes._shell.nodes import Redirect

_MAX_CHARACTERS = 20_000
# No option makes one of these write.
READERS = (
    ": [ basename cat cd cksum cmp column comm cut date df diff dirname du echo egrep exit export "
    "false fgrep file fold grep head hexdump id jq ls lsof md5sum nl nproc od paste pgrep popd "
    "printenv printf ps pushd pwd read readlink realpath rev seq set sha1sum sha256sum shasum "
    "sleep stat strings tac tail test tr true type uname wc which whoami"
)
# These read unless an argument starts with one of the texts.
_READERS_UNLESS = {
    "find": ("-delete", "-exec", "-ok", "-fprint", "-fls"),
    "rg": ("--pre", "--hostname-bin"),
}
_WRITING_OPTIONS = {"sort": "-o --output", "tree": "-o", "fd": "-x -X --exec --exec-batch"}
_WRAPPERS = ("command", "builtin", "env", "nice", "timeout", "sudo", "xargs", *wrappers.SHELLS)
GIT_READERS = (
    "blame cat-file check-ignore describe diff diff-tree for-each-ref grep log ls-files ls-remote "
    "ls-tree merge-base name-rev rev-list rev-parse shortlog show show-ref status"
)
# These change git's own data at most, and leave the working tree and the index alone.
_GIT_LISTERS = ("branch", "tag", "remote", "reflog")
_GIT_WRITING_OPTIONS = ("--output", "-O", "--open")
_SYSTEM_FOLDERS = ("", "/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")


def only_reads(line: str) -> bool:
    """Whether a line of bash is known to change no file."""
    if len(line) > _MAX_CHARACTERS:
        return False
    try:
        read = calls.Line(line)
    except ParseError:
        return False
    nodes = (node for script in read.scripts for node in walk(script)) if read.targets else ()
    redirects = (node for node in nodes if isinstance(node, Redirect))
    return all(map(_reads, read.calls)) and not any(map(_writes_file, redirects))


def _writes_file(redirect: Redirect) -> bool:
    target = redirect.target.literal or UNKNOWN
    is_stream = redirect.operator == ">&" and (target.isdigit() or target == "-")
    is_device = target in ("/dev/null", "/dev/stdout", "/dev/stderr")
    return ">" in redirect.operator and not (is_stream or is_device)


def _reads(call: calls.Invocation) -> bool:
    name, args = call.name, call.args
    if call.program.rpartition("/")[0] not in _SYSTEM_FOLDERS:
        return False
    if name in READERS.split() or (name in ("command", "env") and not call.is_wrapper):
        return True
    if call.is_wrapper:
        return name in _WRAPPERS
    # An argument that is not known could be any option, and xargs adds more of them.
    if "xargs" in call.behind or any(word.startswith(UNKNOWN) for word in args):
        return False
    if name in _READERS_UNLESS:
        return not any(word.startswith(_READERS_UNLESS[name]) for word in args)
    if name in _WRITING_OPTIONS:
        return not Arguments(args).has(_WRITING_OPTIONS[name])
    if name == "git":
        return _git_reads(GitCommand(args))
    if name == "uniq":
        return len(Arguments(args).operands) < 2
    if name == "awk":
        return not any(mark in word for word in args for mark in (">", "|", "system", "-i", "-f"))
    return name == "sed" and _sed_reads(Arguments(args, "-e"))


def _git_reads(git: GitCommand) -> bool:
    if git.before.has("-c") or any(word.startswith(_GIT_WRITING_OPTIONS) for word in git.words):
        return False
    if git.verb in _GIT_LISTERS:
        return not git.operands
    if git.verb in ("stash", "worktree"):
        return git.words[:1] in (["list"], ["show"])
    return git.verb in GIT_READERS.split()


def _sed_reads(given: Arguments) -> bool:
    """Accept only scripts that pick lines by number, as in `sed -n 10,20p`."""
    scripts = given.values("-e") or given.operands[:1]
    is_plain = given.options <= {"-n", "-e", "-E", "-r"}
    return is_plain and not any(script.strip("0123456789,;$+ pqd") for script in scripts)
