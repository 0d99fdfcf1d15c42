"""The files that a prompt points to, by a Markdown link or by a path in a code span."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from engram_lint.loading.vocabulary import is_instruction_file
from engram_lint.model import Scope, Setup
from engram_lint.repository import Repository, Source, Span, is_within
from engram_lint.syntax import markdown
from engram_lint.syntax.document import Place
from engram_lint.text import lazy

if TYPE_CHECKING:
    from engram_lint.analysis.removed_targets import Mention

_RUNNERS = (b"npm ", b"yarn ", b"bun ", b"`make ", b"\nmake ", b"  make ", b"& make ", b"$ make ")
_RELATIVE_FILE = lazy.pattern(r"[^:/~@\0][^:\0]*\.[A-Za-z]\w{0,4}")
_PLACEHOLDER = lazy.pattern(
    r"(?i)[<>{}$*\[\]|…]|\.\.\.|path/to|\bx{2,}|\bn{3,}|yyyy|your[-_]"
    r"|\b(?:foo|file|filename|name|example|topic|slug)\.\w+$"
)
_BUNDLE_FOLDERS = (b"scripts/", b"references/", b"assets/")
_IN_BUNDLE = r"(?:scripts|references|assets)/[\w./-]{1,200}\.[A-Za-z]\w{0,4}"
_BUNDLED_PATH = lazy.pattern(rf"`((?:\./)?{_IN_BUNDLE})`")
# The line gives an example, has the file made, allows for its absence, places it elsewhere, or has blanks.
_NOT_A_POINTER = lazy.pattern(
    r"(?i)\b(?:e\.g|examples?\b[^`]{0,9}`|such as|like `|creat|generat|writ(?:e|es|ten) |sav(?:e|es|ed) |add(?:s|ed)? "
    r"|move |output|produc|if (?:it|there|present|available)|exists?\b|optional|removed|deleted"
    r"|no longer|would|could|(?:project|repo|repository)(?:'s| root)|skill's|[`*] skill\b|\bskill [`*])|<\w+>/"
)
# The words before a link show how to write one, or have the file made.
_SHOWS_A_LINK = lazy.pattern(r"(?i)(?:\blike|\bsuch as|\be\.g\.|\bexample|\b(?:good|bad|wrong|right)\W*:)[\s*:,]*\Z")
_MAKES_THE_FILE = lazy.pattern(
    r"(?i)\b(?:(?:create|generate)(?: an?| the)?|(?:save|write) (?:\w+ ){1,3}(?:to|as))[\s*]*\Z"
)
_MAY_BE_ABSENT = lazy.pattern(r"(?i)\)[\s*,(]*(?:exists|is present|if (?:it exists|present|available|any))\b")
_WEB_ADDRESS = lazy.pattern(r"(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev|ai)(?:/|$)")
# Most projects have a scripts/ folder too. A skill lists its own scripts, or says to use them.
_LEADS_TO_A_SCRIPT = lazy.pattern(
    r"(?i)(?:\n\s*(?:[-*|]|\d+\.)?|\b(?:run|execute|use|call|see|read|bundled|script|helper):?)[\s*]*`\Z"
)
# Many folders have a file with such a name, so another one is no sign of a move.
_COMMON_NAMES = lazy.pattern(r"(?i)(?:readme|index|skill|main|mod|__init__|package|config)\.\w+")


class Reference(NamedTuple):
    place: Place
    # As a path: without its anchor, and with %20 decoded.
    path: str
    is_code: bool = False
    # It follows a variable that holds the skill's folder, so it can mean nothing else.
    is_anchored: bool = False

    @property
    def is_image(self) -> bool:
        return self.path.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"))

    def is_meant(self, body_start: int = 0) -> bool:
        """Whether the agent is sent to the file. This may parse the Markdown, so ask only about a missing one."""
        source, offset = self.place.source, self.place.span.start
        if _PLACEHOLDER.search(self.path):
            return False
        if not self.is_anchored and markdown.in_template(source, offset, body_start):
            return False
        if self.is_anchored:
            return not _NOT_A_POINTER.search(Place(source, source.line_at(offset)).text[:1000].replace(self.path, ""))
        if not self.is_code:
            return not self._is_no_pointer() and markdown.is_prose(source, offset, body_start)
        if "scripts/" in self.path and not _LEADS_TO_A_SCRIPT.search(source.text[max(offset - 40, 0) : offset]):
            return False
        if _NOT_A_POINTER.search(_words_around(source, offset, body_start).replace(self.path, "")):
            return False
        in_block = markdown.in_code_block(source, offset, body_start)
        return not in_block and not markdown.in_comment(source, offset, body_start)

    def _is_no_pointer(self) -> bool:
        """Whether the words next to a link make it a sample, an output or optional."""
        source, span = self.place.source, self.place.span
        before = source.text[max(source.line_at(span.start).start, span.start - 300) : span.start].rpartition("[")[0]
        # "Follow a model like [this](src/api/users.ts)" does mean that file.
        is_bare_name = "/" not in self.path.lstrip("./")
        if is_bare_name and _SHOWS_A_LINK.search(before):
            return True
        return bool(_MAKES_THE_FILE.search(before) or _MAY_BE_ABSENT.match(source.text, span.end))


def _words_around(source: Source, offset: int, body_start: int) -> str:
    """The line, and the line that opens its paragraph or list."""
    line = source.line_at(offset)
    paragraph = re.split(r"\n\s*\n", source.text[max(line.start - 1000, body_start) : line.start])[-1]
    opening = paragraph.partition("\n")[0]
    own_line = source.text[max(line.start, offset - 300) : min(line.end, offset + 300)]
    return own_line if re.match(r"\s*(?:[-*|]\s|\d+\.)", opening) else f"{opening}\n{own_line}"


def links(source: Source, body_start: int = 0) -> Iterator[Reference]:
    """What look like links to files by a relative path."""
    for span, destination in markdown.link_suspects(source, body_start):
        path = unquote(re.split(r"[#?]", destination)[0])
        if _RELATIVE_FILE.fullmatch(path) and not _WEB_ADDRESS.match(path):
            yield Reference(Place(source, span), path)


def bundled_paths(source: Source, body_start: int) -> Iterator[Reference]:
    """Code spans that hold nothing but a path in one of the folders that skills bundle."""
    if not any(folder in source.data for folder in _BUNDLE_FOLDERS):
        return
    for match in markdown.suspects(_BUNDLED_PATH, source, body_start):
        is_label_of_link = source.text.startswith("](", match.end())
        if not is_label_of_link:
            yield Reference(Place(source, Span(*match.span(1))), match[1], is_code=True)


def anchored_paths(source: Source, body_start: int, variable: str) -> Iterator[Reference]:
    """Paths in the folders that skills bundle, written after a variable such as ${CLAUDE_SKILL_DIR}."""
    if not variable or variable.encode() not in source.data:
        return
    for match in markdown.suspects(re.compile(rf'{re.escape(variable)}"?/({_IN_BUNDLE})(?![\w/])'), source, body_start):
        yield Reference(Place(source, Span(*match.span(1))), match[1], is_code=True, is_anchored=True)


def belongs_to_another(repository: Repository, reference: Reference) -> bool:
    """Whether the path is that of a file in a folder above the prompt, or in one that the prompt names."""
    source, tail = reference.place.source, "/" + reference.path.removeprefix("./")
    for found in repository.files_named(tail[1:]):
        owner = found.removesuffix(tail)
        if owner != found and (is_within(source.path, owner) or posixpath.basename(owner) in source.text):
            return True
    return False


def moved_file(repository: Repository, missing: str, folder: str) -> str | None:
    """The one file in the folder, at any depth, that has the missing file's name."""
    name = posixpath.basename(missing)
    if _COMMON_NAMES.fullmatch(name) or is_instruction_file(name):
        name = f"{posixpath.basename(posixpath.dirname(missing))}/{name}"
    namesakes = [path for path in repository.files_named(name) if is_within(path, folder) and path != missing]
    return namesakes[0] if len(namesakes) == 1 else None


def removed_targets(setup: Setup) -> list["Mention"]:
    """Where the prompts name something that this change removes. On most changes that costs one question to git."""
    prompts: dict[Source, Scope | None] = {file.source: file.scope for file in setup.instructions}
    prompts |= {skill.source: skill.scope for skill in setup.skills if skill.loaded}
    prompts |= {each.fields.source: each.scope for each in setup.subagents if each.loaded and each.fields}
    repository = setup.repository
    paths = repository.removed_paths(prompts)
    commands = repository.removed_commands(filter(may_name_a_command, prompts))
    if not paths and not commands:
        return []
    from engram_lint.analysis.removed_targets import mentions

    own = {source: scope for source, scope in prompts.items() if is_within(source.real, repository.root)}
    return list(mentions(setup, own, {*paths, *(name for _, name, _ in commands)}))


def may_name_a_command(source: Source) -> bool:
    return source.derive("may name a command", lambda: any(runner in source.data for runner in _RUNNERS))
