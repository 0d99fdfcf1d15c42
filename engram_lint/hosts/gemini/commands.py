"""Gemini CLI's commands: TOML files that each hold a prompt."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.hosts.gemini.toml_dialect import read_old_toml
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, RuleId, Scope, Skill, Standing
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node, Obstacle
from engram_lint.syntax.frontmatter import Frontmatter
from engram_lint.text.wording import quote

_LOSS = "does not load the command"
_ARGUMENTS = "{{args}}"
_MOST_INSERTIONS = 100


class Insertion(NamedTuple):
    """A `!{command}` or an `@{path}`."""

    written: str
    # None if its braces are never closed.
    content: str | None


def load_folder(loader: Loader, folder: str, scope: Scope, standing: Standing = Standing.OWN) -> None:
    paths = list(loader.repository.walk(folder))
    for path in paths:
        if path.endswith(".toml"):
            _load_file(loader, path, path[len(folder) + 1 :].removesuffix(".toml"), scope)
    if standing is Standing.OWN:
        _report_markdown(loader, paths)


def _report_markdown(loader: Loader, paths: list[str]) -> None:
    """Markdown beside TOML of the same name is its source, and what a command mentions is its material.

    A linked folder serves other tools too, and they take Markdown.
    """
    prompts = b"".join(loader.repository.read(path).data for path in paths if path.endswith(".toml"))
    for path in paths:
        name = posixpath.basename(path)
        if not name.endswith(".md") or re.match(r"(?i)readme|index|agents\.|gemini\.|_", name):
            continue
        if path.removesuffix(".md") + ".toml" not in paths and name.encode(errors="replace") not in prompts:
            advice = f"Write {name.removesuffix('.md')}.toml, with the text as its prompt"
            folder = posixpath.dirname(path)
            is_for_others = loader.repository.real(folder) != folder
            severity = Excuse.FOR_ANOTHER_HOST if is_for_others else None
            loader.stray(path, "a command must be a TOML file", advice, severity, "does not find this command")


def _load_file(loader: Loader, path: str, below: str, scope: Scope) -> None:
    document = read_old_toml(loader.open(path))
    root = document.root
    name = ":".join(re.sub(r"[^A-Za-z0-9_.-]", "_", part) for part in below.split("/"))
    fields = Frontmatter(document.source, "toml", document.data, document.problem, document.locate)
    command = Skill(fields, scope, name, description=root.text_at("description"), by_model=False, is_command=True)
    loader.setup.skills.append(command)
    problem = document.problem
    # It reads a byte that is not UTF-8 as a question mark, and goes on.
    if problem and problem.obstacle is Obstacle.ENCODING and problem.span.start > 0:
        return
    if not loader.parses(document, _LOSS):
        command.loaded = document.source.withheld
        return
    command.loaded = not loader.check(root, "gemini/command", _LOSS).void
    prompt = root.get("prompt")
    if command.loaded and prompt:
        found = insertions(prompt.text, "!{")
        command.inline_commands = tuple((prompt.part(written), text) for written, text in found if text)
        _check_insertions(loader, prompt, scope)
        _check_foreign_placeholders(loader, prompt)


def insertions(text: str, opener: str) -> Iterator[Insertion]:
    start = text.find(opener)
    for _ in range(_MOST_INSERTIONS):
        if start < 0:
            return
        end = _closing_brace(text, start + len(opener))
        if end is None:
            yield Insertion(text[start:].partition("\n")[0], None)
            return
        yield Insertion(text[start : end + 1], text[start + len(opener) : end].strip())
        start = text.find(opener, end)


def _closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for brace in re.compile("[{}]").finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return None


def _check_insertions(loader: Loader, prompt: Node, scope: Scope) -> None:
    for opener in ("!{", "@{"):
        for written, content in insertions(prompt.text, opener):
            if content is None:
                fault = f"the braces of {quote(written, 40)} are never closed"
                defect = Defect(prompt.part(written), fault, "fails each time the command is used", "Add a }", "error")
                loader.record(RuleId.INVALID_PLACEHOLDER, defect)
            elif opener == "@{":
                _check_file(loader, prompt, Insertion(written, content), scope)


def _check_file(loader: Loader, prompt: Node, insertion: Insertion, scope: Scope) -> None:
    written, name = insertion.written, insertion.content or ""
    place, effect = prompt.part(written), "sends the placeholder in place of the file"
    if _ARGUMENTS in name:
        fault = f"{quote(written)} is read before the arguments are filled in"
        loader.record(RuleId.INVALID_PLACEHOLDER, Defect(place, fault, effect, "Tell the model to read {{args}}"))
        return
    # HEAD@{1} and @{upstream} are git's. An extension's or the user's command runs in projects that we cannot see.
    if scope.level != "project" or not re.fullmatch(r"[\w./-]*(?:/|\.[A-Za-z]\w{0,4})", name) or name.endswith(".ago"):
        return
    repository = loader.repository
    is_elsewhere = any(path.endswith(f"/{name}") for path in repository.files_named(posixpath.basename(name)))
    if repository.lacks(posixpath.normpath(posixpath.join(scope.base, name))) and not is_elsewhere:
        advice = "Add the file, or correct the path, which counts from the project's root"
        loader.record(RuleId.MISSING_FILE, Defect(place, f"{quote(written)} names no file", effect, advice))


def _check_foreign_placeholders(loader: Loader, prompt: Node) -> None:
    text = prompt.text
    commands = re.finditer(r"(?<!\S)!`([^`\n]{1,300})`", text)
    # A command with a blank such as [path] is for the model to fill in and run.
    if shell := next((match for match in commands if not re.search(r" [\[<][\w-]+[\]>]", match[1])), None):
        fault, advice = f"{quote(shell[0])} is Claude Code's way to run a command", "Write !{...} around the command"
        loader.record(RuleId.INVALID_PLACEHOLDER, Defect(prompt.part(shell[0]), fault, "sends it as it is", advice))
    for match in re.finditer(r"\$ARGUMENTS\b|\$\{ARGUMENTS\}|\{\{ {0,3}(?i:args) {0,3}\}\}", text):
        if match[0] == _ARGUMENTS:
            continue
        # The model gets the arguments all the same, at the end or through another placeholder. A command does not.
        is_in_command = any(match[0] in insertion.written for insertion in insertions(text, "!{"))
        severity = None if is_in_command else Excuse.THERE_ANYWAY
        fix = edits.replace_part(prompt, match[0], _ARGUMENTS, safe=False)
        fault = f"{quote(match[0])} is not a placeholder"
        defect = Defect(prompt.part(match[0]), fault, "does not fill it in", "Write {{args}}", severity, fix)
        loader.record(RuleId.INVALID_PLACEHOLDER, defect)
        return
