"""A secret's value is never printed, and ordinary text is not hidden."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engram_lint import reports
from engram_lint.reports.terminal import Terminal
from engram_lint.text import secrets, tokens
from engram_lint.text.secrets import mask, mask_file
from tests.builders.claude import claude_hook, settings
from tests.trees import git, write


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", '{"env": {"ANYTHING": "hunter2"}, "command": "shown"}'),
        ("a.json", '{"args": [\n"-p",\n"hunter2",\n], "command": "shown"}'),
        ("a.json", '{"url": "https://shown.example/mcp?key=hunter2"}'),
        ("a.toml", '[mcp_servers.a.env]\ndb = hunter2\n[mcp_servers.b]\ncommand = "shown"'),
        ("a.toml", 'env.DB = "hunter2"\ncommand = "shown"'),
        ("a.md", "shown SECRET_KEY_BASE=hunter2 curl -u me:hunter2 postgres://me:hunter2@db Bearer hunter2"),
        ("a.json", '{"env":\n{"A": "hunter2"},\n"command": "shown"}'),
        ("a.toml", 'args = ["""\nhunter2\n"""]\ncommand = "shown"'),
        ("a.toml", '[a.env]\nA = """\nhunter2\n"""\n  [b]\ncommand = "shown"'),
        ("a.md", "---\nmcpServers: [{s: {args: [hunter2], env: {DB: hunter2}, command: shown}}]\n---\n"),
        ("a.md", "---\ns:\n  args:\n  - hunter2\n  env:\n\n    DB: hunter2\n  command: shown\n---\n"),
        ("a.md", "---\r\ns:\r\n  - env:\r\n      DB: |\r\n        hunter2\r\n    command: shown\r\n---\r\n"),
        ("a.md", "---\nargs: [a,\n  hunter2\n---\nshown"),
        ("a.yaml", "headers: hunter2\nname: shown"),
    ],
)
def test_a_secret_is_hidden_and_offsets_are_kept(path, text):
    masked = mask_file(path, text)
    assert ("hunter2" in masked, "shown" in masked, len(masked)) == (False, True, len(text))


@pytest.mark.parametrize(
    "template",
    [
        "Bash(mysql -u root -p{})",
        "Bash(mysqldump -p'{}':*)",
        "Bash(PGPASSWORD={} psql:*)",
        "sshpass -p {} ssh a",
        "docker login -u me -p {} a",
        "echo {} | sudo -S ls",
        "redis-cli -h a -a {}",
        "sqlcmd -U sa -P {}",
        "tool --api-key {} run",
        'tool --password "{}" run',
        'curl -H "Authorization: token {}" a',
        'curl -H \\"X-Anything: {}\\" a',
        "curl -su me:{} a",
        "curl -u {}: a",
        "https://{}@a.example/mcp",
        "postgres://me:{}@db/a",
        "https://a.example/mcp?sig={0}&b={0}",
        "password: {}",
    ],
)
def test_a_password_is_hidden_by_its_place_even_if_it_is_a_plain_word(template):
    assert mask(template.format("swordfish")) == template.format("*********")


@pytest.mark.parametrize(
    "text",
    [
        "Basic checks. Bearer tokens. The token: it expires. API_KEY=$API_KEY http://localhost:8080/mcp",
        "mkdir -p build && ssh -p 22 a && docker run -u 1000:1000 -p 80:80 a",
        "Bash(mysql -p:*) Bash(gh auth token:*) Bash(NODE_ENV=production npm test) Read(./secrets/**)",
        'curl -H "Content-Type: application/json" -H "Authorization: Bearer ${TOKEN}" https://a.example/v1?k=$KEY',
        "TOKEN=$(gh auth token) tool --token-file a.txt ssh://git@a.example/b",
        'bearer_token_env_var = "GITHUB_TOKEN"',
    ],
)
def test_prose_variables_and_ordinary_options_are_left_alone(text):
    assert mask(text) == text


def test_a_message_cannot_repeat_a_secret_out_of_its_context():
    assert secrets.mask_repeats('"-phunter2)" is odd', "Bash(mysql -phunter2)") == '"-p*******)" is odd'


LEAKY = {
    ".claude/agents/a.md": "\n---\nname: a\nmcpServers: [{s: {command: npx, args: [DUMMY1], env: {DB: DUMMY2}}}]\n"
    "description: x\n---\n",
    ".claude/agents/b.md": "---\nname: b\ndescription: x\nmcpServers: [{s: {command: npx, args: DUMMY3}}]\n---\n",
    ".mcp.json": '{"mcpServers":{"a":{"type":"http","url":"https://DUMMY4@h.invalid/mcp?sig=DUMMY5"},}}\n',
} | settings(
    hooks={
        "Stop": [{"hooks": [{"type": "command", "command": 'curl -H "Authorization: token DUMMY6" x'}]}],
        "SessionStart": [{"hooks": [{"type": "command", "command": "notify", "args": ["--to", "DUMMY0"]}]}],
    },
    permissions={"allow": ["Bash(mysql -pDUMMY7)", "bash(mysql -pDUMMY8)", "Bash(mysql -pDUMMY9"]},
)


@pytest.mark.parametrize(
    "arguments",
    [
        "--diff --unsafe-fixes",
        "inspect",
        "inspect --compare",
        "inspect --format json",
        *(f"--notes --format {name}" for name in reports.FORMATS),
    ],
)
def test_no_output_shows_a_secret(repo, cli, monkeypatch, arguments):
    monkeypatch.setattr(Terminal, "of", lambda _: Terminal(interactive=True, width=200))
    _, out, err = cli(repo(LEAKY), *arguments.split())
    assert out
    assert "DUMMY" not in out + err


def test_neither_a_diff_nor_inspect_shows_one(repo, cli):
    server = '{"mcpServers": {"a": {"command": "s",\n"env": {"DB": "hunter2"},\n}}}\n'
    files = {".mcp.json": server} | claude_hook(command="curl -u me:hunter2 x") | {".claude/settings.local.json": "{}"}
    root = repo(
        files
        | {f"a/{name}": text for name, text in settings(permissions={"allow": ["Bash(X_TOKEN=hunter2 a)"]}).items()}
    )
    for arguments in (["--diff"], ["inspect"]):
        out = cli(root, *arguments).out
        assert ("*******" in out, "hunter2" in out) == (True, False)


@given(st.sampled_from(list(tokens._TOKEN_SHAPES.values())).flatmap(lambda shape: st.from_regex(shape, fullmatch=True)))
def test_a_token_of_each_shape_is_hidden(token):
    assert token not in secrets.mask_tokens(f"a {token} b")


def test_neither_can_nor_diff_shows_a_secret(repo, cli):
    root = repo({})
    git(root, "commit", "--allow-empty", "-m", "Start")
    cli(write(root, LEAKY), "--fix")
    for arguments in (["diff", "HEAD"], ["diff", "HEAD", "--format", "json"], ["can", "run", "mysql -pDUMMY7"]):
        _, out, err = cli(root, *arguments)
        assert ("mysql -p******" in out, "DUMMY" in out + err) == (True, False), out
