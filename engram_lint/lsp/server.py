"""Diagnostics on unsaved text, quick fixes, hover and go to definition."""

import asyncio
from collections import defaultdict
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.engine.project import Options
from engram_lint.errors import CannotLintError
from engram_lint.lsp.positions import path_of, range_of, touches
from engram_lint.lsp.workspace import Found, Workspace
from engram_lint.reports import rule_docs
from engram_lint.rules import RULES
from engram_lint.syntax.document import Place
from engram_lint.text.wording import printable
from engram_lint.version import __version__

# Long enough to take a burst of keystrokes or file events as one change.
_SETTLE_SECONDS = 0.01
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("engram-lint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.state = Workspace()
        self.with_notes = False
        # The editor's own spelling of each file that it has opened, which may go through a link.
        self.uris: dict[str, str] = {}
        self.published: dict[str, list[types.Diagnostic]] = {}
        self.awaited: set[str] = set()
        self.complaint = ""
        self.timer: asyncio.TimerHandle | None = None
        self.was_shut_down = False
        self.exit_code = 0

    @property
    def encoding(self) -> str:
        encoding = self.workspace.position_encoding or "utf-16"
        return str(getattr(encoding, "value", encoding))

    def uri_of(self, path: str) -> str:
        return self.uris.get(path) or Path(path).as_uri()

    def location(self, place: Place) -> types.Location:
        return types.Location(self.uri_of(place.source.path), range_of(place.source, place.span, self.encoding))

    def changed(self, uri: str) -> None:
        if path := path_of(uri):
            self.state.touch(path)
            if self.timer:
                self.timer.cancel()
            self.timer = asyncio.get_running_loop().call_later(_SETTLE_SECONDS, self.publish)

    def publish(self) -> None:
        """Update the findings. A file that was edited always gets an answer; others, only if theirs changed."""
        if not self.state.stale:
            return
        try:
            self.state.refresh()
            complaint = "; ".join(self.state.crashes())
        except CannotLintError as error:
            complaint = str(error)
        if complaint and complaint != self.complaint:
            self.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, printable(f"engram-lint: {complaint}"))
            )
        self.complaint = complaint
        self.send_findings()

    def send_findings(self) -> None:
        current = defaultdict(list)
        for _, diagnostic in self.shown():
            current[self.uri_of(diagnostic.source.path)].append(self.converted(diagnostic))
        for uri in sorted({*current, *self.published, *self.awaited}):
            if uri in self.awaited or current.get(uri) != self.published.get(uri):
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, current.get(uri, [])))
        self.published, self.awaited = dict(current), set()

    def shown(self) -> list[Found]:
        return [found for found in self.state.findings() if self.with_notes or found.diagnostic.severity != "note"]

    def at(self, uri: str, selection: types.Range) -> list[Found]:
        self.publish()
        path = path_of(uri)
        in_file = [found for found in self.shown() if found.diagnostic.source.path == path]
        return [found for found in in_file if touches(found.diagnostic.defect.place, selection, self.encoding)]

    def converted(self, diagnostic: Diagnostic) -> types.Diagnostic:
        return types.Diagnostic(
            self.location(diagnostic.defect.place).range,
            diagnostic.message,
            _SEVERITIES[diagnostic.severity],
            diagnostic.rule,
            source="engram-lint",
            related_information=[
                types.DiagnosticRelatedInformation(self.location(place), diagnostic.fit_to_show(label))
                for place, label in diagnostic.defect.related
            ],
        )


def initialize(server: Server, params: types.InitializeParams) -> None:
    given = params.initialization_options if isinstance(params.initialization_options, dict) else {}
    server.with_notes = given.get("notes") is True
    server.state.options = Options(user=given.get("user") is True)


def initialized(server: Server, _: types.InitializedParams) -> None:
    capabilities = server.client_capabilities.workspace
    if (
        capabilities
        and capabilities.did_change_watched_files
        and capabilities.did_change_watched_files.dynamic_registration
    ):
        # A hook's script or a linked file may have any name.
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watch]))
    folders = [folder.uri for folder in server.workspace.folders.values()]
    for uri in folders or filter(None, [server.workspace.root_uri]):
        server.changed(uri)


