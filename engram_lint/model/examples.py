"""Small repositories that show a fault and its mend. Tests lint each one, and replay it on the real host."""

import json
from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple

from engram_lint.model.rule_ids import RuleId


class Evidence(Enum):
    REPLAYED = "replayed on the binary"
    DOCUMENTED = "documented"
    REPORTED = "reported by others"


class Repeated(NamedTuple):
    line: str
    times: int
    before: str = ""
    after: str = ""


class Link(NamedTuple):
    target: str


class Json(NamedTuple):
    value: Any


class Script(NamedTuple):
    text: str = "#!/bin/sh\nexit 0\n"
    executable: bool = True


class Pipe(NamedTuple):
    text: str = ""


Content = str | Repeated | Link | Json | Script | Pipe
Tree = Mapping[str, Content]


def text_of(content: Content) -> str:
    match content:
        case Repeated(line, times, before, after):
            return before + line * times + after
        case Json(value):
            return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
        case Script(text) | Link(text) | Pipe(text):
            return text
    return content


class Example(NamedTuple):
    host: str
    evidence: Evidence
    broken: Tree
    # Files to lay over the broken tree, where None deletes one; or text to replace in its first file.
    advice: Mapping[str, Content | None] | tuple[str, str]
    # Names the form of the fault, where a rule has several examples for one host.
    form: str = ""
    # What this host does, where the rule's own text does not say.
    remark: str = ""

    def named(self, form: str) -> "Example":
        return self._replace(form=form)

    def saying(self, remark: str) -> "Example":
        return self._replace(remark=remark)

    @property
    def changes(self) -> Mapping[str, Content | None]:
        if not isinstance(self.advice, tuple):
            return self.advice
        path, content = next(iter(self.broken.items()))
        return {path: text_of(content).replace(*self.advice)}

    @property
    def mended(self) -> Tree:
        return {path: content for path, content in {**self.broken, **self.changes}.items() if content is not None}


Examples = Mapping[RuleId, list[Example]]


def combined(*parts: Examples) -> Examples:
    examples: dict[RuleId, list[Example]] = {}
    for part in parts:
        for rule, found in part.items():
            examples.setdefault(rule, []).extend(found)
    return examples


class On(NamedTuple):
    """Builds the examples of one host."""

    host: str
    evidence: Evidence

    def change(self, files: Tree, changes: Mapping[str, Content | None]) -> Example:
        return Example(self.host, self.evidence, files, changes)

    def edit(self, files: Tree, old: str, new: str) -> Example:
        """The mend replaces some text in the first file."""
        return Example(self.host, self.evidence, files, (old, new))

    def move(self, files: Tree, destination: str) -> Example:
        """The mend moves the first file."""
        path, content = next(iter(files.items()))
        return self.change(files, {path: None, destination: content})


DESCRIPTION = "description: Audit the licences."
FILLER = "- Run the unit tests of each package you touch, then commit it.\n"


def markdown(fields: str, body: str = "List each licence.") -> str:
    return f"---\n{fields}\n---\n{body}\n"


def skill(folder: str, fields: str = "", body: str = "List each licence.", name: str = "audit") -> dict[str, Content]:
    """`fields` gets a description unless it has one."""
    described = fields if "description:" in fields else f"{DESCRIPTION}\n{fields}".strip()
    return {f"{folder}/skills/{name}/SKILL.md": markdown(described, body)}


def subagent(folder: str, fields: str = "", file: str = "reviewer") -> dict[str, Content]:
    head = "name: reviewer\ndescription: Reviews a change."
    return {f"{folder}/agents/{file}.md": markdown(f"{head}\n{fields}".strip(), "Report each defect.")}


def mcp_json(name: str = "notes", **server: Any) -> dict[str, Content]:
    return {".mcp.json": Json({"mcpServers": {name: server}})}


def events(event: str = "PreToolUse", matcher: str | None = None, **handler: Any) -> dict[str, Any]:
    group = {"hooks": [{"type": "command", "command": "true"} | handler]}
    return {event: [group if matcher is None else {"matcher": matcher} | group]}
