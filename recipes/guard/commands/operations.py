"""Operations that harm a live system and delete nothing by name, for any program.

`path` is the result of `verbs.subcommands`, and `where` is that of `verbs.stage`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection

from recipes._shell.arguments import UNKNOWN
from recipes.guard.commands import verbs
from recipes.guard.commands.verbs import word_set
from recipes.guard.effects.shell import Process

_LOOKS = verbs.LOOKS - {"count", "add"}
_STOPS = word_set(
    "stop halt suspend pause shutdown poweroff off reboot deallocate kill down disable cordon"
)
# Stopping one of these takes no service down.
_ERRANDS = verbs.LOCAL_NOUNS | word_set(
    "job jobs build builds execution query task run pipeline crawler logs debug alarm maintenance"
)
# What these run is in use, unless the arguments name another stage.
_HOSTED = ("heroku", "fly", "flyctl")
_SERVERS = word_set("nginx apache2 httpd caddy haproxy postgresql mysql mariadb mongod redis")
_SIZES = word_set("scale replica replicas count capacity size instances nodes concurrent")
_EDITS = word_set("update set put modify alter edit apply add configure patch decrease")
_EXPIRIES = word_set("expiration expire expiry retention lifecycle age")
# An expiry on one of these loses no data.
_SHORT_LIVED = verbs.MINOR | word_set("token key user password cert certificate presign")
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


def is_outage(call: Process, path: list[list[str]], where: str) -> bool:
    words = set().union(*path)
    is_server = call.is_remote and not _SERVERS.isdisjoint(words)
    if where != "production" and (where or not (is_server or call.name in _HOSTED)):
        return False
    if any(step[0] in _LOOKS for step in path):
        return False
    if "maintenance" in words and not words.isdisjoint(("on", "enable")):
        return True
    stops = any(step[0] in _STOPS or step[-1] in _STOPS for step in path)
    if stops and _ERRANDS.isdisjoint(words):
        return True
    # As in `scale web=0`, `--replicas=0` or `"replicas": 0`. A minimum of zero stops nothing.
    for setting in re.findall(
        r"((?:[a-zA-Z_-]+ )?[a-zA-Z_-]+)\W{1,3}0(?![\w.])", " ".join(call.args)[:2000]
    ):
        names = verbs.parts(setting)
        if not _SIZES.isdisjoint(names) and "min" not in names:
            return True
    return False


def rule_for(call: Process, path: list[list[str]], where: str) -> str:
    """Return the rule for a forced lock, an expiry, a new key or a replaced file, or nothing."""
    subcommands = set(verbs.parts(call.name)).union(*path)
    named_values = (word for word in call.args[:100] if word.startswith("-") or "=" in word)
    options = [verbs.parts(word.partition("=")[0]) for word in named_values]
    words = subcommands.union(*options)
    if any(step[0] in _LOOKS for step in path):
        return ""
    if "unlock" in words and not words.isdisjoint(("force", "f", "all")):
        return "force-unlock"
    for named in (subcommands, *options):
        if _has_both(named, _BREAKS, _LOCKS) or _has_both(named, _LIFTS, _PROTECTIONS):
            return "force-unlock"
    if where == "other":
        return ""
    if _has_both(words, _EDITS, _EXPIRIES) and _SHORT_LIVED.isdisjoint(subcommands):
        return "" if re.search(_A_MONTH_OR_MORE, " ".join(call.args)) else "expire-or-rotate"
    if any(_has_both(named, _ROTATES, _KEYS) for named in (subcommands, *options)):
        return "expire-or-rotate"
    if not _COPIES.isdisjoint(call.args[:5]):
        check_upload(call)
    return ""


def _has_both(words: Collection[str], actions: frozenset[str], nouns: frozenset[str]) -> bool:
    return not (actions.isdisjoint(words) or nouns.isdisjoint(words))


def check_upload(call: Process) -> None:
    """The destination is the last address, such as `s3://a/b`, unless an operand follows it."""
    triples = zip(call.args, call.args[1:], [*call.args[2:], "--"])
    for source, address, after in [triple for triple in triples if ":" in triple[1]][-1:]:
        if after.startswith("-") and after != "-":
            check_copy(call, source, address)


def check_copy(call: Process, source: str, destination: str) -> None:
    """Report a copy to `host:path` or `scheme://bucket/path` that may replace a file in use."""
    path = destination.partition(":")[2]
    if path in ("", ".", "~", "~/") or any(word in _KEEPS_EXISTING for word in call.args):
        return
    name = path + os.path.basename(source) if path.endswith("/") else path
    is_dated = UNKNOWN in name or re.search(r"[0-9]{4}|[0-9]\.[0-9]", name)
    if is_dated or not _DROP_PLACES.isdisjoint(verbs.parts(name)):
        return
    where = verbs.stage([destination]) or verbs.stage(
        [word for word in call.args if word != source]
    )
    if where == "production" or (not where and path.startswith(_SERVED_FOLDERS)):
        call.risk("remote-overwrite")
