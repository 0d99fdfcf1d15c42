"""@path in an instruction file, which brings another file in."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.hosts.claude import facts
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, RuleId
from engram_lint.repository import Kind, Source, Span, is_within
from engram_lint.syntax import markdown
from engram_lint.syntax.document import Edit, Fix, Place
from engram_lint.text import lazy
from engram_lint.text.wording import did_you_mean, quote

_IMPORT = lazy.pattern(r"@(?<![^\s*_\[>`(\"']@)(?=[\w.])((?:\\ |[^\s\\\]<`|]){1,300})")
_FROM_SLASH = lazy.pattern(r"@(?<!\S@)(/[\w./-]{1,300}\.mdc?)\b")
_DOCUMENT = lazy.pattern(r"\.(?:mdx?|mdc|markdown|txt|rst|json|ya?ml|toml)$")
_CODE = lazy.pattern(
    r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|c|h|cpp|sh|sql|prisma|proto|graphql|css|html|vue|swift)$"
)
_IMAGE = lazy.pattern(r"\.(?:png|jpe?g|gif|webp|pdf)$")
_BAD_OPENERS = ("(", '"', "'")
_DROPPED = "drops the import without a message"


class Import(NamedTuple):
    place: Place
    # The path as it is written, and where it leads.
    name: str
    target: str
    # The character before the @.
    opener: str
    is_alone_on_line: bool


def in_file(loader: Loader, source: Source) -> Iterator[Import]:
    """The imports that bring a file in. Those that are evidently meant to, and do not, get recorded."""
    if b"@" not in source.data or not source.path.endswith((".md", ".markdown")):
        return
    _report_paths_from_slash(loader, source)
    for mention in _mentions(loader, source):
        is_text_file = loader.repository.is_file(mention.target) and not _IMAGE.search(mention.name)
        if is_text_file and mention.opener not in _BAD_OPENERS:
            if not loader.survey.may_be_private(mention.target):
                yield mention
        elif defect := _failure_of(loader, mention):
            loader.record(RuleId.IMPORT_NOT_LOADED, defect)


def _report_paths_from_slash(loader: Loader, source: Source) -> None:
    """Only for a document that the project has there: in prose about code, @/ is a bundler's alias."""
    repository = loader.repository
    for match in markdown.suspects(_FROM_SLASH, source):
        target = posixpath.normpath(repository.root + match[1])
        if (
            is_within(target, repository.root)
            and repository.is_file(target)
            and markdown.is_prose(source, match.start())
        ):
            place = Place(source, Span(*match.span()))
            meant = "@" + posixpath.relpath(target, posixpath.dirname(source.real))
            fix = Fix(f"Write {meant}", (Edit(place.span, meant),), safe=False)
            fault = f"{quote(match[0])} starts at the root of the disk, not of the project"
            loader.record(RuleId.IMPORT_NOT_LOADED, Defect(place, fault, _DROPPED, did_you_mean(meant), fix=fix))


def report_too_deep(loader: Loader, mention: Import) -> None:
    fault = f"this import is {facts.IMPORT_HOPS + 1} hops from CLAUDE.md, more than {facts.IMPORT_HOPS}"
    loader.record(RuleId.IMPORT_NOT_LOADED, Defect(mention.place, fault, _DROPPED, "Import it from a file higher up"))


def _mentions(loader: Loader, source: Source) -> Iterator[Import]:
    for match in markdown.suspects(_IMPORT, source):
        written = match[1].partition("#")[0].rstrip(".,:;!?)*_\"'")
        name = written.replace("\\ ", " ")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(source.real), name))
        # Most at signs belong to packages and handles, which name no file and do not look like one.
        is_suspect = loader.repository.kind(target) is not Kind.MISSING or _DOCUMENT.search(name) or _CODE.search(name)
        if not written or not is_suspect or not markdown.is_prose(source, match.start()):
            continue
        opener = source.text[match.start() - 1 : match.start()]
        # Claude Code takes a closing quote as part of the name. In a quoted sentence, no import is meant either.
        if opener not in _BAD_OPENERS and re.search("[\"']", match[1].removeprefix(written)):
            continue
        yield Import(
            Place(source, Span(match.start(), match.start(1) + len(written))),
            name,
            target,
            opener,
            is_alone_on_line=Place(source, source.line_at(match.start())).text.strip(" \t-*") == match[0],
        )


def _failure_of(loader: Loader, mention: Import) -> Defect | None:
    place, kind = mention.place, loader.repository.kind(mention.target)
    if mention.opener in _BAD_OPENERS:
        if kind is not Kind.FILE or not _DOCUMENT.search(mention.name):
            return None
        fault = f"{quote(place.text)} follows {mention.opener} and not a space"
        advice = "Put a space before the @" if mention.opener == "(" else "Remove the quotes"
        return Defect(place, fault, "does not import it", advice)
    if kind in (Kind.FILE, Kind.FOLDER):
        if not mention.is_alone_on_line:
            return None
        fault = f"{quote(place.text)} is {'a folder' if kind is Kind.FOLDER else 'not text'}"
        return Defect(place, fault, _DROPPED, "Import text files, one by one")
    if _is_meant_as_file(loader, mention) and loader.repository.lacks(mention.target):
        return _missing(loader, mention)
    return None


def _is_meant_as_file(loader: Loader, mention: Import) -> bool:
    """`@scope/package`, `@team`, `@app.route` and `@components/Button.tsx` are no imports, and are harmless."""
    name = mention.name
    if re.search(r"[*{}<>$@(]|path/to/", name):
        return False
    if _DOCUMENT.search(name):
        return True
    in_known_folder = "/" in name and loader.repository.kind(posixpath.dirname(mention.target)) is Kind.FOLDER
    return bool(_CODE.search(name)) and (mention.is_alone_on_line or in_known_folder or name.startswith("."))


def _missing(loader: Loader, mention: Import) -> Defect:
    repository, place = loader.repository, mention.place
    fault = f"{quote(place.text)} names no file, counting from this file's folder"
    from_root = posixpath.normpath(f"{repository.root}/{mention.name}")
    if not repository.is_file(from_root):
        return Defect(place, fault, _DROPPED, "Correct the path, or put it in backticks if it is no import")
    meant = "@" + posixpath.relpath(from_root, posixpath.dirname(place.source.real)).replace(" ", "\\ ")
    fix = Fix(f"Write {meant}", (Edit(place.span, meant),), safe=False)
    return Defect(place, fault, _DROPPED, did_you_mean(meant), fix=fix)
