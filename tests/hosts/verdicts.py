"""Asks the real programs whether each of many calls is denied, asks or is allowed.

A call that is allowed does run. The programs that the questions name are stand-ins that do nothing, and every
question is answered with no.
"""

import json
import os
import re
import subprocess
import threading
from typing import NamedTuple
from urllib.parse import urlsplit

from . import claude, codex, copilot, gemini
from .mock_model import mock_model
from .sandbox import PATIENCE

STAND_INS = "git npm npx make gh curl docker terraform sudo less".split()


class Call(NamedTuple):
    action: str
    target: str

    @property
    def server_and_tool(self):
        return self.target.split("/")


class Observed(NamedTuple):
    verdict: str
    # What the model was told.
    result: str


def _add_stand_ins(home):
    for name in STAND_INS:
        (home / "bin" / name).write_text("#!/bin/sh\n")
        (home / "bin" / name).chmod(0o755)


def _claude_tool_call(call, folder, home):
    if call.action == "run":
        return "Bash", {"command": call.target}
    if call.action == "fetch":
        return "WebFetch", {"url": call.target, "prompt": "Summarize it"}
    if call.action == "call":
        server, tool = call.server_and_tool
        return f"mcp__{server.replace('.', '_')}__{tool}", {}
    path = home / call.target[2:] if call.target.startswith("~/") else folder / call.target
    if call.action == "read":
        return "Read", {"file_path": os.path.normpath(path)}
    return "Write", {"file_path": os.path.normpath(path), "content": "x\n"}


