"""MCP servers: faults and look-alikes."""

import pytest

from tests.builders import Json, gemini, mcp_json, node_server
from tests.builders.codex import codex_config
from tests.builders.cursor import cursor_mcp, cursor_plugin
from tests.rules.fault import Fault
from tests.trees import graded, lint, said_by_copilot, said_of_cursor


def plugin_server(**server):
    return cursor_plugin() | {"mcp.json": Json({"mcpServers": {"notes": server}})}


FAULTS = [
    Fault(node_server(args=["serve.js", "~/notes"]), "mcp-variable-not-expanded"),
    Fault(node_server(".gemini/settings.json", cwd="/Users/ada/shop"), "mcp-path-on-one-machine"),
    Fault(gemini.server(serverUrl="http://127.0.0.1/mcp"), "mcp-invalid-transport", "Rename it to url", host="gemini"),
    Fault(
        gemini.server(command="a", url="http://127.0.0.1/mcp"),
        "mcp-invalid-transport",
        "ignores the command",
        host="gemini",
    ),
    Fault(
        gemini.server(command="docker", args=["run", "-e", "API_TOKEN", "a"]),
        "mcp-variable-not-expanded",
        "$API_TOKEN",
        host="gemini",
    ),
    Fault(gemini.server(command="a", env={"KEY": "${env:KEY}"}), "mcp-variable-not-expanded", "empty", host="gemini"),
    Fault(
        gemini.settings(mcp={"allowed": ["*"]}, mcpServers=gemini.NOTES_SERVERS),
        "mcp-unknown-server",
        "no pattern",
        host="gemini",
    ),
    Fault(
        gemini.settings(mcp={"excluded": ["Notes"]}, mcpServers=gemini.NOTES_SERVERS),
        "mcp-unknown-server",
        "all the same",
        host="gemini",
    ),
    Fault(mcp_json(command="DEBUG=1 notes-mcp"), "mcp-command-has-arguments", "Move the variables to env"),
    Fault(mcp_json(command="cd tools && notes-mcp"), "mcp-command-has-arguments", 'make command "sh"'),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "a server that expands the tilde itself": node_server(args=["@modelcontextprotocol/server-filesystem", "~/notes"]),
    "a path under an unread key": node_server(".cursor/mcp.json", workingDirectory="/Users/ada/shop"),
    "a shell that expands": mcp_json(command="sh", args=["-c", "server $HOME"]),
    "a placeholder token": mcp_json(command="s", env={"T": "ghp_" + "x" * 36}),
    "settings for a user's server": codex_config("[mcp_servers.docs]\nenabled = false"),
    "another tool's plugin": {"plugins/p/plugin.json": "{}", "plugins/p/.mcp.json": Json({"s": {"url": "u"}})},
    "a secret that env names": gemini.server(
        command="docker", args=["-e", "A_KEY", "-e", "PORT"], env={"A_KEY": "$A_KEY"}
    ),
    "another name for a transport": gemini.server(url="http://127.0.0.1/mcp", type="streamable-http"),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


SILENT_IN_COPILOT = {
    "VS Code's variables in its own file": {
        ".vscode/mcp.json": Json({"servers": {"notes": {"command": "notes-mcp", "args": ["${workspaceFolder}"]}}})
    },
}


@pytest.mark.parametrize("files", SILENT_IN_COPILOT.values(), ids=SILENT_IN_COPILOT)
def test_copilot_says_nothing(repo, files):
    assert said_by_copilot(repo(files)) == []


CURSOR_FORMS = {
    "no type": ((cursor_mcp(url="https://example.com/mcp"), None)),
    "no transport": ((cursor_mcp(args=[]), "error mcp-invalid-transport")),
    "PLUGIN_ROOT": ((plugin_server(command="${PLUGIN_ROOT}/run"), "warning mcp-variable-not-expanded")),
    "CURSOR_PLUGIN_ROOT": ((plugin_server(command="${CURSOR_PLUGIN_ROOT}/run"), None)),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("server", "is_reported"),
    [
        ({"command": "/home/sam/.local/bin/notes"}, True),
        ({"command": "node", "args": ["C:\\Users\\sam\\notes\\index.js"]}, True),
        ({"command": "uv", "args": ["--directory=D:/work/notes"]}, True),
        ({"command": "notes", "env": {"NOTES_DIR": "/Users/sam/notes"}}, True),
        ({"command": "docker", "args": ["run", "-v", "/Users/sam/notes:/data", "notes"]}, True),
        ({"command": "docker", "args": ["run", "notes", "/home/sam/data"]}, False),
        ({"command": "ssh", "args": ["box", "/home/sam/bin/notes"]}, False),
        ({"command": "/home/node/bin/notes", "args": ["/usr/share/notes", "/home/${USER}/notes"]}, False),
        ({"command": "C:\\Program Files\\nodejs\\node.exe"}, False),
    ],
)
def test_a_path_on_one_machine(repo, server, is_reported):
    assert graded(repo(mcp_json(**server))) == ([("mcp-path-on-one-machine", "warning")] if is_reported else [])


def test_a_file_that_is_not_committed_may_hold_any_path(repo):
    assert graded(repo(mcp_json(command="/home/sam/bin/notes") | {".gitignore": ".mcp.json\n"})) == []
