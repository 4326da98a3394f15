"""Judges a command or an MCP tool that no table knows, by the verbs in its subcommands.

A parameter named `where` is the result of `stage`: `production`, `other` or empty.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection

from recipes._shell.arguments import UNKNOWN
from recipes.guard.effects.plan import Process

# Subcommands, each as its words: `ec2 delete-volume` is [["ec2"], ["delete", "volume"]].
Steps = list[list[str]]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DESTROYS = word_set(
    "delete destroy purge drop wipe erase terminate truncate deregister unregister revoke expunge "
    "nuke teardown decommission deprovision obliterate flushall flushdb cleanse"
)
# These often remove only a package or a setting, so they count after a noun or in production.
REMOVES = word_set("rm remove del rmr rb prune forget clear flush empty unset")
# These count only with a noun for stored data, or in production.
_RESETS = word_set("reset clean cleanup expire cancel uninstall fresh")
DATA = word_set(
    "db database databases schema table tables index indices indexes collection queue queues "
    "topic stream bucket data eventdata backup backups snapshot snapshots branch branches "
    "cluster subscription subscriptions chart release"
)
# Nouns for things that are small, or easily made again.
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
# Verbs that destroy nothing. The word after one is a name or a text, not a further subcommand.
SAFE = word_set(
    "list ls get describe show view status help search find grep test tests lint check validate "
    "verify diff plan preview explain inspect info log logs add install create new generate gen "
    "make init doc docs why build count bench fmt format read watch tail history checkout browse "
    "invoke wait clone open start serve"
)
_ALSO_NOUNS = word_set("plan build view log logs check list doc preview test tests")
_PUBLISHES = word_set("publish unpublish unlist yank")
_DEPLOYS = word_set("deploy redeploy")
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

# `scale count 0` and `add lifecycle-rule` can still stop a service or expire data.
_ALWAYS_SAFE = SAFE - {"count", "add"}
_STOPS = word_set(
    "stop halt suspend pause shutdown poweroff off reboot deallocate kill down disable cordon"
)
# Stopping one of these takes no service down.
_NOT_SERVICES = LOCAL_NOUNS | word_set(
    "job jobs build builds execution query task run pipeline crawler logs debug alarm maintenance"
)
# An app on these hosts counts as production, unless the arguments name another stage.
_HOSTED = ("heroku", "fly", "flyctl")
_SERVERS = word_set("nginx apache2 httpd caddy haproxy postgresql mysql mariadb mongod redis")
_SIZES = word_set("scale replica replicas count capacity size instances nodes concurrent")
_SET_TO_ZERO = r"((?:[a-zA-Z_-]+ )?[a-zA-Z_-]+)\W{1,3}0(?![\w.])"
_EDITS = word_set("update set put modify alter edit apply add configure patch decrease")
_EXPIRIES = word_set("expiration expire expiry retention lifecycle age")
# An expiry on one of these loses no data.
_SHORT_LIVED = MINOR | word_set("token key user password cert certificate presign")
_A_MONTH_OR_MORE = r"(?:days|period)[ =](?:[3-9][0-9]|[1-9][0-9]{2,3})\b"
_ROTATES = word_set("rotate regenerate rekey roll reset")
_KEYS = word_set("key keys secret secrets password credential credentials token root ca certs")
_LOCKS = word_set("lock locks lease leases")
_BREAKS = word_set("break steal clear free")
_LIFTS = word_set("no bypass disable release")
_PROTECTIONS = word_set("protection retention")
_COPIES = word_set("cp copy copyto mv put sync rsync upload")
_KEEPS_EXISTING = (
    "-n", "--no-clobber", "--no-overwrite", "--ignore-existing", "--backup", "--if-none-match",
    "--overwrite=false",
)  # fmt: skip
_SERVED_FOLDERS = ("/etc/", "/var/www/", "/var/lib/", "/srv/", "/usr/share/nginx/")
# What is copied to such a place is a new file, or is not in use.
_DROP_PLACES = word_set(
    "tmp temp backup backups bak new archive archives log logs export exports upload uploads "
    "incoming inbox releases reports artifacts scratch"
)


def parts(word: str) -> list[str]:
    """Return the words in `apps:destroy`, `delete-job` or `publishToSonatype`, in lower case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", word[:200])
    return re.findall(r"[^\W_]+", spaced.lower())


def subcommands(args: list[str], *, are_tasks: bool = False) -> Steps:
    """Return the parts of each argument that may be a subcommand. Of `ecto.drop`, only `drop`."""
    found: Steps = []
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
        if words[0] in SAFE and not (may_be_value or are_tasks):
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


def ships(steps: Steps, where: str) -> str:
    """Return the rule for subcommands that publish or deploy, or nothing."""
    for words in steps:
        if words[0] in SAFE or "local" in words or "dry" in words:
            continue
        if not _PUBLISHES.isdisjoint(words) and SAFE.isdisjoint(words):
            return "publish"
        deploys = not _DEPLOYS.isdisjoint((words[0], words[-1])) and "key" not in words
        if deploys and where != "other" and (words is steps[-1] or steps[-1][0] not in SAFE):
            return "deploy"
    return ""


