"""Tells a file that was meant to load from one that is there to be looked up, or that only repeats another."""

import posixpath

from engram_lint.loading.vocabulary import AGENT_NAMES, is_instruction_file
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
# status: deprecated, or deprecated: true, in frontmatter; or a line that opens with the word in capitals.
_MARKED_OBSOLETE = lazy.pattern(
    r"(?m)^(?i:\W{0,4}status\W{1,8}(?:deprecated|archived|obsolete|superseded)\b|deprecated: *true\b)"
    r"|^[^\w\n]{0,12}(?:DEPRECATED|ARCHIVED|OBSOLETE|SUPERSEDED)\b(?! \w)"
)
_ORDERS = lazy.pattern(
    r"(?im)(?:^|[.:] )[-*\d.) ]*(?:use|run|do|don't|avoid|prefer|keep|follow|write|add|read|make|be|see|check|test)\b"
    r"|\b(?:must|never|always|should|you|coding (?:agent|assistant)s?|(?:guidelines|instructions|conventions))\b"
    r"|```(?:ba)?sh\b"
)
# Comments, brackets, and keys that open a list or a mapping: all that a generator writes when it has nothing to write.
_NO_DATA = lazy.pattern(r"""(?:[\s\[\]{},]|(?:#|//).*+|"?[\w-]++"? *+[:=] *+[\[{])*+""")
_FOR_ONE_TASK = lazy.pattern(r"(?i)\b(?:prompt|template|playbook|runbook)\b")
_TERM = lazy.pattern(r"\w{4,}")
# Fewer words may all be in a long file by chance.
_FEWEST_TERMS = 25


def is_set_aside(repository: Repository, path: str) -> bool:
    """Whether a file says that it is obsolete, or is archived, a template or an index among skills or rules."""
    if _is_marked_obsolete(repository, path):
        return True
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


def _is_marked_obsolete(repository: Repository, path: str) -> bool:
    """An instruction file that says so sends its reader elsewhere, and that must work."""
    if not path.endswith(".md") or is_instruction_file(posixpath.basename(path)):
        return False
    head = "\n".join(repository.read(path).text[:2000].splitlines()[:12])
    return _MARKED_OBSOLETE.search(head) is not None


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


def restates(source: Source, original: Source) -> bool:
    """Whether the original has four in five of its words, in whatever order."""
    terms = _terms_of(source)
    return len(terms) >= _FEWEST_TERMS and len(terms - _terms_of(original)) * 5 < len(terms)


def _terms_of(source: Source) -> frozenset[str]:
    return source.derive("terms", lambda: frozenset(_TERM.findall(" ".join(prompt_lines(source)).lower())))


def gives_orders(source: Source) -> bool:
    """Whether it tells its reader what to do, and does not only describe something."""
    return _ORDERS.search(source.text[:20_000]) is not None


def is_hollow(source: Source) -> bool:
    """Whether it holds nothing that a host could lose."""
    if source.failure or source.withheld or len(source.data) != source.size:
        return False
    is_data = source.path.endswith((".json", ".jsonc", ".toml"))
    return bool(_NO_DATA.fullmatch(source.text)) if is_data else not source.text.strip()


def is_for_one_task(source: Source) -> bool:
    """Whether its name or title calls it something that one asks for, and would not want in every session."""
    title = source.text.lstrip("\ufeff \r\n")[:200].partition("\n")[0]
    name = posixpath.basename(source.path).replace("_", " ")
    return _FOR_ONE_TASK.search(f"{name} {title if title.startswith('#') else ''}") is not None