def edited(
    server: Server,
    params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams | types.DidSaveTextDocumentParams,
) -> None:
    uri = params.text_document.uri
    if path := path_of(uri):
        server.state.buffers[path], server.uris[path] = server.workspace.get_text_document(uri).source, uri
        server.awaited.add(uri)
        server.changed(uri)


def closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.state.buffers.pop(path_of(params.text_document.uri) or "", None)
    server.changed(params.text_document.uri)


def changed_on_disk(server: Server, params: types.DidChangeWatchedFilesParams) -> None:
    for change in params.changes:
        if "/.git/" not in change.uri:
            server.changed(change.uri)


def folders_changed(server: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    for folder in params.event.removed:
        if path := path_of(folder.uri):
            server.state.forget(path)
    # One that stays may lie in the same repository as one that went.
    for uri in (*server.workspace.folders, *map(server.uri_of, server.state.buffers)):
        server.changed(uri)
    server.publish()
    server.send_findings()


def shut_down(server: Server, _: None) -> None:
    server.was_shut_down = True


def exited(server: Server, _: None) -> None:
    server.exit_code = 0 if server.was_shut_down else 1


def quick_fixes(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    if params.context.only and not {types.CodeActionKind.QuickFix, types.CodeActionKind.Empty} & {*params.context.only}:
        return []
    actions = []
    lines = types.Range(types.Position(params.range.start.line, 0), types.Position(params.range.end.line, 2**31 - 1))
    for found in server.at(params.text_document.uri, lines):
        diagnostic, fix = found.diagnostic, found.diagnostic.defect.fix
        if fix is None:
            continue
        changes = server.state.edits_for(found)
        edits = [types.TextEdit(range_of(diagnostic.source, span, server.encoding), text) for span, text in changes]
        # A byte order mark is not in the editor's text, so no edit can remove it.
        if not any(edit.new_text or edit.range.start != edit.range.end for edit in edits):
            continue
        title = fix.title if fix.safe else f"{fix.title} (check the result)"
        action = types.CodeAction(
            diagnostic.fit_to_show(title),
            types.CodeActionKind.QuickFix,
            [server.converted(diagnostic)],
            is_preferred=fix.safe,
            edit=types.WorkspaceEdit({params.text_document.uri: edits}),
        )
        actions.append(action)
    return actions


def hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    found = server.at(params.text_document.uri, types.Range(params.position, params.position))
    rules = dict.fromkeys(diagnostic.rule for _, diagnostic in found)
    text = "\n---\n\n".join(f"### {rule}\n\n{rule_docs.as_markdown(RULES[rule])}" for rule in rules)
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None


def definition(server: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    """From a skill's `agent:` line to the subagent."""
    server.publish()
    path, line = path_of(params.text_document.uri), params.position.line
    places = []
    for setup in server.state.setups():
        for skill in setup.skills:
            if skill.source.path != path or not skill.delegation:
                continue
            if server.location(skill.delegation.key_place).range.start.line != line:
                continue
            subagent = setup.subagent_of(skill)
            if subagent and subagent.place:
                places.append(subagent.place)
    return [server.location(place) for place in dict.fromkeys(places)] or None


def create_server() -> Server:
    server = Server()
    server.feature(types.INITIALIZE)(initialize)
    server.feature(types.INITIALIZED)(initialized)
    for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_SAVE):
        server.feature(method)(lambda params: edited(server, params))
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(closed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(changed_on_disk)
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(folders_changed)
    server.feature(types.SHUTDOWN)(shut_down)
    server.feature(types.EXIT)(exited)
    quick_fix_only = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, quick_fix_only)(quick_fixes)
    server.feature(types.TEXT_DOCUMENT_HOVER)(hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(definition)
    return server
