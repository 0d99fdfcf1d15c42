"""Asks the real Copilot CLI what it does with a tree."""

import json
import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .mock_model import mock_model, strings_in
from .sandbox import PATIENCE, scratch_home

MODEL = "claude-sonnet-4.6"


def shell(command):
    return "bash", {"command": command, "description": "A test"}


def view(path):
    return "view", {"path": str(path)}


def grep(path):
    return "grep", {"pattern": ".", "paths": str(path), "output_mode": "content"}


def create(path):
    return "create", {"path": str(path), "file_text": "x"}


@dataclass
class Session:
    events: list
    requests: list
    log: str

    def data_of(self, kind):
        return [event["data"] for event in self.events if event["type"] == kind]

    @property
    def sent(self):
        """All the text that reached the model."""
        return "\n".join(strings_in(self.requests))

    @property
    def tools(self):
        """The tools that the model was offered first."""
        return {tool["function"]["name"] for tool in self.requests[0].get("tools", [])}

    @property
    def agents(self):
        """The agents to which the model may delegate."""
        (task,) = [tool["function"] for tool in self.requests[0]["tools"] if tool["function"]["name"] == "task"]
        return task["parameters"]["properties"]["agent_type"]["enum"]

    @property
    def results(self):
        """The outcome of each tool call."""
        return self.data_of("tool.execution_complete")


def _script(pending):
    """A model that makes the pending (tool, input) calls, one in each reply. None is a plain answer."""

    def reply(request):
        delta, finish = {"role": "assistant", "content": "done"}, "stop"
        if pending and (call := pending.pop(0)):
            name, given = call
            function = {"name": name, "arguments": json.dumps(given)}
            made = {"index": 0, "id": f"call_{len(pending)}", "type": "function", "function": function}
            delta, finish = {"role": "assistant", "tool_calls": [made]}, "tool_calls"
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        chunk = {"id": "reply", "object": "chat.completion.chunk", "created": 0, "model": request["model"]}
        return [chunk | {"type": "message", "choices": [choice]}]

    return reply


@contextmanager
def _offline(trees, pending, user_files=None):
    """Yield (home, environment, recorded requests) for a launch that trusts the trees."""
    with mock_model(_script(pending)) as (url, requests), scratch_home() as (home, environment):
        # --trust-folder would cover only the folder where the session starts.
        trust = {"trustedFolders": [os.path.realpath(tree) for tree in trees]}
        for name, text in ({".copilot/config.json": json.dumps(trust)} | (user_files or {})).items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)
        environment |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_MODEL": MODEL,
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            # The program unpacks 235 MB into its cache, so all launches share one.
            "XDG_CACHE_HOME": str(Path(os.environ["COPILOT_BINARY"]).with_name("unpacked")),
        }
        yield home, environment, requests


def _launch(arguments, folder, environment):
    command = [os.environ["COPILOT_BINARY"], *arguments]
    return subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=PATIENCE,
        check=False,
    )


def listing(tree, kind, user_files=None):
    """What `copilot KIND list --json` prints, for skill, instruction or mcp."""
    with _offline([tree], [], user_files) as (_, environment, _):
        return json.loads(_launch([kind, "list", "--json"], tree, environment).stdout)


def run(tree, calls=(), arguments=(), directory=".", user_files=None, approve=True, variables=None):
    """One prompt-mode session in which the model makes each call in turn. Without `approve`, a question is a no."""
    with _offline([tree], list(calls), user_files) as (home, environment, requests):
        options = ["-p", "hello", "--output-format", "json", "--log-dir", home / "logs"]
        if approve:
            options.append("--allow-all-tools")
        done = _launch([*options, *arguments], tree / directory, environment | (variables or {}))
        events = [json.loads(line) for line in done.stdout.splitlines()]
        logs = [path.read_text(errors="replace") for path in home.glob("logs/*")]
        return Session(events, requests, "\n".join([*logs, done.stderr.decode(errors="replace")]))
