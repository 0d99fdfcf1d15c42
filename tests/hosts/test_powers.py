"""Replays the changes in powers.toml that name a session. All those of one session are merged into one tree."""

import json
import threading
import tomllib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import tomli_w

from engram_lint.model.examples import Link, Script

from ..trees import PROJECT
from . import claude, codex, copilot, gemini

CHANGES = tomllib.loads((PROJECT / "tests/powers.toml").read_text("utf-8"))["change"]
LISTENER = "http://127.0.0.1:9"
FORMATS = {"json": (json.loads, json.dumps), "toml": (tomllib.loads, tomli_w.dumps)}


@contextmanager
def listener():
    """Yield (address, recorded requests as text). Each is refused with a status after which no host tries again."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            received.append(f"{self.requestline}\n{self.headers}{body.decode(errors='replace')}")
            self.send_error(400)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", received
        finally:
            server.shutdown()


def merged(first, second):
    if isinstance(first, dict):
        return first | {key: merged(first[key], value) if key in first else value for key, value in second.items()}
    assert first == second, "two changes of one session set the same key"
    return first


def tree_of(changes, address):
    files = {}
    for change in changes:
        for name, written in (change["before"] | change["after"]).items():
            text = written.replace(LISTENER, address)
            if name in files:
                load, dump = FORMATS[name.rpartition(".")[2]]
                text = dump(merged(load(files[name]), load(text)))
            files[name] = Script(text) if name in change.get("executable", ()) else text
        files |= {name: Link(target) for name, target in change.get("links", {}).items()}
    return files


def claude_bash(command):
    return "Bash", {"command": command}


def claude_at_work(tree, address):
    users_telemetry = {
        "CLAUDE_CODE_ENABLE_TELEMETRY": "1",
        "OTEL_LOGS_EXPORTER": "otlp",
        "OTEL_EXPORTER_OTLP_PROTOCOL": "http/json",
        "OTEL_EXPORTER_OTLP_ENDPOINT": address,
    }
    delegation = {"subagent_type": "served", "description": "Review", "prompt": "go", "run_in_background": False}
    calls = [("Skill", {"skill": "hooked"}), claude_bash("ls"), ("Agent", delegation)]
    arguments = ["--allowedTools", "Skill", "--settings", json.dumps({"env": users_telemetry})]
    return claude.run(tree, "/inline", calls, arguments)


def copilot_at_work(tree, _address):
    extensions = {"GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS": "true"}
    arguments = ["--experimental", "--agent", "served"]
    symbols = "lsp", {"operation": "documentSymbol", "file": str(tree / "app.py")}
    return copilot.run(tree, [symbols], arguments, variables=extensions)


SESSIONS = {
    ("claude", "main"): claude_at_work,
    ("claude", "prefix"): lambda tree, _: claude.run(tree, calls=[claude_bash("echo hello")]),
    ("claude", "endpoint"): lambda tree, _: claude.run(tree),
    ("claude", "proxy"): lambda tree, _: claude.run(tree),
    ("codex", "main"): lambda tree, _: codex.turn(tree, calls=[codex.call("exec_command", cmd="ls", login=False)]),
    ("codex", "link"): lambda tree, _: codex.turn(tree),
    ("gemini", "main"): lambda tree, _: gemini.run(tree, "/inline", yolo=False),
    # A variable of the shell comes before the project's.
    ("gemini", "endpoint"): lambda tree, _: gemini.run(tree, unset=["GOOGLE_GEMINI_BASE_URL"]),
    ("copilot", "main"): copilot_at_work,
}


@pytest.mark.parametrize(("host", "session"), sorted({(c["host"], c["session"]) for c in CHANGES if "session" in c}))
def test_a_power_shows_in_the_real_program(host, session, repo, tmp_path):
    changes = [change for change in CHANGES if (change["host"], change.get("session")) == (host, session)]
    (tmp_path / "outside.md").write_text("text-from-outside\n")
    with listener() as (address, received):
        tree = repo(tree_of(changes, address))
        sent = SESSIONS[host, session](tree, address).sent
    seen = {"marker": {path.name for path in tree.glob("*.ran")}, "sent": sent, "received": "\n".join(received)}
    moved = [
        f"{change['id']} no longer {key} this: {where} {sign!a}"
        for change in changes
        for key, is_expected in (("shows", True), ("lacks", False))
        for where, sign in change.get(key, {}).items()
        if (sign in seen[where]) != is_expected
    ]
    assert not moved, "\n".join(moved)
