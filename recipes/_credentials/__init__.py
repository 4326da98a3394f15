"""Finds credentials in text by their shape, in linear time."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from recipes._runtime import Options

OWN_PATTERN = "own-pattern"
PATTERN_SECONDS = 1
_ALNUM = "[A-Za-z0-9]"
_BASE64 = "[A-Za-z0-9+/]"
_ASSIGNED = r"""[\\"' ]{0,4}[:= ][\\"' ]{0,4}"""
# A key in JSON or in source code has quotes and escapes where its line breaks were.
_BREAK = r"""(?:[\s"'+,#>]|\\+[nr])"""
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment|Charset):[^\n\\]{0,100}(?=[\n\\])"
_KEY_REST = r"""(?:[\w+/=\s\\"',#>]*-----END [A-Z ]{0,30}-----|[\w+/=\s\\]*)"""
_LOCAL_HOST = r"(?:127\.|0\.0\.0\.0|host\.docker|(?:[\w-]{1,63}\.){0,4}(?:example|test|local)\b)"

# By the id that the log and `secrets.off` use: a description, the texts that it can start with, and
# an expression for the rest. If only a part of the rest is secret, that is the group `secret`.
FORMATS: dict[str, tuple[str, tuple[str, ...], str]] = {
    "private-key": (
        "a private key",
        ("PRIVATE KEY",),
        rf"(?: BLOCK)?-----(?:{_BREAK}{{0,80}}{_KEY_HEADER}){{0,3}}{_BREAK}{{0,80}}"
        rf"(?P<secret>{_BASE64}{{40,}}){_KEY_REST}",
    ),
    "age-key": ("an age secret key", ("AGE-SECRET-KEY-1",), "[A-Z0-9]{58}"),
    "anthropic-key": ("an Anthropic API key", ("sk-ant-",), r"[a-z]{2,8}\d\d-[\w-]{32,}"),
    "atlassian-token": ("an Atlassian API token", ("ATATT3",), r"[\w=-]{100,}"),
    "aws-key-id": ("an AWS access key", ("AKIA", "ASIA"), rf"[A-Z0-9]{{16}}(?!{_ALNUM})"),
    "aws-secret-key": (
        "an AWS secret access key",
        ("secret_access_key", "SECRET_ACCESS_KEY", "SecretAccessKey", "secretAccessKey"),
        rf" {{0,20}}{_ASSIGNED}(?P<secret>{_BASE64}{{40}})(?!{_BASE64})",
    ),
    "azure-key": (
        "an Azure access key",
        ("AccountKey=", "SharedAccessKey="),
        f"{_BASE64}{{43,}}=*",
    ),
    "databricks-token": ("a Databricks token", ("dapi",), "[a-f0-9]{32}"),
    "digitalocean-token": ("a DigitalOcean token", ("dop_v1_", "doo_v1_"), "[a-f0-9]{64}"),
    "docker-token": ("a Docker Hub token", ("dckr_pat_",), r"[\w-]{27,}"),
    "github-token": (
        "a GitHub token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        rf"(?:{_ALNUM}{{22}}_)?{_ALNUM}{{30}}\w*",
    ),
    "gitlab-token": ("a GitLab token", ("glpat-", "glrt-", "gldt-"), r"[\w-]{20,}(?:\.\w+)*"),
    "google-key": ("a Google API key", ("AIza",), r"[\w-]{35}(?![\w-])"),
    "google-oauth": ("a Google OAuth credential", ("GOCSPX-", "ya29."), r"[\w-]{28,}"),
    "groq-key": ("a Groq API key", ("gsk_",), f"{_ALNUM}{{48,}}"),
    "huggingface-token": ("a Hugging Face token", ("hf_",), f"{_ALNUM}{{34,}}"),
    "jwt": (
        "a signed JSON Web Token",
        ("eyJ",),
        # The sample that most tutorials show has the subject 1234567890.
        r"[\w-]{10,}\.eyJ(?!zdWIiOiIxMjM0NTY3ODkw)[\w-]{10,}\.(?P<secret>[\w-]{20,})",
    ),
    "linear-key": ("a Linear API key", ("lin_api_",), f"{_ALNUM}{{40,}}"),
    "npm-token": ("an npm token", ("npm_",), f"{_ALNUM}{{36,}}"),
    "openai-key": (
        "an OpenAI-style API key",
        ("sk-",),
        rf"(?:proj|svcacct|admin|or-v1)-[\w-]{{32,}}|{_ALNUM}{{32,}}",
    ),
    "pypi-token": ("a PyPI token", ("pypi-AgE",), r"[\w-]{50,}"),
    "sendgrid-key": ("a SendGrid API key", ("SG.",), r"[\w-]{20,24}\.[\w-]{39,}"),
    "shopify-token": ("a Shopify token", ("shpat_", "shpss_"), "[a-fA-F0-9]{32}"),
    "slack-token": (
        "a Slack token",
        ("xox", "xapp-"),
        r"(?:[abeprs]-)?(?:\d{1,15}-){1,3}(?P<secret>[A-Za-z0-9][A-Za-z0-9-]{15,})",
    ),
    "slack-webhook": (
        "a Slack webhook address",
        ("hooks.slack.com/services/",),
        rf"T\w{{5,15}}/B\w{{5,15}}/(?P<secret>{_ALNUM}{{20,}})",
    ),
    "stripe-key": ("a Stripe secret key", ("sk_live_", "rk_live_", "whsec_"), f"{_ALNUM}{{20,}}"),
    "url-password": (
        "a password in an address",
        ("://",),
        r"[\w.%+-]{0,64}:(?=[^\s@/]{0,99}\d)(?P<secret>[\w.~!*+=%^&-]{8,100})"
        rf"@(?!{_LOCAL_HOST})(?=[\w-]{{1,63}}\.\w)",
    ),
    "vault-token": ("a Vault token", ("hvs.",), r"[\w-]{24,}"),
}
# What documentation puts in a credential's place.
_WORDS = (
    "example your placeholder redacted dummy fake sample changeme replace insert "
    "password secret token here test"
)
# Matching in any case would find these words in too many real tokens.
_SPELLINGS = [
    *(spelled for word in _WORDS.split() for spelled in (word, word.upper(), word.title())),
    *("xxxxx", "XXXXX", "*****", "..."),
]


