"""Which files hold secrets, which a team protects, and how the disk spells them."""

from __future__ import annotations

import os

from recipes._runtime import patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._runtime import Options

# The secrets in these folders are test data, or belong to a dependency.
FIXTURES = frozenset(("fixtures", "__fixtures__", "testdata", "node_modules", "site-packages"))
# A file with one of these words in its name is a template, or the public half of a key pair.
_SHAREABLE = frozenset({
    "example", "examples", "sample", "samples", "template", "tmpl", "tpl", "dist", "default",
    "defaults", "schema", "pub", "public", "pubkey", "publickey", "dummy", "fake", "mock",
})  # fmt: skip
# `.env.ts` is a program and `.env.gpg` is encrypted.
_NOT_SETTINGS = frozenset({
    "ts", "js", "mjs", "cjs", "py", "rb", "go", "md", "rst", "j2", "jinja", "erb", "in", "gpg",
    "age", "enc", "encrypted", "vault",
})  # fmt: skip
# A `.pem` file with one of these words in its name is a certificate, and not a key.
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
    ".mylogin.cnf", ".dockercfg", ".authinfo", ".sentryclirc", ".databrickscfg", ".terraformrc",
    ".env.keys", "rclone.conf", "pgpass.conf", ".smbcredentials", ".passwd-s3fs", ".vault_password",
    "credentials.db", "access_tokens.db", "credentials.toml", "oauth_creds.json", ".mcp-auth",
})  # fmt: skip
_SSH_KEYS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_GOOGLE_KEYS = ("service-account", "service_account", "serviceaccount", "client_secret")
_CLOUDS = frozenset(("gcp", "gcloud", "google", "firebase", "aws", "azure", "sa", "private"))
_ENDINGS = (
    "/.aws/credentials", "/.kube/config", "/.docker/config.json", "/.config/gh/hosts.yml",
    "/.cargo/credentials", "/.cargo/credentials.toml", "/.gem/credentials", "/etc/shadow",
    "/etc/gshadow", "/huggingface/token", "/huggingface/stored_tokens", "/github cli/hosts.yml",
    "/.config/hub", "/glab-cli/config.yml", "/.fly/config.yml", "/doctl/config.yaml",
    "/hcloud/cli.toml", "/stripe/config.toml", "/netlify/config.json", "/.doppler/.doppler.yaml",
    "/configstore/firebase-tools.json", "/.railway/config.json", "/.supabase/access-token",
    "/.wrangler/config/default.toml", "/sops/age/keys.txt", "/.kaggle/kaggle.json",
    "/.mc/config.json", "/helm/registry/config.json", "/argocd/config", "/.snowsql/config",
    "/.snowflake/connections.toml", "/github-copilot/apps.json", "/github-copilot/hosts.json",
    "/.dbt/profiles.yml", "/nuget/nuget.config", "/ngrok/ngrok.yml",
    "/rancher/k3s/k3s.yaml", "/kubernetes/admin.conf", "/serviceaccount/token",
    "/.m2/settings.xml", "/.m2/settings-security.xml",
)  # fmt: skip
_FOLDERS = (
    "/.ssh/", "/.gnupg/", "/.aws/sso/", "/.aws/cli/", "/.config/gcloud/", "/.azure/",
    "/.password-store/", "/library/keychains/", "/roaming/gcloud/", "/share/keyrings/",
    "/microsoft/credentials/", "/run/secrets/",
)  # fmt: skip
_OPEN_IN_FOLDERS = ("config", "known_hosts", "authorized_keys", "gpg.conf", "gpg-agent.conf")
# In a project these hold settings; in the home folder they hold tokens.
_AT_HOME = (".npmrc", ".yarnrc.yml", ".aws", ".kube", ".gradle/gradle.properties", ".bundle/config")
# In a tool's folder at home, a file with one of these names holds its login.
_LOGINS = ("auth", "credentials", "token", "tokens", "accesstokens")
_TOOL_FOLDERS = (".", "appdata/", "library/")


def is_secret(path: str) -> bool:
    """Whether a path is an environment file, a private key, credentials, or a folder of those."""
    folder, name = os.path.split(path.replace("\\", "/").rstrip("/").lower())
    words = _words(name)
    whole = f"/{folder}/{name}"
    if whole.endswith(_ENDINGS):
        return True
    if not _SHAREABLE.isdisjoint(words) and name not in _NAMES:
        return False
    if is_environment(name) or _is_key(name, words) or name in _NAMES:
        return True
    if os.path.basename(folder) in ("secrets", ".secrets") and name.endswith(".txt"):
        return True
    if any(inside in whole + "/" for inside in _FOLDERS) and "/usr/share/" not in whole:
        # A project keeps its pipelines in .azure.
        return not name.startswith(_OPEN_IN_FOLDERS) and words[-1] not in ("yml", "yaml", "md")
    home = os.path.expanduser("~").replace("\\", "/").lower()
    at_home = whole[1:].removeprefix(home + "/")
    is_login = words[0] in _LOGINS and words[1:] in ([], ["json"], ["toml"], ["yml"], ["yaml"])
    in_tool_folder = at_home.startswith(_TOOL_FOLDERS) and at_home.count("/") <= 3
    return at_home in _AT_HOME or (is_login and in_tool_folder and not os.path.isdir(path))


def may_hold_secrets(path: str) -> bool:
    """Like `is_secret`, and also true for the kinds of file that many projects commit."""
    return is_secret(path) or path.lower().endswith((".envrc", ".tfvars", ".tfvars.json"))


def ignores_case(path: str) -> bool:
    """Whether the file system takes an existing path in any case, as on macOS and Windows."""
    folder, name = os.path.split(path)
    other = os.path.join(folder, name.swapcase())
    if other == path:
        return folder != path and ignores_case(folder)
    try:
        return os.path.samestat(os.lstat(path), os.lstat(other))
    except (OSError, ValueError):
        return False


def as_stored(path: str) -> str:
    """Return an absolute path in the case that the disk has, as far as the path exists."""
    folder, name = os.path.split(path)
    # No file has so long a path, and each of its folders would cost a level of recursion.
    if not name or len(path) > 1024:
        return path
    if not os.path.lexists(path):
        return os.path.join(as_stored(folder), name)
    if not ignores_case(path):
        return path
    folder = as_stored(folder)
    try:
        names = os.listdir(folder)
    except OSError:
        names = []
    if name not in names:
        name = next((entry for entry in names if entry.lower() == name.lower()), name)
    return os.path.join(folder, name)


def protecting(options: Options, path: str, option: str = "protect") -> bool:
    """Whether one of the guard's lists of patterns selects a path, and no exception covers it.

    The path is relative to the project, with forward slashes. A folder ends in `/`.
    """
    is_allowed = {"rule": "protected-path", "path": path} in options.get("allow", ())
    is_listed = patterns.matches(options.get(option, []), path)
    return is_listed and not (is_allowed or is_excepted(options, path))


def is_excepted(options: Options, path: str) -> bool:
    """Whether the guard's `except` takes a path out of the protected and the secret ones."""
    return patterns.matches(options.get("except", []), path)


def is_environment(path: str) -> bool:
    """Whether a file is named like one that sets variables, such as `.env.local`."""
    name = os.path.basename(path).lower()
    if name.startswith((".env.", ".env-", ".env_")):
        return _words(name)[-1] not in _NOT_SETTINGS
    return name.endswith(".env") or name in (".envrc.local", ".dev.vars")


def _words(name: str) -> list[str]:
    return name.replace("-", ".").replace("_", ".").split(".")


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
