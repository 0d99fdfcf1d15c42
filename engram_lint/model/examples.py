"""Reads small repositories that show a fault and its mend: the rules' examples, and the tests' cases.

CONTRIBUTING.md describes their TOML.
"""

import base64
import json
from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple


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


class Script(NamedTuple):
    text: str = "#!/bin/sh\nexit 0\n"
    executable: bool = True


class Pipe(NamedTuple):
    text: str = ""


class Removed(NamedTuple):
    """A file of the last commit, which the change in hand removes."""

    text: str


Content = str | Repeated | Link | Script | Pipe | Removed
Tree = dict[str, Content]


class Example(NamedTuple):
    host: str
    evidence: Evidence
    broken: Tree
    mended: Tree
    # Names the form of the fault, where a rule has several examples for one host.
    form: str
    # What this host does, where the rule's own text does not say.
    remark: str


def text_of(content: Content) -> str:
    match content:
        case Repeated(line, times, before, after):
            return before + line * times + after
        case Script(text) | Link(text) | Pipe(text) | Removed(text):
            return text
    return content


def json_text(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _content(value: Any) -> Content:
    match value:
        case str():
            return value
        case {"json": text}:
            return json_text(json.loads(text))
        case {"base64": text}:
            # Bytes that are not UTF-8 come back when the text is encoded in the same way.
            return base64.b64decode(text).decode(errors="surrogateescape")
        case {"symlink": target}:
            return Link(target)
        case {"pipe": True}:
            return Pipe()
        case {"removed": text}:
            return Removed(text)
        case {"repeat": line, "times": times}:
            return Repeated(line, times)
        case [part]:
            return _content(part)
        case [str(before), {"repeat": line, "times": times}, *rest]:
            return Repeated(line, times, before, text_of(_content(rest)))
        case [{"repeat": _}, *_]:
            return _content(["", *value])
        case list():
            return "".join(text_of(_content(part)) for part in value)
    raise ValueError(f"not a file's content: {value!r}")


def _tree(files: Mapping[str, Any], executable: list[str]) -> Tree:
    tree = {path: _content(value) for path, value in files.items() if value is not False}
    for path, content in tree.items():
        if isinstance(content, str) and (path in executable or content.startswith("#!")):
            tree[path] = Script(content, path in executable)
    return tree


def broken_and_mended(table: Mapping[str, Any]) -> tuple[Tree, Tree]:
    files, executable = table["files"], table.get("executable", [])
    fixed, first = dict(table.get("fixed", {})), next(iter(files))
    if "replace" in table:
        fixed[first] = text_of(_content(files[first])).replace(*table["replace"])
    if "move" in table:
        fixed |= {first: False, table["move"]: files[first]}
    return _tree(files, executable), _tree(files | fixed, table.get("fixed_executable", executable))
