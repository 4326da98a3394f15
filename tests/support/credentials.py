"""Made-up credentials, built at run time so that no scanner finds one in the repository."""

import base64
import random
import string

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


def samples(seed=0):
    """One credential of each format, by the format's id."""
    generator = random.Random(seed)

    def noise(count, alphabet=ALNUM):
        return "".join(generator.choices(alphabet, k=count))

    def segment(text):
        return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")

    fence = "-----{} RSA PRIVATE " + "KEY-----"
    body = [noise(64, ALNUM + "+/") for _ in range(6)]
    claims = segment(f'{{"sub":"{noise(8)}"}}')
    return {
        "private-key": "\n".join([fence.format("BEGIN"), *body, fence.format("END")]),
        "age-key": "AGE-SECRET-KEY-1" + noise(58).upper(),
        "anthropic-key": "sk-ant-api03-" + noise(93, ALNUM + "-_") + "AA",
        "atlassian-token": "ATATT3" + noise(186),
        "aws-key-id": "AKIA" + noise(16, string.ascii_uppercase + "234567"),
        "aws-secret-key": "aws_secret_access_key = " + noise(40, ALNUM + "+/"),
        "azure-key": "AccountKey=" + noise(86, ALNUM + "+/") + "==",
        "databricks-token": "dapi" + noise(32, HEX),
        "digitalocean-token": "dop_v1_" + noise(64, HEX),
        "docker-token": "dckr_pat_" + noise(27),
        "github-token": "ghp_" + noise(36),
        "gitlab-token": "glpat-" + noise(20),
        "google-key": "AIza" + noise(35, ALNUM + "-_"),
        "google-oauth": "GOCSPX-" + noise(28),
        "groq-key": "gsk_" + noise(52),
        "huggingface-token": "hf_" + noise(34, string.ascii_letters),
        "jwt": ".".join([segment('{"alg":"HS256"}'), claims, noise(43)]),
        "linear-key": "lin_api_" + noise(40),
        "npm-token": "npm_" + noise(36),
        "openai-key": "sk-proj-" + noise(120, ALNUM + "-_"),
        "pypi-token": "pypi-AgE" + noise(150),
        "sendgrid-key": f"SG.{noise(22)}.{noise(43)}",
        "shopify-token": "shpat_" + noise(32, HEX),
        "slack-token": f"xoxb-{noise(12, string.digits)}-{noise(13, string.digits)}-{noise(24)}",
        "slack-webhook": f"https://hooks.slack.com/services/T{noise(8)}/B{noise(8)}/{noise(24)}",
        "stripe-key": "sk_live_" + noise(24),
        "url-password": f"postgres://shop:{noise(15)}7@db.shop.invalid/orders",
        "vault-token": "hvs." + noise(90),
    }


TOKEN = samples()["github-token"]
OTHER_TOKEN = samples(1)["github-token"]
