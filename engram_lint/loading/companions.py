"""Tells a file that was meant to load from one that is there to be looked up, or that only repeats another."""

from engram_lint.loading.vocabulary import AGENT_NAMES
from engram_lint.repository import Repository, Source
from engram_lint.text import lazy

_IN_A_COLLECTION = lazy.pattern(r"(?:^|/)(?:skills|agents|commands|rules|instructions|prompts)/(.+)$")
_RETIRED = lazy.pattern(r"(?i)[._]*(?:archived?|deprecated|disabled|retired|old)|[._]+backups?|backups")
# Not email-template, nor readme.mdc or templates.md, which are about the project's own README and templates.
_BLANK_FORM = lazy.pattern(
    r"README|INDEX|TEMPLATE|(?i:_+templates?|_*(?:skill|agent|subagent|command|rule)[-_]template|template[-_]skill)"
)
# Without frontmatter, far more names say that a file is about its neighbours.
_ABOUT_THE_FOLDER = lazy.pattern(r"(?i)_.*|readme.*|index|.*template|.*examples?|contents|toc|changelog")
_LINK_TO_A_NEIGHBOUR = lazy.pattern(r"\]\((?:\./)?\w[\w.-]*(?:/SKILL)?\.md\)")
# Tools that write one file for each host change no more than its frontmatter, a stamp, and the host's name.
_VARIES_BY_HOST = lazy.pattern(rf"(?is)\A\W*---.*?\n---|<!--.*?-->|(?:{AGENT_NAMES})(?: cli| code)?|agents")


def is_set_aside(repository: Repository, path: str) -> bool:
    """Whether a file among skills, subagents or rules is not there to be used: archived, a template or an index."""
    found = _IN_A_COLLECTION.search(repository.relative(path))
    if found is None:
        return False
    *groups, file_name = found[1].split("/")
    is_skill = file_name == "SKILL.md" and bool(groups)
    name = groups.pop() if is_skill else file_name.partition(".")[0]
    # A skill may be called anything, but a dot in front turns it off.
    if is_archive([*groups, name] if name.startswith(".") else groups) or _BLANK_FORM.fullmatch(name):
        return True
    if is_skill:
        return name == "template"
    # A command needs no frontmatter, so its lack says nothing there.
    return file_name.endswith(".md") and "commands/" not in found[0] and _is_index(name, repository.read(path))


def is_archive(folders: list[str]) -> bool:
    return any(map(_RETIRED.fullmatch, folders))


def _is_index(name: str, source: Source) -> bool:
    if source.text.lstrip("\ufeff \r\n").startswith("---"):
        return False
    lines = [line for line in source.text.splitlines() if line.strip() and not line.startswith("#")]
    links = sum(bool(_LINK_TO_A_NEIGHBOUR.search(line)) for line in lines)
    return bool(_ABOUT_THE_FOLDER.fullmatch(name)) or links * 2 > len(lines) or (name == "SKILL" and links > 0)


def prompt_lines(source: Source) -> frozenset[str]:
    """What a file tells the model, in a form that all copies of it share."""

    def compute() -> frozenset[str]:
        return frozenset(" ".join(line.split()) for line in _VARIES_BY_HOST.sub("", source.text).splitlines()) - {""}

    return source.derive("prompt lines", compute)


def is_copy(source: Source, original: Source) -> bool:
    """Whether the original has nine in ten of its lines."""
    lines = prompt_lines(source)
    return source.data == original.data or len(lines - prompt_lines(original)) * 10 < len(lines)
