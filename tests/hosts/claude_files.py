"""Asks the real Claude Code about many settings files or plugins, in one launch."""

import json
import os
import subprocess
import threading
from contextlib import contextmanager

from tests.trees import write

from .mock_model import mock_model
from .sandbox import PATIENCE, scratch_home

OFFLINE = {"DISABLE_AUTOUPDATER": "1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}


def _signed_in_to(url):
    return OFFLINE | {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": url}


@contextmanager
def settings_reader(tree):
    """Yield a function from a project's settings to what Claude Code keeps of them. It rereads the file when asked."""
    command = [os.environ["CLAUDE_BINARY"], "-p", "--verbose"]
    command += ["--input-format", "stream-json", "--output-format", "stream-json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    write(tree, {".claude/settings.json": "{}"})
    with (
        mock_model(lambda _request: []) as (url, _),
        scratch_home() as (_, environment),
        subprocess.Popen(command, cwd=tree, env=environment | _signed_in_to(url), encoding="utf-8", **pipes) as process,
    ):

        def kept(settings):
            (tree / ".claude/settings.json").write_text(json.dumps(settings))
            request = {"type": "control_request", "request_id": "1", "request": {"subtype": "get_settings"}}
            print(json.dumps(request), file=process.stdin, flush=True)
            reply = next(line for line in map(json.loads, process.stdout) if line["type"] == "control_response")
            sources = {entry["source"]: entry["settings"] for entry in reply["response"]["response"]["sources"]}
            return sources.get("projectSettings", {})

        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()
        try:
            yield kept
        finally:
            watchdog.cancel()
            process.kill()


@contextmanager
def commands(tree):
    """Yield a function that runs `claude ARGUMENTS`. All its runs share one scratch home."""
    with scratch_home() as (_, environment):
        options = {"cwd": tree, "env": environment | OFFLINE, "stdin": subprocess.DEVNULL, "timeout": PATIENCE}
        yield lambda *arguments: subprocess.run(
            [os.environ["CLAUDE_BINARY"], *arguments], capture_output=True, encoding="utf-8", check=False, **options
        )


def listed_plugins(tree, folders):
    """What `claude plugin list` says of each folder, when it is given as --plugin-dir."""
    arguments = [word for folder in folders for word in ("--plugin-dir", folder)]
    with commands(tree) as claude:
        listed = json.loads(claude(*arguments, "plugin", "list", "--json").stdout)
    return {os.path.relpath(entry["installPath"], tree): entry for entry in listed if "installPath" in entry}
