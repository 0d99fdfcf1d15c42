"""Asks the real Gemini CLI what it does with a tree."""

import atexit
import hashlib
import html
import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache

from .mock_model import mock_model, strings_in
from .sandbox import PATIENCE, scratch_home

MODEL = "gemini-2.5-flash"
USER_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "model": {"disableLoopDetection": True},
}
_REFUSALS = re.compile(r"denied by policy|not found in registry|Path not in workspace|ignored by configured ignore")


def call(name, **arguments):
    return {"functionCall": {"name": name, "args": arguments}}


def shell(command):
    return call("run_shell_command", command=command)


def delegate(name):
    return call("invoke_agent", agent_name=name, prompt="go")


@dataclass
class Session:
    status: int
    stderr: str
    requests: list

    @property
    def sent(self):
        """All the text that reached the model."""
        return "\n".join(strings_in(self.requests))

    @property
    def skills(self):
        """The description of each skill that the model is told of, by name."""
        listed = re.findall(r"(?s)<skill>\s*<name>(.*?)</name>\s*<description>(.*?)</description>", self.sent)
        return {html.unescape(name): html.unescape(description) for name, description in listed}

    @property
    def subagents(self):
        return set(re.findall(r"(?m)^- ([\w-]+) -> ", self.sent))

    def tools_of(self, index):
        """The tools offered in one request. Without --yolo, those that would ask first are left out."""
        groups = self.requests[index].get("tools", [])
        return {tool["name"] for group in groups for tool in group.get("functionDeclarations", [])}


def _script(pending):
    """The model: it makes each pending call in turn, and then says that it is done."""

    def reply(request):
        offered = Session(0, "", [request]).tools_of(0)
        part = {"text": "done"}
        if pending:
            part = pending.pop(0)
        elif "complete_task" in offered:
            part = call("complete_task", result="done")
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]

    return reply


def _accept_subagents(home, tree):
    """A project's subagent stays hidden until the user has accepted its exact content."""
    hashes = {}
    for path in tree.glob(".gemini/agents/**/*.md"):
        text = path.read_bytes().decode("utf-8", "replace")
        for name in [path.stem, *re.findall(r"name: *([\w-]+)", text)]:
            hashes[name] = hashlib.sha256(text.encode()).hexdigest()
    (home / ".gemini/acknowledgments/agents.json").write_text(json.dumps({os.path.realpath(tree): hashes}))


def _install_extensions(home, tree):
    shutil.rmtree(home / ".gemini/extensions", ignore_errors=True)
    for number, manifest in enumerate(tree.glob("**/gemini-extension.json")):
        shutil.copytree(manifest.parent, home / f".gemini/extensions/e{number}", symlinks=True)


@contextmanager
def _prepared(pending):
    """Yield (command, home, environment, recorded requests) for a user who trusts every folder."""
    with mock_model(_script(pending)) as (url, requests), scratch_home() as (home, environment):
        (home / ".gemini/acknowledgments").mkdir(parents=True)
        (home / ".gemini/settings.json").write_text(json.dumps(USER_SETTINGS))
        program = os.environ["GEMINI_BINARY"]
        environment |= {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            # Otherwise it starts itself a second time, only to get more memory.
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        yield [shutil.which("node"), program, "--model", MODEL], home, environment, requests


def run(tree, prompt="hello", calls=(), yolo=True, unset=(), variables=None):
    """One headless session. Each extension in the tree is installed first."""
    with _prepared(list(calls)) as (command, home, environment, requests):
        _accept_subagents(home, tree)
        _install_extensions(home, tree)
        for name in unset:
            del environment[name]
        command += ["--prompt", prompt, *(["--yolo"] if yolo else [])]
        done = subprocess.run(
            command,
            cwd=tree,
            env=environment | (variables or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PATIENCE,
            check=False,
        )
        return Session(done.returncode, done.stderr.decode("utf-8", "replace"), requests)


class RefusedError(Exception):
    pass


class Editor:
    """A client of the Agent Client Protocol. One process serves many trees, and it can be asked before a call.

    Commands, subagents and the hooks of tools and sessions do not run this way, and a relative policy path fails.
    """

    def __init__(self, process, home, pending, requests, mock_url):
        self.mock_url = mock_url
        self.process, self.home, self.pending, self.requests = process, home, pending, requests
        self.was_asked = False
        self._request("initialize", protocolVersion=1, clientCapabilities={})

    def _send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self.process.stdin.flush()

    def _request(self, method, **params):
        self._send(id=method, method=method, params=params)
        for line in self.process.stdout:
            message = json.loads(line)
            if message.get("method") == "session/request_permission":
                self.was_asked = True
                self._send(id=message["id"], result={"outcome": {"outcome": "selected", "optionId": "cancel"}})
            elif message.get("id") == method:
                if "error" in message:
                    raise RefusedError(message["error"])
                return message["result"]
        raise RuntimeError(f"Gemini CLI ended during {method}")

    def _start(self, tree):
        _accept_subagents(self.home, tree)
        _install_extensions(self.home, tree)
        return self._request("session/new", cwd=str(tree), mcpServers=[])["sessionId"]

    def _turn(self, session, calls):
        self.pending[:], self.was_asked = calls, False
        self.requests.clear()
        self._request("session/prompt", sessionId=session, prompt=[{"type": "text", "text": "hello"}])
        return Session(0, "", list(self.requests))

    def run(self, tree, calls=()):
        try:
            session = self._start(tree)
        except RefusedError as error:
            return Session(1, str(error), [])
        return self._turn(session, calls)

    def verdicts(self, tree, calls):
        """Whether each call is `denied`, `asks` or is `allowed`. Every question is answered with no."""
        session, found = self._start(tree), []
        for one_call in calls:
            last_request = self._turn(session, [one_call]).requests[-1]
            found.append("asks" if self.was_asked else _outcome(last_request))
        return found


def _outcome(request):
    results = [part for part in request["contents"][-1]["parts"] if "functionResponse" in part]
    assert results, request["contents"][-3:]
    response = results[0]["functionResponse"]["response"]
    return "denied" if _REFUSALS.search(str(response.get("error", ""))) else "allowed"


@contextmanager
def editor():
    pending = []
    with _prepared(pending) as (command, home, environment, requests):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*command, "--acp"], cwd=home / "bin", env=environment, text=True, **pipes) as process:
            try:
                yield Editor(process, home, pending, requests, environment["GOOGLE_GEMINI_BASE_URL"])
            finally:
                process.kill()


@cache
def shared_editor():
    """Starting Gemini CLI costs three seconds, and a further session a tenth of that."""
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(editor())
