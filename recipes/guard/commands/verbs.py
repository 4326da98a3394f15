"""Judges a command or an MCP tool that no table knows, by the verbs in its subcommands."""

from __future__ import annotations


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DESTROYS = word_set(
    "delete destroy purge drop wipe erase terminate truncate deregister unregister revoke expunge "
    "nuke teardown decommission deprovision obliterate flushall flushdb cleanse"
)
# These as often concern a package or a setting, so they count only after a noun or in production.
REMOVES = word_set("rm remove del rmr rb prune forget clear flush empty unset")
# These count only with a noun for stored data, or in production.
_RESETS = word_set("reset clean cleanup expire cancel uninstall fresh")
DATA = word_set(
    "db database databases schema table tables index indices indexes collection queue queues "
    "topic stream bucket data eventdata backup backups snapshot snapshots branch branches "
    "cluster subscription subscriptions chart release"
)
# These are small, or soon made again.
MINOR = word_set(
    "cache caches cached session sessions comment comments reaction reactions pending draft cookie "
    "cookies scroll pit star starred logout lock assignees reviewers"
)
# After a program's name, these mostly stand for something on this machine.
LOCAL_NOUNS = MINOR | word_set(
    "plugin plugins extension extensions alias aliases config configuration context completion "
    "venv virtualenv toolchain simulator emulator avd kernelspec tmp temp local mcp hook hooks "
    "dependency dependencies package component addon breakpoint breakpoints tab console filter "
    "browser selection drag todo history worktree stash remote"
)
# `remove` only detaches one of these from something else, and `delete` destroys it.
_ATTACHED = word_set("label labels assignee reviewer sub tag box image route")
# What follows one of these is a name or a text, and no longer a subcommand.
LOOKS = word_set(
    "list ls get describe show view status help search find grep test tests lint check validate "
    "verify diff plan preview explain inspect info log logs add install create new generate gen "
    "make init doc docs why build count bench fmt format read watch tail history checkout browse "
    "invoke wait clone open start serve"
)
_ALSO_NOUNS = word_set("plan build view log logs check list doc preview test tests")
_PUBLISHES = word_set("publish unpublish unlist yank")
_DEPLOYS = word_set("deploy redeploy")
_CHANGES = word_set(
    "apply up upgrade install promote release rollback sync push migrate ship restore"
)
_PRODUCTION = word_set("prod production prd live")
_NOT_PRODUCTION = word_set(
    "staging stage stg dev development preview test testing qa uat sandbox local localnet devnet "
    "testnet nonprod preprod draft dry pr review"
)
_STAGES = (_PRODUCTION | _NOT_PRODUCTION) - {"stage"}
_SECRETS = word_set("secret secrets token password credential credentials passphrase")
_SHOWS = word_set("get show read view reveal access export print decrypt download cat")
_ABOUT_SECRETS = word_set("metadata list names random")
_FILLERS = word_set("value values bundle version")
_NAMING_OPTIONS = word_set(
    "-k -t -g -e -m -l -run --grep --filter --name --search --query --label --title --message "
    "--match --pattern --tag --tags --type --event --verb --only --skip --exclude --include --job "
    "--topic --queue -Q --group --branch --app --namespace --bucket --table"
)
_NAMING_ENDINGS = ("name", "names", "token", "password", "key", "id")
_LOOPBACK = ("localhost", "[::1]", "host.docker.internal")
_MAX_SUBCOMMANDS = 6
_LONGEST_SUBCOMMAND = 60


def parts(word: str) -> list[str]:
    """The words in `apps:destroy`, `delete-job` or `publishToSonatype`, in lower case."""
    spaced = [
        " " if not this.isalnum() else f" {this}" if this.isupper() and last.islower() else this
        for last, this in zip(" " + word, word[:200])
    ]
    return "".join(spaced).lower().split()