class Credential:
    """A credential in a text. `kind` is a format's id, and `name` is what a message calls it.

    `secret_span` leaves out what only identifies it, such as an address's user name.
    """

    def __init__(self, kind: str, name: str, match: re.Match[str]) -> None:
        self.kind = kind
        self.name = name
        self.start, self.end = match.span()
        self.text = match[0]
        has_part = kind != OWN_PATTERN and "secret" in match.re.groupindex
        start, end = match.span("secret" if has_part else 0)
        # A private key's group is only its first line, but the rest is secret too.
        self.secret_span = (start, self.end if kind == "private-key" else end)


class Finder:
    """Takes the options of `secrets`. `too_slow` names the user's patterns that ran out of time."""

    def __init__(self, options: Options) -> None:
        self._off = options.get("off", ())
        self._patterns = options.get("patterns", {})
        self.too_slow: set[str] = set()

    def find(self, text: str) -> Iterator[Credential]:
        """Yield the credentials in known formats, then those that the user's patterns match."""
        for kind, (name, starts, rest) in FORMATS.items():
            # Compiling an expression is slow, and most texts hold none of the starts.
            for start in starts:
                if kind not in self._off and start in text:
                    for match in _matches(text, start, rest):
                        yield Credential(kind, name, match)
        for name, pattern in self._patterns.items():
            if name in self.too_slow or pattern_fault(pattern):
                continue
            from recipes._runtime import limit

            try:
                with limit.seconds(PATTERN_SECONDS):
                    matches = [match for match in re.finditer(pattern, text) if match[0]]
            except limit.TooSlow:
                self.too_slow.add(name)
                continue
            for match in matches:
                yield Credential(OWN_PATTERN, f"a credential ({name})", match)


def pattern_fault(pattern: str) -> str:
    """Return why one of the user's patterns cannot be used, or an empty string."""
    try:
        return "it matches an empty text" if re.fullmatch(pattern, "") else ""
    except (re.error, OverflowError) as error:
        return str(error)


def _matches(text: str, start: str, rest: str) -> Iterator[re.Match[str]]:
    """Yield the matches of one format that are not placeholders."""
    # With the literal first, the search skips from one start to the next at full speed.
    literal = re.escape(start)
    # A start must begin a word. It may follow an escape such as \n, %20 or %3D.
    new_word = rf"(?:(?<![A-Za-z0-9]{literal})|(?<=\\[nrt]{literal})|(?<=%[23][0-9A-F]{literal}))"
    # The last alternative skips a long word whole. Trying each start in it takes quadratic time.
    expression = rf"{literal}{new_word if start[0].isalpha() else ''}(?:({rest})|[\w-]{{40,}})"
    placeholders = set()
    for match in re.finditer(expression, text, re.ASCII):
        secret = match["secret" if "<secret>" in rest else 1]
        if not secret or secret in placeholders:
            continue
        if _is_placeholder(secret):
            placeholders.add(secret)
        else:
            yield match


def _is_placeholder(secret: str) -> bool:
    start = secret[:120]
    # Words in one case, such as put-the-key-in-this-place.
    words = start.replace("_", "-").split("-")
    is_phrase = len(words) > 3 and all(map(str.isalpha, words[1:]))
    if is_phrase and start in (start.lower(), start.upper()):
        return True
    return any(word in start for word in _SPELLINGS) or is_typed_run(start)


def is_typed_run(text: str) -> bool:
    """Return True for a text that is mostly runs such as 0000, 1234 and abcd."""
    codes = list(map(ord, text.lower()))
    steps = sum(0 <= after - before <= 1 for before, after in zip(codes, codes[1:]))
    return steps > 0.7 * len(codes) or len(set(codes)) < 4