def destroys(steps: Steps, is_remote: bool = False) -> bool:
    """Whether a subcommand deletes. `is_remote`: the arguments name production or an address."""
    for at, words in enumerate(steps):
        if words[0] in SAFE:
            continue
        nouns = {word for earlier in steps[: at + 1] for word in earlier}
        following = {word for later in steps[at + 1 : at + 2] for word in later}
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


def shows_secret(steps: Steps) -> bool:
    """Find verbs such as `secret show`, `get-secret-value` and `tokens create`."""
    words = {word for step in steps for word in step}
    nouns = ([word for word in step if word not in _SHOWS | _FILLERS] for step in steps)
    is_named = any(step[-1] in _SECRETS for step in nouns if step)
    if steps[:2] == [["auth"], ["token"]] and words.isdisjoint(SAFE):
        return True
    makes_token = steps[-2:] in ([["token"], ["create"]], [["tokens"], ["create"]])
    if makes_token or any(step[-2:] == ["connection", "string"] for step in steps):
        return True
    # In `access-token` and `access_point`, access is no verb.
    verbs = words if ["access"] in (step[-1:] for step in steps) else words - {"access"}
    return is_named and words.isdisjoint(_ABOUT_SECRETS) and not verbs.isdisjoint(_SHOWS)


def is_outage(call: Process, steps: Steps, where: str) -> bool:
    words = set().union(*steps)
    is_server = call.is_remote and not _SERVERS.isdisjoint(words)
    if where != "production" and (where or not (is_server or call.name in _HOSTED)):
        return False
    if any(step[0] in _ALWAYS_SAFE for step in steps):
        return False
    if "maintenance" in words and not words.isdisjoint(("on", "enable")):
        return True
    stops = any(step[0] in _STOPS or step[-1] in _STOPS for step in steps)
    if stops and _NOT_SERVICES.isdisjoint(words):
        return True
    # As in `scale web=0`, `--replicas=0` or `"replicas": 0`. A minimum of zero stops nothing.
    zeroed = re.findall(_SET_TO_ZERO, " ".join(call.args)[:2000])
    return any(not _SIZES.isdisjoint(names) and "min" not in names for names in map(parts, zeroed))


def indirect_loss(call: Process, steps: Steps, where: str) -> str:
    """Return the rule for a forced lock, an expiry, a new key or a replaced file, or nothing."""
    actions = set(parts(call.name)).union(*steps)
    named_values = (word for word in call.args[:100] if word.startswith("-") or "=" in word)
    options = [parts(word.partition("=")[0]) for word in named_values]
    words = actions.union(*options)
    if any(step[0] in _ALWAYS_SAFE for step in steps):
        return ""
    if "unlock" in words and not words.isdisjoint(("force", "f", "all")):
        return "force-unlock"
    for named in (actions, *options):
        if _has_both(named, _BREAKS, _LOCKS) or _has_both(named, _LIFTS, _PROTECTIONS):
            return "force-unlock"
    if where == "other":
        return ""
    if _has_both(words, _EDITS, _EXPIRIES) and _SHORT_LIVED.isdisjoint(actions):
        return "" if re.search(_A_MONTH_OR_MORE, " ".join(call.args)) else "expire-or-rotate"
    if any(_has_both(named, _ROTATES, _KEYS) for named in (actions, *options)):
        return "expire-or-rotate"
    if not _COPIES.isdisjoint(call.args[:5]):
        check_upload(call)
    return ""


def _has_both(words: Collection[str], actions: frozenset[str], nouns: frozenset[str]) -> bool:
    return not (actions.isdisjoint(words) or nouns.isdisjoint(words))


def check_upload(call: Process) -> None:
    """Check the last address, such as `s3://a/b`. If an operand follows it, it is a source."""
    args = call.args
    places = [at for at in range(1, len(args)) if ":" in args[at]]
    if not places:
        return
    source, address, *rest = args[places[-1] - 1 :]
    if not rest or (rest[0].startswith("-") and rest[0] != "-"):
        check_copy(call, source, address)


def check_copy(call: Process, source: str, destination: str) -> None:
    """Report a copy to `host:path` or `scheme://bucket/path` that may replace a file in use."""
    path = destination.partition(":")[2]
    if path in ("", ".", "~", "~/") or any(word in _KEEPS_EXISTING for word in call.args):
        return
    name = path + os.path.basename(source) if path.endswith("/") else path
    is_dated = UNKNOWN in name or re.search(r"[0-9]{4}|[0-9]\.[0-9]", name)
    if is_dated or not _DROP_PLACES.isdisjoint(parts(name)):
        return
    where = stage([destination]) or stage([word for word in call.args if word != source])
    if where == "production" or (not where and path.startswith(_SERVED_FOLDERS)):
        call.risk("remote-overwrite")
