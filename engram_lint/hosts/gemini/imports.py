"""Gemini CLI's @path imports. It takes every word that starts with @ for one, unless backticks surround it."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, RuleId, Scope
from engram_lint.repository import Kind, Source, Span, is_within
from engram_lint.syntax.document import Edit, Fix, Place
from engram_lint.text import lazy
from engram_lint.text.wording import did_you_mean, quote

_WORD = lazy.pattern(r"@(?<![\w@/.-]@)([^ \t\r\n]{1,300})")
_CODE = lazy.pattern(r"(?s)(`{1,64}).*?\1")
_DOCUMENT = lazy.pattern(r"\.(?:mdx?|mdc|markdown|txt|rst|json|ya?ml|toml)$")
_PUNCTUATION = ".,:;!?)]*_\"'"
_FAILED = "puts an error comment in its place"
_MOST_WORDS = 2000


class Import(NamedTuple):
    place: Place
    target: str


class _Word(NamedTuple):
    place: Place
    # What follows the @, with and without the punctuation at its end.
    written: str
    name: str
    folder: str

    def path_of(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, name))


def imports_of(loader: Loader, source: Source, scope: Scope) -> Iterator[Import]:
    """The files that are imported. Those that are evidently meant to be, and are not, get recorded."""
    if b"@" not in source.data:
        return
    repository = loader.repository
    boundary = scope.base if scope.level != "project" else repository.checkout_of(scope.base)
    mistaken = []
    for word in _words(source):
        start = word.place.span.start
        target = word.path_of(word.written)
        defect = None
        if source.text[max(start - 1, 0) : start].strip(" \t\r\n") or not re.match(r"[A-Za-z./]", word.written):
            defect = _left_as_text(loader, word)
        elif repository.kind(target) is Kind.FILE and is_within(repository.real(target), repository.real(boundary)):
            yield Import(word.place, target)
        elif _is_meant_as_import(loader, word):
            defect = _failed(loader, word, boundary)
        else:
            mistaken.append(word)
        if defect:
            loader.record(RuleId.IMPORT_NOT_LOADED, defect)
    if mistaken:
        # The comment still holds the word, so the model loses little.
        fault = f"{quote(mistaken[0].place.text)} is taken for an import"
        advice = "Put it in backticks" if len(mistaken) == 1 else f"Put it and {len(mistaken) - 1} more in backticks"
        loader.record(RuleId.IMPORT_NOT_LOADED, Defect(mistaken[0].place, fault, _FAILED, advice, Excuse.LITTLE_LOST))


def _words(source: Source) -> Iterator[_Word]:
    code = [Span(*match.span()) for match in _CODE.finditer(source.text)]
    for match in islice(_WORD.finditer(source.text), _MOST_WORDS):
        index = bisect_right(code, match.start(), key=lambda span: span.start) - 1
        if index < 0 or match.start() >= code[index].end:
            name = match[1].partition("#")[0].rstrip(_PUNCTUATION)
            yield _Word(Place(source, Span(*match.span())), match[1], name, posixpath.dirname(source.path))


def _left_as_text(loader: Loader, word: _Word) -> Defect | None:
    if not _DOCUMENT.search(word.name):
        return None
    source, start = word.place.source, word.place.span.start
    before, shown, effect = source.text[max(start - 1, 0) : start], quote("@" + word.name), "leaves it as text"
    if word.name.startswith("~/"):
        return Defect(word.place, f"{shown} starts with ~", effect, "Copy the file here, and use a relative path")
    if not loader.repository.is_file(word.path_of(word.name)):
        return None
    if before == "\ufeff":
        fix = Fix("Remove the byte order mark", (Edit(Span(0, 1), ""),))
        return Defect(word.place, f"{shown} follows a byte order mark", effect, "Save the file without one", fix=fix)
    if before in ("(", '"', "'", "*"):
        return Defect(word.place, f"{shown} follows {before} and not a space", effect, "Put spaces around it")
    if not before.strip():
        fix = Fix("Start the path with ./", (Edit(Span(start + 1, start + 1), "./"),), safe=False)
        return Defect(word.place, f"{shown} does not start with a letter", effect, "Start the path with ./", fix=fix)
    return None


def _is_meant_as_import(loader: Loader, word: _Word) -> bool:
    """`@scope/package`, `@alice` and `@app.route` are not."""
    if re.search(r"[*{}<>$@(]|path/to/", word.name) or not word.name:
        return False
    kind = loader.repository.kind(word.path_of(word.name))
    if kind is Kind.FOLDER:
        return word.name.startswith("./") or word.name.endswith("/")
    return kind is Kind.FILE or word.name.startswith(("./", "../")) or _DOCUMENT.search(word.name) is not None


def _failed(loader: Loader, word: _Word, boundary: str) -> Defect | None:
    repository, place = loader.repository, word.place
    target, shown = word.path_of(word.name), quote(word.place.text)
    from_root = posixpath.normpath(f"{boundary}/{word.name}")
    if repository.is_file(from_root) and not repository.is_file(target):
        meant = "@" + posixpath.relpath(from_root, word.folder)
        fix = Fix(f"Write {meant}", (Edit(place.span, meant),), safe=False) if word.name == word.written else None
        fault = f"{shown} names no file, counting from this file's folder"
        return Defect(place, fault, _FAILED, did_you_mean(meant), fix=fix)
    if word.name.startswith("/") and repository.kind(posixpath.dirname(from_root)) is Kind.FOLDER:
        advice = "Write the path from this file's folder"
        return Defect(place, f"{shown} starts at the root of the disk, not of the project", _FAILED, advice)
    if not is_within(repository.real(target), repository.real(boundary)):
        return Defect(place, f"{shown} leads out of the project", _FAILED, "Copy the file in, and import that")
    # Source files and folders are often only pointed to, for the model to open when it needs them.
    is_alone = Place(place.source, place.source.line_at(place.span.start)).text.strip(" \t-*") == place.text
    severity = None if is_alone or _DOCUMENT.search(word.name) else Excuse.MAY_BE_MEANT
    if repository.kind(target) is Kind.FOLDER:
        return Defect(place, f"{shown} is a folder", _FAILED, "Import its files one by one", severity)
    if repository.is_file(target):
        rest = word.written[len(word.name) :]
        end = place.span.end - len(rest)
        fix = Fix("Put a space after the path", (Edit(Span(end, end), " "),), safe=False)
        fault = f"an import runs to the next space, so {quote(rest)} is part of the path in {shown}"
        return Defect(place, fault, _FAILED, "End the path with a space or a new line", severity, fix)
    if repository.lacks(target):
        advice = "Correct the path, or put it in backticks if it is no import"
        return Defect(place, f"{shown} names no file, counting from this file's folder", _FAILED, advice, severity)
    return None
