"""The language server, through a real client."""

import asyncio
import json
import subprocess

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from tests.builders import markdown, skill, subagent
from tests.trees import COMMAND, checkout

SKILL = ".devin/skills/audit/SKILL.md"


@pytest.fixture
def root(tmp_path):
    return checkout(tmp_path.resolve() / "mon dépôt", skill(".devin", "agent: reviewer") | subagent(".devin"))


@pytest_lsp.fixture(config=ClientServerConfig(server_command=[*COMMAND, "lsp"]))
async def client(lsp_client: LanguageClient, root):
    lsp_client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
    capabilities = client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities, root_uri=root.as_uri()))
    yield
    await lsp_client.shutdown_session()


async def diagnostics(client, uri):
    client.diagnostics.pop(uri, None)
    while uri not in client.diagnostics:
        await asyncio.wait_for(client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 30)
    return list(client.diagnostics[uri])


async def opened(client, root, text):
    uri = (root / SKILL).as_uri()
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "markdown", 1, text)))
    return types.TextDocumentIdentifier(uri), await diagnostics(client, uri)


async def test_unsaved_text_is_checked_with_ranges_in_utf_16(client, root):
    document, (found,) = await opened(client, root, markdown('{name: "🎉", agent: lawyer}'))
    assert (found.code, found.range) == (
        "unknown-agent-profile",
        types.Range(types.Position(1, 20), types.Position(1, 26)),
    )
    change = types.TextDocumentContentChangeWholeDocument(markdown("agent: reviewer"))
    client.text_document_did_change(
        types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(2, document.uri), [change])
    )
    assert await diagnostics(client, document.uri) == []


async def test_closing_without_saving_drops_the_findings(client, root):
    document, _ = await opened(client, root, markdown("agent: lawyer"))
    client.text_document_did_close(types.DidCloseTextDocumentParams(document))
    assert await diagnostics(client, document.uri) == []


async def test_deleting_a_profile_marks_the_skill_that_names_it(client, root):
    document, before = await opened(client, root, (root / SKILL).read_text())
    (deleted := root / ".devin/agents/reviewer.md").unlink()
    event = types.FileEvent(deleted.as_uri(), types.FileChangeType.Deleted)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert (before, [found.code for found in await diagnostics(client, document.uri)]) == (
        [],
        ["unknown-agent-profile"],
    )


async def test_quick_fix_and_hover(client, root):
    document, (found,) = await opened(client, root, markdown("agent: reveiwer"))
    (action,) = await client.text_document_code_action_async(
        types.CodeActionParams(document, found.range, types.CodeActionContext([found]))
    )
    assert list(action.edit.changes[document.uri]) == [types.TextEdit(found.range, "reviewer")]
    hover = await client.text_document_hover_async(types.HoverParams(document, found.range.start))
    assert "### unknown-agent-profile\n\n**Warning.**" in hover.contents.value
    assert await client.text_document_hover_async(types.HoverParams(document, types.Position(3, 0))) is None


async def test_go_to_definition_from_agent(client, root):
    document, _ = await opened(client, root, markdown("agent: reviewer"))
    (location,) = await client.text_document_definition_async(types.DefinitionParams(document, types.Position(1, 9)))
    assert (location.uri, location.range.start.line) == ((root / ".devin/agents/reviewer.md").as_uri(), 1)


async def test_a_folder_is_checked_while_it_is_in_the_workspace(client, tmp_path):
    other = checkout(tmp_path.resolve() / "other", skill(".devin", "agent: lawyer"))
    folders = [types.WorkspaceFolder(other.as_uri(), "other")]
    for added, removed, expected in ((folders, [], 1), ([], folders, 0)):
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
        assert len(await diagnostics(client, (other / SKILL).as_uri())) == expected


async def test_only_the_kinds_of_action_that_are_asked_for_are_offered(client, root):
    document, (found,) = await opened(client, root, markdown("agent: reveiwer"))
    for kind, expected in (("quickfix", 1), ("source.fixAll", 0)):
        params = types.CodeActionParams(document, found.range, types.CodeActionContext([found], [kind]))
        assert len(await client.text_document_code_action_async(params)) == expected


async def test_a_lone_carriage_return_ends_a_line(client, root):
    _, found = await opened(client, root, "---\ndescription: a\rname: audit\r\nagent: lawyer\n---\n")
    assert [each.range.start for each in found] == [types.Position(3, 7)]


@pytest.mark.parametrize(("methods", "code"), [(["shutdown", "exit"], 0), (["exit"], 1)])
def test_the_exit_code_says_whether_it_was_shut_down(methods, code):
    messages = [{"id": 0, "method": "initialize", "params": {"capabilities": {}}}]
    messages += [{"method": method} | ({"id": 1} if method == "shutdown" else {}) for method in methods]
    bodies = [json.dumps({"jsonrpc": "2.0"} | message) for message in messages]
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    assert (
        subprocess.run([*COMMAND, "lsp"], input=sent, capture_output=True, timeout=120, check=False).returncode == code
    )
