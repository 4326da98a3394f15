"""Which files hold secrets, and which a team protects. Both go by name: no file is opened."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._runtime import Options

# A name with one of these words in it is a pattern for a secret, or the half that may be shared.
_SHAREABLE = frozenset({
    "example", "examples", "sample", "samples", "template", "tmpl", "tpl", "dist", "default",
    "defaults", "schema", "pub", "public", "pubkey", "publickey", "dummy", "fake", "mock",
})  # fmt: skip
# `.env.ts` is a program and `.env.gpg` is encrypted.
_NOT_SETTINGS = frozenset({
    "ts", "js", "mjs", "cjs", "py", "rb", "go", "md", "rst", "j2", "jinja", "erb", "in", "gpg",
    "age", "enc", "encrypted", "vault",
})  # fmt: skip
_CERTIFICATE = frozenset({
    "ca", "cacert", "cacerts", "cert", "certs", "certificate", "certificates", "chain",
    "fullchain", "bundle", "crt", "csr", "crl", "root", "roots", "rootca", "dhparam", "dhparams",
})  # fmt: skip
_KEY_STORES = ("key", "p12", "pfx", "p8", "ppk", "jks", "keystore", "kdbx", "keytab", "tfstate")
_NAMES = frozenset({
    ".netrc", "_netrc", ".pgpass", ".git-credentials", ".pypirc", ".vault-token", ".my.cnf",
    ".s3cfg", ".boto", ".htpasswd", ".credentials.json", ".dev.vars", "credentials.json",
    "credentials.tfrc.json", "application_default_credentials.json", "kubeconfig", "secrets.json",
    "secrets.yml", "secrets.yaml", "secrets.toml", ".secrets", ".vault_pass", "secring.gpg",
})  # fmt: skip
_SSH_KEYS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_GOOGLE_KEYS = ("service-account", "service_account", "serviceaccount", "client_secret")
_CLOUDS = frozenset(("gcp", "gcloud", "google", "firebase", "aws", "azure", "sa", "private"))
_ENDINGS = (
    "/.aws/credentials", "/.kube/config", "/.docker/config.json", "/.config/gh/hosts.yml",
    "/.cargo/credentials", "/.cargo/credentials.toml", "/.gem/credentials", "/etc/shadow",
    "/etc/gshadow", "/rclone/rclone.conf", "/huggingface/token", "/.codex/auth.json",
)  # fmt: skip
_FOLDERS = (
    "/.ssh/", "/.gnupg/", "/.aws/sso/", "/.aws/cli/", "/.config/gcloud/", "/.azure/",
    "/.password-store/", "/library/keychains/",
)  # fmt: skip
_OPEN_IN_FOLDERS = ("config", "known_hosts", "authorized_keys", "gpg.conf", "gpg-agent.conf")
# In a project these hold settings; in the home folder they hold tokens.
_AT_HOME = (".npmrc", ".yarnrc.yml", ".aws", ".kube")


def is_secret(path: str) -> bool:
    """Whether a path is an environment file, a private key, credentials, or a folder of those."""
    folder, name = os.path.split(path.replace("\\", "/").rstrip("/").lower())
    words = name.replace("-", ".").replace("_", ".").split(".")
    if not _SHAREABLE.isdisjoint(words) and name not in _NAMES:
        return False
    if _is_environment(name, words) or _is_key(name, words) or name in _NAMES:
        return True
    if os.path.basename(folder) in ("secrets", ".secrets") and name.endswith(".txt"):
        return True
    whole = f"/{folder}/{name}"
    if any(inside in whole + "/" for inside in _FOLDERS):
        # A project keeps its pipelines in .azure.
        return not name.startswith(_OPEN_IN_FOLDERS) and words[-1] not in ("yml", "yaml", "md")
    at_home = name in _AT_HOME and folder == os.path.expanduser("~").replace("\\", "/").lower()
    return at_home or whole.endswith(_ENDINGS)


def protecting(options: Options, path: str, option: str = "protect") -> str:
    """The pattern in one of the guard's options that selects a path and is not excepted, or "".

    The path is relative to the project, with forward slashes. A folder's ends in `/`.
    """
    if not options.get(option):
        return ""
    from recipes._runtime import patterns

    pattern = patterns.selecting(options[option], path)
    return "" if pattern and is_excepted(options, path) else pattern


def is_excepted(options: Options, path: str) -> bool:
    """Whether the guard's `except` takes a path out of the protected and the secret ones."""
    if not options.get("except"):
        return False
    from recipes._runtime import patterns

    return patterns.matches(options["except"], path)


def _is_environment(name: str, words: list[str]) -> bool:
    if name.startswith((".env.", ".env-", ".env_")):
        return words[-1] not in _NOT_SETTINGS
    return name.endswith(".env") or name == ".envrc.local"


def _is_key(name: str, words: list[str]) -> bool:
    if name.startswith(_SSH_KEYS):
        return words[-1] not in _NOT_SETTINGS
    if name.endswith(".pem"):
        return "key" in name or _CERTIFICATE.isdisjoint(words)
    if name.endswith(".tfvars"):
        return words[0] in ("secret", "secrets")
    if name.endswith(".json"):
        is_cloud_key = words[-2] in ("key", "credentials") and not _CLOUDS.isdisjoint(words)
        return name.startswith(_GOOGLE_KEYS) or is_cloud_key or "adminsdk" in words
    return name.rpartition(".")[2] in _KEY_STORES and "." in name