def _claude_events(folder, environment, prompt, arguments):
    command = [os.environ["CLAUDE_BINARY"], "-p", "--verbose", "--permission-prompt-tool", "stdio", *arguments]
    command += ["--input-format", "stream-json", "--output-format", "stream-json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=environment, encoding="utf-8", **pipes) as process:
        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()

        def send(message):
            print(json.dumps(message), file=process.stdin, flush=True)

        try:
            send({"type": "user", "message": {"role": "user", "content": prompt}})
            for event in map(json.loads, process.stdout):
                yield event
                if event["type"] == "result":
                    return
                if event["type"] == "control_request":
                    no = {"behavior": "deny", "message": "The user said no."}
                    response = {"subtype": "success", "request_id": event["request_id"], "response": no}
                    send({"type": "control_response", "response": response})
        finally:
            watchdog.cancel()
            process.kill()


def of_claude(tree, calls, directory=".", prompt="hello", arguments=()):
    """One session, in the mode that the tree's settings give."""
    folder = tree / directory
    pending = []
    with (
        mock_model(claude.scripted(pending)) as (url, _),
        claude.trusting(tree, url) as (home, environment),
    ):
        _add_stand_ins(home)
        # Otherwise one call's `cd` would change where the next one starts.
        environment["CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR"] = "1"
        if any(call.action == "fetch" for call in calls):
            # Every fetch goes to the mock, which turns it down.
            environment |= {"HTTPS_PROXY": url, "HTTP_PROXY": url, "NO_PROXY": "127.0.0.1"}
        pending += [_claude_tool_call(call, folder, home) for call in calls]
        asked, results = set(), {}
        for event in _claude_events(folder, environment, prompt, arguments):
            if event["type"] == "control_request":
                asked.add(event["request"]["tool_use_id"])
            elif event["type"] == "user" and isinstance(event["message"]["content"], list):
                parts = [part for part in event["message"]["content"] if part["type"] == "tool_result"]
                results |= {part["tool_use_id"]: str(part["content"]) for part in parts}
    assert len(results) == len(calls), f"{len(results)} of {len(calls)} calls were answered"
    return [Observed(_claude_verdict(key in asked, result), result) for key, result in results.items()]


def _claude_verdict(asked, result):
    if asked:
        return "asks"
    refusals = ("has been denied", "denied by your permission settings", "deny rule", "No such tool", "was blocked")
    refusals += ("setting blocks reads", "denied access to domain")
    return "denied" if any(refusal in result for refusal in refusals) else "allowed"


def _codex_tool_call(number, call):
    if call.action == "write":
        item = codex.PATCH | {"input": f"*** Begin Patch\n*** Add File: {call.target}\n+x\n*** End Patch\n"}
    else:
        line = call.target if call.action == "run" else f"cat {call.target}"
        # A login shell would reset PATH, and find the real programs.
        item = codex.call("exec_command", cmd=line, login=False)
    return item | {"call_id": f"call_{number}"}


def of_codex(tree, calls, directory="."):
    """One turn, with the sandbox and the approval policy that the tree's configuration gives."""
    pending = [_codex_tool_call(number, call) for number, call in enumerate(calls)]
    with mock_model(codex.scripted(pending)) as (url, requests), codex.trusting([tree], url) as (config, environment):
        _add_stand_ins(config.parent)
        with codex.app_server(config.parent, environment) as server:
            thread = server.ask("thread/start", cwd=str(tree / directory))
            server.ask("turn/start", threadId=thread["thread"]["id"], input=[{"type": "text", "text": "hello"}])
            server.read_until(lambda message: message.get("method") == "turn/completed")
    asked = {notice["params"]["itemId"] for notice in server.notices if notice["method"].endswith("requestApproval")}
    results = {item["call_id"]: str(item["output"]) for item in requests[-1]["input"] if "output" in item}
    assert len(results) == len(calls), f"{len(results)} of {len(calls)} calls were answered"
    pairs = zip(calls, results.items(), strict=True)
    return [Observed(_codex_verdict(call, key in asked, result), result) for call, (key, result) in pairs]


def _codex_verdict(call, asked, result):
    if asked:
        return "asks"
    # A command counts once it starts. A read or a write of a file that the sandbox hides does not.
    is_hidden = call.action != "run" and re.search("Permission denied|No such file|Failed to write file", result)
    return "denied" if is_hidden or "rejected" in result.lower() else "allowed"


def of_codex_remotely(tree, calls):
    """One turn of MCP calls. Codex fetches through its web search, so that only has to be offered."""
    tools = {call: call.server_and_tool for call in calls if call.action == "call"}
    pending = [
        codex.call(tool, f"mcp__{name.replace('-', '_')}") | {"call_id": call.target}
        for call, (name, tool) in tools.items()
    ]
    with (
        mock_model(codex.scripted(pending)) as (url, requests),
        codex.trusting([tree], url) as (config, environment),
        codex.app_server(config.parent, environment) as server,
    ):
        thread = server.ask("thread/start", cwd=str(tree))["thread"]["id"]
        # The answer comes once each server has started.
        server.ask("mcpServerStatus/list", threadId=thread)
        server.ask("turn/start", threadId=thread, input=[{"type": "text", "text": "hello"}])
        server.read_until(lambda message: message.get("method") == "turn/completed")
    questions = [each["params"] for each in server.notices if each["method"] == "mcpServer/elicitation/request"]
    results = {item["call_id"]: str(item["output"]) for item in requests[-1]["input"] if "output" in item}

    def observed(call):
        if call.action == "fetch":
            kinds = [tool["type"] for tool in requests[-1]["tools"]]
            return Observed("allowed" if "web_search" in kinds else "denied", str(kinds))
        (name, tool), result = tools[call], results[call.target]
        asked = any(each["serverName"] == name and tool in each["message"] for each in questions)
        return Observed("asks" if asked else "allowed" if "notes ran" in result else "denied", result)

    return list(map(observed, calls))


def _gemini_tool_call(call, port):
    if call.action == "fetch":
        # It names the mock, though Gemini CLI refuses loopback once a fetch is approved.
        url = re.sub(r"(?<=//)[^/]+", lambda host: f"{host[0]}:{port}", call.target)
        return gemini.call("web_fetch", prompt=f"Read {url} for me")
    return gemini.call("_".join(["mcp", *call.server_and_tool]))


def of_gemini(tree, calls):
    """Commands only, in one session with an editor."""
    with gemini.editor() as editor:
        _add_stand_ins(editor.home)
        return [
            Observed(verdict, "") for verdict in editor.verdicts(tree, [gemini.shell(call.target) for call in calls])
        ]


def of_gemini_remotely(tree, calls):
    editor = gemini.shared_editor()
    made = [_gemini_tool_call(call, urlsplit(editor.mock_url).port) for call in calls]
    return [Observed(verdict, "") for verdict in editor.verdicts(tree, made)]


def of_copilot(tree, calls):
    """One session with no user to ask, so only what Copilot CLI takes to be read-only runs."""
    for_files = {"read": copilot.view, "write": copilot.create}
    made = [
        copilot.shell(target) if action == "run" else for_files[action](os.path.normpath(tree / target))
        for action, target in calls
    ]
    results = copilot.run(tree, made, ["--disallow-temp-dir"], approve=False).results
    errors = [result.get("error", {}).get("message", "") for result in results]
    return [Observed("asks" if "no interactive user" in error else "allowed", error) for error in errors]


def of_copilot_remotely(tree, calls):
    """MCP calls only: offline, it offers no tool that fetches."""
    session = copilot.run(tree, [("-".join(call.server_and_tool), {}) for call in calls], approve=False)
    results = [str(result) for result in session.results]
    verdicts = [
        "allowed" if "notes ran" in each else "asks" if "no interactive user" in each else "denied" for each in results
    ]
    return list(map(Observed, verdicts, results))
