"""What looks random is hidden, and what a reviewer needs is not."""

import json
import random
import shlex
import string

import pytest

from engram_lint.text.secrets import mask, mask_words

COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8"


@pytest.mark.parametrize(
    "alphabet",
    [
        string.ascii_letters + string.digits,
        string.ascii_letters + string.digits + "+/",
        string.ascii_letters + string.digits + "-_",
        string.ascii_lowercase + string.digits,
        string.ascii_uppercase + string.digits,
        string.ascii_lowercase,
        "0123456789abcdef",
    ],
)
def test_nearly_every_random_word_is_hidden(alphabet):
    chance = random.Random(0)
    masked = [mask("".join(chance.choices(alphabet, k=24))) for _ in range(300)]
    assert {len(word) for word in masked} == {24}
    assert sum(word.count("*") >= 16 for word in masked) >= 291


@pytest.mark.parametrize(
    "line",
    [
        "npx -y @modelcontextprotocol/server-sequential-thinking@2025.7.1",
        "npx -y context7 --transport stdio",
        "uvx --from awslabs.aws-documentation-mcp-server==1.0.0rc1 serve",
        "uv run python3 /opt/homebrew/lib/x86_64-linux-gnu/k8s/i18n/main.py",
        "tool NotebookEdit ListMcpResourcesTool XMLHttpRequest getElementsByTagName PostgreSQL/MySQL",
        "tool claude-sonnet-4-5-20250929 gpt-4o-2024-08-06 Qwen/Qwen2.5-Coder-32B-Instruct",
        "tool hook-script-not-runnable mcp__claude_ai_Slack__slack_send_message ${XKCD_PQZ_JWT_KMS_V2}",
        f"docker run ghcr.io/a/b@sha256:{COMMIT}{COMMIT[:24]}",
        f"uvx git+https://a.example/b.git@{COMMIT} github:a/b#{COMMIT} --rev {COMMIT}",
        f"curl https://raw.githubusercontent.com/a/b/{COMMIT}/install.sh",
        "curl http://localhost:3000/@vite/client https://a.example/mcp?read_only=true&features=docs,database",
    ],
)
def test_what_a_reviewer_needs_stays(line):
    assert (mask(line), mask_words(line.split())) == (line, line.split())


@pytest.mark.parametrize("password", ["sword/fish", "sword@fish", "s@w/o:r@d"])
@pytest.mark.parametrize("url", ["postgres://me:{}@db/a", "https://me:{}@a.example/b@v1"])
def test_a_urls_password_is_hidden_up_to_its_host(url, password):
    assert mask(url.format(password)) == url.format("*" * len(password))


@pytest.mark.parametrize(
    "words",
    [
        ["tool", "--password", "{0} {0}", "shown"],
        ["tool", "--token", "{0}&{0}", "shown"],
        ["curl", "-u", "me:{0}", "shown"],
        ["curl", "-H", "X-Anything: {0}", "shown"],
        ["curl", "-b", "a={0}; b={0}", "shown"],
        ["bash", "-lc", "PGPASSWORD='{0}' shown"],
        ["bash", "-lc", "tool --password '{0}' shown"],
        ["aws", "configure", "set", "aws_secret_access_key", "{0}", "shown"],
        ["gh", "secret", "set", "NAME", "--body", "{0}", "shown"],
    ],
)
def test_a_plain_password_is_hidden_however_its_words_are_written(words):
    words = [word.format("swordfish") for word in words]
    assert list(map(len, mask_words(words))) == list(map(len, words))
    for shown in (" ".join(mask_words(words)), mask(json.dumps(words))):
        assert ("swordfish" in shown, "shown" in shown) == (False, True), shown


def test_quoting_a_command_again_does_not_reveal_its_password():
    line = shlex.join(["bash", "-c", "A_TOKEN='swordfish' tool --password 'swordfish' shown"])
    assert mask(line) == line.replace("swordfish", "*********")
