"""The shapes of credentials, by id. An id appears in the log and in `secrets.off`.

Each is a description, the texts that it can start with, and an expression for the rest. Where only
a part of the rest is the secret, that part is the group `secret`.
"""

from __future__ import annotations

_ALNUM = "[A-Za-z0-9]"
_BASE64 = "[A-Za-z0-9+/]"
_ASSIGNED = r"""[\\"' ]{0,4}[:= ][\\"' ]{0,4}"""
# A key in JSON or in source code has quotes and escapes where its line breaks were.
_BREAK = r"""(?:[\s"'+,#>]|\\+[nr])"""
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment|Charset):[^\n\\]{0,100}(?=[\n\\])"
_KEY_REST = r"""(?:[\w+/=\s\\"',#>]*-----END [A-Z ]{0,30}-----|[\w+/=\s\\]*)"""
_LOCAL_HOST = r"(?:127\.|0\.0\.0\.0|host\.docker|(?:[\w-]{1,63}\.){0,4}(?:example|test|local)\b)"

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