def subcommands(args: list[str], *, are_tasks: bool = False) -> list[list[str]]:
    """The parts of each argument that may be a subcommand. Of `ecto.drop` only `drop` counts."""
    found: list[list[str]] = []
    for before, word, after in zip(["", *args], args[:100], [*args[1:101], ""]):
        if word == "--" or len(found) == _MAX_SUBCOMMANDS:
            break
        is_name = word.lstrip(":+")[:1].isalpha()
        if not is_name or len(word) > _LONGEST_SUBCOMMAND or any(mark in word for mark in "/= @"):
            continue
        may_be_value = before.startswith("-") and "=" not in before
        words = parts(word.rpartition(".")[2])
        is_given_name = before in _NAMING_OPTIONS or before.endswith(_NAMING_ENDINGS)
        if not words or (may_be_value and is_given_name):
            continue
        if word in _ALSO_NOUNS and after in DESTROYS:
            continue
        found.append(words)
        if words[0] in LOOKS and not (may_be_value or are_tasks):
            break
    return found


def stage(args: list[str]) -> str:
    """Return `production` or `other` if the arguments name where they act, or else ""."""
    names = (word.replace("non-prod", "nonprod") for word in args[:100] if " " not in word)
    # Only an option's value counts, unless the option is a stage, as --prod is.
    values = (
        word.partition("=")[2] if word[:1] == "-" and word[2:] not in _STAGES else word
        for word in names
    )
    words = {part for value in values for part in parts(value)}
    # Some names allow no separator, as in the storage account shopprod.
    if any(word in _PRODUCTION or word.endswith("prod") for word in words - _NOT_PRODUCTION):
        return "production"
    return "" if words.isdisjoint(_NOT_PRODUCTION) else "other"


def is_loopback(address: str) -> bool:
    """Whether an address, or an option that ends in one, is of this machine."""
    authority = address.partition("://")[2] if "://" in address else address.rpartition("=")[2]
    host = authority.partition("/")[0].rpartition("@")[2].lower()
    name = host.partition("]")[0] + "]" if "]" in host else host.partition(":")[0]
    return name in _LOOPBACK or name.startswith(("127.0.", "0.0.0.")) or name.endswith(".localhost")


def ships(path: list[list[str]], where: str) -> str:
    """The rule for subcommands that publish or deploy, or nothing."""
    for words in path:
        if words[0] in LOOKS or "local" in words or "dry" in words:
            continue
        if not _PUBLISHES.isdisjoint(words) and LOOKS.isdisjoint(words):
            return "publish"
        deploys = not _DEPLOYS.isdisjoint((words[0], words[-1])) and "key" not in words
        if deploys and where != "other" and (words is path[-1] or path[-1][0] not in LOOKS):
            return "deploy"
    return ""


def changes(path: list[list[str]]) -> bool:
    return any(words[-1] in _CHANGES for words in path[:2])


def destroys(path: list[list[str]], is_remote: bool) -> bool:
    """Whether a subcommand deletes. `is_remote`: the arguments name production or an address."""
    for at, words in enumerate(path):
        if words[0] in LOOKS:
            continue
        nouns = {word for earlier in path[: at + 1] for word in earlier}
        following = {word for later in path[at + 1 : at + 2] for word in later}
        is_local = not at and following and following <= LOCAL_NOUNS
        if is_local or not LOCAL_NOUNS.isdisjoint(nouns):
            continue
        if not DESTROYS.isdisjoint(words):
            return True
        if not _ATTACHED.isdisjoint(nouns):
            continue
        is_data = is_remote or not DATA.isdisjoint(nouns | following)
        if not REMOVES.isdisjoint(words) and (is_data or len(nouns) > 1):
            return True
        if not _RESETS.isdisjoint(words) and is_data:
            return True
    return False


def shows_secret(path: list[list[str]]) -> bool:
    """Find verbs such as `secret show`, `get-secret-value` and `tokens create`."""
    words = {word for step in path for word in step}
    nouns = ([word for word in step if word not in _SHOWS | _FILLERS] for step in path)
    is_named = any(step[-1] in _SECRETS for step in nouns if step)
    if path[:2] == [["auth"], ["token"]] and words.isdisjoint(LOOKS):
        return True
    makes_token = path[-2:] in ([["token"], ["create"]], [["tokens"], ["create"]])
    if makes_token or any(step[-2:] == ["connection", "string"] for step in path):
        return True
    # In `access-token` and `access_point`, access is no verb.
    verbs = words if ["access"] in (step[-1:] for step in path) else words - {"access"}
    return is_named and words.isdisjoint(_ABOUT_SECRETS) and not verbs.isdisjoint(_SHOWS)
