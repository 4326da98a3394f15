"""HTTP clients: the files that they save or upload, and the requests that delete something."""

from __future__ import annotations

import re

from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.commands import databases, verbs
from recipes.guard.effects.plan import DOWNLOAD, Process, printing

_BODIES = (
    "-d -F --data --data-raw --data-binary --data-urlencode --form --json --post-data --body-data"
)
_UPLOADS = "-T --upload-file --post-file"
_METHODS = "-X --request --method"
_OTHER_VALUED = (
    "-H -u -A -w -b -c -e -m -x --header --user --user-agent --cookie --max-time --retry --proxy "
    "--connect-timeout --write-out --cacert --cert --key --resolve --unix-socket --url"
)
_FIELDS = "-f -F --field --raw-field -b --body"
# Search engines, queues and the like, whose data on this machine counts as a database's does.
_STORE_PORTS = ("9200", "5984", "6333", "7700", "8086", "8108", "8123", "8983", "15672")
_SCRATCH = ("test", "tests", "tmp", "temp", "dev", "scratch", "doc")
_MUTATION = r"(?s)\bmutation\b[^{]{0,500}(\{.*)"
# Each may have an alias in front of it.
_MUTATION_FIELD = r"^\{\s*(?:\w+\s*:\s*)?(\w+)|[})]\s*(?:\w+\s*:\s*)?(\w+)\s*\("
_STATEMENT = r"""(?:^|\b(?:q|query|sql|statement)["']?\s*[=:]\s*"?)([^"&=]+)"""
_DELETING_BODY = r"""(?i)<delete>|\baction\W{1,4}(?:delete|terminate)|"delete"\s*:\s*\{\s*"query"""


def transfer(call: Process) -> None:
    saves = "-o --output" if call.name == "curl" else "-O --output-document"
    given = Arguments(call.args, f"{saves} {_BODIES} {_UPLOADS} {_METHODS} {_OTHER_VALUED}")
    for path in given.values(saves):
        if path not in ("-", "/dev/null"):
            call.touch("write", path)
            call.shell.files[call.resolve(path)] = printing(DOWNLOAD)
    # With -O curl saves under the address's own name. wget does that unless it gets -O.
    if given.has("-O --remote-name") == (call.name == "curl"):
        for address in given.operands:
            name = address.rpartition("/")[2] or UNKNOWN
            call.shell.files[call.resolve(name)] = printing(DOWNLOAD)
    for path in given.values(_UPLOADS):
        call.touch("read", path)
        verbs.check_copy(call, path, given.operands[-1] if given.operands else "")
    bodies = given.values(_BODIES)
    for value in given.values(_BODIES):
        field, at, path = value.partition("@")
        if at and (not field or field.endswith("=")):
            call.touch("read", path.partition(";")[0])
            bodies.append(call.text_of(path))
    overrides = [header for header in given.values("-H --header") if "-Override" in header]
    method = overrides[-1].rpartition(":")[2] if overrides else given.value(_METHODS)
    request(call, method, given.operands + given.values("--url"), bodies)


def httpie(call: Process) -> None:
    first, *rest = Arguments(call.args, "-a -A -o --auth --session").operands or [""]
    has_method = first.isalpha() and bool(rest) and first != "localhost"
    address, *items = rest if has_method else [first, *rest]
    address = "localhost" + address if address.startswith(":") else address
    request(call, first if has_method else "", [address], [item for item in items if "=" in item])


def api(call: Process) -> None:
    """`gh api`, `glab api` and `az rest` send any request."""
    valued = f"{_METHODS} {_FIELDS} -m -u --url --uri -H --header -q --jq -t --template --hostname"
    given = Arguments(call.args[1:], valued)
    method = given.value(f"{_METHODS} -m")
    paths = given.operands[:1] + given.values("-u --url --uri")
    fields = given.values(_FIELDS)
    request(call, method, ["//service/" + path for path in paths], fields)
    if method.upper() == "PATCH" and {"private=false", "visibility=public"} & {*fields}:
        call.risk("publish")
    if "force=true" in fields and "/git/refs/" in "".join(paths):
        call.risk("git-force-push")


def grpc(call: Process) -> None:
    """The last two arguments are the host and the method."""
    if {"list", "describe"}.isdisjoint(call.args):
        request(call, "POST", ["/".join(call.args[-2:])], [])


def request(call: Process, method: str, addresses: list[str], bodies: list[str]) -> None:
    method = method.strip().upper() or ("POST" if bodies else "GET")
    for address in addresses:
        host, _, rest = address.rpartition("://")[2].lstrip("/").partition("/")
        path, _, query = rest.partition("?")
        steps = [words for step in path.split("/")[-20:] if (words := verbs.parts(step))]
        if method in ("GET", "HEAD", "OPTIONS"):
            deletes = "action=delete" in query.lower().split("&")
        elif method == "DELETE":
            deletes = True
        else:
            texts = [] if steps[-1:] == [["search"]] else [query, *bodies]
            deletes = _path_deletes(steps) or any(map(_deletes, texts))
        if deletes and not _is_disposable(call, host, steps):
            call.risk("service-delete")


def _path_deletes(steps: list[list[str]]) -> bool:
    """As in `/jobs/7/doDelete`, `/delete/7` and `/indexes/orders/clear`."""
    is_last = bool(steps) and steps[-1][-1] in verbs.REMOVES
    return is_last or any(not verbs.DESTROYS.isdisjoint(step) for step in steps[-2:])


def _is_disposable(call: Process, host: str, steps: list[list[str]]) -> bool:
    """Whether the address is a development server's, or names something small."""
    words = {word for step in steps for word in step}
    is_here = verbs.is_loopback(host) or host.partition(":")[0].endswith(".test")
    is_store = host.rpartition(":")[2] in _STORE_PORTS and words.isdisjoint(_SCRATCH)
    if is_here and not (call.is_remote or is_store):
        return True
    is_minor = any(not verbs.MINOR.isdisjoint(step) for step in steps[-2:])
    return is_minor or {"labels", "issues"} <= words or host == "httpbin.org"


def _deletes(body: str) -> bool:
    """Whether a request's text is a GraphQL mutation, SQL or an action that deletes."""
    text = body.replace("\\n", " ").replace("%20", " ").replace("+", " ")
    fields = re.findall(_MUTATION_FIELD, "".join(re.findall(_MUTATION, text)))
    if any(verbs.destroys([verbs.parts("".join(name))]) for name in fields):
        return True
    statements = re.findall(_STATEMENT, text)
    return bool(re.search(_DELETING_BODY, text)) or any(map(databases.is_destructive, statements))
